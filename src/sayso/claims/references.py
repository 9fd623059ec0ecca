"""Decides which evidence a citation names."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from sayso.claims.parts import Seen
from sayso.claims.values import unescape_json

_BRACKETED = re.compile(r"[\[【][^\[\]【】\n]{1,80}+[\]】]")
_LAST_WORD = re.compile(r"(\w+)\W*$")
_OWN_NUMBER = re.compile(
    r"(?:[\[【]|\b(?:passage|doc|document|source|result|id|index|rank)\W{1,4}|^)(\d{1,3})\b(?!\.\d)",
    re.IGNORECASE | re.MULTILINE,
)
_NAMED_THING = re.compile(r"\b(?:passage|document|source|reference|result) \d{1,3}\b", re.IGNORECASE)
_ID_SHAPE = re.compile(r"(?:call|toolu|tool|doc|chunk|src|source)[_-]\w+", re.IGNORECASE)


def word_before(text: str, end: int) -> str:
    found = _LAST_WORD.search(text[max(end - 24, 0) : end])
    return found[1][-12:].lower() if found else ""


class References:
    """The run's evidence as citations see it. Each index is built on first use."""

    def __init__(self, evidence: Sequence[Seen]) -> None:
        self._evidence = evidence
        self._ids = {item.id for item in evidence}
        self._documents = [item.id for item in evidence if item.kind == "document"]
        self._calls = [item for item in evidence if item.kind == "invocation"]

    def resolve(self, name: str) -> Sequence[str]:
        """What `name` stands for: that id, the Nth document, or the tool results with an Nth passage."""
        if name in self._ids:
            return [name]
        if not (name.isdecimal() and len(name) < 4):
            return []
        number = int(name)
        if 0 < number <= len(self._documents):
            return [self._documents[number - 1]]
        return self._numbered_calls.get(number, [])

    def looks_like_id(self, name: str) -> bool:
        """Whether `name` is shaped like an evidence id, so that citing it wrongly counts."""
        return _ID_SHAPE.fullmatch(name) is not None or re.sub(r"\d+", "0", name) in self._id_shapes

    def has_brackets(self, marker: str, after_word: str | None = None) -> bool:
        """Whether the evidence itself holds `marker`, anywhere or straight after the given word."""
        words = self._brackets.get(marker)
        return words is not None and (after_word is None or after_word in words)

    def has_title(self, name: str, title: str) -> bool:
        """Whether the evidence with this id holds `title` word for word."""
        return any(item.id == name and (title in item.text or title == name) for item in self._evidence)

    def mentions(self, phrase: str) -> bool:
        """Whether the evidence itself speaks of, say, "document 7"."""
        return phrase.lower() in self._named_things

    @cached_property
    def _id_shapes(self) -> set[str]:
        return {re.sub(r"\d+", "0", name) for name in self._ids if not name.isdecimal()}

    @cached_property
    def _named_things(self) -> set[str]:
        return {name.lower() for item in self._evidence for name in _NAMED_THING.findall(item.text)}

    @cached_property
    def _brackets(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = defaultdict(set)
        for item in self._evidence:
            for marker in _BRACKETED.finditer(item.text):
                found[marker[0]].add(word_before(item.text, marker.start()))
        return found

    @cached_property
    def _numbered_calls(self) -> dict[int, list[str]]:
        """Every tool result that a number could mean: one that uses the number, lists as many, or is Nth."""
        calls: dict[int, list[str]] = defaultdict(list)
        for place, call in enumerate(self._calls, 1):
            text = unescape_json(call.text.replace("\\n", "\n"))
            numbers = {int(number) for number in _OWN_NUMBER.findall(text)}
            if not self._documents:
                numbers |= {place, *range(1, min(_longest_list(call.text), 999) + 1)}
            for number in numbers - {0}:
                calls[number].append(call.id)
        return calls


def _longest_list(text: str) -> int:
    try:
        pending = [json.loads(text)]
    except (ValueError, RecursionError):
        return 0
    longest = 0
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            pending += value.values()
        elif isinstance(value, list):
            longest = max(longest, len(value))
            pending += (item for item in value if isinstance(item, list))
    return longest
