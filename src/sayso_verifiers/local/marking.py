"""Marks each word of a claim with where the evidence has it, if anywhere."""

import re
from collections.abc import Iterator
from itertools import islice

from sayso_verifiers.checks.case import Case, Working
from sayso_verifiers.evidence.nodes import Node
from sayso_verifiers.evidence.terms import is_word, terms_of
from sayso_verifiers.model.marks import Mark
from sayso_verifiers.values import Quantity, Value

_WORD = re.compile(r"\S+")
_MOST_PLACES = 40
_LARGEST_COUNT = 12
_IN_CALL = {"succeeded": Mark.IN_SUCCEEDED_CALL, "unknown": Mark.IN_OPEN_CALL, "failed": Mark.IN_FAILED_CALL}
_IN_CONTEXT = {"system": Mark.INSTRUCTED, "user": Mark.ASKED}
_NOTHING = ("false", "null", "")


def marks_of(case: Case, workings: list[Working]) -> Iterator[Mark]:
    """One for each word, as `str.split` cuts them."""
    of_values = {value: _value_mark(case, value, workings) for value in case.stated}
    asked = terms_of((case.question or "")[-2_000:])
    for word in _WORD.finditer(case.claim.text):
        marks = [
            mark for value, mark in of_values.items() if value.start < word.end() and word.start() < value.end
        ]
        marks = marks or [_word_mark(case, term, asked) for term in terms_of(word[0]) if is_word(term)]
        yield max(marks, default=Mark.PLAIN)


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
