"""Finds a member in JSON text, and lays JSON out to be read without changing a key, a number or an order."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

Span = tuple[int, int]
_Edit = tuple[int, int, str]
_Member = tuple[int, int, int]
"""Where it starts, where its value starts, and where both end."""

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_FLAT = re.compile(rf'[\[{{](?:{_STRING}|[^"\[\]{{}}])*+[\]}}]')
_TOKEN = re.compile(rf"{_STRING}|[\[{{,:]\s*|[\]}}]")
_ESCAPE = re.compile(r"\\ud[89ab]..\\ud[c-f]..|\\u....|\\.", re.IGNORECASE)
_BETWEEN_OBJECTS = re.compile(r'\}, ?(?=\{")')
_GAP = re.compile(r"[\s,:]*")
_ONE_LINE = 44
_DEEPEST_INDENT = 12
_decode = json.JSONDecoder().raw_decode


class Members:
    """Resolves JSON Pointers in one text. Only what lies on their way is read, and only once."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._opened: dict[int, tuple[dict[str, _Member], Iterator[tuple[str, _Member]]]] = {}

    def span(self, pointer: str) -> Span | None:
        """Return where the member stands, with its key."""
        span, value = None, self._after_gap(0)
        try:
            for step in pointer.split("/")[1:]:
                start, value, end = self._member(value, step.replace("~1", "/").replace("~0", "~"))
                span = (start, end)
        except (StopIteration, IndexError, ValueError, RecursionError):
            return None
        return span

    def _member(self, opening: int, name: str) -> _Member:
        seen, rest = self._opened.setdefault(opening, ({}, self._members(opening)))
        while name not in seen:
            seen.setdefault(*next(rest))
        return seen[name]

    def _members(self, opening: int) -> Iterator[tuple[str, _Member]]:
        text, start, index = self._text, self._after_gap(opening + 1), 0
        while text[opening] in "[{" and text[start] not in "]}":
            name, end = _decode(text, start) if text[opening] == "{" else (index, start)
            value = self._after_gap(end)
            end = _decode(text, value)[1]
            yield str(name), (start, value, end)
            start, index = self._after_gap(end), index + 1

    def _after_gap(self, at: int) -> int:
        return gap.end() if (gap := _GAP.match(self._text, at)) else at


class Layout:
    """One-line JSON with indents and its letters unescaped, or any other text as it is."""

    def __init__(self, text: str) -> None:
        edits = list(_edits(text)) if _is_one_line_json(text) else []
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


def _is_one_line_json(text: str) -> bool:
    try:
        return "\n" not in text.strip() and isinstance(json.loads(text), dict | list)
    except (ValueError, RecursionError):
        return False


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
