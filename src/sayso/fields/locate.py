"""Where a reviewer should look for a value. Finding a value says nothing about whether it is right."""

import logging
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

from sayso.fields.candidate import Location
from sayso.records import InputError, SupportInput, call_verifier
from sayso.records.port import member_of

MAX_LOCATIONS = 20

_GAP = re.compile(r"\s{2,}")
_SPACE = re.compile(r"\s+")
# Thai, Lao, Burmese, Khmer, Chinese and Japanese put no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_INSIDE_A_NUMBER = re.compile(r"(?<=\d)(?=[.,]\d)|(?<=\d[.,])(?=\d)")

_log = logging.getLogger("sayso.fields")


def locate(input: SupportInput, verifiers: Sequence[object], *, timeout_ms: float) -> tuple[Location, ...]:
    """Ask the first verifier that has a `locate(input)`, under the runner's bounds. Else search the text."""
    locator = next((each for each in verifiers if callable(member_of(each, "locate"))), None)
    found = _ask(locator, input, timeout_ms) if locator is not None else ()
    return found or tuple(dict.fromkeys(islice(_search(input), MAX_LOCATIONS)))


def _ask(verifier: object, input: SupportInput, timeout_ms: float) -> tuple[Location, ...]:
    reply = call_verifier(verifier, "locate", SupportInput.from_dict(input), timeout_ms=timeout_ms).reply
    lengths = {entry.id: len(entry.excerpt) for entry in input.evidence}
    try:
        if not isinstance(reply, list | tuple | None):
            raise InputError("the reply must be a list")
        found = tuple(dict.fromkeys(map(Location.from_dict, (reply or ())[:MAX_LOCATIONS])))
        if any(place.end > lengths.get(place.evidence_id, 0) for place in found):
            raise InputError("a location lies outside the evidence")
    except InputError as error:
        _log.warning("verifier %r: locate() is malformed: %s", member_of(verifier, "id"), error)
        return ()
    return found


def _search(input: SupportInput) -> Iterator[Location]:
    for spelling in islice(_spellings(input.value), 5 * MAX_LOCATIONS):
        if needle := _fold(spelling).strip():
            for entry in input.evidence:
                for start, end in _searchable(entry.excerpt).find(needle):
                    yield Location(entry.id, start, end)


def _spellings(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list | tuple):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _spellings(member)
    elif isinstance(value, int | float) and not isinstance(value, bool):
        written = (format(value, style) for style in (".0f", ",.0f", "", ",", ".2f", ",.2f"))
        yield from dict.fromkeys(text for text in written if float(text.replace(",", "")) == value)
    elif value is not None:
        yield str(value)


def _fold(text: str) -> str:
    # The dotted capital I is the one letter whose lower case is longer.
    return _SPACE.sub(" ", text.replace("İ", "i").lower())


class _Searchable:
    """Text in lower case with single spaces, and the way back to the original's offsets."""

    def __init__(self, text: str) -> None:
        self._text = _fold(text)
        self._after_gap, self._dropped = [0], [0]
        for gap in _GAP.finditer(text):
            self._dropped.append(self._dropped[-1] + len(gap[0]) - 1)
            self._after_gap.append(gap.end() - self._dropped[-1])

    def find(self, needle: str) -> Iterator[tuple[int, int]]:
        start = self._text.find(needle)
        while start >= 0:
            end = start + len(needle)
            if self._is_edge(start) and self._is_edge(end):
                yield self._original(start), self._original(end - 1) + 1
            # Moving on by half a needle keeps repetitive text linear.
            start = self._text.find(needle, start + len(needle) // 2 + 1)

    def _is_edge(self, at: int) -> bool:
        pair = self._text[max(at - 1, 0) : at + 1]
        is_lettered = all(unicodedata.category(each)[0] in "LNM" for each in pair)
        inside_a_word = len(pair) == 2 and is_lettered and not _UNSPACED.search(pair)
        return not inside_a_word and not _INSIDE_A_NUMBER.match(self._text, at)

    def _original(self, at: int) -> int:
        return at + self._dropped[bisect_right(self._after_gap, at) - 1]


_searchable = lru_cache(maxsize=16)(_Searchable)
