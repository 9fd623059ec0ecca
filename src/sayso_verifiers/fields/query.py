"""One field as it is put to a source, and what the rules find."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeVar

from sayso_verifiers.fields.labels import Fit
from sayso_verifiers.fields.layout import Span
from sayso_verifiers.fields.names import FieldName
from sayso_verifiers.fields.source import Source

Result = Literal["supported", "contradicted", "not-addressed", "open", "ambiguous"]
"""The rules abstain on the last two. A model may settle what is open; nothing settles what is ambiguous."""

_MARGIN = 0.05


class _HasSpan(Protocol):
    @property
    def span(self) -> Span: ...


_Placed = TypeVar("_Placed", bound=_HasSpan)


@dataclass(frozen=True, slots=True)
class Query:
    """A value for a named field."""

    source: Source
    name: FieldName
    value: Any
    value_type: str | None
    regions: tuple[Span, ...]
    """Where the value may stand: the excerpts, or the lines of one item."""
    subject: str = ""
    subject_words: frozenset[str] = frozenset()
    is_in_item: bool = False

    def covers(self, position: int) -> bool:
        index = bisect_right(self.regions, position, key=lambda region: region[0]) - 1
        return index >= 0 and position < self.regions[index][1]

    def within(self, things: Sequence[_Placed]) -> list[_Placed]:
        """Those of some things, in order of place, that start in the regions."""

        def index(position: int) -> int:
            return bisect_left(things, position, key=lambda thing: thing.span[0])

        return [thing for start, end in self.regions for thing in things[index(start) : index(end)]]


@dataclass(frozen=True, slots=True)
class Finding:
    """What the rules make of a query."""

    result: Result
    places: Sequence[Span] = ()
    """Where the value stands, the best place first."""
    rivals: Sequence[Span] = ()
    """Other values that could be the field's."""
    parts: Sequence[tuple[Query, "Finding"]] = ()
    """The members of a list or object."""


def combine(results: Sequence[Result]) -> Result:
    """A list or object is supported only if every member is."""
    order: tuple[Result, ...] = ("contradicted", "not-addressed", "ambiguous", "open")
    return next((result for result in order if result in results), "supported")


def best_first(fits: Sequence[tuple[Span, Fit]]) -> list[Span]:
    return [place for place, _ in sorted(fits, key=lambda each: (not each[1].is_full, -each[1].score))]


def leaders(fits: Sequence[tuple[Span, Fit]]) -> set[Span]:
    """The places whose labels fit in full, and as well as any."""
    best = max((fit.score for _, fit in fits if fit.is_full), default=0.0)
    return {place for place, fit in fits if fit.is_full and fit.score >= best - _MARGIN}
