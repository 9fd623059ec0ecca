"""Numbers that follow from others. An operation is tried only where the claim's words call for it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations, permutations

from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.reading.words import spaced, stems, word_set
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.intervals import intervals
from sayso_verifiers.rules.mentions import Mention, is_heading_of, is_year
from sayso_verifiers.rules.operands import Operand, add_up, difference, operand_of, products
from sayso_verifiers.rules.rows import columns, counts, may_measure
from sayso_verifiers.rules.shares import share_of_column
from sayso_verifiers.values import Quantity, compare, dimension

SUM = word_set(
    "total subtotal sum add combined altogether together overall all both plus across spent cumulative"
)
DIFFERENCE = word_set(
    """more less fewer difference remaining remainder left additional extra refund save savings cheaper dearer
    higher lower increase decrease rose fell grew dropped up down short due owe change longer shorter faster
    slower older younger than minus net gap balance apart ahead behind exceed over under after before
    discount off growth saved reduction beat miss above below"""
)
MEAN = word_set("average mean avg")
REMAINING = word_set("left remaining remainder unused spare")
_USED = word_set("used spent taken occupied booked consumed sold")
_WHOLE = word_set("total limit quota capacity allowance budget max maximum sent")
_QUANTITIES = word_set("quantity qty nights")
_PRICES = word_set("price cost rate")
_PER_UNIT = word_set("unit each")
_MOVING = word_set("increase decrease rose fell grew dropped")
_PAYING = word_set("payment pay charge")
SHARE = word_set("each per apiece every")
_DIRECTED = word_set(
    """more less fewer cheaper dearer higher lower increase decrease rose fell grew dropped up down longer
    shorter faster slower older younger ahead behind exceed over under after before than
    beat miss above below"""
)
CUES = (
    SUM | DIFFERENCE | MEAN | SHARE | word_set("times twice nights works out percent percentage rate")
) - _DIRECTED
"""The words that a worked-out number accounts for. It does not show which way a difference goes."""
_TAKEN_TOGETHER = re.compile(r"\b(?:between (?:them|the two|us)|in all)\b", re.IGNORECASE)
_MOST_OPERANDS = 8
_FEW_OPERANDS = 3
_SMALL = 10


@dataclass(frozen=True)
class Derivation:
    result: Operand
    holds: bool


def derive(inquiry: Inquiry, mention: Mention, stated: Sequence[Operand]) -> Derivation | None:
    """Work a number out from the rows in question and `stated`, the answer's own supported numbers."""
    target = mention.value
    if (
        not isinstance(target, Quantity)
        or target.ordinal
        or (is_year(target) and not inquiry.statement.stems & (SUM | MEAN))
    ):
        return None
    forced = []
    for result in _results(inquiry, mention, target, stated):
        match = compare(target, Quantity(0, 0, result.amount, unit=result.unit))
        if match in ("same", "converted", "rounded") or (match == "within" and result.is_forced):
            return Derivation(result, holds=True)
        if result.is_forced and match:
            forced.append(result)
    return Derivation(forced[0], holds=False) if len({result.amount for result in forced}) == 1 else None


