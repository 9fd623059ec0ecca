"""Whether a value that was found bears out a value that was stated."""

import datetime
from decimal import Decimal
from typing import Literal

from sayso_verifiers.values.kinds import Date, Identifier, Quantity, Time, Value
from sayso_verifiers.values.units import convert, dimension, same_unit

Match = Literal["same", "converted", "rounded", "within", "different"]

_BEST_FIRST: tuple[Match, ...] = ("same", "converted", "rounded", "within", "different")
_NEAR = Decimal("0.05")
_MOST_ROUNDING = Decimal("0.2")
_NEAR_A_ROUND_FIGURE = Decimal("0.15")
_FLOAT_NOISE = Decimal("1e-14")
_DIRECTIONS = {"over": 1, "at_least": 1, "under": -1, "at_most": -1}
_BINARY_SIZES = {"kB": "KiB", "MB": "MiB", "GB": "GiB", "TB": "TiB"}
_ZONE_HOURS = {"UTC": 0, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8}
_ZONE_HOURS |= {
    "PDT": -7,
    "CET": 1,
    "CEST": 2,
    "BST": 1,
    "JST": 9,
    "KST": 9,
    "SGT": 8,
    "AEST": 10,
    "AEDT": 11,
}


def compare(stated: Value, found: Value) -> Match | None:
    """How `found` bears on `stated`, or `None` where they are of different kinds or dimensions.

    A missing unit fits any unit, a part of a date or time that either lacks is no conflict, and a value
    with two readings matches on either.
    """
    if isinstance(stated, Quantity) and isinstance(found, Quantity):
        return _compare_quantities(stated, found)
    if isinstance(stated, Date) and isinstance(found, Date):
        return _compare_dates(stated, found)
    if isinstance(stated, Time) and isinstance(found, Time):
        return _compare_times(stated, found)
    if isinstance(stated, Identifier) and isinstance(found, Identifier):
        return _compare_identifiers(stated, found)
    return None


def _compare_quantities(stated: Quantity, found: Quantity) -> Match | None:
    amounts = _amounts(found)
    is_converted = False
    if stated.unit and found.unit and not same_unit(stated.unit, found.unit):
        if dimension(stated.unit) != dimension(found.unit):
            return None
        # "MB" is written for both 10^6 and 2^20 bytes.
        pairs = {
            (found.unit, stated.unit),
            (_BINARY_SIZES.get(found.unit, found.unit), _BINARY_SIZES.get(stated.unit, stated.unit)),
        }
        converted = (convert(amount, *pair) for amount in amounts for pair in pairs)
        amounts, is_converted = [amount for amount in converted if amount is not None], True
    matches = [_compare_amounts(stated, said, found, seen) for said in _amounts(stated) for seen in amounts]
    best = min(matches, key=_BEST_FIRST.index, default=_BEST_FIRST[-1])
    return "converted" if best == "same" and is_converted else best


def _amounts(quantity: Quantity) -> list[Decimal]:
    return [quantity.amount] if quantity.alternative is None else [quantity.amount, quantity.alternative]


def _compare_amounts(stated: Quantity, said: Decimal, found: Quantity, seen: Decimal) -> Match:
    direction, found_direction = _DIRECTIONS.get(stated.bound, 0), _DIRECTIONS.get(found.bound, 0)
    gap = abs(seen - said)
    if direction * found_direction < 0:
        return "different"
    if gap == 0 or (gap < min(abs(said) * _FLOAT_NOISE, Decimal("1e-6"))):
        is_strict = stated.bound in ("over", "under") and found.bound == "exact"
        means_during = stated.bound == "over" and dimension(stated.unit) == "time"
        return "different" if is_strict and not means_during else "same"
    if direction:
        return "within" if (seen - said) * direction > 0 else "different"
    if stated.ordinal or found.ordinal or (seen - said) * stated.side < 0:
        return "different"
    # The step belongs to the first reading, and an alternative is a whole number or a finer one.
    # 0.6 rounds to 1, but 600 GB is not 1 TB. A temperature has no such scale.
    is_near = gap <= abs(said) * _MOST_ROUNDING or dimension(stated.unit) == "temperature"
    if said == stated.amount and gap * 2 <= stated.step and is_near:
        return "rounded"
    return "rounded" if stated.bound == "about" and gap <= _leeway(said) else "different"


def _leeway(amount: Decimal) -> Decimal:
    """How far "about" reaches: 5%, or up to 15% for what rounds to a round figure such as 300."""
    last_place = Decimal(1).scaleb(int(amount.normalize().as_tuple().exponent))
    return max(abs(amount) * _NEAR, min(last_place / 2, abs(amount) * _NEAR_A_ROUND_FIGURE))


def _date_readings(date: Date) -> list[tuple[int | None, ...]]:
    orders = [(date.month, date.day), (date.day, date.month)] if date.ambiguous else [(date.month, date.day)]
    return [(date.year, month, day, _weekday(date, month, day)) for month, day in orders]


def _weekday(date: Date, month: int | None, day: int | None) -> int | None:
    if date.weekday is None and date.year and month and day:
        try:
            return datetime.date(date.year, month, day).weekday()
        except ValueError:
            return None
    return date.weekday


def _compare_dates(stated: Date, found: Date) -> Match | None:
    result: Match | None = None
    for said in _date_readings(stated):
        for seen in _date_readings(found):
            shared = [(a, b) for a, b in zip(said, seen, strict=True) if a is not None and b is not None]
            if stated.weekday is None and found.weekday is not None and None not in (said[2], seen[2]):
                shared = shared[
                    : -1 if said[3] is not None else None
                ]  # The source's own slip is no conflict.
            if shared and all(a == b for a, b in shared):
                return "same"
            result = "different" if shared else result
    return result


def _minutes(time: Time) -> set[int]:
    minutes = time.hour * 60 + time.minute
    return {minutes, (minutes + 720) % 1440} if time.ambiguous else {minutes}


def _offset(zone: str | None) -> int | None:
    """Minutes ahead of UTC."""
    if zone in _ZONE_HOURS:
        return _ZONE_HOURS[zone] * 60
    if zone is None or not zone.startswith(("UTC+", "UTC-")):
        return None
    digits = zone[4:].replace(":", "")
    minutes = int(digits) * 60 if len(digits) <= 2 else int(digits[:-2]) * 60 + int(digits[-2:])
    return minutes if zone[3] == "+" else -minutes


def _compare_times(stated: Time, found: Time) -> Match:
    if None not in (stated.second, found.second) and stated.second != found.second:
        return "different"
    said, seen = _offset(stated.zone), _offset(found.zone)
    shift = 0 if said is None or seen is None else said - seen
    if _minutes(stated) & {(minutes + shift) % 1440 for minutes in _minutes(found)}:
        return "converted" if shift else "same"
    return "different"


def _compare_identifiers(stated: Identifier, found: Identifier) -> Match | None:
    kinds = {stated.kind, found.kind}
    if kinds == {"phone", "code"}:
        return "same" if stated.key.replace("-", "") == found.key.replace("-", "") else None
    if len(kinds) > 1:
        return None
    if stated.kind == "phone":
        # One may leave out the country code, or have a trunk 0 in its place.
        short, long = sorted((stated.key.lstrip("0"), found.key.lstrip("0")), key=len)
        return "same" if long.endswith(short) and len(long) - len(short) <= 4 else "different"
    return "same" if stated.key == found.key else "different"
