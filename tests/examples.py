"""Finds the examples in a page of the docs, and runs them."""

import asyncio
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
_EXTRAS = {"agents", "langchain", "mcp", "pydantic_ai"}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


def run_python(examples):
    """Each may use the names of those before it, which are returned."""
    for needed in _EXTRAS.intersection(re.findall(r"\w+", "".join(re.findall("from .*", "".join(examples))))):
        pytest.importorskip(needed, reason=f"needs the extra that installs {needed}")
    names = {"__name__": __name__}
    for example in examples:
        with asyncio.Runner() as runner:
            runner.get_loop()  # pydantic-ai's run_sync would otherwise leave a loop of its own open.
            exec(example, names)
    return names
