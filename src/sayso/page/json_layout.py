"""Lays JSON out to be read, without changing a key, a number or an order."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

from sayso.text.json_places import JsonPlaces

_Edit = tuple[int, int, str]

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_FLAT = re.compile(rf'[\[{{](?:{_STRING}|[^"\[\]{{}}])*+[\]}}]')
_TOKEN = re.compile(rf"{_STRING}|[\[{{,:]\s*|[\]}}]")
_ESCAPE = re.compile(r"\\ud[89ab]..\\ud[c-f]..|\\u....|\\.", re.IGNORECASE)
_BETWEEN_OBJECTS = re.compile(r'\}, ?(?=\{")')
_ONE_LINE = 44
_DEEPEST_INDENT = 12


class Layout:
    """One-line JSON with indents and its letters unescaped, or any other text as it is."""

    def __init__(self, text: str) -> None:
        is_one_line_json = "\n" not in text.strip() and JsonPlaces(text).is_container
        edits = list(_edits(text)) if is_one_line_json else []
        self._starts = [start for start, _, _ in edits]
        self._growth = [0, *accumulate(len(new) - (end - start) for start, end, new in edits)]
        kept_from = [0, *(end for _, end, _ in edits)]
        parts = [text[at:start] + new for at, (start, _, new) in zip(kept_from, edits, strict=False)]
        self.text = "".join(parts) + text[kept_from[-1] :]

    def moved(self, offset: int) -> int:
        """Return where an offset into the original is in `text`."""
        return offset + self._growth[bisect_left(self._starts, offset)]


def one_object_a_line(part: str) -> str:
    """Lay out a part of JSON that is too long to be laid out whole."""
    return _BETWEEN_OBJECTS.sub("},\n", part)


def _edits(text: str) -> Iterator[_Edit]:
    depth = flat_until = 0
    for token in _TOKEN.finditer(text):
        (start, end), mark = token.span(), token[0][0]
        if mark == '"':
            yield from _unescaped(text, start, end)
        elif mark == ":" or (mark == "," and start < flat_until):
            yield start, end, mark + " "
        elif mark in "[{" and (flat := _FLAT.match(text, start, start + _ONE_LINE)):
            flat_until = flat.end()
        elif start >= flat_until:
            depth += (mark in "[{") - (mark in "]}")
            line = "\n" + "  " * min(depth, _DEEPEST_INDENT)
            yield start, end, line + mark if mark in "]}" else mark + line


def _unescaped(text: str, start: int, end: int) -> Iterator[_Edit]:
    for escape in _ESCAPE.finditer(text, start, end):
        letter = json.loads(f'"{escape[0]}"')
        if letter.isprintable() and not letter.isascii():
            yield *escape.span(), letter
