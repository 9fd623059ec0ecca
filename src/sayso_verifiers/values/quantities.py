"""Whole quantities: a number with its sign and unit, compound amounts and ranges."""

import re
from dataclasses import dataclass
from decimal import Decimal

from sayso_verifiers.values import affixes
from sayso_verifiers.values.conventions import Conventions
from sayso_verifiers.values.kinds import Quantity
from sayso_verifiers.values.numerals import (
    CARDINALS,
    CHINESE_DIGITS,
    CHINESE_SCALES,
    ONE,
    VULGAR,
    Numeral,
    chinese_number,
    read_digits,
    read_words,
    with_half,
)
from sayso_verifiers.values.units import convert, dimension

_SUFFIX = re.compile(r"(?:(?P<ordinal>st|nd|rd|th|ST|ND|RD|TH)|(?<=[12][0-9]{2}0)(?P<decade>['’]?s)|[x×])\b")
_ECHO = re.compile(r"\s{0,2}\(([$€£]?)([0-9A-Za-z][0-9A-Za-z,. -]{0,60}?)(%?)\)")
_CHINESE = re.compile(f"[{''.join(CHINESE_DIGITS | CHINESE_SCALES)}]{{1,20}}")
_CHINESE_COUNTERS = tuple("个件人次张位名间台本份套条只辆家层页晚")
_PART_GAP = re.compile(r",? and |,? ?")
_RANGE_GAP = re.compile(r" ?[-–—~] ?| to | through | or |-to-|(?P<and> and )|[到至]")
_SIGN_AHEAD = re.compile(r"-?(?:[$€£¥₹]|[A-Z]{2,3} ?(?=[0-9]))?")
_PRONOUN_BEFORE = re.compile(
    r"(?i)\b(?:the|this|that|which|no|any|each|every|another|an? [a-z]+|(?:the|this|that) [a-z]+) \Z"
)
_PRONOUN_AFTER = re.compile(
    r"(?i) (?:of|another|who|that|which|can|could|may|might|must|should|would|by one)\b"
    r"|['’]s|-(?:way|off|on)\b"
)
_NOT_A_RANK = re.compile(r"(?i),|[ -](?:name|of all|party|parties|hand|aid)\b")
_NOT_A_RANK_BEFORE = re.compile(r"(?i)\b(?:per|a|at|each|every|split) \Z")
_ISO_DURATION = re.compile(
    r"P(?:(?P<year>N)Y)?(?:(?P<month>N)M)?(?:(?P<week>N)W)?(?:(?P<day>N)D)?"
    r"(?:T(?:(?P<h>N)H)?(?:(?P<min>N)M)?(?:(?P<s>N)S)?)?"
    r"(?![\w-])".replace("N", r"[0-9]{1,6}(?:\.[0-9]{1,6})?")
)
# The smaller units that may follow each unit in one amount.
_SMALLER = {
    "year": ("month", "day"),
    "month": ("day",),
    "week": ("day",),
    "day": ("h",),
    "h": ("min", "s"),
    "min": ("s",),
    "ft": ("in",),
    "lb": ("oz",),
}


@dataclass(slots=True)
class _Reading:
    start: int
    numeral: Numeral
    unit: str | None = None
    unit_leads: bool = False
    has_plus: bool = False


def read_quantities(text: str, position: int, floor: int, conventions: Conventions) -> list[Quantity]:
    """The quantity, or both ends of the range, whose number starts at `position`.

    A sign or currency before it is taken in, as far back as `floor`.
    """
    low = _read(text, position, floor, conventions)
    if low is None:
        return []
    high = _range_end(text, low, conventions)
    if high is None and low.numeral.worded and _is_ordinary_word(text, low):
        return []
    if high is None and conventions.accounting:
        _apply_accounting(text, low, floor)
    return [_quantity(text, reading) for reading in ([low, high] if high else [low])]


def read_iso_duration(text: str, position: int) -> Quantity | None:
    """A duration such as "PT1H30M", in its smallest unit."""
    match = _ISO_DURATION.match(text, position)
    parts = [(unit, Decimal(part)) for unit, part in match.groupdict().items() if part] if match else []
    if match is None or not parts:
        return None
    smallest = parts[-1][0]
    total = sum((convert(amount, unit, smallest) or Decimal(0) for unit, amount in parts), Decimal(0))
    return Quantity(position, match.end(), total, unit=smallest)


