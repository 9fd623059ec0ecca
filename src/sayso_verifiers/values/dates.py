"""Calendar dates, in digits and in words."""

import datetime
import re
from dataclasses import replace

from sayso_verifiers.values.affixes import unit_after
from sayso_verifiers.values.conventions import Conventions
from sayso_verifiers.values.kinds import Date
from sayso_verifiers.values.numerals import chinese_number, read_words

_ENGLISH_MONTHS = "january february march april may june july august september october november december"
_SHORT_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_FOREIGN_MONTHS = (
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
)


def _in_order(first: int, *lists: str) -> dict[str, int]:
    return {name: number for names in lists for number, name in enumerate(names.split(), first)}


_FULL_MONTHS = _in_order(1, _ENGLISH_MONTHS)
MONTHS = _in_order(1, _ENGLISH_MONTHS, _SHORT_MONTHS) | {"sept": 9}
_ANY_MONTHS = _in_order(1, *_FOREIGN_MONTHS) | MONTHS
_FULL_WEEKDAYS = _in_order(0, "monday tuesday wednesday thursday friday saturday sunday")
WEEKDAYS = (
    _FULL_WEEKDAYS
    | {name + "s": number for name, number in _FULL_WEEKDAYS.items()}
    | _in_order(0, "mon tue wed thu fri sat sun")
    | {"tues": 1, "thur": 3, "thurs": 3}
)

_YEAR = r"(?:1[0-9]|2[01])[0-9]{2}"
_NO_MORE = r"(?![0-9]|[.,:/][0-9])"
_DAY = r"([0-3]?[0-9])(?![0-9])(?: ?(?i:st|nd|rd|th|er)\b)?"
_YEAR_FIRST = re.compile(
    rf"({_YEAR})([-/.])([01]?[0-9]|[A-Za-z]{{3}})\2([0-3]?[0-9])(?![0-9]|\2[0-9](?![0-9]{{3}}))"
)
_YEAR_LAST = re.compile(
    rf"([0-3]?[0-9]) ?([-/.]) ?([0-3]?[0-9]) ?\2 ?({_YEAR}|[0-9]{{2}}(?![A-Za-z]|\2[0-9]))(?![0-9])"
)
_COMPACT = re.compile(r"((?:19|20)[0-9]{2})([01][0-9])([0-3][0-9])(?=T[0-9]{4})")
_YEAR_MONTH = re.compile(r"((?:19|20)[0-9]{2})[-/]([01][0-9])(?![\w-]|[./][0-9])")
_MONTH_YEAR = re.compile(r"([01]?[0-9])/((?:19|20)[0-9]{2})(?![\w/])")
_NO_YEAR = re.compile(r"([0-3]?[0-9])/([0-3]?[0-9])(?![\w/]|\.[0-9])")
_DATE_CUE = re.compile(r"(?i)\b(?:on|until|due|dated?|[a-z]{3,6}day)[:,]? \Z")
_DAY_IN_DIGITS = re.compile(_DAY)
_DAY_RANGE = re.compile(rf"(?: ?[-–] ?| (?:to|through|and|&) ){_DAY}(?![.:/][0-9]| ?[AaPp]\.?[Mm]\b)")
_MONTH_AFTER_DAY = re.compile(
    r"(?i:\s{1,3}day)?(?i:\s{1,3}(?:of|de)\b)?(?P<gap>\.?\s{0,3}|[-/])(?P<name>[^\W\d_]{3,10})(?![^\W\d_])"
)
_NAME = re.compile(r"[A-Za-z]{3,10}")
_DAY_AFTER_MONTH = re.compile(r"\.?\s{0,3}(?:the )?|[-/]")
_YEAR_AFTER = re.compile(
    rf"(?:\.?\s?,?\s{{0,3}}(?:of |de |in the year )?|[-/])({_YEAR})(?![0-9]|[.,:][0-9])"
    rf"|\.?,? ['’]([0-9]{{2}}){_NO_MORE}"
)
_SHORT_YEAR = re.compile(rf"([-/. ]?)([0-9]{{2}}){_NO_MORE}(?![A-Za-z%]| [a-z]| ?[AP]M\b)")
_AFTER_WEEKDAY = re.compile(r"\.?,?\s{1,2}(?:the )?")
_MONTH_CUE = re.compile(
    r"(?i)\b(?:in|of|since|until|till|by|from|to|through|during|for|than"
    r"|early|late|mid|last|next|this|and)[ -]\Z"
)
_TITLED_MONTHS = _ENGLISH_MONTHS.title().replace(" ", "|")
_THAN_MONTH = re.compile(rf" [^.]{{1,60}}? than (?:in )?(?:{_TITLED_MONTHS})")
_PROPER_NAME = re.compile(r" [A-Z][a-z]")
_WEEKDAY_RANGE = re.compile(
    r"(?i)\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,2} ?(?:[-–,/&]|to) ?(?:mon|tue|wed|thu|fri|sat|sun)"
)
_N = "[0-9〇零一二三四五六七八九十]"
_CHINESE = re.compile(rf"(?:({_N}{{4}}) ?[年년] ?)?({_N}{{1,2}}) ?[月월](?: ?({_N}{{1,3}}) ?[日号일])?")
_CHINESE_WEEKDAY = re.compile(r"(?:星期|周)([一二三四五六日天])")


