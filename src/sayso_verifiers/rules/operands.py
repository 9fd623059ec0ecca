"""Numbers that carry their working, and the operations on them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.values import convert, dimension

_MOST_SHOWN_TERMS = 8


@dataclass(frozen=True)
class Operand:
    """A number that the evidence gives, or that has been worked out from it."""

    amount: Decimal
    unit: str | None
    facts: tuple[Fact, ...] = ()
    working: str = ""
    is_forced: bool = False
    """It is the one thing that the claim can mean, so another figure contradicts the evidence."""
    is_figure: bool = True
    """It is more than a count in words, such as the "two" of "the two shows"."""

    def __str__(self) -> str:
        return f"{round(self.amount, 4).normalize():f}"


def operand_of(fact: Fact) -> Operand:
    assert fact.quantity is not None
    return Operand(fact.quantity.amount, fact.quantity.unit, (fact,))


def _in_unit(operand: Operand, unit: str | None) -> Decimal | None:
    if not unit or not operand.unit or dimension(unit) == dimension(operand.unit) == "money":
        return (
            operand.amount
            if "$" in (unit, operand.unit) or not unit or operand.unit in (None, unit)
            else None
        )
    return convert(operand.amount, operand.unit, unit)


def add_up(terms: Sequence[Operand], *, is_forced: bool) -> Operand:
    amounts = [amount for term in terms if (amount := _in_unit(term, terms[0].unit)) is not None]
    shown = (
        " + ".join(map(str, terms)) if len(terms) <= _MOST_SHOWN_TERMS else f"the sum of {len(terms)} rows"
    )
    facts = tuple(fact for term in terms for fact in term.facts)
    total = sum(amounts, Decimal(0)) if len(amounts) == len(terms) else Decimal("NaN")
    return Operand(abs(total) if total.is_finite() else Decimal(0), terms[0].unit, facts, shown, is_forced)


def difference(first: Operand, second: Operand, *, is_forced: bool) -> Iterator[Operand]:
    other = _in_unit(second, first.unit)
    if other is not None:
        larger, smaller = (first, second) if first.amount >= other else (second, first)
        working = f"{larger} - {smaller}"
        yield Operand(abs(first.amount - other), first.unit, first.facts + second.facts, working, is_forced)


def products(amounts: Sequence[Operand], multipliers: Sequence[Operand]) -> Iterator[Operand]:
    for each in amounts:
        for times in multipliers:
            shown = f"({each.working})" if each.working else str(each)
            yield Operand(
                each.amount * times.amount, each.unit, each.facts + times.facts, f"{shown} × {times}"
            )
