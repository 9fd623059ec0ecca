"""Claims that a figure is over, under or within a limit that another field holds."""

import re
from collections.abc import Iterator
from decimal import Decimal

from sayso.gate.port import Verification
from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.reading.lexicon import CARRIERS
from sayso_verifiers.reading.words import NEGATIONS, Word, word_set
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.mentions import is_year
from sayso_verifiers.values import Quantity, convert, dimension

_RELATION = re.compile(
    r"\b(?:(?P<over>over|above|exceed(?:s|ed|ing)?|surpass(?:es|ed)?|(?:more|higher|greater) than)"
    r"|(?P<under>under|below|(?:less|lower|fewer) than)|(?P<within>within|inside)|(?P<outside>outside|out of)"
    r"|(?P<beat>beat(?:s|en)?)|(?P<met>met|meets?|hit|reach(?:es|ed)?)"
    r"|(?P<missed>miss(?:es|ed)?|(?:f[ae]ll(?:s|en)? )?short of)) "
)
# The signs of the figure minus its limit that bear each relation out.
_SIGNS = {"over": {1}, "beat": {1}, "under": {-1}, "missed": {-1}, "met": {0, 1}, "within": {-1, 0}}
_GOALS = word_set("quota target goal forecast estimate minimum min required requirement")
_CEILINGS = word_set("limit max maximum cap budget allowance capacity quota sla ceiling")
_LIMITS = _GOALS | _CEILINGS | word_set("threshold level point average baseline")
_LOWS, _HIGHS = word_set("low lower min minimum from start"), word_set("high upper max maximum to end")
_RANGES = word_set("range band tolerance limits bounds")
_PLAIN = word_set("normal reference healthy allowed acceptable safe expected stay remain")
_BEST_LOW = word_set("cost spend spent expense error defect churn emission")
_NO_MEASURES = word_set("id number code year zip rank left remaining")
_UNSETTLING = word_set("will would could may might must should can nearly almost never")
_LONGEST_NAME = 6


def check_limits(inquiry: Inquiry) -> Iterator[Finding]:
    statement = inquiry.statement
    for relation in _RELATION.finditer(statement.text):
        clause = statement.clause(relation.start())
        said = {word.stem for word in clause}
        named = [
            word
            for word in statement.words_after(relation.end())[:_LONGEST_NAME]
            if statement.segment(word.start) == statement.segment(relation.start())
        ]
        is_bound = any(value.start == relation.end() and _is_bound(value) for value in statement.values)
        if is_bound or said & _UNSETTLING or statement.denied or inquiry.is_supposed(relation.start()):
            continue
        is_range = relation.lastgroup != "met" and any(w.stem in _RANGES - _LIMITS for w in named)
        outcome = (_against_range if is_range else _against_limit)(inquiry, relation, named)
        if outcome is None:
            continue
        holds, detail, facts = outcome
        is_denied = any(word.stem in NEGATIONS and word.start < relation.start() for word in clause)
        explains = word_set(relation[0]) | NEGATIONS | _PLAIN | (_RANGES if is_range else frozenset())
        if holds != is_denied:
            yield Finding("reasonable_inference", detail, facts, explains)
        else:
            is_plain = len(inquiry.strange_words(relation.start(), explains)) <= 1
            label: Verification = "contradicted" if is_plain else "unsupported"
            yield Finding(label, f"says {relation[0].strip()}; {detail}", facts)


_Outcome = tuple[bool, str, tuple[Fact, ...]]


def _is_bound(value: object) -> bool:
    return isinstance(value, Quantity) and value.bound != "exact"


def _against_limit(inquiry: Inquiry, relation: re.Match[str], named: list[Word]) -> _Outcome | None:
    kind, said = relation.lastgroup or "", {word.stem for word in named}
    if not said & _LIMITS:
        return None
    fields = [fact for fact in inquiry.near_fields if fact.quantity and fact.label & _LIMITS]
    exact = [fact for fact in fields if fact.label & said & _LIMITS]
    alike = [f for f in fields if any(f.label & words and said & words for words in (_GOALS, _CEILINGS))]
    limit = _only(inquiry, exact or alike)
    figure = limit and _figure(inquiry, relation.start(), [limit])
    if not limit or not limit.quantity or not figure or kind not in _SIGNS:
        return None
    amount, told, fact = figure
    is_contest = kind in ("beat", "met", "missed")
    # A time or a cost beats its target by being smaller.
    is_best_low = dimension(limit.quantity.unit) == "time" or (limit.label | fact.label) & _BEST_LOW
    if is_contest and (is_best_low or not (limit.label & _GOALS or relation[0].startswith(("hit", "reach")))):
        return None
    if kind == "within" and not limit.label & _CEILINGS:
        return None
    sign = int(amount.compare(limit.quantity.amount))
    return sign in _SIGNS[kind], f"{told}, and {limit.describe()}", (fact, limit)


