"""Reads text that holds data: JSON, or a dict or list as Python prints one."""

import ast
import json
import re
from collections.abc import Callable
from typing import Any

PYTHON_OPENINGS = ("{'", "[{'", "['")
NOT_DATA = object()

_LONGEST_AS_WRITTEN = 200_000
_STRING = r"""'(?:[^'\\\n]|\\.)*+'?|"(?:[^"\\\n]|\\.)*+"?"""
_STRINGS = re.compile(_STRING)
_SCALARS = re.compile(rf"{_STRING}|(?<![\w.])(-?(?:0|[1-9]\d*+)(?:\.\d++)?(?:[eE][+-]?\d++)?)(?![\w.])")
# Python would drop a comment, join two strings, and warn of an escape that it does not know.
_LOSES_TEXT = re.compile(r"#|'\s*+[A-Za-z]{0,2}'")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


class Members(list[tuple[Any, Any]]):
    """An object's keys and values."""


def parse_data(text: str, *, longest_literal: int = 1_000_000) -> Any:
    """Return the data, or else the text itself."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        is_literal = len(text) <= longest_literal and text.startswith(PYTHON_OPENINGS)
    data = _literal(text, ast.literal_eval) if is_literal else NOT_DATA
    return text if data is NOT_DATA else data


def parse_as_written(text: str) -> tuple[Any, bool]:
    """The data, or `NOT_DATA`, and whether the text was JSON. Numbers stay text and repeated keys stay."""
    text = text.strip()
    if text[:1] + text[-1:] not in ("{}", "[]", '""'):
        return NOT_DATA, False
    try:
        return json.loads(
            text, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=Members
        ), True
    except (ValueError, RecursionError):
        if len(text) > _LONGEST_AS_WRITTEN or not set(_ESCAPE.findall(text)) <= set("\\'\"nrtxuU"):
            return NOT_DATA, False
    quoted = _SCALARS.sub(lambda found: f"'{found[1]}'" if found[1] else found[0], text)
    loses_text = _LOSES_TEXT.search(_STRINGS.sub("'", quoted))
    return NOT_DATA if loses_text else _literal(quoted, _data), False


def _literal(text: str, read: Callable[[ast.expr], Any]) -> Any:
    """Python's parser needs about a hundred times a text's size, so each caller sets a limit."""
    try:
        return read(ast.parse(text, mode="eval").body)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return NOT_DATA


def _data(node: ast.expr | None) -> Any:
    if isinstance(node, ast.Dict):
        return Members(zip(map(_data, node.keys), map(_data, node.values), strict=True))
    if isinstance(node, ast.List | ast.Tuple | ast.Set):
        return list(map(_data, node.elts))
    if isinstance(node, ast.Constant) and isinstance(node.value, str | bool | None):
        return node.value
    if isinstance(node, ast.Constant) and node.value is ...:
        return "..."
    raise ValueError("not a literal")
