"""One claim with its evidence, as the exact checks see it."""

import datetime
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from sayso.gate.port import Claim, ClaimRequest, Verification
from sayso.text.languages import ENGLISH, language_in
from sayso_verifiers.evidence.languages import is_foreign, is_foreign_line, values_in
from sayso_verifiers.evidence.library import Source, library_of
from sayso_verifiers.evidence.nodes import Node
from sayso_verifiers.evidence.picking import pick
from sayso_verifiers.evidence.ranking import rank
from sayso_verifiers.evidence.terms import terms_of, value_terms
from sayso_verifiers.values import (
    Conventions,
    Date,
    Match,
    Quantity,
    Time,
    Value,
    compare,
    read_values,
    unit_of_name,
)

_MOST_LOOKED_UP = 80
_BEARING_OUT = ("same", "converted", "rounded")
_SMALL_SHARE = 4
_EPOCH_SECONDS = range(10**9, 3 * 10**9)


@dataclass(frozen=True)
class Working:
    """What a check found. The model reads `note`; a person reads `reason`."""

    note: str
    reason: str = ""
    node: Node | None = None
    settles: Verification | None = None
    """Set only by a check that is measured to be right 99 times in 100."""
    derives: Value | None = None
    """A value of the claim's that no line has as written, and that this working gives."""
    is_against: bool = False
    misplaces: Value | None = None


@dataclass(frozen=True)
class Found:
    node: Node
    value: Value
    match: Match

    @property
    def written(self) -> str:
        return self.node.value[self.value.start : self.value.end] or self.node.value


