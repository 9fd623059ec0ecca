"""A run's evidence, read and indexed once."""

import math
import os
import threading
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache

from sayso.gate import excerpts
from sayso.gate.outcomes import Outcome, outcome_of
from sayso.gate.port import Evidence, Quote
from sayso_verifiers.evidence.languages import is_foreign, is_mostly_english, language_of_tree, values_in
from sayso_verifiers.evidence.nodes import Node
from sayso_verifiers.evidence.reader import read_tree
from sayso_verifiers.evidence.terms import terms_of, value_terms
from sayso_verifiers.values import UNSETTLED


@dataclass(frozen=True, eq=False)
class Source:
    evidence: Evidence
    content: Node
    arguments: Node
    outcome: Outcome
    text: excerpts.Source

    @property
    def is_call(self) -> bool:
        return self.evidence.kind == "invocation"

    @property
    def is_context(self) -> bool:
        return self.evidence.kind in ("system", "user")

    @cached_property
    def language(self) -> str | None:
        return language_of_tree(self.content)

    @cached_property
    def is_foreign_throughout(self) -> bool:
        """`language` is that of its beginning, which may be only a title or a first hit."""
        lines = ((node.key, node.value) for node in self.content.walk() if node.has_text)
        return is_foreign(self.language) and not is_mostly_english(lines)

    def terms(self, node: Node) -> set[str]:
        """In another language, digits alone do not say which number or date a line has."""
        terms = terms_of(node.text)
        if node.has_text and is_foreign(self.language):
            terms.update(*map(value_terms, values_in(node.value, UNSETTLED, self.language, None)))
        return terms

    @property
    def name(self) -> str:
        """What a reason calls it."""
        if self.is_call:
            return self.evidence.tool or self.evidence.id
        names = {"system": "the system prompt", "user": "the user's message"}
        return names.get(self.evidence.kind, f"document {self.evidence.id}")


class Library:
    """Safe to share between threads. Get one from `library_of`."""

    def __init__(self, evidence: tuple[Evidence, ...]) -> None:
        self.evidence = evidence
        self.sources: list[Source] = []
        self.nodes_with: dict[str, list[Node]] = {}
        self._lines = 0
        self._is_read = False
        self._reading = threading.Lock()

    def read(self) -> "Library":
        with self._reading:
            if not self._is_read:
                self.sources = list(map(_source, self.evidence))
                self._index()
                self._is_read = True
        return self

    def rarity(self, term: str) -> float:
        return math.log(1 + (self._lines + 20) / (len(self.nodes_with.get(term, ())) + 1))

    def is_argument(self, node: Node) -> bool:
        """Whether the agent wrote it itself."""
        return [node, *node.ancestors()][-1] is self.sources[node.source].arguments

    def quote(self, node: Node) -> Quote | None:
        """The line, row or value as its evidence has it."""
        evidence = self.sources[node.source].evidence
        line = node.parent if node.shape == "field" and node.parent and node.parent.value else node
        if self.is_argument(node) or not line.value:
            return None
        excerpt = line.value
        if line.parent and line.parent.length > len(line.parent.children):
            excerpt = excerpt.partition(", ")[0]
        if excerpt in ("null", "true", "false") and excerpt not in evidence.text:
            excerpt = {"null": "None"}.get(excerpt, excerpt.title())
        if not self.sources[node.source].text.holds(excerpt):
            return None
        quote: Quote = {"invocation_ref": evidence.id, "excerpt": excerpt}
        return {**quote, "locator": line.locator} if line.locator else quote

    def _index(self) -> None:
        nodes_with: defaultdict[str, list[Node]] = defaultdict(list)
        for number, source in enumerate(self.sources):
            for node in (*source.arguments.walk(), *source.content.walk()):
                node.source = number
                self._lines += node.has_text
                for term in source.terms(node):
                    nodes_with[term].append(node)
        self.nodes_with = dict(nodes_with)


def library_of(evidence: tuple[Evidence, ...]) -> Library:
    """The calls of one run, and runs with the same evidence, share a library."""
    with _finding:
        library = _unread(evidence)
    return library.read()


def _source(evidence: Evidence) -> Source:
    arguments = read_tree(evidence.arguments or "")
    return Source(
        evidence, read_tree(evidence.text), arguments, outcome_of(evidence), excerpts.Source(evidence)
    )


def _forget() -> None:
    """A child of a fork must not wait for a thread that it does not have."""
    global _finding
    _finding = threading.Lock()
    _unread.cache_clear()


_unread = lru_cache(maxsize=4)(Library)
_finding = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget)
