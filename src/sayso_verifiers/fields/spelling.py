"""Finds a string as whole words, whatever its case, accents, punctuation and line breaks."""

import re
import unicodedata
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache

from sayso.text.words import UNSPACED

_TOKEN = re.compile(
    rf"[{UNSPACED}&]|(?:[^\W_{UNSPACED}]|[\u0300-\u036f\u0900-\u0dff]|(?<=\d)\.(?=\d))+(?:\+\+?(?!\w))?"
)
_SHORT_FORMS = dict(
    pair.split(":")
    for pair in [
        "&:and",
        "incorporated:inc",
        "corporation:corp",
        "limited:ltd",
        "company:co",
        "street:st",
        "road:rd",
        "avenue:ave",
        "boulevard:blvd",
        "drive:dr",
        "doctor:dr",
        "lane:ln",
        "suite:ste",
        "apartment:apt",
        "floor:fl",
        "saint:st",
    ]
)
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
_LATIN_ACCENT = re.compile("[\u0300-\u036f]")


@lru_cache(maxsize=50_000)
def _fold(token: str) -> str:
    folded = token.casefold()
    if not folded.isascii():
        folded = _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", folded)).translate(_PLAIN_LETTERS)
    return _SHORT_FORMS.get(folded, folded)


def folded_words(text: str) -> list[str]:
    return [_fold(token) for token in _TOKEN.findall(text)]


class Spelling:
    """A text run together without its spaces and marks, and the way back to its offsets."""

    def __init__(self, text: str) -> None:
        self._starts, self._ends, self._edges = array("q"), array("q"), array("q", [0])
        words = []
        for token in _TOKEN.finditer(text):
            words.append(_fold(token[0]))
            self._starts.append(token.start())
            self._ends.append(token.end())
            self._edges.append(self._edges[-1] + len(words[-1]))
        self._joined = "".join(words)

    def find(self, words: list[str]) -> Iterator[tuple[int, int]]:
        """Each place where the words stand, beginning and ending at the edge of a word."""
        needle = "".join(words)
        at = self._joined.find(needle) if needle else -1
        while at >= 0:
            first, after = bisect_left(self._edges, at), bisect_left(self._edges, at + len(needle))
            is_whole = self._edges[first] == at and self._edges[after] == at + len(needle)
            # One word is not spelt by several: "therapist" is not in "the rapist", but "LLC" is "L.L.C.".
            is_run_together = len(words) == 1 and needle.isascii() and needle.isalpha()
            if is_whole and not (is_run_together and 1 < after - first < len(needle) < 9):
                yield self._starts[first], self._ends[after - 1]
            # Moving on by half a needle keeps repetitive text linear.
            at = self._joined.find(needle, at + len(needle) // 2 + 1)
