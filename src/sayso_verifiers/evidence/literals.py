"""JSON and Python literals as data, with numbers as they were written and repeated keys kept."""

import ast
import json
import re
from typing import Any

NOT_DATA = object()
_LONGEST_LITERAL = 200_000  # Python's parser needs about a hundred times the text's size.
_STRING = r"""'(?:[^'\\\n]|\\.)*+'?|"(?:[^"\\\n]|\\.)*+"?"""
_STRINGS = re.compile(_STRING)
_SCALARS = re.compile(rf"{_STRING}|(?<![\w.])(-?(?:0|[1-9]\d*+)(?:\.\d++)?(?:[eE][+-]?\d++)?)(?![\w.])")
# Python would drop a comment, join two strings, and warn of an escape that it does not know.
_LOSES_TEXT = re.compile(r"#|'\s*+[A-Za-z]{0,2}'")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


class Members(list[tuple[Any, Any]]):
    """An object's keys and values."""


def parse(text: str) -> tuple[Any, bool]:
    """The data, or `NOT_DATA`, and whether the text was JSON."""
    text = text.strip()
    if text[:1] + text[-1:] not in ("{}", "[]", '""'):
        return NOT_DATA, False
    try:
        return json.loads(
            text, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=Members
        ), True
    except (ValueError, RecursionError):
        return _literal(text), False


def _literal(text: str) -> Any:
    if len(text) > _LONGEST_LITERAL or not set(_ESCAPE.findall(text)) <= set("\\'\"nrtxuU"):
        return NOT_DATA
    quoted = _SCALARS.sub(lambda found: f"'{found[1]}'" if found[1] else found[0], text)
    if _LOSES_TEXT.search(_STRINGS.sub("'", quoted)):
        return NOT_DATA
    try:
        return _data(ast.parse(quoted, mode="eval").body)
    except (ValueError, SyntaxError, MemoryError, RecursionError):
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
