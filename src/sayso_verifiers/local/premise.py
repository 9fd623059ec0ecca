"""Picks the evidence that the model reads for one claim."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from sayso_verifiers.local.writing import is_list_member, write_premise
from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.reading.lexicon import PRONOUNS
from sayso_verifiers.rules.analysis import Analysis
from sayso_verifiers.rules.inquiry import Inquiry

_REPEAT = 0.2
_PAIR = 0.3
_MOST_FIELDS = 150
_SHORT_LIST = 8
_SMALL_RECORD = 14
_FIRST_FEW = 3
_LEAST_ROOM = 12
_ASIDES = ("system", "user")
_ASIDE_SHARE = 0.2
_NEAR_BEST_ASIDE = 0.6

Offer = dict[object, float]
"""The claim's words and pairs of words that a fact has, with their weights."""


@dataclass(frozen=True)
class Budget:
    """How much the model reads, in words."""

    picked: int
    whole: int
    """Evidence no longer than this is read whole."""
    least_gain: float
    """A fact must add this share of what the best one gave."""
    asides: int
    """The most sentences of the prompt and the user, where there are tool results too."""


CLOSE = Budget(picked=55, whole=45, least_gain=0.25, asides=2)
WIDE = Budget(picked=180, whole=190, least_gain=0.02, asides=4)


@dataclass(frozen=True)
class Premise:
    text: str
    facts: tuple[Fact, ...]
    """Best first."""
    is_whole: bool
    """It holds all of the claim's evidence."""


def build_premise(analysis: Analysis, budget: Budget) -> Premise:
    picked = _pick(analysis, budget)
    everything = _everything(analysis, budget.whole)
    around = everything or _with_context(picked, analysis.inquiry, budget)
    facts = list(dict.fromkeys([*picked, *around]))
    return Premise(write_premise(analysis, facts), tuple(facts), is_whole=bool(everything))


def _length(fact: Fact) -> int:
    return max(len(fact.words), 1) + (len(fact.keys) if fact.is_field else 0)


def _everything(analysis: Analysis, most_words: int) -> list[Fact]:
    facts, words = [], 0
    for fact in (fact for source in analysis.inquiry.sources for fact in source.facts):
        if analysis.inquiry.is_current(fact):
            facts.append(fact)
            words += _length(fact)
            if words > most_words:
                return []
    return facts