def read_dates(text: str, start: int, conventions: Conventions) -> list[Date]:
    """The date that begins at `start`, or both ends of a range of days such as "May 24-26"."""
    name = _NAME.match(text, start)
    if name is None:
        date = _in_digits(text, start, conventions) or _in_chinese(text, start)
        return [date] if date else _day_then_month(text, start)
    word = name[0].lower()
    if word in WEEKDAYS:
        return _from_weekday(text, name, conventions)
    return _month_then_day(text, name) if word in MONTHS else _day_then_month(text, start)


def _exists(year: int | None, month: int, day: int | None) -> bool:
    try:
        datetime.date(year or 2000, month, 1 if day is None else day)
    except ValueError:
        return False
    return True


def _date(start: int, end: int, year: int | None, month: int, day: int | None) -> Date | None:
    return Date(start, end, year, month, day) if _exists(year, month, day) else None


def _year(digits: str) -> int:
    return int(digits) if len(digits) == 4 else int(digits) + (2000 if int(digits) < 69 else 1900)


def _in_digits(text: str, start: int, conventions: Conventions) -> Date | None:
    if match := _YEAR_FIRST.match(text, start):
        month = int(match[3]) if match[3].isdigit() else MONTHS.get(match[3].lower(), 0)
        return _date(start, match.end(), int(match[1]), month, int(match[4]))
    if match := _YEAR_LAST.match(text, start):
        is_doubtful = match[2] == "." and len(match[1] + match[3]) < 4  # "3.11.12" is a version.
        if len(match[4]) == 2 and (is_doubtful or " " in match[0]):
            return None
        return _either_order(match, int(match[1]), int(match[3]), _year(match[4]), conventions)
    if match := _COMPACT.match(text, start):
        return _date(start, match.end(), int(match[1]), int(match[2]), int(match[3]))
    if match := _YEAR_MONTH.match(text, start):
        is_season = int(match[2]) == int(match[1]) % 100 + 1  # "2010-11"
        return None if is_season else _date(start, match.end(), int(match[1]), int(match[2]), None)
    if match := _MONTH_YEAR.match(text, start):
        return _date(start, match.end(), int(match[2]), int(match[1]), None)
    if match := _NO_YEAR.match(text, start):
        is_padded = len(match[0]) == 5 and "0" in (match[1][0], match[2][0])
        if is_padded or _DATE_CUE.search(text, max(0, start - 12), start):
            return _either_order(match, int(match[1]), int(match[2]), None, conventions)
    return None


def _either_order(
    match: re.Match[str], first: int, second: int, year: int | None, conventions: Conventions
) -> Date | None:
    day_first = _date(match.start(), match.end(), year, second, first)
    month_first = _date(match.start(), match.end(), year, first, second)
    if day_first is None or month_first is None or first == second:
        return day_first or month_first
    if conventions.day_first is not None:
        return day_first if conventions.day_first else month_first
    return replace(day_first if "." in match[0] else month_first, ambiguous=True)


def _in_chinese(text: str, start: int) -> Date | None:
    if match := _CHINESE_WEEKDAY.match(text, start):
        return Date(start, match.end(), weekday=min("一二三四五六日天".index(match[1]), 6))
    match = _CHINESE.match(text, start)
    if match is None:
        return None
    year, month, day = (
        None if part is None else chinese_number(part.translate(_TO_CHINESE)) for part in match.groups()
    )
    return _date(start, match.end(), year, month or 0, day)


_TO_CHINESE = str.maketrans("0123456789", "〇一二三四五六七八九")


def _day_at(text: str, start: int) -> tuple[int, int] | None:
    """A day of the month in digits or as an ordinal word, and its end."""
    if match := _DAY_IN_DIGITS.match(text, start):
        return int(match[1]), match.end()
    numeral = read_words(text, start) if text[start : start + 1].isalpha() else None
    return (int(numeral.amount), numeral.end) if numeral and numeral.ordinal else None