class Case:
    def __init__(self, claim: Claim, request: ClaimRequest, conventions: Conventions) -> None:
        self.claim, self.question, self._habits = claim, request.question, conventions
        self.language = _language(claim, request)
        self.conventions = conventions.in_language(self.language)
        """Those of the claim."""
        self.library = library_of(request.evidence)
        own = set(claim.evidence_ids)
        self.sources = {at for at, item in enumerate(request.evidence) if item.id in own}
        self.terms = terms_of(claim.text)
        self.stated = read_values(claim.text, self.conventions)
        self.glosses: dict[str, float] = {}
        """Terms of the evidence that may translate the claim's words, and how likely each is to."""
        self.wider = 1.0
        """How much more than usual is picked."""
        self.choose_evidence()
        self.is_multilingual = is_foreign(self.language) or self._rests_on_another_language()
        """Whether it or the evidence that bears on it is not in English."""

    def _rests_on_another_language(self) -> bool:
        """A whole source in another language may bear on it without sharing a word. A stray line must."""
        read = (self.library.sources[number] for number in self.picked.sources)
        return any(source.evidence.kind != "user" and source.is_foreign_throughout for source in read) or any(
            self.is_shown(node) and is_foreign(self._language_of(node)) and not self.repeats(node)
            for node in self.ranking.core
        )

    def _language_of(self, node: Node) -> str | None:
        source = self.source(node)
        if is_foreign(self.language) or not is_foreign(source.language) or source.is_foreign_throughout:
            return source.language
        return source.language if is_foreign_line(node.value) else ENGLISH

    def choose_evidence(self) -> None:
        values = self.stated if is_foreign(self.language) else None
        self.ranking = rank(
            self.library, self.claim, self.question, self.sources, values=values, glosses=self.glosses
        )
        self.picked = pick(self.library, self.sources, [self.ranking], wider=self.wider)
        self.nodes = list(dict.fromkeys([*self.ranking.nodes, *self.picked.nodes]))
        """The evidence that bears on the claim, the closest first."""
        if values is not None:
            self.stated = list(map(self._likelier, values))
        self.found = {value: self.find(value) for value in self.stated}

    @property
    def crosses(self) -> bool:
        """Whether much of its evidence is in another language, so that a word's absence says nothing."""
        if not self.is_multilingual:
            return False
        sizes = Counter[bool]()
        for node in self.picked.nodes:
            if (source := self.source(node)).evidence.kind != "user":
                sizes[(source.language or ENGLISH) != self.language] += node.size
        return sizes[True] * _SMALL_SHARE > sizes.total()

    def _likelier(self, value: Value) -> Value:
        """A spelling's second reading, where it has one and only that is borne out."""
        from sayso_verifiers.values.languages import ONE_SEPARATOR, other_kind, with_other_mark

        written = self.written(value)
        other = other_kind(value, written)
        figure = ONE_SEPARATOR.search(written)
        # A figure that was copied keeps the separator of its source.
        if isinstance(value, Quantity) and figure and any(figure[0] in text for text in self.texts()):
            other = with_other_mark(value, written, self.conventions)
        return other if other and not self.find(value) and self.find(other) else value

    def written(self, value: Value) -> str:
        return self.claim.text[value.start : value.end]

    def source(self, node: Node) -> Source:
        return self.library.sources[node.source]

    def is_shown(self, node: Node) -> bool:
        """Whether a tool, a document or the system prompt has it, and not only the agent or the user."""
        return not self.library.is_argument(node) and self.source(node).evidence.kind != "user"

    def repeats(self, node: Node) -> bool:
        """Whether the claim has this field's value."""
        is_found = any(found and found.node is node for found in self.found.values())
        return is_found or terms_of(node.value) <= self.terms

    def texts(self) -> Iterator[str]:
        """All that the agent had before it, cited or not."""
        yield self.question or ""
        for item in self.library.evidence:
            yield item.text
            yield item.arguments or ""

    def values(self, node: Node) -> tuple[Value, ...]:
        if not node.has_text:
            return ()
        return _values(node.key, node.value, self._habits, self._language_of(node), self.language)

    def conventions_of(self, node: Node) -> Conventions:
        return self._habits.in_language(self._language_of(node) or self.language)

    def holding(self, terms: set[str]) -> Iterator[Node]:
        for term in sorted(terms):
            nodes = (node for node in self.library.nodes_with.get(term, ()) if node.source in self.sources)
            yield from islice(nodes, _MOST_LOOKED_UP)

    def find(self, stated: Value) -> Found | None:
        """The best place that bears a value out. Anywhere counts: the model judges whose value it is."""
        is_count = isinstance(stated, Quantity) and stated == Quantity(
            stated.start, stated.end, stated.amount
        )
        matches = [
            Found(node, value, match)
            for node in dict.fromkeys([*self.nodes, *self.holding(value_terms(stated))])
            for value in self.values(node)
            if (match := compare(stated, value)) and match in _BEARING_OUT
            if match != "rounded"
            or not is_count
            or (node in self.picked.nodes and stated.end - stated.start > 1)
        ]
        return min(matches, key=self._weakness, default=None)

    def _weakness(self, found: Found) -> tuple[bool, bool, bool]:
        return not self.is_shown(found.node), found.match != "same", self.source(found.node).is_context

    def unfound(self) -> list[Quantity]:
        return [value for value, found in self.found.items() if not found and isinstance(value, Quantity)]


def _language(claim: Claim, request: ClaimRequest) -> str:
    """Code has no language of its own."""
    others = [each.text for each in request.claims if each.form != "code" and each is not claim]
    answer = list(dict.fromkeys([*reversed(claim.preceding), *claim.headings, *others]))
    if claim.form == "code":
        return language_in("", [*claim.headings, *others], request.question)
    return language_in(claim.text, answer, request.question)


@lru_cache(maxsize=20_000)
def _values(
    key: str, text: str, conventions: Conventions, language: str | None, beside: str
) -> tuple[Value, ...]:
    values = values_in(text, conventions, language, beside)
    if len(values) == 1 and isinstance(only := values[0], Quantity) and only.unit is None:
        values = [replace(only, unit=unit_of_name(key)) if key else only, *_moment(only)]
    return tuple(values)


def _moment(number: Quantity) -> list[Value]:
    """A Unix time, in seconds or milliseconds, is also a date and a time of day."""
    whole = int(number.amount) if abs(number.amount) < 10**13 else 0
    seconds = whole if whole in _EPOCH_SECONDS else whole // 1000
    if seconds not in _EPOCH_SECONDS:
        return []
    at, span = datetime.datetime.fromtimestamp(seconds, datetime.UTC), (number.start, number.end)
    return [Date(*span, at.year, at.month, at.day), Time(*span, at.hour, at.minute, zone="UTC")]
