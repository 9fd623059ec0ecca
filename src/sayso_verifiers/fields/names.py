"""A field's name, as words and as the unit and scale that it gives its value."""

import re
from dataclasses import dataclass
from functools import lru_cache

from sayso.text.words import FUNCTION_WORDS, NEGATIONS, runs, spaced, stems
from sayso_verifiers.values import unit_of_name

_INDEX = re.compile(r"\[[0-9]*\]")
_PATH_STEP = re.compile(r"\.(?! |$)")
_YEAR_JOINT = re.compile(r"(?i)(?:fy ?)?((?:19|20)[0-9]{2})")
_UNIT_IN_BRACKETS = re.compile(r"[(（][^()（）]*[)）]")
_NUMBER_SIGN = re.compile(r"(?i)(?<=\w)\s?#|(?<=\w )(?:no|nr|num)\b")
_SCALES = {"thousands": 3, "k": 3, "millions": 6, "million": 6, "billions": 9, "bn": 9}
_FILLERS = FUNCTION_WORDS - NEGATIONS - {"in", "out", "from", "to", "before", "after", "by", "per", "this"}
_MOST_WORDS = 24


@dataclass(frozen=True, slots=True)
class FieldName:
    """What a name or path says of the value."""

    spoken: str
    """The name as plain words, after those of the objects that it is in."""
    without_unit: str
    words: frozenset[str]
    """The stems of `without_unit`."""
    unit: str | None
    scale: int


@lru_cache(maxsize=8192)
def words_of(text: str) -> frozenset[str]:
    """The stems that tell one name or label from another, with keys such as "dueDate" taken apart."""
    return frozenset(stems(_NUMBER_SIGN.sub(" number", _YEAR_JOINT.sub(r" \1 ", spaced(text))))) - _FILLERS


@lru_cache(maxsize=2048)
def read_name(target: str) -> FieldName:
    """Read a name such as "dueDate", "Weight (kg)" or "items[2].price"."""
    *parents, leaf = _PATH_STEP.split(target[-400:])
    leaf = _INDEX.sub("", leaf)
    unit, words = unit_of_name(leaf), _words(leaf)
    power = next((_SCALES[word] for word in words[1:] if word in _SCALES), 0)
    kept = [
        word
        for word in (_words(_UNIT_IN_BRACKETS.sub(" ", leaf)) if unit else words)
        if not (power and word in _SCALES) and not (unit and unit_of_name(f"duration_{word}") == unit)
    ]
    if kept != words and kept[-1:] == ["in"]:
        kept.pop()
    owners = [word for step in parents[-2:] if not step.endswith("]") for word in _words(step)]
    bare = " ".join([*owners, *(kept or words)])
    return FieldName(" ".join([*owners, *words]), bare, words_of(bare), unit, 10**power)


def _words(step: str) -> list[str]:
    return runs(_YEAR_JOINT.sub(r" \1 ", spaced(step)).lower())[:_MOST_WORDS]
