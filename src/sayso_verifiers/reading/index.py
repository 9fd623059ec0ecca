"""A run's evidence, read once and indexed by word, label and value."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import Any

from sayso.gate.port import Evidence
from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.reading.lexicon import kinship, synonyms
from sayso_verifiers.reading.moments import Moment, find_now
from sayso_verifiers.reading.once import once
from sayso_verifiers.reading.sources import read_source
from sayso_verifiers.reading.updates import mark_replaced
from sayso_verifiers.reading.words import FUNCTION_WORDS
from sayso_verifiers.values import Conventions, Date, Identifier, Quantity, Time, Value

MOST_PHRASE_WORDS = 8
_PREFIX = 4


class EvidenceIndex:
    """Every fact of a run. Its facts do not change once built, so claims and threads can share it."""

    def __init__(self, evidence: tuple[Evidence, ...], conventions: Conventions) -> None:
        self.conventions = conventions
        self.sources = [read_source(item, conventions) for item in evidence]
        mark_replaced(self.sources)
        self.by_word: dict[str, list[Fact]] = {}
        self.by_label: dict[str, list[Fact]] = defaultdict(list)
        self.by_phrase: dict[tuple[str, ...], list[Fact]] = {}
        self.by_value: dict[Hashable, list[Fact]] = {}
        self.field_words: set[str] = set()
        """The words of short values, which name things as the words of a sentence do not."""
        self.asides: dict[Hashable, Any] = {}
        """What the rules made of text that several claims lean on, such as the question or a heading."""
        self.size = 0
        for source in self.sources:
            for fact in (*source.arguments, *source.facts):
                self._add(fact)
        self._by_prefix: dict[str, set[str]] = defaultdict(set)
        self.tool_words = frozenset[str]().union(*(source.tool_words for source in self.sources))
        for word in (*self.by_word, *self.by_label, *self.tool_words):
            if word.isalpha():
                self._by_prefix[word[:_PREFIX]].add(word)

    def _add(self, fact: Fact) -> None:
        self.size += 1
        alone = [fact]
        for word in dict.fromkeys(fact.words):
            if word not in FUNCTION_WORDS:
                _file(self.by_word, word, alone)
        for word in fact.label | fact.outer_label:
            self.by_label[word].append(fact)
        if fact.kind == "scalar" and len(fact.words) <= MOST_PHRASE_WORDS:
            _file(self.by_phrase, fact.words, alone)
            self.field_words.update(fact.words)
        for key in {key for value in fact.values for key in value_keys(value)}:
            _file(self.by_value, key, alone)

    @once
    def now(self) -> tuple[Fact, Moment] | None:
        """The current time, where the evidence gives it."""
        return find_now(self.by_value.get("date", ()))

    def rarity(self, word: str) -> float:
        """How well a word singles out a fact: 1 if a single fact has it, towards 0 for a common one."""
        count = len(self.by_word.get(word, ())) + len(self.by_label.get(word, ()))
        return math.log(1 + (self.size + 4) / max(count, 1)) / math.log(self.size + 5)

    def kin(self, word: str) -> dict[str, float]:
        """The evidence's words that can stand for this one, with how surely."""
        candidates = sorted(synonyms(word) | self._by_prefix.get(word[:_PREFIX], set()))
        present = (c for c in candidates if c in self.by_word or c in self.by_label or c in self.tool_words)
        return {other: strength for other in present if (strength := kinship(word, other))}


def _file(facts_by_key: dict[Any, list[Fact]], key: Hashable, alone: list[Fact]) -> None:
    """Keys that only one fact has share one list: the garbage collector walks every list many times."""
    held = facts_by_key.setdefault(key, alone)
    if len(held) > 1:
        held += alone
    elif held is not alone:
        facts_by_key[key] = held + alone


def value_keys(value: Value) -> Iterator[Hashable]:
    """Keys that two values share if they may be the same as written."""
    match value:
        case Quantity():
            yield abs(value.amount)
            if value.alternative is not None:
                yield abs(value.alternative)
        case Date():
            yield "date"
            if value.year:
                yield value.year
        case Time():
            yield "time", value.hour % 12, value.minute
        case Identifier():
            yield value.key


@lru_cache(maxsize=4)
def index_evidence(evidence: tuple[Evidence, ...], conventions: Conventions) -> EvidenceIndex:
    """The index of a run's evidence, kept for the run's later calls."""
    return EvidenceIndex(evidence, conventions)
