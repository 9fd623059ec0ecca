"""Values in other languages: their spellings are put into English, and the one reader reads those."""

import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import cache

from sayso_verifiers.values.conventions import Conventions
from sayso_verifiers.values.kinds import Quantity, Time, Value
from sayso_verifiers.values.languages import spaced, unspaced
from sayso_verifiers.values.languages.rewriting import Rewritten, Rule
from sayso_verifiers.values.languages.vocabulary import vocabulary_of

_NARROW = {code: code - 0xFEE0 for code in (*range(0xFF21, 0xFF3B), *range(0xFF41, 0xFF5B), 0xFF0B, 0xFF0D)}
ONE_SEPARATOR = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![.,]?\d)")
"""A figure such as "1.250", which is a thousand times more in one country than in another."""
_IN_HOURS = re.compile(r"\d\s?(?:h|[点點])", re.IGNORECASE)


def read_in_language(
    text: str, conventions: Conventions, read_english: Callable[[str, Conventions], list[Value]]
) -> list[Value]:
    language = conventions.language or ""
    rewritten = Rewritten(text.translate(_NARROW), _rules(language))
    values: list[Value] = []
    for value in read_english(rewritten.text, conventions):
        start, end = rewritten.source_of(value.start, value.end)
        written = text[start:end]
        start, end = start + len(written) - len(written.lstrip()), start + len(written.rstrip())
        value = replace(value, start=start, end=end)
        if isinstance(value, Quantity):
            value = replace(value, worded=not any(map(str.isdecimal, written)))
            if value.unit == "CNY" and written.endswith(("元", "块")) and "民" not in written:
                value = replace(value, unit="元")
            if conventions.either_mark and (other := with_other_mark(value, written, conventions)):
                value = _thousands_first(other)
        values.append(value)
    return values


def with_other_mark(value: Quantity, written: str, conventions: Conventions) -> Quantity | None:
    """It with the reading that its one separator has in other countries, if it has such a separator."""
    found = ONE_SEPARATOR.search(written)
    if found is None or value.alternative is not None:
        return None
    was_decimal = (found[1] == ",") == bool(conventions.decimal_comma)
    return replace(value, alternative=value.amount.scaleb(3 if was_decimal else -3))


def _thousands_first(value: Quantity) -> Quantity:
    """Three decimals are rare in any country."""
    if value.alternative is None or abs(value.alternative) < abs(value.amount):
        return value
    return replace(value, amount=value.alternative, alternative=value.amount, step=value.step.scaleb(3))


def other_kind(value: Value, written: str) -> Value | None:
    """ "8 h 30" is a time of day or a duration, and only what it is compared with can show which."""
    if not _IN_HOURS.search(written):
        return None
    if isinstance(value, Time):
        if "点" in written:
            return Quantity(value.start, value.end, Decimal(value.hour))
        return Quantity(value.start, value.end, Decimal(60 * value.hour + value.minute), unit="min")
    if isinstance(value, Quantity) and value.unit in ("h", "min") and value.bound == "exact":
        hour, minute = divmod(int(value.amount * (60 if value.unit == "h" else 1)), 60)
        return Time(value.start, value.end, hour, minute, ambiguous=hour < 12) if 0 <= hour < 24 else None
    return None


@cache
def _rules(language: str) -> tuple[Rule, ...]:
    family = unspaced if language in unspaced.LANGUAGES else spaced
    return tuple(family.rules_for(vocabulary_of(language)))
