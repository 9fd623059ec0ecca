"""Finds the parts that assert nothing and yet would bring back what was withheld."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

from sayso.claims.inline import tidy

_WORD = re.compile(r"[\u3040-\u9fff]|\d+(?:[.,]\d+)*|[^\W\d_\u3040-\u9fff]+")
_EMPHASIS = re.compile(r"[*`]")
# Grammar alone. A word that is missing here can only make more go.
_GRAMMAR = re.compile(
    "an?|the|and|or|but|if|so|as|at|by|for|from|in|into|of|on|to|with|about|also|then|there|here"
    "|am|is|are|was|were|be|been|has|have|had|do|does|did|will|would|can|could|shall|should|may"
    "|i|me|my|we|us|our|you|your|it|its|they|them|their|this|that|these|those|which|what|any|please"
    "|s|d|m|ll|re|ve"
)


class Withheld:
    """The words, and pairs of words, that withheld claims have and no shown claim has."""

    def __init__(self, withheld: Iterable[str], shown: Iterable[str]) -> None:
        from snowballstemmer import stemmer

        self._stem = cache(stemmer("english").stemWord)  # A stemmer cannot be shared between threads.
        self._terms = {term for text in withheld for term in self._terms_of(text)}
        self._terms -= {term for text in shown for term in self._terms_of(text)}

    def is_repeated_in(self, text: str) -> bool:
        return not self._terms.isdisjoint(self._terms_of(text))

    def _terms_of(self, text: str) -> list[str]:
        plain = unicodedata.normalize("NFKC", _EMPHASIS.sub("", tidy(text))).casefold()
        stems = [self._stem(word[:40]) for word in _WORD.findall(plain) if not _GRAMMAR.fullmatch(word)]
        return stems + [" ".join(pair) for pair in pairwise(stems)]
