"""Counts for a batch's summary."""

from collections import Counter
from collections.abc import Iterable

_MOST_NAMES = 10_000
_LONGEST_NAME = 80
_NAMES_SHOWN = 5


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts) or "none"


class Names:
    """The commonest of users' names. Beyond ten thousand different ones, the rarer half is forgotten."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def add(self, name: str | None) -> None:
        if name:
            self._counts[name[:_LONGEST_NAME]] += 1
        if len(self._counts) > _MOST_NAMES:
            self._counts = Counter(dict(self._counts.most_common(_MOST_NAMES // 2)))

    def __bool__(self) -> bool:
        return bool(self._counts)

    def __str__(self) -> str:
        return ", ".join(f"{name} ({count:,})" for name, count in self._counts.most_common(_NAMES_SHOWN))
