"""Marks each word of a claim with where the evidence has it, if anywhere."""

import re
from collections.abc import Iterator
from itertools import islice

from sayso.text.words import pieces, unspaced_letters
from sayso_verifiers.checks.case import Case, Working
from sayso_verifiers.evidence.languages import is_foreign, own_words
from sayso_verifiers.evidence.nodes import Node
from sayso_verifiers.evidence.terms import is_word, terms_of
from sayso_verifiers.model.marks import Mark
from sayso_verifiers.values import Quantity, Value

_WORD = re.compile(r"\S+")
_GRAMMATICAL = re.compile("[\u3040-\u309f的了是在和与您你我为已将把被吗呢]")
_LONGEST_FUNCTION_WORD = 3
_MOST_PLACES = 40
_LARGEST_COUNT = 12
_IN_CALL = {"succeeded": Mark.IN_SUCCEEDED_CALL, "unknown": Mark.IN_OPEN_CALL, "failed": Mark.IN_FAILED_CALL}
_IN_CONTEXT = {"system": Mark.INSTRUCTED, "user": Mark.ASKED}
_NOTHING = ("false", "null", "")


def marks_of(case: Case, workings: list[Working]) -> Iterator[Mark]:
    """One for each of the claim's `pieces`."""
    of_values = {value: _value_mark(case, value, workings) for value in case.stated}
    asked = terms_of((case.question or "")[-2_000:])
    crosses = case.crosses
    for word in pieces(case.claim.text) if case.is_multilingual else _WORD.finditer(case.claim.text):
        marks = [
            mark for value, mark in of_values.items() if value.start < word.end() and word.start() < value.end
        ]
        own = (_word_mark(case, term, asked) for term in terms_of(word[0]) if is_word(term))
        mark = max(marks or own, default=Mark.PLAIN)
        if case.is_multilingual and not marks:
            mark = _in_any_language(case, word, mark, crosses=crosses)
        yield from (mark for _ in pieces(word[0]))


def _in_any_language(case: Case, word: re.Match[str], mark: Mark, *, crosses: bool) -> Mark:
    """Function words are told by their length. Across languages only a name is missed."""
    letters = "".join(filter(str.isalnum, word[0]))
    if unspaced_letters(letters):
        if _GRAMMATICAL.match(letters) or (crosses and mark in (Mark.ABSENT, Mark.ASKED)):
            return Mark.PLAIN
        return Mark.SIMILAR if mark == Mark.SHOWN and not _has_a_neighbour(case, word) else mark
    is_name = letters[:1].isupper() and word.start() > 0 and not own_words(case.language, "capitalises_nouns")
    if is_foreign(case.language) and len(letters) <= _LONGEST_FUNCTION_WORD and not is_name:
        return Mark.PLAIN
    if crosses and mark in (Mark.ABSENT, Mark.ASKED):
        is_spelt_alike = not any(unspaced_letters(node.value) for node in case.nodes[:12])
        is_inside = word.string[: word.start()].rstrip()[-1:] not in ".:;!?¿¡|"
        return mark if is_name and is_spelt_alike and is_inside else Mark.PLAIN
    return mark


def _has_a_neighbour(case: Case, letter: re.Match[str]) -> bool:
    """One character turns up in many words. With the one beside it, it is likely to be in the same word."""
    text, at = letter.string, letter.start()
    pairs = [pair for pair in (text[max(at - 1, 0) : at + 1], text[at : at + 2]) if len(pair) == 2]
    nodes = islice(case.holding(terms_of(letter[0])), _MOST_PLACES)
    return any(pair in node.text for node in nodes for pair in pairs)


def _word_mark(case: Case, term: str, asked: set[str]) -> Mark:
    marks = {_place_mark(case, node) for node in islice(case.holding({term}), _MOST_PLACES)}
    if not marks & {Mark.SHOWN, Mark.DENIED}:
        sources = (case.library.sources[number] for number in case.sources)
        marks.update(
            _IN_CALL[each.outcome] for each in sources if each.is_call and term in terms_of(each.name)
        )
    if marks - {Mark.DENIED} <= {Mark.ASKED, Mark.INSTRUCTED} and Mark.DENIED in marks:
        return Mark.DENIED
    if marks or term in asked:
        return min(marks, default=Mark.ASKED)
    return Mark.SIMILAR if any(case.holding({f"~{term[:4]}", term[:3]})) else Mark.ABSENT


def _place_mark(case: Case, node: Node) -> Mark:
    source = case.source(node)
    if source.is_context:
        return _IN_CONTEXT[source.evidence.kind]
    if source.outcome == "failed" or case.library.is_argument(node):
        return _IN_CALL[source.outcome]
    is_empty = node.value in _NOTHING if node.shape == "field" else node.shape == "list" and not node.length
    return Mark.DENIED if is_empty else Mark.SHOWN


def _value_mark(case: Case, value: Value, workings: list[Working]) -> Mark:
    if any(working.misplaces == value for working in workings):
        return Mark.MISPLACED
    if found := case.found[value]:
        if case.library.is_argument(found.node):
            return Mark.VALUE_IN_CALL
        by_kind = {"system": Mark.VALUE_INSTRUCTED, "user": Mark.VALUE_ASKED}
        return by_kind.get(case.source(found.node).evidence.kind, Mark.VALUE_SHOWN)
    own = [working for working in workings if working.derives == value]
    if own and not own[0].is_against:
        return Mark.VALUE_DERIVED
    if isinstance(value, Quantity) and not value.unit and value.step == 1 and value.amount <= _LARGEST_COUNT:
        return Mark.COUNT_ABSENT
    is_missing = any(working.is_against and case.written(value) in working.reason for working in workings)
    return Mark.VALUE_ABSENT if is_missing else Mark.PLAIN