def _results(
    inquiry: Inquiry, mention: Mention, target: Quantity, stated: Sequence[Operand]
) -> Iterator[Operand]:
    cues = inquiry.statement.stems | (inquiry.heading_words if inquiry.statement.label_end else frozenset())
    if _TAKEN_TOGETHER.search(inquiry.statement.text):
        cues |= {"total"}
    tallies = [
        Operand(Decimal(tally.count), None, tally.facts, tally.working, tally.is_named)
        for tally in counts(inquiry, mention)
    ]
    in_question = [[operand_of(fact) for fact in column] for column in columns(inquiry, mention)]
    said = [operand for operand in stated if _is_like(operand, target) and operand.is_figure][
        -_MOST_OPERANDS:
    ]
    is_total = bool(cues & SUM - {"all", "both"}) or (" come" in inquiry.statement.text and "and" in cues)
    totals = [add_up(column, is_forced=is_total and not said) for column in in_question]
    if target.unit != "%" and not cues & MEAN:
        totals = [
            found
            for column, total in zip(in_question, totals, strict=True)
            for found in _by_quantity(column, total)
        ]
    if target.step == 1 and (not target.unit or dimension(target.unit) == "time"):
        is_open = not target.unit and not (totals and cues & (SUM | MEAN) and not mention.is_vague)
        yield from (replace(tally, is_forced=tally.is_forced and is_open) for tally in tallies)
    if inquiry.statement.text.startswith((" night", "-night"), mention.end):
        nights = intervals(inquiry, replace(target, unit="day"))
        yield from (
            replace(n, amount=round(n.amount / 1440, 0), unit=None) for n in nights if n.unit == "min"
        )
    elif dimension(target.unit) == "time" or cues & word_set("age old"):
        yield from intervals(inquiry, target)
    fields = _fields(inquiry, target)
    if target.unit == "%":
        yield from _share_of_whole(inquiry, mention)
        yield from share_of_column(inquiry, mention)
        yield from _percentages(
            [*stated[-_FEW_OPERANDS:], *fields], totals, is_change=bool(cues & DIFFERENCE)
        )
        return
    if cues & REMAINING:
        yield from _remainder(inquiry, mention)
    if cues & MEAN:
        for column, total in zip(in_question, totals, strict=True):
            yield Operand(
                total.amount / len(column),
                total.unit,
                total.facts,
                f"({total.working}) / {len(column)}",
                not mention.is_vague,
            )
        return
    if cues & (SUM | DIFFERENCE | {"and"}):
        yield from totals
    few = _FEW_OPERANDS if abs(target.amount) < _SMALL and target.step == 1 else _MOST_OPERANDS
    operands = _distinct([*said[::-1], *fields])[:few]
    multipliers = _multipliers(inquiry, target, stated)
    if cues & SUM or "and" in cues or "+" in inquiry.statement.text:
        sums = [add_up(said[first:], is_forced=False) for first in range(len(said) - 1)]
        yield from sums
        yield from products([*sums, *totals], multipliers)
        yield from (add_up(pair, is_forced=False) for pair in _pairs(inquiry, operands, said, is_sum=True))
        yield from (add_up(group, is_forced=False) for group in _sections(inquiry, target))
    if cues & DIFFERENCE or " - " in inquiry.statement.text:
        is_plain = len(operands) == 2 and bool(cues & {"than", "differ", "ahead", "behind"})
        for first, second in _pairs(inquiry, [*operands, *totals[:2]], said, is_sum=False):
            yield from difference(first, second, is_forced=is_plain and second in operands)
    elif cues & _PAYING and target.unit:
        # One payment is what another leaves of the total.
        for first, second in combinations(said[-_FEW_OPERANDS:], 2):
            yield from difference(first, second, is_forced=False)
    if target.unit:
        yield from products(operands, multipliers)
    if cues & SHARE:
        for whole in operands:
            for parts in multipliers:
                yield Operand(whole.amount / parts.amount, whole.unit, whole.facts, f"{whole} / {parts}")


def _by_quantity(prices: Sequence[Operand], plain: Operand) -> Iterator[Operand]:
    """The total of rows that each have a price and a quantity. The price may be for one or for the row."""
    lines: list[Operand] = []
    for price in prices:
        fact = price.facts[0]
        times = [operand_of(f) for f in fact.record.facts if f.quantity and f.label & _QUANTITIES]
        if len(times) == 1 and fact.label & _PRICES:
            lines += products([price], times)
    total = add_up(lines, is_forced=plain.is_forced) if len(lines) == len(prices) else plain
    if total.amount != plain.amount:
        is_short = len(lines) <= _MOST_OPERANDS
        yield replace(total, working=" + ".join(line.working for line in lines)) if is_short else total
    if total.amount == plain.amount or not prices[0].facts[0].label & _PER_UNIT:
        yield plain


