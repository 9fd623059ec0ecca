import asyncio
import sys

import pytest

from tests.gate.test_docs import blocks


@pytest.mark.parametrize(
    ("page", "number", "needs"),
    [
        ("retries.md", 0, None),
        ("testing.md", 0, None),
        ("formats.md", 0, None),
        ("batches.md", 0, None),
        ("store.md", 0, None),
        ("labels.md", 0, None),
        ("observing.md", 0, None),
        ("hooks.md", 0, "pydantic_ai"),
        ("hooks.md", 2, "langchain"),
        ("hooks.md", 4, "agents"),
        ("mcp.md", 0, "mcp"),
    ],
)
def test_the_example_runs(page, number, needs, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    if needs:
        pytest.importorskip(needs, reason=f"needs the extra that installs {needs}")
    code = blocks(page, "python")[number]
    assert "assert " in code
    with asyncio.Runner() as runner:
        runner.get_loop()  # pydantic-ai's run_sync would otherwise leave a loop of its own open.
        exec(code, {"__name__": __name__})


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic_ai", None)
    monkeypatch.delitem(sys.modules, "sayso.integrations.pydantic_ai", raising=False)
    with pytest.raises(ModuleNotFoundError, match=r"install '\.\[pydantic-ai\]'"):
        __import__("sayso.integrations.pydantic_ai")
