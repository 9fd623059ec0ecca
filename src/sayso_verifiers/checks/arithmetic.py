"""Works out a figure that the evidence lacks from figures that it has.

Enough tries would reach any number, so a figure gets fewer tries the fewer digits it has.
"""

import datetime
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, combinations, islice
from typing import NamedTuple

from sayso_verifiers.checks.case import Case, Working
from sayso_verifiers.checks.columns import columns
from sayso_verifiers.evidence.nodes import Node
from sayso_verifiers.evidence.writing import spoken
from sayso_verifiers.values import Date, Quantity, Time, Value, compare, dimension, read_values

_MOST_OPERANDS = 16
_MOST_FIGURES = 6
_MOST_GIVEN = 2
_LARGEST = 10**15
_YEAR = re.compile(r"20[0-4]\d")
"""In prose. As an operand it would use up the few tries."""


class _Operand(NamedTuple):
    amount: Decimal
    name: str
    node: Node


_Try = tuple[Quantity, str, Node]


def check(case: Case) -> Iterator[Working]:
    derived: list[_Operand] = []
    for stated in case.unfound()[:_MOST_FIGURES]:
        if (
            stated.ordinal
            or abs(stated.amount) > _LARGEST
            or (stated.worded and dimension(stated.unit) != "time")
        ):
            continue
        digits = len(stated.amount.normalize().as_tuple().digits) - (stated.bound != "exact")
        sums = () if stated.worded else chain(_over_columns(case), _over_operands(case, stated, derived))
        tries = chain(_intervals(case, stated), sums)
        for result, working, node in islice(tries, min(max(10 * digits, 10**digits // 6), 1500)):
            if compare(stated, result) in ("same", "converted", "rounded"):
                reason = f"{working} is {case.written(stated)}"
                yield Working(f"{reason}.", reason, node, derives=stated)
                derived.append(_Operand(stated.amount, f"{stated.amount:f}", node))
                break


def _figure(amount: Decimal, unit: str | None = None) -> Quantity:
    return Quantity(0, 0, amount, unit=unit)


def _over_columns(case: Case) -> Iterator[_Try]:
    for column in columns(case):
        if amounts := list(column.amounts(case).values()):
            total = sum(amounts, Decimal(0))
            yield _figure(total), f"the sum of {column.name}", column.best
            yield _figure(total / len(amounts)), f"the mean of {column.name}", column.best


def _over_operands(case: Case, stated: Quantity, derived: list[_Operand]) -> Iterator[_Try]:
    operands = [operand for operand in derived if operand.amount > 0] + _operands(case)
    operands[2:2] = _given(case, stated, operands)
    is_share = dimension(stated.unit) == "percent"
    for last, second in enumerate(operands):
        for first in operands[:last]:
            big, small = sorted((first, second), key=lambda operand: -abs(operand.amount))
            for amount, working in (_shares if is_share else _sums)(big, small):
                yield _figure(abs(amount)), working, first.node
        for one, other in combinations(operands[:last], 2) if last < 7 and not is_share else ():
            total = one.amount + other.amount + second.amount
            yield _figure(abs(total)), f"{one.name} + {other.name} + {second.name}", one.node


def _sums(big: _Operand, small: _Operand) -> Iterator[tuple[Decimal, str]]:
    yield big.amount - small.amount, f"{big.name} − {small.name}"
    yield big.amount + small.amount, f"{big.name} + {small.name}"
    if abs(small.amount) != 1:
        yield big.amount * small.amount, f"{big.name} × {small.name}"
        yield big.amount / small.amount, f"{big.name} ÷ {small.name}"
    if small.name.endswith("%") or big.name.endswith("%"):
        yield big.amount * small.amount / 100, f"{small.name} of {big.name}"


def _shares(big: _Operand, small: _Operand) -> Iterator[tuple[Decimal, str]]:
    gap = big.amount - small.amount
    yield 100 * small.amount / big.amount, f"{small.name} out of {big.name}"
    yield 100 * gap / small.amount, f"the rise from {small.name} to {big.name}"
    yield 100 * gap / big.amount, f"the fall from {big.name} to {small.name}"
    yield gap, f"{big.name} − {small.name}"


def _seen(case: Case) -> Iterator[tuple[Node, Value]]:
    """The values that the claim itself gives, then those of the closest lines."""
    yield from ((found.node, found.value) for found in case.found.values() if found)
    yield from ((node, value) for node in case.nodes for value in case.values(node)[:6])


def _operands(case: Case) -> list[_Operand]:
    operands: dict[tuple[Node, int], _Operand] = {}
    for node, value in _seen(case):
        if isinstance(value, Quantity) and 0 < abs(value.amount) < _LARGEST and not value.worded:
            if not node.key and not value.unit and _YEAR.fullmatch(node.value[value.start : value.end]):
                continue
            written = f"{value.amount:f}{'%' if value.unit == '%' else ''}"
            name = f"{spoken(node.key)[:24]} {written}".strip()
            operands.setdefault((node, value.start), _Operand(value.amount, name, node))
    return list(operands.values())[:_MOST_OPERANDS]


def _given(case: Case, stated: Quantity, operands: list[_Operand]) -> list[_Operand]:
    """Figures that a sum may take as given: a count in words ("three nights"), or one of the user's."""
    counts = [value for value in case.unfound() if value.worded and value != stated]
    asked = [
        value
        for value in read_values((case.question or "")[-500:], case.conventions)
        if isinstance(value, Quantity)
    ]
    known = {1, stated.amount, *(operand.amount for operand in operands)}
    amounts = dict.fromkeys(value.amount for value in [*counts, *asked] if 0 < value.amount < _LARGEST)
    return [
        _Operand(amount, f"{amount:f}", first.node)
        for first in operands[:1]
        for amount in amounts
        if amount not in known
    ][:_MOST_GIVEN]


def _intervals(case: Case, stated: Quantity) -> Iterator[_Try]:
    if dimension(stated.unit) != "time" and not case.claim.text[stated.end :].lstrip(" -").startswith(
        "night"
    ):
        return
    moments = {
        (node, value.start): (node, value) for node, value in _seen(case) if isinstance(value, Date | Time)
    }
    days = [(node, day) for node, value in moments.values() if (day := _day(value))]
    for (node, one), (_, other) in combinations(days[:4], 2):
        yield (
            _figure(Decimal(abs((one - other).days)), "day"),
            f"{min(one, other)} to {max(one, other)}",
            node,
        )
    clocks = [(node, _clock(value)) for node, value in moments.values() if isinstance(value, Time)]
    for (node, first), (_, second) in combinations(clocks[:5], 2):
        early, late = sorted((first, second))
        yield _figure(Decimal((late - early).total_seconds()), "s"), f"{early} to {late}", node


def _day(value: Value) -> datetime.date | None:
    try:
        if isinstance(value, Date) and value.year and value.month and value.day:
            return datetime.date(value.year, value.month, value.day)
    except ValueError:
        pass
    return None


def _clock(time: Time) -> datetime.timedelta:
    return datetime.timedelta(hours=time.hour, minutes=time.minute, seconds=time.second or 0)
