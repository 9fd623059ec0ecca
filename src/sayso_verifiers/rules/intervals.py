"""The time between two dates or times of the evidence."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from itertools import combinations

from sayso_verifiers.reading.facts import Fact, Record
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.mentions import is_year
from sayso_verifiers.rules.operands import Operand
from sayso_verifiers.values import Date, Quantity, Time

_MOST_RECORDS = 3


def intervals(inquiry: Inquiry, target: Quantity) -> Iterator[Operand]:
    """The time between two dates or two times of one record or sentence."""
    moments: dict[Record, list[tuple[Fact, Decimal, str]]] = defaultdict(list)
    best = max(map(inquiry.record_fit, inquiry.near_fields), default=0.0)
    named = [fact for fact in inquiry.near_fields if inquiry.record_fit(fact) >= best]
    for fact in [*named, *inquiry.near_sentences[:1]]:
        record = (
            fact.record if fact.record.parent is None or len(fact.record.facts) > 1 else fact.record.parent
        )
        moments[record] += [(fact, *moment) for moment in _moments(fact)]
    if not any(moments.values()):
        # The length of a stay follows from the dates that were searched for.
        for fact in (fact for call in inquiry.sources[-1:] for fact in call.arguments):
            moments[fact.record] += [(fact, *moment) for moment in _moments(fact)]
        moments = {record: found for record, found in moments.items() if found}
    for found in list(moments.values())[:_MOST_RECORDS]:
        pairs = [(a, b) for a, b in combinations(found[:4], 2) if a[2] == b[2]]
        for (first, start, unit), (second, end, _) in pairs:
            length = (end - start) % 1440 if unit == "clock" else abs(end - start)
            working = f"{first.text} to {second.text}" if first.is_field else "the time between its dates"
            in_years = unit == "year" or (unit == "min" and target.unit in (None, "year"))
            amount = length if unit == "year" else length // Decimal(525_949) if in_years else length
            yield Operand(
                amount,
                "year" if in_years else "min",
                (first, second),
                working,
                len(pairs) == 1 == len(moments),
            )


def _moments(fact: Fact) -> Iterator[tuple[Decimal, str]]:
    """Each point in time that a fact names: in minutes, in minutes of the day, or as a bare year."""
    values = list(fact.values)
    for value, following in zip(values, [*values[1:], None], strict=False):
        if isinstance(value, Date) and value.year and value.month and value.day:
            try:
                minutes = date(value.year, value.month, value.day).toordinal() * 1440
            except ValueError:
                continue
            clock = following.hour * 60 + following.minute if isinstance(following, Time) else 0
            yield Decimal(minutes + clock), "min"
        elif isinstance(value, Time) and not any(isinstance(other, Date) for other in values):
            yield Decimal(value.hour * 60 + value.minute), "clock"
        elif isinstance(value, Quantity) and is_year(value):
            yield value.amount, "year"
