"""Where the members of JSON text stand: from a JSON Pointer to its characters, and back."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

Span = tuple[int, int]

_GAP = re.compile(r"[\s,:]*")
_DEEPEST = 64  # Each level reads the text under it once more.
_decode = json.JSONDecoder().raw_decode


class _Member(NamedTuple):
    name: str
    start: int
    """Where its key starts or, in an array, its value."""
    value: int
    end: int


class JsonPlaces:
    """One text, which need not be JSON. Only what lies on the way to a place is read, and only once."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._opened: dict[int, _Container] = {}

    def span_of(self, pointer: str) -> Span | None:
        """Return where the member stands, with its key."""
        span, value = None, _after_gap(self._text, 0)
        try:
            for step in pointer.split("/")[1:]:
                _, start, value, end = self._open(value).named(step.replace("~1", "/").replace("~0", "~"))
                span = (start, end)
        except (LookupError, ValueError, RecursionError):
            return None
        return span

    def pointer_to(self, start: int, end: int) -> str | None:
        """Point at the smallest member that holds these characters, unless that is the whole text."""
        if not self.is_container:
            return None
        pointer, value = "", _after_gap(self._text, 0)
        for _ in range(_DEEPEST):
            touched = self._open(value).touching(start, end) if start >= value else []
            if len(touched) != 1:
                return pointer or None
            pointer += "/" + touched[0].name.replace("~", "~0").replace("/", "~1")
            value = touched[0].value
            start = max(start, touched[0].start)
        return None

    @cached_property
    def is_container(self) -> bool:
        """Whether the text is a JSON object or array."""
        try:
            return isinstance(json.loads(self._text), dict | list)
        except (ValueError, RecursionError):
            return False

    def _open(self, opening: int) -> "_Container":
        if opening not in self._opened:
            self._opened[opening] = _Container(_members(self._text, opening))
        return self._opened[opening]


class _Container:
    """An object or array, read no further than it has been asked about. Any other value has no members."""

    def __init__(self, members: Iterator[_Member]) -> None:
        self._unread = members
        self._read: list[_Member] = []
        self._by_name: dict[str, _Member] = {}

    def named(self, name: str) -> _Member:
        while name not in self._by_name and self._read_one():
            pass
        return self._by_name[name]

    def touching(self, start: int, end: int) -> list[_Member]:
        """The first two members, at most, that have any of these characters."""
        while (not self._read or self._read[-1].end < end) and self._read_one():
            pass
        first = bisect_right(self._read, start, key=lambda member: member.end)
        return [member for member in self._read[first : first + 2] if member.start < end]

    def _read_one(self) -> bool:
        if member := next(self._unread, None):
            self._read.append(member)
            self._by_name.setdefault(member.name, member)
        return member is not None


def _members(text: str, opening: int) -> Iterator[_Member]:
    start, index = _after_gap(text, opening + 1), 0
    while text[opening] in "[{" and text[start] not in "]}":
        name, end = _decode(text, start) if text[opening] == "{" else (index, start)
        value = _after_gap(text, end)
        end = _decode(text, value)[1]
        yield _Member(str(name), start, value, end)
        start, index = _after_gap(text, end), index + 1


def _after_gap(text: str, at: int) -> int:
    return gap.end() if (gap := _GAP.match(text, at)) else at
