"""A field's name, as the terms that a label must bear out."""

import re
from dataclasses import dataclass
from functools import lru_cache

from sayso.text.words import FUNCTION_WORDS, NEGATIONS, spaced, stem, stems, word_set
from sayso_verifiers.fields import concepts
from sayso_verifiers.fields.concepts import Phrase
from sayso_verifiers.values import unit_of_name

_INDEX = re.compile(r"\[[0-9]*\]")
_PATH_STEP = re.compile(r"\.(?! |$)")
_YEAR_JOINT = re.compile(r"(?i)(?:fy)?((?:19|20)[0-9]{2})")
_WORD = re.compile(r"[^\W_]+")
_UNIT_IN_BRACKETS = re.compile(r"[(（][^()（）]*[)）]")
_SCALES = {
    "thousands": 10**3,
    "k": 10**3,
    "millions": 10**6,
    "million": 10**6,
    "billions": 10**9,
    "bn": 10**9,
}
_ROLES = frozenset({"issuer", "customer", "shipping", "landlord", "tenant", "sender", "recipient"})
_PARTICLES = word_set("in out from to before after")
_ABOUT_A_BILL = word_set("date number no id total amount")
_MAX_TERMS = 24


@dataclass(frozen=True, slots=True)
class Term:
    """One idea in a name, such as "due" or "governing law"."""

    words: Phrase
    concept: str | None
    is_needed: bool

    @property
    def wordings(self) -> list[Phrase]:
        return concepts.WORDINGS.get(self.concept or "", [])


@dataclass(frozen=True, slots=True)
class FieldName:
    """What a name or path says of the value."""

    spoken: str
    """The name as plain words."""
    terms: tuple[Term, ...]
    vocabulary: frozenset[str]
    """Every word that a label for this field may be expected to have."""
    opposed: frozenset[str]
    own: frozenset[str]
    unit: str | None
    scale: int
    is_negated: bool

    @property
    def needed(self) -> list[Term]:
        return [term for term in self.terms if term.is_needed]

    @property
    def is_known(self) -> bool:
        """Whether all that it needs are concepts whose wordings are listed."""
        return bool(self.needed) and all(term.concept for term in self.needed)

    def has(self, *wanted: str) -> bool:
        """Whether it speaks of any of these concepts."""
        return any(term.concept in wanted for term in self.terms)

    def is_just(self, *wanted: str) -> bool:
        """Whether it speaks of one of these concepts, and needs nothing else."""
        return self.has(*wanted) and all(term.concept in wanted for term in self.needed)


@lru_cache(maxsize=2048)
def read_name(target: str) -> FieldName:
    """Read a name such as "dueDate", "Weight (kg)" or "items[2].price"."""
    *parents, leaf = _PATH_STEP.split(target[-400:])
    leaf = _INDEX.sub("", leaf)
    unit = unit_of_name(leaf)
    words = _WORD.findall(
        _YEAR_JOINT.sub(r" \1 ", spaced(_UNIT_IN_BRACKETS.sub(" ", leaf) if unit else leaf))
    )
    scale = next((_SCALES[word.lower()] for word in words[1:] if word.lower() in _SCALES), 1)
    kept = [word for word in words if word.lower() not in _SCALES and not _names_unit(word, unit)] or words
    terms = _terms(stems(" ".join(kept)))
    spoken = " ".join(kept).lower()
    owners = [spaced(_INDEX.sub("", step)) for step in parents[-2:] if not step.endswith("]")]
    for owner in reversed(owners):
        is_vague = not any(term.is_needed for term in terms)
        added = _terms(stems(owner))
        terms += [
            Term(term.words, term.concept, term.is_needed and (is_vague or term.concept in _ROLES))
            for term in added
        ]
        spoken = f"{owner.lower()} {spoken}"
    own = frozenset(word for term in terms for word in term.words)
    vocabulary = own.union(word for term in terms for phrase in term.wordings for word in phrase)
    is_negated = any(word.lower() in NEGATIONS | {"non"} for word in words[:-1])
    return FieldName(spoken, tuple(terms), vocabulary, _opposed(own), own, unit, scale, is_negated)


def _names_unit(word: str, unit: str | None) -> bool:
    return unit is not None and unit_of_name(f"duration_{word}") == unit


def _terms(words: Phrase) -> list[Term]:
    terms: list[Term] = []
    at = 0
    while at < len(words) and len(terms) < _MAX_TERMS:
        phrase = next(
            (words[at : at + length] for length in (3, 2) if words[at : at + length] in concepts.CONCEPT_OF),
            words[at : at + 1],
        )
        at += len(phrase)
        first = phrase[0]
        is_particle = first in _PARTICLES and (
            at == len(words) or words[at] in concepts.KIND_WORDS or at == 1
        )
        if (
            len(phrase) > 1
            or is_particle
            or first not in FUNCTION_WORDS
            or (first == "no" and at == len(words))
        ):
            is_general = len(phrase) == 1 and (
                first in concepts.KIND_WORDS or first in concepts.DOCUMENT_WORDS
            )
            # "billing" has the stem of "bill", but names the customer.
            is_general = is_general and not (first == "bill" and _ABOUT_A_BILL.isdisjoint(words[at : at + 1]))
            terms.append(Term(phrase, concepts.CONCEPT_OF.get(phrase), not is_general))
    # "total" beside another idea only says that the figure is whole: "total assets", "total weight".
    if sum(term.is_needed for term in terms) > 1:
        terms = [Term(term.words, None, False) if term.words == (stem("total"),) else term for term in terms]
    return terms


def _opposed(own: frozenset[str]) -> frozenset[str]:
    opposed: set[str] = set()
    for sides in concepts.OPPOSITES:
        if any(side & own for side in sides):
            opposed.update(word for side in sides if not side & own for word in side)
    return frozenset(opposed)