def _against_range(inquiry: Inquiry, relation: re.Match[str], named: list[Word]) -> _Outcome | None:
    fields = inquiry.near_fields
    low, high = (_only(inquiry, [f for f in fields if f.quantity and f.label & e]) for e in (_LOWS, _HIGHS))
    whole = _only(inquiry, [f for f in fields if f.label & (_RANGES | _PLAIN) and len(f.values) == 2])
    holders = [whole] if whole else [low, high] if low and high and low.record is high.record else []
    ends = [abs(v.amount) if whole and at else v.amount for at, v in enumerate(_quantities(holders))]
    figure = _figure(inquiry, relation.start(), holders) if len(ends) == 2 and ends[0] < ends[1] else None
    if figure is None:
        return None
    amount, told, fact = figure
    is_within = ends[0] <= amount <= ends[1]
    outcomes = {"over": amount > ends[1], "under": amount < ends[0], "within": is_within}
    holds = (outcomes | {"outside": not is_within}).get(relation.lastgroup or "")
    detail = f"{told}, and the range is {ends[0]} to {ends[1]}"
    return None if holds is None else (holds, detail, (fact, *holders))


def _quantities(facts: list[Fact]) -> list[Quantity]:
    return [value for fact in facts for value in fact.values if isinstance(value, Quantity)]


def _only(inquiry: Inquiry, facts: list[Fact]) -> Fact | None:
    """The one field that the claim names best, by record and then by key."""
    named = inquiry.best_named(facts)
    best = max(map(inquiry.field_fit, named), default=0.0)
    named = [fact for fact in named if inquiry.field_fit(fact) >= best - 0.1]
    return named[0] if len(named) == 1 else None


def _figure(inquiry: Inquiry, before: int, limits: list[Fact]) -> tuple[Decimal, str, Fact] | None:
    """What is held against the limit, in the limit's unit: the claim's own figure, or the field beside it."""
    statement, unit = inquiry.statement, _quantities(limits)[-1].unit
    for mention in inquiry.mentions:
        value = mention.value
        if isinstance(value, Quantity) and mention.end < before - 1 and not inquiry.names_record(mention):
            amount = _in_unit(value, unit)
            is_margin = not any(w.end <= before for w in statement.words_after(mention.end)[1:2]) and not any(
                word.stem in ("is", "are", "was", "were") for word in statement.words_after(mention.end)[:1]
            )
            if is_margin or statement.segment(mention.start) != statement.segment(before):
                continue
            held = [fact for fact in mention.facts if fact not in limits]
            return (amount, f"the figure is {mention.text}", held[-1]) if held and amount else None
    record = limits[0].record
    candidates = [
        fact
        for fact in inquiry.near_fields
        if fact.quantity and fact not in limits and record in fact.record.lineage()
        if not fact.label & (_NO_MEASURES | _GOALS | _CEILINGS) and not is_year(fact.quantity)
        if _in_unit(fact.quantity, unit) is not None and (fact.quantity.unit == "%") == (unit == "%")
    ]
    named = inquiry.best_named(candidates)
    subject = {k for w in statement.content if w.stem not in CARRIERS for k in inquiry.kin(w.stem)}
    if len(named) > 1:
        named = [f for f in named if f.label & subject] or [f for f in named if f.label & limits[0].label]
    if len(named) != 1 or not named[0].quantity or (amount := _in_unit(named[0].quantity, unit)) is None:
        return None
    return amount, named[0].describe(), named[0]


def _in_unit(value: Quantity, unit: str | None) -> Decimal | None:
    return convert(value.amount, value.unit, unit) if value.unit and unit else value.amount
