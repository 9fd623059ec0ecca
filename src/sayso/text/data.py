"""Reads text that holds data: JSON, or a dict or list as Python prints one."""

import ast
import json
from typing import Any

PYTHON_OPENINGS = ("{'", "[{'", "['")


def parse_data(text: str, *, longest_literal: int = 1_000_000) -> Any:
    """Return the data, or else the text itself. Python's parser needs about a hundred times a text's size."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        if len(text) > longest_literal or not text.startswith(PYTHON_OPENINGS):
            return text
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return text
