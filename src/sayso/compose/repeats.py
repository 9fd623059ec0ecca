"""Finds the parts that assert nothing and yet would bring back what was withheld."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise

from sayso.claims.inline import tidy
from sayso.text.words import stems, word_set

_FIGURE = re.compile(r"(\d+(?:[.,]\d+)*)")
_EMPHASIS = re.compile(r"[*`]")
# Fewer than the function words, since "down" or "not" may be all that a claim said.
_GRAMMAR = word_set(
    """a an the and or but if so as at by for from in into of on to with about also then there here
    am is are was were be been has have had do does did will would can could shall should may
    i me my we us our you your it its they them their this that these those which what any please s"""
)


class Withheld:
    """The words, and pairs of words, that withheld claims have and no shown claim has."""

    def __init__(self, withheld: Iterable[str], shown: Iterable[str]) -> None:
        self._terms = {term for text in withheld for term in _terms_of(text)}
        self._terms -= {term for text in shown for term in _terms_of(text)}

    def is_repeated_in(self, text: str) -> bool:
        return not self._terms.isdisjoint(_terms_of(text))


def _terms_of(text: str) -> list[str]:
    """A figure is one term, whatever its separators and the letters beside it."""
    parts = _FIGURE.split(unicodedata.normalize("NFKC", _EMPHASIS.sub("", tidy(text))))
    terms = [term for at, part in enumerate(parts) for term in ([part] if at % 2 else stems(part))]
    terms = [term for term in terms if term not in _GRAMMAR]
    return terms + [" ".join(pair) for pair in pairwise(terms)]
