"""Times of day."""

import re

from sayso_verifiers.values.kinds import Time
from sayso_verifiers.values.numerals import CARDINALS

NAMED_TIMES = {"noon": 12, "midday": 12, "midnight": 0}

_HALF = (
    r"(?:[ \u00a0\u202f]?(?P<half>[AaPp])(?:\. ?[Mm]\.?|[Mm])(?![A-Za-z0-9])"
    r"| (?:o['’]clock )?(?:in the |at )?(?P<period>morning|afternoon|evening|night|noon|midnight)\b"
    r"(?<!\d night)(?<!\d morning)(?<!\d evening)(?<!\d afternoon))"
)
_CLOCK = re.compile(
    r"(?P<hour>[0-2]?[0-9])"
    r"(?:(?P<mark>[:.])(?P<minute>[0-5][0-9]|(?<=:)0)(?::(?P<second>[0-5][0-9])(?:[.,][0-9]{1,9})?)?)?"
    rf"(?![0-9]|:[0-9])(?:{_HALF}|(?P<oclock> o['’]clock| Uhr\b))?"
)
_WORDED = re.compile(
    rf"(?P<hour>[A-Za-z]{{3,6}})(?= (?:[ap]\.?m|[AP]\.?M|o['’]|in the))(?:{_HALF}| o['’]clock)"
)
_COMPACT = re.compile(r"([01][0-9]|2[0-3])([0-5][0-9])([0-5][0-9])?(?![0-9])")
_CHINESE = re.compile(r"([0-2]?[0-9])[点时](?:([0-5]?[0-9])分|(半))?")
_ZONE = re.compile(
    r"Z\b| ?\(?((?:UTC|GMT)(?:[+-][0-9]{1,2}(?::?[0-9]{2})?)?|[ECMP][SD]?T"
    r"|CES?T|BST|IST|JST|KST|SGT|AE[SD]T)\b\)?"
)
_OFFSET = re.compile(r" ?([+-])([01][0-9]):?(00|30|45)(?![0-9:])")
_RANGE_GAP = re.compile(r" ?[-–] ?| (?:to|until) ")
_NAMED = re.compile("|".join(NAMED_TIMES), re.I)


def read_times(text: str, start: int) -> list[Time]:
    """The time that begins at `start`, or both ends of a range such as "7-9 pm"."""
    clock = _CLOCK.match(text, start)
    if clock is None:
        return _in_words(text, start)
    if not (clock["half"] or clock["period"]) and (ends := _range(text, clock)):
        return ends
    time = _time(text, clock) or _in_chinese(text, start)
    return [time] if time else []


def read_stamp_time(text: str, start: int) -> Time | None:
    """The time after the "T" of an ISO timestamp."""
    if compact := _COMPACT.match(text, start):
        zone, end = _zone(text, compact.end(), has_offset=True)
        second = int(compact[3]) if compact[3] else None
        return Time(start, end, int(compact[1]), int(compact[2]), second, zone=zone)
    clock = _CLOCK.match(text, start)
    return _time(text, clock, is_stamp=True) if clock else None


def _hour(hour: int, match: re.Match[str]) -> int | None:
    """The hour on the 24-hour clock, where the match says which half of the day it is in."""
    half = (match["half"] or match["period"] or "").lower()
    if not half:
        return None
    if hour > 12:
        return hour
    is_early = half in ("a", "morning", "midnight") or (half == "night" and not 5 < hour < 12)
    return hour % 12 + (0 if is_early else 12)


def _time(text: str, clock: re.Match[str], *, is_stamp: bool = False) -> Time | None:
    written = int(clock["hour"])
    hour = _hour(written, clock)
    if written > 24 or (hour is None and clock["mark"] != ":" and not clock["oclock"]):
        return None
    zone, end = _zone(text, clock.end(), has_offset=is_stamp or bool(clock["second"]))
    is_24_hour = is_stamp or clock["hour"].startswith("0") or clock["minute"] == "0" or clock["second"]
    ambiguous = hour is None and 1 <= written <= 11 and not is_24_hour
    second = int(clock["second"]) if clock["second"] else None
    hour = (written if hour is None else hour) % 24
    return Time(clock.start(), end, hour, int(clock["minute"] or 0), second, ambiguous, zone)


def _zone(text: str, position: int, *, has_offset: bool) -> tuple[str | None, int]:
    if has_offset and (offset := _OFFSET.match(text, position)):
        is_utc = offset[2] + offset[3] == "0000"
        return "UTC" if is_utc else f"UTC{offset[1]}{offset[2]}:{offset[3]}", offset.end()
    match = _ZONE.match(text, position)
    if match is None:
        return None, position
    closes_other_bracket = match[0].endswith(")") and "(" not in match[0]
    return (match[1] or "UTC").replace("GMT", "UTC"), match.end() - closes_other_bracket


def _range(text: str, first: re.Match[str]) -> list[Time]:
    gap = _RANGE_GAP.match(text, first.end())
    clock = _CLOCK.match(text, gap.end()) if gap else None
    last = _time(text, clock) if clock and clock["half"] else None
    if last is None or not 1 <= int(first["hour"]) <= 12 or first["hour"].startswith("0"):
        return []
    # The start is the latest such hour that comes before the end: "9-5 pm" starts in the morning.
    hour, minute = int(first["hour"]) % 12, int(first["minute"] or 0)
    is_late = (hour + 12, minute) < (last.hour, last.minute) or (hour, minute) >= (last.hour, last.minute)
    return [Time(first.start(), first.end(), hour + 12 * is_late, minute, zone=last.zone), last]


def _in_words(text: str, start: int) -> list[Time]:
    if named := _NAMED.match(text, start):
        hour = NAMED_TIMES.get(named[0].lower())
        return [] if hour is None else [Time(start, named.end(), hour)]
    match = _WORDED.match(text, start)
    written = CARDINALS.get(match["hour"].lower(), 0) if match else 0
    if match is None or not 1 <= written <= 12:
        return []
    hour = _hour(written, match)
    return [
        Time(start, match.end(), written if hour is None else hour, ambiguous=hour is None and written < 12)
    ]


def _in_chinese(text: str, start: int) -> Time | None:
    match = _CHINESE.match(text, start)
    if match is None or int(match[1]) > 24:
        return None
    hour, period = int(match[1]) % 24, text[max(0, start - 2) : start]
    if period in ("下午", "晚上") and hour < 12:
        hour += 12
    ambiguous = 1 <= hour <= 11 and period not in ("上午", "早上", "凌晨")
    return Time(start, match.end(), hour, 30 if match[3] else int(match[2] or 0), ambiguous=ambiguous)
