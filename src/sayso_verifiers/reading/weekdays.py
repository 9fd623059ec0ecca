"""Sets of weekdays, as prose and keys write them: "Monday to Friday", "sat-sun", "weekends", "daily"."""

import re
from dataclasses import dataclass
from functools import lru_cache

DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
EVERY_DAY = frozenset(range(7))

_DAY = r"(?:(?i:mon|tues|wednes|thurs|fri|satur|sun)(?i:days?)|Mon|Tues?|Wed|Thu(?:rs?)?|Fri|Sat|Sun)\b"
_PART = re.compile(
    rf"\b(?:(?P<first>{_DAY})(?:(?: ?[-–—] ?| (?i:to|through|thru|until) )(?P<last>{_DAY}))?"
    r"|(?i:(?P<weekdays>weekdays?)|(?P<weekends>weekends?)|daily|(?:every|each) ?day(?: of the week)?"
    r"|(?:seven|7) days a week)\b)"
)
_JOINT = re.compile(r",? (?:and|&|or) (?:on )?|, ?|/")


@dataclass(frozen=True)
class Days:
    """One mention of some days of the week. Monday is 0."""

    start: int
    end: int
    days: frozenset[int]


def read_days(text: str) -> list[Days]:
    found: list[Days] = []
    for match in _PART.finditer(text):
        days = Days(*match.span(), _days(match))
        if found and _JOINT.fullmatch(text, found[-1].end, days.start) and not found[-1].days & days.days:
            days = Days(found[-1].start, days.end, found.pop().days | days.days)
        found.append(days)
    return found


@lru_cache(maxsize=1_000)
def days_of_key(key: str) -> frozenset[int]:
    """The days that a key names, if it names nothing else."""
    match = _PART.fullmatch(key.replace("_to_", "-").replace("_", "-").title())
    return _days(match) if match else frozenset()


def _days(match: re.Match[str]) -> frozenset[int]:
    if not match["first"]:
        return frozenset(range(5) if match["weekdays"] else (5, 6) if match["weekends"] else EVERY_DAY)
    openings = [name[:3] for name in DAY_NAMES]
    first, last = (
        openings.index((name or match["first"])[:3].lower()) for name in match.group("first", "last")
    )
    return frozenset((first + step) % 7 for step in range((last - first) % 7 + 1))
