"""Picks the evidence that the model reads for one claim, and writes it out as text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from sayso_verifiers.reading.facts import Fact, Source
from sayso_verifiers.reading.lexicon import PRONOUNS
from sayso_verifiers.reading.words import spaced
from sayso_verifiers.rules.analysis import Analysis

_REPEAT = 0.2
_PAIR = 0.3
_MOST_FIELDS = 150
_MOST_ARGUMENTS = 4
_LONGEST_ARGUMENT = 12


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


def build_premise(analysis: Analysis, budget: Budget) -> Premise:
    picked = _pick(analysis, budget)
    everything = _everything(analysis, budget.whole)
    facts = (
        list(dict.fromkeys([*picked, *everything])) if everything else _with_context(picked, analysis, budget)
    )
    acted = [fact.source for finding in analysis.outcomes for fact in finding.facts]
    sources = [
        source
        for source in analysis.inquiry.sources
        if source in acted or any(f.source is source for f in facts)
    ]
    parts = [
        _write(source, [fact for fact in facts if fact.source is source], source in acted)
        for source in sources
    ]
    return Premise(" ".join(" ".join(dict.fromkeys(parts)).split()), tuple(facts))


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
    room, best_gain = budget.picked - sum(map(_length, picked)), 0.0
    while offers and room > 0:
        gains = {
            fact: leanings[fact] * sum(w * (_REPEAT if term in covered else 1) for term, w in offer.items())
            for fact, offer in offers.items()
        }
        fact = max(gains, key=lambda fact: gains[fact] / (_length(fact) + 30) ** 0.4)
        best_gain = max(best_gain, gains[fact])
        if gains[fact] < budget.least_gain * best_gain:
            break
        offer = offers.pop(fact)
        if _length(fact) <= room + budget.picked // 4 or not any(not f.is_field for f in picked):
            picked.append(fact)
            covered.update(offer)
            room -= _length(fact)
    return picked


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
    elif fact.position and (is_wide or PRONOUNS.intersection(fact.words[:2])):
        yield siblings[fact.position - 1]
    if is_wide and not fact.is_field:
        yield from siblings[fact.position + 1 : fact.position + 2]


def _write(source: Source, facts: list[Fact], is_acted: bool) -> str:
    facts = sorted(facts, key=lambda fact: fact.position)
    lines = list(dict.fromkeys(_write_record(list(run)) for _, run in groupby(facts, key=_line)))
    if source.evidence.kind == "user":
        return f'You said: "{" ".join(lines)}"'
    is_passages = len(source.facts) > len(facts) and not any(
        fact.is_field and not fact.outer_label for fact in facts
    )
    if not source.evidence.tool or (
        is_passages and not is_acted and not source.failed and len(source.facts) > 10
    ):
        return " ".join(lines)
    asked = _write_fields(f for f in source.arguments[:_MOST_ARGUMENTS] if len(f.words) <= _LONGEST_ARGUMENT)
    call = spaced(source.evidence.tool) + (f" ({asked})" if asked else "")
    if source.failed:
        return f"The attempt to {call} failed. {' '.join(lines)}"
    return f"{'Done successfully: ' if is_acted and source.changes else ''}{call}: {' '.join(lines)}"


def _line(fact: Fact) -> object:
    """What is written together: one record's fields, with the members of its plain lists."""
    if not fact.is_field:
        return fact.locator if fact.keys else fact
    is_member = fact.locator.rpartition("/")[2].isdigit() and len(fact.record.facts) == 1
    return (fact.record.parent, fact.keys) if is_member else fact.record


def _write_record(facts: list[Fact]) -> str:
    if not facts[0].is_field:
        text = " ".join(fact.text if fact.text[-1] in ".!?:,\"'”" else f"{fact.text}." for fact in facts)
        return f"{spaced(facts[0].keys[-1])}: {text}" if facts[0].keys else text
    return f"{_write_fields(facts)}."


def _write_fields(facts: Iterable[Fact]) -> str:
    return "; ".join(
        (f"{spaced(' '.join(keys))}: " if keys else "") + ", ".join(map(_write_value, members))
        for keys, members in groupby(facts, key=lambda fact: fact.keys)
    )


def _write_value(fact: Fact) -> str:
    if fact.kind == "flag":
        return "yes" if fact.truth else "no"
    if fact.kind != "scalar" and fact.is_field:
        return "none"
    return fact.text.replace("_", " ") if fact.text.replace("_", "").isalpha() else fact.text
