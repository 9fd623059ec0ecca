"""Searches all of a run's evidence for the passages that bear on a claim."""

import heapq
import math
import re
import threading
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sayso.gate import Claim, Evidence
from sayso.gate.excerpts import Source

_LONGEST = 400
_BREAKS = ("\n\n", "}, ", "},", "\n", ". ", "。", ", ", " ")
_TERM = re.compile(r"[\u3040-\u9fff]|\d+|[^\W\d_\u3040-\u9fff]+")
_STEM_LETTERS = 5
_CONTEXT_WEIGHT = 0.3
_NEIGHBOUR_WEIGHT = 0.4
_UNCITED_WEIGHT = 0.5


class Passage(NamedTuple):
    piece: int
    start: int
    end: int


class Library:
    """One run's evidence. It is indexed once, and only if it has to be searched."""

    def __init__(self, evidence: tuple[Evidence, ...]) -> None:
        self.evidence = evidence
        self.sources = {piece.id: Source(piece) for piece in evidence}
        self.characters = sum(len(piece.text) for piece in evidence)
        self._passages: list[Passage] = []
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        self._indexing = threading.Lock()

    def search(self, claim: Claim, limit: int) -> list[Passage]:
        """The best passages first, and of equals the latest. Passages that match nothing come last."""
        self._index()
        passages, own = self._passages, set(claim.evidence_ids)
        matches = self._matches(claim)
        scores = dict(matches)
        for place, score in matches.items():
            for beside in (place - 1, place + 1):
                if 0 <= beside < len(passages) and passages[beside].piece == passages[place].piece:
                    scores[beside] = max(scores.get(beside, 0), score * _NEIGHBOUR_WEIGHT)

        def rank(place: int) -> tuple[float, bool, int]:
            is_own = self.evidence[passages[place].piece].id in own
            return scores.get(place, 0) * (1 if is_own else _UNCITED_WEIGHT), is_own, place

        candidates = scores if len(scores) >= limit else range(len(passages))
        return [passages[place] for place in heapq.nlargest(limit, candidates, key=rank)]

    def _matches(self, claim: Claim) -> dict[int, float]:
        quoted = [citation.excerpt or "" for citation in claim.citations]
        weights = dict.fromkeys(_terms(*claim.headings, *claim.preceding[-1:]), _CONTEXT_WEIGHT)
        weights |= dict.fromkeys(_terms(claim.text, *quoted), 1.0)
        scores: defaultdict[int, float] = defaultdict(float)
        for term, weight in sorted(weights.items()):
            if places := self._places.get(term):
                worth = weight * math.log(1 + len(self._passages) / len(places)) ** 2
                for place in places:
                    scores[place] += worth
        return scores

    def _index(self) -> None:
        with self._indexing:
            if self._passages:
                return
            for number, piece in enumerate(self.evidence):
                call = _terms(piece.tool or "", (piece.arguments or "")[:_LONGEST])
                for start, end in _cut(piece.text):
                    for term in _terms(piece.text[start:end]) | call:
                        self._places[term].append(len(self._passages))
                    self._passages.append(Passage(number, start, end))


@lru_cache(maxsize=4)
def library_of(evidence: tuple[Evidence, ...]) -> Library:
    """The calls of one run share a library."""
    return Library(evidence)


def _terms(*texts: str) -> set[str]:
    words = set(_TERM.findall(" ".join(texts).casefold()))
    return {word if word.isdecimal() else word[:_STEM_LETTERS] for word in words}


def _cut(text: str) -> Iterator[tuple[int, int]]:
    """Spans that cover the text, each ending at the strongest break in reach."""
    start = 0
    while len(text) - start > _LONGEST:
        ends = ((text.rfind(mark, start + _LONGEST // 4, start + _LONGEST), mark) for mark in _BREAKS)
        end = next((at + len(mark) for at, mark in ends if at >= 0), start + _LONGEST)
        yield start, end
        start = end
    yield start, len(text)