def _pick(analysis: Analysis, budget: Budget) -> list[Fact]:
    """The facts behind the rules' findings, then those that add most of the claim's other words."""
    inquiry = analysis.inquiry
    offers = _offers(inquiry)
    picked = [fact for fact in analysis.facts if fact.is_field and not fact.is_argument][: budget.picked // 4]
    picked += [fact for outcome in analysis.outcomes for fact in outcome.facts if not fact.is_argument]
    asides: list[Fact] = []
    if any(fact.source.evidence.kind == "invocation" for fact in offers):
        # A long prompt has each of a claim's words somewhere. It must not crowd out the result that decides.
        told = {fact: offers.pop(fact) for fact in list(offers) if fact.source.evidence.kind in _ASIDES}
        asides = _best_asides(told, inquiry)[: budget.asides]
    room = budget.picked - sum(map(_length, picked)) - sum(map(_length, asides)) // 2
    return list(dict.fromkeys([*_cover(picked, offers, max(room, _LEAST_ROOM), inquiry, budget), *asides]))


def _offers(inquiry: Inquiry) -> dict[Fact, Offer]:
    pairs = set(pairwise(word.stem for word in inquiry.statement.words))
    offers: dict[Fact, Offer] = {}
    sentences = {fact.words: fact for fact in reversed(inquiry.near_sentences)}
    for fact in (*reversed(sentences.values()), *inquiry.near_fields[:_MOST_FIELDS]):
        words = fact.label.union(fact.words) if fact.is_field else frozenset(fact.words)
        offer: Offer = {
            term: weight * strength
            for term, weight in inquiry.search_terms.items()
            if (strength := max((s for kin, s in inquiry.kin(term).items() if kin in words), default=0.0))
        }
        offer |= {pair: _PAIR for pair in pairwise(fact.words) if pair in pairs}
        if offer:
            offers[fact] = offer
    return offers


def _best_asides(offers: dict[Fact, Offer], inquiry: Inquiry) -> list[Fact]:
    """What the prompt and the user say on the claim's subject as a whole, best first."""
    least = _ASIDE_SHARE * sum(inquiry.search_terms.values())
    worth = {f: _per_word(f, total) for f, offer in offers.items() if (total := sum(offer.values())) >= least}
    ranked = sorted(worth, key=lambda fact: -worth[fact])
    return [fact for fact in ranked if worth[fact] >= _NEAR_BEST_ASIDE * worth[ranked[0]]]


def _cover(
    picked: list[Fact], offers: dict[Fact, Offer], room: int, inquiry: Inquiry, budget: Budget
) -> list[Fact]:
    """Take, again and again, the fact that adds most of the claim's words that are still uncovered."""
    covered = {term for fact in picked for term in offers.pop(fact, ())}
    leanings = {fact: 1 + 0.2 * inquiry.record_fit(fact) if fact.is_field else 1.0 for fact in offers}
    best_gain = 0.0
    while offers and room > 0:
        gains = {
            fact: leanings[fact] * sum(_REPEAT * w if term in covered else w for term, w in offer.items())
            for fact, offer in offers.items()
        }
        fact = max(gains, key=lambda fact: _per_word(fact, gains[fact]))
        best_gain = max(best_gain, gains[fact])
        if gains[fact] <= budget.least_gain * best_gain:
            break
        offer = offers.pop(fact)
        if _length(fact) <= room + budget.picked // 4 or all(other.is_field for other in picked):
            picked = [*picked, fact]
            covered.update(offer)
            room -= _length(fact)
    return picked


def _per_word(fact: Fact, gain: float) -> float:
    return float(gain / (_length(fact) + 30) ** 0.4)


def _with_context(picked: list[Fact], inquiry: Inquiry, budget: Budget) -> list[Fact]:
    """Add what the picked facts are about: a record's name, the sentence that "she" points back to."""
    facts = dict.fromkeys(picked)
    room = budget.picked * 5 // 4 - sum(map(_length, picked))
    for other in (other for fact in picked for other in _context(fact, is_wide=budget is WIDE)):
        if other not in facts and inquiry.is_current(other) and _length(other) <= max(room, 6):
            facts[other] = None
            room -= _length(other)
    for other in (other for fact in picked[:_FIRST_FEW] if budget is WIDE for other in _fellows(fact)):
        if other not in facts and inquiry.is_current(other) and _length(other) <= room:
            facts[other] = None
            room -= _length(other)
    return list(facts)


def _context(fact: Fact, *, is_wide: bool) -> Iterator[Fact]:
    siblings = fact.source.facts
    if fact.is_field:
        yield from (record.facts[0] for record in fact.record.lineage() if record.facts)
        if is_list_member(fact):
            yield from _column(fact)
    elif fact.position and PRONOUNS.intersection(fact.words[:2]):
        yield siblings[fact.position - 1]
    if is_wide and not fact.is_field and fact.source.evidence.kind not in _ASIDES:
        yield from siblings[max(fact.position - 1, 0) : fact.position + 2]


def _fellows(fact: Fact) -> Iterator[Fact]:
    """The values that could be mistaken for this one: the same field of other rows, its record's others."""
    if fact.is_field:
        yield from _column(fact)
        if len(fact.record.facts) <= _SMALL_RECORD:
            yield from (other for other in fact.record.facts if other.is_field)


def _column(fact: Fact) -> Iterator[Fact]:
    rows = fact.record.parent.children if fact.record.parent else []
    for row in rows if len(rows) <= _SHORT_LIST else ():
        if cells := [cell for cell in row.facts if cell.keys == fact.keys]:
            yield from (row.facts[0], *cells)
