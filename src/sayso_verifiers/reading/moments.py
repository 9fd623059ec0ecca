"""The stretch of time that a date stands for, and the moment that the evidence calls "now"."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.values import Date, Quantity, Time, Value

_SAYS_NOW = re.compile(r"\b(?:current (?:date|time)|today(?:['’]s date)?(?: is|:)|it is now)", re.IGNORECASE)
_NAMES_NOW = re.compile(r"(?:get_?)?(?:now|today|current_?(?:date|time|date_?time))", re.IGNORECASE)


class Moment(NamedTuple):
    """From its first instant to its last: a day for a date, a year for a year."""

    first: datetime
    last: datetime
    zone: str | None = None


def moment_of(values: Sequence[Value], year: int | None = None) -> Moment | None:
    """The one point in time that these values give. `year` stands in where a date has none."""
    dates = [value for value in values if isinstance(value, Date) and (value.month or value.year)]
    times = [value for value in values if isinstance(value, Time)]
    if not dates and len(values) == 1 and isinstance(bare := values[0], Quantity):
        is_year = (
            not bare.unit and bare.step == 1 and bare.end - bare.start == 4 and 1000 <= bare.amount <= 2200
        )
        dates = [Date(0, 0, int(bare.amount))] if is_year else []
    if len({(d.year, d.month, d.day) for d in dates}) != 1 or dates[0].ambiguous or len(times) > 1:
        return None
    date, year = dates[0], dates[0].year or year
    try:
        first = datetime(year or 0, date.month or 1, date.day or 1)
        if times and date.day and not times[0].ambiguous:
            instant = first.replace(hour=times[0].hour, minute=times[0].minute)
            return Moment(instant, instant, times[0].zone)
        after = first + timedelta(days=1 if date.day else 31 if date.month else 366)
        return Moment(first, (after if date.day else after.replace(day=1)) - timedelta(seconds=1))
    except (ValueError, OverflowError):
        return None


def find_now(facts: Iterable[Fact]) -> tuple[Fact, Moment] | None:
    """The last of these facts that gives the current date."""
    found = None
    for fact in facts:
        names = (
            fact.keys[-1:]
            if len(fact.source.facts) > 1
            else (*fact.keys[-1:], fact.source.evidence.tool or "")
        )
        is_now = any(_NAMES_NOW.fullmatch(name.replace(" ", "_")) for name in names) or _SAYS_NOW.search(
            fact.text
        )
        if is_now and fact.source.evidence.kind != "user" and (moment := moment_of(fact.values)):
            found = fact, moment
    return found