def _quantity(text: str, reading: _Reading) -> Quantity:
    numeral = reading.numeral
    bound = "at_least" if reading.has_plus else affixes.bound_around(text, reading.start, numeral.end)
    return Quantity(
        reading.start,
        numeral.end,
        numeral.amount,
        numeral.step,
        reading.unit,
        "exact" if numeral.ordinal else bound,
        numeral.alternative,
        numeral.ordinal,
        numeral.worded,
        affixes.side_before(text, reading.start) if bound == "about" else 0,
    )


def _numeral_at(text: str, position: int, conventions: Conventions) -> Numeral | None:
    first = text[position : position + 1]
    if "0" <= first <= "9" or first == "." or first in VULGAR:
        numeral = read_digits(text, position, conventions)
        return numeral and with_half(text, numeral)
    if match := _CHINESE.match(text, position):
        end = match.end() - (1 if text.startswith(("千克", "千米"), match.end() - 1) else 0)
        if end > position and (affixes.unit_after(text, end) or text.startswith(_CHINESE_COUNTERS, end)):
            return Numeral(end, Decimal(chinese_number(text[position:end])), worded=True)
        return None
    if not first.isalpha():
        return None
    return read_words(text, position) or _article(text, position)


def _article(text: str, position: int) -> Numeral | None:
    """The "an" of "an hour", where it counts a stretch of time and is not the "a" of "$5 a day"."""
    for word in ("a ", "an "):
        if text[position : position + len(word)].lower() == word:
            unit = affixes.unit_after(text, position + len(word) - 1)
            before = text[max(0, position - 10) : position].lower().split()[-1:]
            counts = unit and (text.startswith((" and a half", " ago", " later"), unit[1]) or not before)
            if unit and unit[0] in _SMALLER and (counts or before[0] in _BEFORE_A_DURATION):
                return Numeral(position + len(word) - 1, ONE, worded=True)
    return None


_BEFORE_A_DURATION = frozenset(
    {"for", "within", "about", "over", "under", "than", "after", "takes", "took", "lasts", "nearly", "least"}
)


def _read(text: str, position: int, floor: int, conventions: Conventions) -> _Reading | None:
    numeral = _numeral_at(text, position, conventions)
    if numeral is None:
        return None
    reading = _Reading(position, numeral)
    minus = affixes.minus_before(text, position, floor)
    sign_end = position - 1 if position > floor and text[position - 1] in "-−" else position
    currency = None if numeral.worded else affixes.currency_before(text, sign_end, floor)
    if currency and (sign_end == position or minus is not None or "." in text[position : numeral.end]):
        reading.unit, reading.start = currency
        reading.unit_leads = True
        minus = reading.start if sign_end < position else affixes.minus_before(text, reading.start, floor)
    _read_suffixes(text, reading, conventions)
    if minus is not None:
        reading.start = minus
        _negate(numeral)
    return reading


def _negate(numeral: Numeral) -> None:
    numeral.amount = -numeral.amount
    if numeral.alternative is not None:
        numeral.alternative = -numeral.alternative


def _read_suffixes(text: str, reading: _Reading, conventions: Conventions) -> None:
    numeral = reading.numeral
    if not numeral.worded and (suffix := _SUFFIX.match(text, numeral.end)):
        numeral.end, numeral.ordinal = suffix.end(), bool(suffix["ordinal"])
        numeral.step = Decimal(10) if suffix["decade"] else numeral.step
        return
    if numeral.ordinal:
        _read_echo(text, reading, conventions)
        return
    is_money, has_decimals = reading.unit is not None, numeral.step < 1
    if scale := affixes.scale_after(text, numeral.end, is_money=is_money, has_decimals=has_decimals):
        numeral.multiply(scale[0])
        numeral.end, numeral.alternative = scale[1], None
    _read_echo(text, reading, conventions)
    has_plus = text.startswith("+ ", numeral.end)  # "10+ years"
    unit = affixes.unit_after(text, numeral.end + has_plus)
    reading.has_plus = has_plus and unit is not None
    if reading.unit:
        unit = affixes.narrow_currency(reading.unit, unit)
    if unit and not (unit[0] == "year" and text[unit[1] - 1] == "年" and numeral.amount > 1000):
        reading.unit, numeral.end = unit
        if reading.unit in _SMALLER:
            with_half(text, numeral)
        _read_smaller_parts(text, reading, conventions)
        _read_echo(text, reading, conventions)


