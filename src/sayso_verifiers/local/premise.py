"""Picks the evidence that the model reads for one claim."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from sayso_verifiers.local.writing import is_list_member, write_premise
from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.reading.lexicon import PRONOUNS
from sayso_verifiers.rules.analysis import Analysis

_REPEAT = 0.2
_PAIR = 0.3
_MOST_FIELDS = 150
_SHORT_LIST = 8


@dataclass(frozen=True)
class Budget:
    """How much the model reads, in words."""

    picked: int
    whole: int
    """Evidence no longer than this is read whole."""
    least_gain: float
    """A fact must add this share of what the best one gave."""


CLOSE = Budget(picked=55, whole=45, least_gain=0.25)
WIDE = Budget(picked=130, whole=190, least_gain=0.02)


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
    facts = (
        list(dict.fromkeys([*picked, *everything])) if everything else _with_context(picked, analysis, budget)
    )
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
    """Take, again and again, the fact that adds most of the claim's words that are still uncovered."""
    inquiry = analysis.inquiry
    pairs = set(pairwise(word.stem for word in inquiry.statement.words))
    offers: dict[Fact, dict[object, float]] = {}
    sentences = {fact.words: fact for fact in reversed(inquiry.near_sentences)}
    for fact in (*reversed(sentences.values()), *inquiry.near_fields[:_MOST_FIELDS]):
        words = fact.label.union(fact.words) if fact.is_field else frozenset(fact.words)
        offer: dict[object, float] = {
            term: weight * strength
            for term, weight in inquiry.search_terms.items()
            if (strength := max((s for kin, s in inquiry.kin(term).items() if kin in words), default=0.0))
        }
        offer |= dict.fromkeys(pairs.intersection(pairwise(fact.words)), _PAIR)
        if offer:
            offers[fact] = offer
    leanings = {fact: 1 + 0.2 * inquiry.record_fit(fact) if fact.is_field else 1.0 for fact in offers}
    picked = [fact for fact in analysis.facts if fact.is_field and not fact.is_argument][: budget.picked // 4]
    picked += [fact for outcome in analysis.outcomes for fact in outcome.facts if not fact.is_argument]
    covered = {term for fact in picked for term in offers.pop(fact, ())}
    # A long system prompt has most of a claim's words somewhere. It must not crowd out the field that decides.
    fields = (fact for fact in offers if fact.is_field and fact.source.tool_words)
    for fact in sorted(fields, key=lambda fact: -leanings[fact] * sum(offers[fact].values()))[:1]:
        picked.append(fact)
        covered.update(offers.pop(fact))
    room, best_gain = budget.picked - sum(map(_length, picked)), 0.0
    while offers and room > 0:
        gains = {fact: leanings[fact] * _gain(fact, offer, covered, budget) for fact, offer in offers.items()}
        fact = max(gains, key=lambda fact: gains[fact] / (_length(fact) + 30) ** 0.4)
        best_gain = max(best_gain, gains[fact])
        if gains[fact] <= budget.least_gain * best_gain:
            break
        offer = offers.pop(fact)
        if _length(fact) <= room + budget.picked // 4 or not any(not f.is_field for f in picked):
            picked.append(fact)
            covered.update(offer)
            room -= _length(fact)
    return picked


def _gain(fact: Fact, offer: dict[object, float], covered: set[object], budget: Budget) -> float:
    """What the prompt and the user say counts, at first, only where it adds a word that the results lack."""
    new = {term: weight for term, weight in offer.items() if term not in covered}
    if budget is CLOSE and fact.source.evidence.kind in ("system", "user"):
        return sum(new.values()) if any(isinstance(term, str) for term in new) else 0.0
    return sum(new.values()) + _REPEAT * sum(weight for term, weight in offer.items() if term in covered)


def _with_context(picked: list[Fact], analysis: Analysis, budget: Budget) -> list[Fact]:
    """Add what the picked facts are about: a record's name, the sentence that "she" points back to."""
    facts = dict.fromkeys(picked)
    room = budget.picked * 5 // 4 - sum(map(_length, picked))
    for other in (other for fact in picked for other in _context(fact, is_wide=budget is WIDE)):
        if other not in facts and analysis.inquiry.is_current(other) and _length(other) <= max(room, 6):
            facts[other] = None
            room -= _length(other)
    return list(facts)


def _context(fact: Fact, *, is_wide: bool) -> Iterator[Fact]:
    siblings = fact.source.facts
    if fact.is_field:
        yield from (record.facts[0] for record in fact.record.lineage() if record.facts)
        if is_list_member(fact) and fact.record.parent and len(fact.record.parent.children) <= _SHORT_LIST:
            members = (member for row in fact.record.parent.children for member in row.facts)
            yield from (member for member in members if member.keys == fact.keys)
    elif fact.position and (is_wide or PRONOUNS.intersection(fact.words[:2])):
        yield siblings[fact.position - 1]
    if is_wide and not fact.is_field:
        yield from siblings[fact.position + 1 : fact.position + 2]
