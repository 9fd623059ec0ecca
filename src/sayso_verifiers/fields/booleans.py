"""Fields whose value is yes or no, or nothing at all."""

import re
from collections.abc import Iterator

from sayso.text.words import FUNCTION_WORDS, NEGATIONS, stem, stems, word_set
from sayso_verifiers.fields.entries import fitting_entries
from sayso_verifiers.fields.layout import Span
from sayso_verifiers.fields.names import Term
from sayso_verifiers.fields.query import Finding, Query

_YES = re.compile(
    r"(?i)\W*(?:yes|y|true|included|required|allowed|enabled|on|[✓✔☑☒]|\[x\])(?:\W*\Z|\s?[,(;-])"
)
_NO = re.compile(r"(?i)\W*(?:no|n|false|none|not \w+|excluded|disabled|off|[✗☐]|\[ \])(?:\W*\Z|\s?[,(;-])")
_NOTHING = re.compile(r"(?i)\W*(?:none|n/?a|nil|null|not (?:applicable|given|provided|stated)|unknown)?\W*\Z")
_CLAUSE = re.compile(r"(?:(?!\b(?:but|and|although|while|however)\b)[^,;])+", re.I)
_TICKED = re.compile(r"(?i)[☑☒✓✔]|\[x\]")
_UNTICKED = re.compile(r"☐|\[ \]")
_NEGATIVE_PREFIX = re.compile(r"(?i)\b(?:non-?|un(?=[a-z]{3,}(?:ed|able|aid)\b))")
_DENIALS = NEGATIONS | word_set(
    "prohibited forbidden banned excluded declined refused denied waived disabled"
)
_HEDGES = word_set(
    "if unless may might whether could would should except only until when once request optional extra "
    "pending await previously ask please must"
)
_FREE_OF = re.compile(r"(?i)\w-free\b|\bfree (?:of|from)\b")


def judge_boolean(query: Query) -> Finding:
    """Supported by a yes or no under the field's name, or by one plain clause that has all of its words."""
    text = query.source.text
    answers = [
        (span, bool(_YES.match(text, *span)))
        for span, _ in fitting_entries(query)
        if _YES.match(text, *span) or _NO.match(text, *span)
    ]
    statements: list[tuple[Span, bool | None]] = [*(answers or _statements(query))]
    readings = {reading for _, reading in statements}
    places = [span for span, _ in statements]
    if len(readings) != 1 or None in readings:
        return Finding("open", places)
    return Finding("supported" if readings == {query.value} else "contradicted", places)


def _statements(query: Query) -> Iterator[tuple[Span, bool | None]]:
    text, terms = query.source.text, [term for term in query.name.needed if term.words != ("non",)]
    for segment in query.source.segments if terms else ():
        sentence = text[segment.start : segment.end]
        words = frozenset(stems(_NEGATIVE_PREFIX.sub("not ", sentence)))
        if not query.covers(segment.start) or not all(_has(term, words) for term in terms):
            continue
        is_hedged = bool((words & _HEDGES) - query.name.vocabulary) or "?" in sentence
        readings = [_reading(query, terms, clause) for clause in _CLAUSE.findall(sentence)]
        said = {reading for reading in readings if reading is not None}
        has_other_denial = (
            bool(words & _DENIALS) and said == {True} and "," in sentence and " but " not in sentence
        )
        is_plain = len(said) == 1 and not is_hedged and not has_other_denial
        yield (segment.start, segment.end), said.pop() != query.name.is_negated if is_plain else None


def _has(term: Term, words: frozenset[str]) -> bool:
    wordings = [term.words, *(phrase for phrase in term.wordings if FUNCTION_WORDS.isdisjoint(phrase))]
    return any(words.issuperset(phrase) for phrase in wordings)


def _reading(query: Query, terms: list[Term], clause: str) -> bool | None:
    words = stems(_NEGATIVE_PREFIX.sub("not ", clause))
    if not all(_has(term, frozenset(words)) for term in terms):
        return None
    if _TICKED.search(clause) or _UNTICKED.search(clause):
        return None if _TICKED.search(clause) and _UNTICKED.search(clause) else bool(_TICKED.search(clause))
    denials = sum(word in _DENIALS and word not in query.name.own - NEGATIONS for word in words)
    denials += bool(_FREE_OF.search(clause)) and stem("free") not in query.name.own
    if denials > 1 or ":" in clause:
        return None
    # One word in passing, as in "the parking rules", does not say that there is parking.
    is_asserted = len(terms) > 1 or re.search(r"(?i)\b(?:is|are|was|has|have|with|includes?|been)\b", clause)
    return False if denials else True if is_asserted else None


def judge_nothing(query: Query) -> Finding:
    """A null or an empty value is supported only where the source says "none" under the field's name."""
    spans = [span for span, _ in fitting_entries(query)]
    empty = [span for span in spans if _NOTHING.match(query.source.text, *span)]
    if not spans:
        return Finding("ambiguous")
    return Finding("supported" if empty else "contradicted", empty, spans)