def _pairs(
    inquiry: Inquiry, operands: Sequence[Operand], said: Sequence[Operand], *, is_sum: bool
) -> Iterator[tuple[Operand, Operand]]:
    """The pairs that the claim may mean. Two rows of a longer list must be ones that the answer picks."""
    rows = [o for o in operands if o not in said and len(o.facts) == 1 and o.facts[0].is_field]
    for first, second in combinations(operands, 2):
        if first in rows and second in rows and (keys := first.facts[0].keys) == second.facts[0].keys:
            is_longer = sum(other.facts[0].keys == keys for other in rows) > 2
            is_per_unit = (
                is_sum and bool(first.facts[0].label & _PER_UNIT) and not inquiry.record_fit(first.facts[0])
            )
            if is_per_unit or (is_longer and (is_sum or not inquiry.record_fit(first.facts[0]))):
                continue
        if is_sum and first in rows and second in rows and _leaves_out(inquiry, first, second):
            continue
        yield first, second


def _leaves_out(inquiry: Inquiry, *terms: Operand) -> bool:
    """Whether these are only some of the parts under one key, and the claim does not pick them by name."""
    first, second = (term.facts[0] for term in terms)
    parts = [fact for fact in first.record.facts if fact.quantity and fact.keys[:-1] == first.keys[:-1] != ()]
    is_picked = all(
        (fact.label - other.label) & inquiry.statement.stems for fact, other in permutations((first, second))
    )
    return second in parts and len(parts) > 2 and not is_picked


def _part_and_whole(inquiry: Inquiry, parts: list[Fact]) -> Iterator[tuple[Operand, Operand]]:
    """The one field that is meant, with the one field beside it that holds the whole."""
    parts = inquiry.best_named([fact for fact in parts if not fact.label & _WHOLE])
    wholes = [f for f in parts[0].record.facts if f.quantity and f.label & _WHOLE] if len(parts) == 1 else []
    if (
        len(wholes) == 1
        and operand_of(wholes[0]).amount
        and operand_of(wholes[0]).unit == operand_of(parts[0]).unit
    ):
        yield operand_of(parts[0]), operand_of(wholes[0])


def _remainder(inquiry: Inquiry, mention: Mention) -> Iterator[Operand]:
    numbers = [fact for fact in inquiry.near_fields if fact.quantity]
    if not any(fact.label & (REMAINING | word_set("available free balance")) for fact in numbers):
        used = [fact for fact in numbers if fact.label & _USED]
        for part, whole in _part_and_whole(inquiry, used):
            yield from difference(whole, part, is_forced=part.amount <= whole.amount)


def _share_of_whole(inquiry: Inquiry, mention: Mention) -> Iterator[Operand]:
    numbers = [fact for fact in inquiry.near_fields if fact.quantity and fact.quantity.unit != "%"]
    fits = {fact: inquiry.field_fit(fact, mention) for fact in numbers if not fact.label & _WHOLE}
    best = max(fits.values(), default=0.0)
    if best >= 0.5 and not inquiry.statement.stems & (DIFFERENCE | REMAINING):
        others = [word for word in inquiry.statement.content if word.start > mention.end]
        for part, whole in _part_and_whole(inquiry, [fact for fact in fits if fits[fact] == best]):
            # "Of those opened" names another whole.
            names = (
                frozenset[str]().union(*(f.label for f in fits)) - part.facts[0].label - whole.facts[0].label
            )
            is_forced = not any(word.stem in names for word in others)
            yield Operand(
                100 * part.amount / whole.amount,
                "%",
                part.facts + whole.facts,
                f"{part} / {whole}",
                is_forced,
            )


def _is_like(operand: Operand, target: Quantity) -> bool:
    return dimension(operand.unit) == dimension(target.unit)


def _distinct(operands: Iterable[Operand]) -> list[Operand]:
    first_of: dict[Decimal, Operand] = {}
    for operand in operands:
        first_of.setdefault(abs(operand.amount), operand)
    return list(first_of.values())