def _year_after(text: str, position: int) -> tuple[int | None, int]:
    match = _YEAR_AFTER.match(text, position)
    if match is None or ((unit := unit_after(text, match.end())) and text[match.end() : unit[1]].islower()):
        return None, position
    return _year(match[1] or match[2]), match.end()


def _day_then_month(text: str, start: int) -> list[Date]:
    day = _day_at(text, start)
    if day is None:
        return []
    last = _DAY_RANGE.match(text, day[1])
    named = _MONTH_AFTER_DAY.match(text, last.end() if last else day[1])
    month = _ANY_MONTHS.get(named["name"].lower()) if named else None
    if named is None or month is None:
        return []
    year, end = _year_after(text, named.end())
    if year is None and (short := _SHORT_YEAR.match(text, end)) and short[1] == named["gap"]:
        year, end = _year(short[2]), short.end()
    name = named["name"]
    is_verb = name in ("may", "march") and " of " not in named[0]
    if year is None and (is_verb or name.lower() not in MONTHS or "\n" in named["gap"]):
        return []
    if last:
        return _range(
            _date(start, day[1], year, month, day[0]), _date(last.start(1), end, year, month, int(last[1]))
        )
    date = _date(start, end, year, month, day[0])
    return [date] if date else []


def _range(first: Date | None, last: Date | None) -> list[Date]:
    return [first, last] if first and last and (first.day or 0) < (last.day or 0) else []


def _month_then_day(text: str, name: re.Match[str]) -> list[Date]:
    start, month = name.start(), MONTHS[name[0].lower()]
    gap = _DAY_AFTER_MONTH.match(text, name.end() + text.startswith(("-", "/"), name.end()))
    day = _day_at(text, gap.end()) if gap else None
    if day and not _is_other_number(text, day[1]) and _exists(None, month, day[0]):
        if last := _DAY_RANGE.match(text, day[1]):
            year, end = _year_after(text, last.end())
            other_month = _MONTH_AFTER_DAY.match(text, last.end())
            crosses = other_month is not None and other_month["name"].lower() in MONTHS
            ends = (
                _date(start, day[1], year, month, day[0]),
                _date(last.start(1), end, year, month, int(last[1])),
            )
            if not crosses and not _is_other_number(text, last.end()) and (dates := _range(*ends)):
                return dates
        year, end = _year_after(text, day[1])
        if year or name[0] != "may" or text[day[1] - 1].isdigit() or text[day[1] - 3].isdigit():
            date = _date(start, end, year, month, day[0])
            return [date] if date else []
    year, end = _year_after(text, name.end())
    return [Date(start, end, year, month)] if year or _is_month_alone(text, name) else []


def _is_other_number(text: str, end: int) -> bool:
    """Whether what looked like a day goes on as a time, a decimal or a measure."""
    following = text[end : end + 2]
    if following[:1].isalpha() and following[0].isascii():
        return True
    is_longer = following[:1] in (".", ":") and following[1:].isdigit()
    unit = unit_after(text, end) if text[end - 1].isdigit() else None
    return is_longer or (unit is not None and not text[end : unit[1]].strip().istitle())


def _is_month_alone(text: str, name: re.Match[str]) -> bool:
    word = name[0]
    if word.lower() not in _FULL_MONTHS or word.islower():
        return False
    if word.lower() not in ("march", "april", "may", "june", "august") or len(text) == len(word):
        return True
    # These five are also verbs or people's names.
    cue = _MONTH_CUE.search(text, max(0, name.start() - 10), name.start())
    cue = cue or _THAN_MONTH.match(text, name.end())
    is_quoted = text[max(0, name.start() - 1) : name.end() + 1] == f'"{word}"'
    return is_quoted or (cue is not None and word.istitle() and not _PROPER_NAME.match(text, name.end()))


def _from_weekday(text: str, name: re.Match[str], conventions: Conventions) -> list[Date]:
    word = name[0].lower()
    gap = _AFTER_WEEKDAY.match(text, name.end())
    following = _NAME.match(text, gap.end()) if gap else None
    if gap and not (following and following[0].lower() in WEEKDAYS):
        dates = read_dates(text, gap.end(), conventions)
        if dates and dates[0].day and (len(word) > 3 or not name[0].islower()):
            return [replace(dates[0], start=name.start(), weekday=WEEKDAYS[word]), *dates[1:]]
    is_clear = word.removesuffix("s") in _FULL_WEEKDAYS or name[0] in ("Mon", "Tue", "Tues", "Thu", "Fri")
    if is_clear or _WEEKDAY_RANGE.search(text, max(0, name.start() - 9), name.end() + 8):
        return [Date(name.start(), name.end(), weekday=WEEKDAYS[word])]
    return []
