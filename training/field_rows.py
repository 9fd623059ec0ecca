"""Training rows for extracted fields, made by the code that makes what the model reads in checking."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sayso_verifiers.evidence.nodes import estimate_tokens
from sayso_verifiers.fields.finding import examine
from sayso_verifiers.fields.model import can_be_supported
from sayso_verifiers.fields.names import words_of
from sayso_verifiers.fields.query import Query, read_query, scalars
from sayso_verifiers.fields.reading import pair_for, premise_for
from sayso_verifiers.fields.typed import comparable, stated_values
from sayso_verifiers.tuning.examples import Example, Group
from sayso_verifiers.values import UNSETTLED, Date, Quantity, compare, dimension
from training.field_files import NOT_GIVEN, Document, Field, public_documents, read_documents
from training.marked import LABELS
from training.sources import HERE

_PUBLIC_TOKENS = {"receipts": 20_000, "contracts": 15_000}
_WRITTEN = {file.stem: file for file in sorted((HERE / "fields").glob("*.txt"))}
SOURCES = tuple(f"fields-{name}" for name in (*_WRITTEN, *_PUBLIC_TOKENS))
_SHARE_MISREAD = 0.14
_SHARE_OF_ABSENT = 0.15
"""Code never passes a value that is not there, so the public sets' many such rows teach little."""


def groups(source: str) -> Iterator[Group]:
    name, chance = source.removeprefix("fields-"), random.Random(source)
    if name in _WRITTEN:
        for document in read_documents(_WRITTEN[name]):
            yield from _groups(document, [_with_twins(each, document, chance) for each in document.fields])
        return
    documents, room = list(public_documents(name, fit=True)), _PUBLIC_TOKENS[name]
    chance.shuffle(documents)
    for document in documents:
        # One field of each name, so that the many parties of a contract do not crowd out its term.
        fields = {each.name: _with_harder_twins(each, document, chance) for each in document.fields}
        for group in _groups(document, list(fields.values())):
            yield group
            texts = (f"{each.notes} . . . {each.hypothesis}" for each in group.examples)
            room -= estimate_tokens(" ".join([group.premise, *texts]))
        if room < 0:
            return


def _query(field: Field, value: Any, document: Document) -> Query:
    return next(scalars(read_query(field.input(value, document.text), UNSETTLED)))


def _groups(document: Document, fields: list[Field]) -> Iterator[Group]:
    """A field's true value comes just before its wrong ones, and shares their premise."""
    by_premise: dict[str, list[Example]] = {}
    for field in fields:
        is_silent = field.value is NOT_GIVEN
        label = "U" if is_silent else "false" if field.name.endswith("]") else "C"
        values = [*([] if is_silent else [(field.value, "S")]), *((each, label) for each in field.wrong)]
        asked = [(_query(field, value, document), label) for value, label in values]
        if examples := [each for query, label in asked if (each := _example(query, label))]:
            premise = premise_for(asked[0][0], [each.hypothesis for each in examples])
            by_premise.setdefault(premise, []).extend(examples)
    return (Group(premise, examples) for premise, examples in by_premise.items())


def _example(query: Query, label: str) -> Example | None:
    finding = examine(query)
    if finding.result == "ambiguous" or (label == "S" and not can_be_supported(query, finding)):
        return None
    read = pair_for(query, finding)
    return Example(read.notes, read.hypothesis, LABELS[label], "" if label == "S" else "field", read.marks)


def _shape(value: Any) -> str:
    if not isinstance(value, str):
        return type(value).__name__.replace("int", "float")
    return (
        "date" if re.fullmatch(r"\d{4}-\d\d-\d\d", value) else "code" if re.search(r"\d", value) else "words"
    )


def _with_twins(field: Field, document: Document, chance: random.Random) -> Field:
    """Adds another field's value of the same type where none was written, and at times a misread value."""
    if (
        field.value_type
        or field.name.endswith("]")
        or isinstance(field.value, bool)
        or field.value is NOT_GIVEN
    ):
        return field
    others = [
        each.value
        for each in document.fields
        if _shape(each.value) == _shape(field.value) and not each.value_type and each.name != field.name
    ]
    others = [each for each in others if str(each).lstrip("-") != str(field.value).lstrip("-")]
    wrong = field.wrong or ([] if "item" in field.about else chance.sample(others, min(1, len(others))))
    if chance.random() < _SHARE_MISREAD and (misread := _misread(field.value, chance)) is not None:
        wrong = [*wrong, misread]
    return replace(field, wrong=wrong)


def _misread(value: Any, chance: random.Random) -> Any:
    if not isinstance(value, str):
        return round(value + chance.choice([1, 3, 10, 200]), 3)
    if re.search(r"[1-8]$", value):
        return value[:-1] + str(int(value[-1]) % 8 + 1)
    return value[:-3] if re.search(r"[a-z]{6}$", value) and not value.islower() else None


def _with_harder_twins(field: Field, document: Document, chance: random.Random) -> Field:
    """Most wrong values of the public sets are not in the document. Another of its own values is."""
    wrong = [
        each
        for each in field.wrong
        if examine(_query(field, each, document)).places or chance.random() < _SHARE_OF_ABSENT
    ]
    query = _query(field, field.value, document)
    others: list[Any] = []
    for stated in stated_values(query)[:1]:
        for found in (each.value for each in comparable(query, stated)):
            written = document.text[found.start : found.end]
            if compare(stated, found) != "different":
                continue
            if isinstance(found, Date) and found.year and found.day:
                others.append(written)
            elif isinstance(found, Quantity) and isinstance(stated, Quantity):
                if stated.unit and dimension(found.unit) == dimension(stated.unit):
                    others.append(written)
                elif not stated.unit and found.step < 1 and abs(found.amount - stated.amount) > 0.1:
                    others.append(float(found.amount))
    if isinstance(field.value, str) and not stated_values(query):
        taken = words_of(" ".join(str(each.value) for each in document.fields))
        lines = [line for line in document.text.splitlines() if re.fullmatch(r"[A-Z][A-Za-z .&]{8,40}", line)]
        others = [line for line in lines[4:] if not words_of(line) & taken] if chance.random() < 0.5 else []
    # Amounts after the true one, such as what was paid, are the likeliest to be taken for it.
    others = [each for each in dict.fromkeys(reversed(others)) if each not in wrong]
    more = chance.sample(others[:5], min(1 + (field.value_type == "number"), len(others)))
    return replace(field, wrong=[*wrong, *more])
