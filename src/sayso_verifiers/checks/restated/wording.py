"""Text as the words that a restatement must keep, and what one value that differs then shows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from sayso.text.words import words
from sayso_verifiers.checks.case import Case, Working
from sayso_verifiers.checks.findings import as_sentence, what_it_says
from sayso_verifiers.evidence.nodes import Node
from sayso_verifiers.values import (
    Conventions,
    Date,
    Identifier,
    Quantity,
    Time,
    Value,
    compare,
    convert,
    read_values,
)

VALUE = "<value>"
LINKS = frozenset({"is", "are", "was", "were", "has", "have"})
"""After one of these, a value is what is said of a thing. Elsewhere it may be the thing's name."""
_SYMBOL = re.compile(r"([^\w\s.,;:!'’()*`。、，！-])")


@dataclass(frozen=True)
class Wording:
    text: str
    words: list[str]
    """In lower case but not stemmed, with symbols, and with `VALUE` in the place of each value."""
    values: list[Value]

    @staticmethod
    def of(case: Case, text: str, node: Node | None = None) -> "Wording":
        """`node` is where a text that is not the claim's stands."""
        return _wording(text, case.conventions_of(node) if node else case.conventions)

    def around_last_value(self) -> tuple[list[str], list[str]]:
        at = len(self.words) - 1 - self.words[::-1].index(VALUE)
        return self.words[:at], self.words[at + 1 :]


@lru_cache(maxsize=256)
def _wording(text: str, conventions: Conventions) -> Wording:
    """A claim is set against many lines, and a line against many claims."""
    values, found, start = read_values(text, conventions), list[str](), 0
    for value in values:
        found += [*_words(text[start : value.start]), VALUE]
        start = value.end
    return Wording(text, found + _words(text[start:]), values)


def _words(text: str) -> list[str]:
    parts = _SYMBOL.split(text.casefold().replace("’", "'"))
    return [word for at, part in enumerate(parts) for word in ([part] if at % 2 else words(part))]


def bears_out(stated: Value, seen: Value) -> bool:
    """Stricter than `compare`: the claim may not add a year, a day or a zone."""
    if isinstance(stated, Date) and isinstance(seen, Date):
        parts = [(stated.year, seen.year), (stated.month, seen.month), (stated.day, seen.day)]
        parts.append((stated.weekday, seen.weekday if seen.weekday is not None else seen.year))
        if any(said is not None and given is None for said, given in parts):
            return False
    if isinstance(stated, Time) and isinstance(seen, Time) and stated.zone and not seen.zone:
        return False
    return compare(stated, seen) in ("same", "converted", "rounded")


def supported(case: Case, node: Node, pairs: Sequence[tuple[Value, Value]]) -> Working:
    is_same = all(compare(*pair) == "same" for pair in pairs)
    return Working(
        "",
        as_sentence(what_it_says(case, node)),
        node,
        "direct_observation" if is_same else "reasonable_inference",
    )


def differing(case: Case, node: Node, said: Wording, seen: Value, *, is_about_it: bool) -> Working:
    """The claim's last value is not `seen`. That settles it only where nothing else could explain it."""
    stated = said.values[-1]
    if not is_about_it or not _conflicts(stated, seen) or case.find(stated):
        return Working("", is_against=True)
    reason = f"{what_it_says(case, node)}, not {said.text[stated.start : stated.end]}."
    return Working("", reason, node, "contradicted", is_against=True)


def _conflicts(stated: Value, seen: Value) -> bool:
    if isinstance(stated, Identifier) or compare(stated, seen) != "different":
        return False
    if not (isinstance(stated, Quantity) and isinstance(seen, Quantity)):
        return True
    # The two may be in different currencies, or one in minor units or as a fraction.
    is_scaled = any(abs(stated.amount) == abs(seen.amount.scaleb(power)) for power in (-3, -2, 0, 2, 3))
    is_alike = seen.unit is None or convert(seen.amount, seen.unit, stated.unit) is not None
    return is_alike and not is_scaled and stated.bound == seen.bound == "exact" and not stated.ordinal
