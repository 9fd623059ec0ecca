"""The typed values that can be read from text. Each knows the characters that it was read from."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

Bound = Literal["exact", "about", "over", "at_least", "under", "at_most"]


@dataclass(frozen=True, slots=True)
class Quantity:
    """A number, with its currency or unit if it has one."""

    start: int
    end: int
    amount: Decimal
    """Signed, with any scale word applied: 4200000 for "$4.2M"."""
    step: Decimal = Decimal(1)
    """The place of its last written digit: 100000 for "4.2M", 0.01 for "52.00", 1 for "1,200"."""
    unit: str | None = None
    """A canonical name: an ISO currency code, "$" for a dollar of no named country, "%", "kg", "min"."""
    bound: Bound = "exact"
    alternative: Decimal | None = None
    """The other reading where the separators allow two, as in "1.234"."""
    ordinal: bool = False
    worded: bool = False
    side: int = 0
    """Where an "about" says that the true figure lies: 1 for "just over", -1 for "nearly"."""


@dataclass(frozen=True, slots=True)
class Date:
    """A calendar date, whole or in part. A bare year is a `Quantity`."""

    start: int
    end: int
    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    """Monday is 0. Set only where the text names the day of the week."""
    ambiguous: bool = False
    """Day and month could be the other way round, as in 03/04/2031, and nothing settled it."""


@dataclass(frozen=True, slots=True)
class Time:
    """A time of day on the 24-hour clock."""

    start: int
    end: int
    hour: int
    minute: int = 0
    second: int | None = None
    ambiguous: bool = False
    """It could be twelve hours later, as "7:30" could and "07:30" or "7:30 am" could not."""
    zone: str | None = None


@dataclass(frozen=True, slots=True)
class Identifier:
    """A code that must match as written, case aside: an id, version, URL, e-mail address or phone number."""

    start: int
    end: int
    key: str
    """The form to compare."""
    kind: Literal["code", "url", "email", "phone"] = "code"


Value = Quantity | Date | Time | Identifier