def _fields(inquiry: Inquiry, target: Quantity) -> list[Operand]:
    """The numbers of the records that the claim is about, best named first."""
    naming = {f for m in inquiry.mentions if m.value for f in m.facts if not is_heading_of(m, f)}
    fits = {
        fact: (round(inquiry.record_fit(fact), 1), inquiry.field_fit(fact))
        for fact in inquiry.near_fields
        if fact.quantity and fact not in naming and not fact.label & word_set("year id")
        if (fact.quantity.unit != "%" if target.unit == "%" else may_measure(fact, target))
    }
    best_record = max((fit[0] for fit in fits.values()), default=0.0)
    ranked = sorted(
        (fact for fact in fits if fits[fact][0] >= 0.6 * best_record), key=lambda fact: -sum(fits[fact])
    )
    operands = [operand_of(fact) for fact in ranked]
    if ranked and inquiry.statement.stems & _MOVING:
        operands += map(operand_of, _row_before(ranked[0]))
    # "After the transfer" works with the amount that the call was given.
    done = [call for call in inquiry.sources if call.changes and call.tool_words & inquiry.statement.stems]
    operands += [operand_of(f) for call in done[-1:] for f in call.arguments if may_measure(f, target)]
    for sentence in inquiry.near_sentences[:2]:
        amounts = [value for value in sentence.values if isinstance(value, Quantity) and not is_year(value)]
        found = [Operand(value.amount, value.unit, (sentence,)) for value in amounts if not value.ordinal]
        operands += [operand for operand in found if target.unit == "%" or _is_like(operand, target)]
    return operands[:_MOST_OPERANDS]


def _row_before(fact: Fact) -> list[Fact]:
    """The same field one row up, which is what a figure of a series rose or fell from."""
    earlier = fact.source.facts[max(fact.position - len(fact.record.facts), 0) : fact.position]
    return [
        f for f in earlier if f.quantity and f.keys == fact.keys and f.record.parent is fact.record.parent
    ]


def _sections(inquiry: Inquiry, target: Quantity) -> Iterator[list[Operand]]:
    """The numbers that stand under one key of a record, such as the parts of its "deductions"."""
    sections: dict[tuple[object, ...], list[Operand]] = defaultdict(list)
    for fact in inquiry.near_fields:
        if fact.quantity and fact.keys and fact.quantity.unit in (None, target.unit, "USD"):
            # "North field" and "Mill field" are parts of one thing too.
            sections[fact.record, fact.keys[:-1] or stems(spaced(fact.keys[0]))[-1:]].append(operand_of(fact))
    yield from [section for section in sections.values() if len(section) > 1][:_FEW_OPERANDS]


def _multipliers(inquiry: Inquiry, target: Quantity, stated: Sequence[Operand]) -> list[Operand]:
    """How many there are of something: a small number that the answer states, or a quantity in the record."""
    found = [operand for operand in stated[-_FEW_OPERANDS:] if dimension(operand.unit) != "money"]
    found += [Operand(Decimal(2), None)] if "both" in inquiry.statement.stems else []
    if dimension(target.unit) == "money":
        found += [Operand(Decimal(tally.count), None) for tally in counts(inquiry, None)]
    numbers = (fact for fact in inquiry.near_fields if fact.quantity)
    found += [operand_of(f) for f in numbers if f.label & _QUANTITIES or f.label >= word_set("times per")]
    return _distinct(o for o in found if 1 < o.amount < 1000 and o.amount == int(o.amount))[:_FEW_OPERANDS]


def _percentages(
    operands: Sequence[Operand], totals: Sequence[Operand], *, is_change: bool
) -> Iterator[Operand]:
    operands = _distinct(operands)[:4]
    pairs = [*permutations(operands, 2), *((part, whole) for part in operands for whole in totals[:1])]
    for part, whole in pairs:
        if whole.amount and part.unit == whole.unit:
            facts = part.facts + whole.facts
            yield Operand(100 * part.amount / whole.amount, "%", facts, f"{part} / {whole}")
            change = abs(part.amount - whole.amount)
            if is_change:
                yield Operand(100 * change / whole.amount, "%", facts, f"|{part} - {whole}| / {whole}")
