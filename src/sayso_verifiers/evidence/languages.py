"""Which language a piece of evidence is in, and how to read its values."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import Any

from sayso.text.languages import ENGLISH, by_script, language_of, language_of_record
from sayso_verifiers.evidence.nodes import Node
from sayso_verifiers.values import Conventions, Value, read_values

_SAMPLED_NODES = 80
_SAMPLED_CHARACTERS = 1_200
_WINDOWS, _WINDOW = 12, 200
_LARGE_SHARE = 1 / 3
_WORDY = re.compile(r"(?<!\S)\S*?[^\W\d_]")
_PLAIN_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


def language_of_tree(root: Node) -> str | None:
    """Judged from its beginning. `None` where that is only names, codes and figures."""
    keys: dict[str, None] = {}
    values: dict[str, None] = {}
    room = _SAMPLED_CHARACTERS
    for node in islice(root.walk(), _SAMPLED_NODES):
        keys[node.key.replace("_", " ")] = None
        if node.has_text and node.value not in values and not _PLAIN_NUMBER.fullmatch(node.value):
            values[node.value] = None
            if (room := room - len(node.value)) < 0:
                break
    return language_of_record(keys, list(values))


def is_foreign(language: str | None) -> bool:
    return language not in (None, ENGLISH)


def is_mostly_english(lines: Iterable[tuple[str, str]]) -> bool:
    """Whether a text that begins in another language has only a little of it. A line is a key and a value."""
    other = latin = 0
    values: dict[str, None] = {}
    for key, value in lines:
        (in_key, key), (in_value, value) = by_script(key.replace("_", " ")), by_script(value)
        other, latin = other + in_key + in_value, latin + len(_WORDY.findall(f"{key} {value}"))
        if not _PLAIN_NUMBER.fullmatch(value):
            values[value] = None
    if other > _LARGE_SHARE * (other + latin):
        return False
    text = "\n".join(values)
    step = max(_WINDOW, len(text) // _WINDOWS)
    rest = language_of_record([], [text[at : at + _WINDOW] for at in range(0, len(text), step)])
    return not is_foreign(rest) if other else rest == ENGLISH


def is_foreign_line(text: str) -> bool:
    """A phrase in another script is enough only if it is most of the line."""
    other, rest = by_script(text)
    return other > len(_WORDY.findall(rest)) or is_foreign(language_of(rest))


def own_words(language: str, name: str) -> Any:
    """An entry of `words.toml`, or `None`. English has none."""
    from sayso_verifiers.values.languages.vocabulary import vocabulary_of

    return vocabulary_of(language).own.get(name) if is_foreign(language) else None


def values_in(text: str, conventions: Conventions, language: str | None, beside: str | None) -> list[Value]:
    """The values of a line of evidence in `language`, where the claim is in the language `beside`."""
    if _PLAIN_NUMBER.fullmatch(text) and is_foreign(language):
        # Data keeps its decimal point in any country, and a cell of a table may not.
        return read_values(text)
    if is_foreign(language):
        return read_values(text, conventions.in_language(language))
    values = read_values(text, conventions)
    if not is_foreign(beside) or text.isdigit() or (language == ENGLISH and text.isascii()):
        return values
    # Data that is too terse to show its language may be in the claim's, but its separators stay in doubt.
    other = read_values(text, replace(conventions, language=beside))
    return other if _covered(other) > _covered(values) else values


def _covered(values: list[Value]) -> int:
    return sum(value.end - value.start for value in values)