def _read_echo(text: str, reading: _Reading, conventions: Conventions) -> None:
    """Takes in the same number said again in brackets, as in "two (2)" or "30 (thirty)"."""
    numeral = reading.numeral
    echo = _ECHO.match(text, numeral.end)
    again = _numeral_at(text, echo.start(2), conventions) if echo else None
    if echo is None or again is None or echo.end(2) - again.end > (2 if numeral.ordinal else 0):
        return
    if again.amount == numeral.amount and again.worded != numeral.worded:
        numeral.end, numeral.step = echo.end(), min(numeral.step, again.step)
        reading.unit = reading.unit or {"$": "$", "€": "EUR", "£": "GBP", "%": "%"}.get(echo[1] or echo[3])


def _read_smaller_parts(text: str, reading: _Reading, conventions: Conventions) -> None:
    """Adds the "30 min" of "1 h 30 min", or the cents after a sum of money."""
    numeral = reading.numeral
    while reading.unit in _SMALLER or dimension(reading.unit) == "money" or reading.unit == "m":
        gap = _PART_GAP.match(text, numeral.end)
        part = _numeral_at(text, gap.end(), conventions) if gap else None
        unit = affixes.unit_after(text, part.end) if part else None
        if gap is None or part is None or unit is None or (unit[0] == "cent" and gap[0] == ", "):
            return
        if unit[0] == "cent" and dimension(reading.unit) == "money" and reading.unit != "cent":
            numeral.amount += part.amount / 100
            numeral.end, numeral.step = unit[1], Decimal("0.01")
            return
        larger = "min" if reading.unit == "m" else reading.unit or ""
        smaller = "min" if unit[0] == "m" else unit[0]
        if smaller not in _SMALLER.get(larger, ()) or part.amount >= (convert(ONE, larger, smaller) or 0):
            return
        numeral.amount = (convert(numeral.amount, larger, smaller) or 0) + part.amount
        reading.unit, numeral.end, numeral.step = smaller, unit[1], part.step


def _range_end(text: str, low: _Reading, conventions: Conventions) -> _Reading | None:
    """Reads the far end of a range, and gives each end the unit and scale that only the other spells."""
    gap = _RANGE_GAP.match(text, low.numeral.end)
    if gap is None or low.numeral.ordinal or gap[0] == " -":
        return None
    if gap["and"] and not text[max(0, low.start - 8) : low.start].lower().endswith("between "):
        return None
    sign = _SIGN_AHEAD.match(text, gap.end())
    position = sign.end() if sign else gap.end()
    high = _read(text, position, low.numeral.end, conventions)
    if high is None or high.numeral.ordinal or high.numeral.worded != low.numeral.worded:
        return None
    if text[high.numeral.end : high.numeral.end + 1] in (":", "/") and high.unit is None:
        return None
    low_number, high_number = low.numeral, high.numeral
    is_year = 1900 <= low_number.amount <= 2100 and low_number.end - low.start == 4
    descends = low_number.amount > high_number.amount
    if (is_year and not 1 <= high_number.amount / low_number.amount < 3) or (descends and "to" not in gap[0]):
        return None
    if low.unit is None or low.unit_leads:
        if low_number.scale == 1 and low_number.amount * high_number.scale <= high_number.amount:
            low_number.multiply(high_number.scale)
        if low.unit is None and not high.unit_leads:
            low.unit = high.unit
    if high.unit is None and low.unit_leads:
        high.unit = low.unit
    return high if high.unit or high_number.scale > 1 else None


def _is_ordinary_word(text: str, reading: _Reading) -> bool:
    """Whether a number word is no number here: "the one", "first name", "per second", "the second half"."""
    start, end = reading.start, reading.numeral.end
    word = text[start:end].lower()
    if reading.unit is not None:
        return False
    if word == "one":
        before = _PRONOUN_BEFORE.search(text, max(0, start - 24), start)
        return bool(before or _PRONOUN_AFTER.match(text, end))
    if word == "half":
        return not text.startswith(" of ", end)
    if reading.numeral.ordinal:
        before = _NOT_A_RANK_BEFORE.search(text, max(0, start - 8), start)
        return bool(before or _NOT_A_RANK.match(text, end))
    return word.isascii() and word.isalpha() and word not in CARDINALS


def _apply_accounting(text: str, reading: _Reading, floor: int) -> None:
    numeral = reading.numeral
    if numeral.worded or numeral.ordinal or numeral.amount <= 0:
        return
    after = text[numeral.end : numeral.end + 2]
    if reading.start > floor and text[reading.start - 1] == "(" and after.startswith(")"):
        reading.start -= 1
        if reading.unit is None and (currency := affixes.currency_before(text, reading.start, floor)):
            reading.unit, reading.start = currency
    elif not (after.rstrip() == "-" and numeral.step < 1):
        return
    numeral.end += 1
    _negate(numeral)
