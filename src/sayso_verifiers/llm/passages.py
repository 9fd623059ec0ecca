"""Cuts long evidence into passages that can be quoted, and finds those that bear on a claim."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import NamedTuple

from sayso.gate import Claim, Evidence
from sayso.gate.excerpts import Source
from sayso_verifiers.evidence.library import Library, library_of
from sayso_verifiers.evidence.ranking import rank

_LONGEST = 400
_LONGEST_ARGUMENTS = 200
_BREAKS = ("\n\n", "}, ", "},", "\n", ". ", "。", ", ", " ")
_BEFORE_NEIGHBOURS = 3


class Passage(NamedTuple):
    piece: int
    start: int
    end: int


class Passages:
    """One run's evidence. It is cut and indexed only if it has to be searched."""

    def __init__(self, evidence: tuple[Evidence, ...]) -> None:
        self.evidence = evidence
        self.sources = {piece.id: Source(piece) for piece in evidence}
        self.characters = sum(len(piece.text) for piece in evidence)

    def search(self, claim: Claim, limit: int) -> list[Passage]:
        """The best passages, what stands beside them, the other matches, and then the rest, latest first."""
        cited = set(claim.evidence_ids)
        latest_first = range(len(self._all))[::-1]
        own = {at for at in latest_first if self.evidence[self._all[at].piece].id in cited}
        # What a claim does not cite cannot support it, but may contradict it.
        matches, uncited = self._ranked(claim, own), self._ranked(claim, set(latest_first) - own)
        best = [*matches[:1], *uncited[:1], *matches[1:_BEFORE_NEIGHBOURS], *uncited[1:2]]
        order = chain(
            *(best, self._beside(best), matches, self._beside(matches), uncited),
            *(filter(own.__contains__, latest_first), latest_first),
        )
        return [self._all[at] for at in islice(dict.fromkeys(order), limit)]

    def _ranked(self, claim: Claim, among: set[int]) -> list[int]:
        nodes = rank(self._library, claim, None, among).nodes if among else []
        return list(dict.fromkeys(node.source for node in nodes))

    def _beside(self, places: list[int]) -> Iterator[int]:
        for place in places:
            for near in (place + 1, place - 1):
                if 0 <= near < len(self._all) and self._all[near].piece == self._all[place].piece:
                    yield near

    @cached_property
    def _all(self) -> list[Passage]:
        return [Passage(at, *span) for at, piece in enumerate(self.evidence) for span in _cut(piece.text)]

    @cached_property
    def _library(self) -> Library:
        """Each passage is a source of its own, since the judge must be shown its very characters."""
        return library_of(tuple(_part_of(self.evidence[at], start, end) for at, start, end in self._all))


@lru_cache(maxsize=4)
def passages_of(evidence: tuple[Evidence, ...]) -> Passages:
    """The calls of one run share them."""
    return Passages(evidence)


def _part_of(piece: Evidence, start: int, end: int) -> Evidence:
    arguments = piece.arguments and piece.arguments[:_LONGEST_ARGUMENTS]
    return replace(piece, text=piece.text[start:end], arguments=arguments)


def _cut(text: str) -> Iterator[tuple[int, int]]:
    """Spans that cover the text, each ending at the strongest break in reach."""
    start = 0
    while len(text) - start > _LONGEST:
        ends = ((text.rfind(mark, start + _LONGEST // 4, start + _LONGEST), mark) for mark in _BREAKS)
        end = next((at + len(mark) for at, mark in ends if at >= 0), start + _LONGEST)
        yield start, end
        start = end
    yield start, len(text)
