"""Text whose values have been put into English spelling, and where each of its characters came from."""

import re
from collections.abc import Callable, Iterable

Replacement = Callable[[re.Match[str]], str | None]
Rule = tuple[re.Pattern[str], Replacement]
"""A replacement of `None` leaves the match as it is. With a group named `it`, only that is replaced."""

BLANK = "|"
"""Stands for what the English reader must not see. It is no part of a word, number or link."""
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]

_ADDRESS = re.compile(r"(?:https?://|www\.)[!-~]++|(?<![\w.+-])[\w.+-]{1,64}+@[a-z0-9.-]++", re.ASCII | re.I)


def rule(pattern: str, replacement: str | Replacement) -> Rule:
    replace = (lambda _: replacement) if isinstance(replacement, str) else replacement
    return re.compile(pattern, re.IGNORECASE), replace


class Rewritten:
    def __init__(self, text: str, rules: Iterable[Rule]) -> None:
        self.text = text
        self._sources = [(at, at + 1) for at in range(len(text))]
        self._in_addresses = {at for found in _ADDRESS.finditer(text) for at in range(*found.span())}
        for each in rules:
            self._apply(*each)

    def source_of(self, start: int, end: int) -> tuple[int, int]:
        return self._sources[start][0], self._sources[end - 1][1]

    def _apply(self, pattern: re.Pattern[str], replacement: Replacement) -> None:
        text, done = self.text, 0
        texts: list[str] = []
        sources: list[tuple[int, int]] = []
        for found in pattern.finditer(text):
            start, end = found.span("it" if "it" in pattern.groupindex else 0)
            if self._sources[start][0] in self._in_addresses or (new := replacement(found)) is None:
                continue
            before = texts[-1][-1:] if texts and done == start else text[start - 1 : start]
            new = " " * _would_join(before, new) + new + " " * _would_join(new[-1:], text[end : end + 1])
            texts += [text[done:start], new]
            sources += self._sources[done:start] + [self.source_of(start, end)] * len(new)
            done = end
        if texts:
            self.text, self._sources = "".join(texts) + text[done:], sources + self._sources[done:]


def _would_join(left: str, right: str) -> bool:
    pair = left + right[:1]
    return len(pair) == 2 and pair.isascii() and pair.isalnum()


def clock(hour: int, minute: int, half: str = "") -> str | None:
    """`half` is "am", "pm" or "" where the text does not say."""
    if hour > 24 or minute > 59:
        return None
    return f"{hour}:{minute:02} {half}" if half and 0 < hour <= 12 else f"{hour}:{minute:02}"
