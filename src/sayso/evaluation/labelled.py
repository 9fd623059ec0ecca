"""Reads labelled rows: whatever `check` or `fields` reads, with the columns that say what is right."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from sayso.evaluation.split import GROUPS
from sayso.formats import Row, read_rows
from sayso.formats.files.columns import letters
from sayso.formats.files.reading import ReadAs
from sayso.formats.rows.answer_columns import ANSWERS, AnswerColumns, is_blank, nested_cell
from sayso.formats.rows.field_columns import FieldColumns
from sayso.records import SaysoError

_NESTED = (
    "expect",
    "claim_labels",
    "spans",
    "span",
    "report",
    "self_evaluation",
    "claim_checks",
    "facts_checked",
    "verifications",
)
_KEYS = {letters(key): key for key in ("label", "kind", "verdict", "original_answer", *GROUPS, *_NESTED)}


def read_labelled(files: Sequence[str], *, read_as: ReadAs | None, locale: str | None) -> Iterator[Row]:
    """Stream the rows of the files and stores that make up one data set."""
    columns = _LabelledColumns(AnswerColumns(), FieldColumns(locale))
    for file in files:
        if _is_store(file):
            yield from _rows_of_store(file)
        else:
            yield from read_rows([file], unpack=is_array_of_rows, columns=columns, read_as=read_as)


def name_of(file: str) -> str:
    """What to call a file or store. A URL's password is left out."""
    if _is_url(file):
        from sayso.store.database import connect

        return connect(file, create=False).name
    return "standard input" if file == "-" else file


def _is_url(file: str) -> bool:
    return ("://" in file or "password=" in file) and not os.path.exists(file)


def _is_store(file: str) -> bool:
    if os.path.isfile(file):
        with suppress(OSError), open(file, "rb") as stream:
            return stream.read(16) == b"SQLite format 3\0"
    return _is_url(file)


def _rows_of_store(location: str) -> Iterator[Row]:
    from sayso.store import Store

    name = name_of(location)
    try:
        with Store(location, create=False) as store:
            rows = list(store.labelled_rows())
    except SaysoError as error:
        yield Row(name, None, error=str(error))
        return
    if not rows:
        yield Row(name, None, error="holds no labelled answer; label some on the review page")
    for number, row in enumerate(rows, 1):
        size = os.path.getsize(location) // len(rows) if os.path.isfile(location) else 0
        yield Row(name, None, row, item=number, size=size)


def is_array_of_rows(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) and "role" not in item for item in value)


@dataclass(frozen=True)
class _LabelledColumns:
    answers: AnswerColumns
    fields: FieldColumns
    expected = "a label column, beside the columns of an answer or a field, or an id alone"

    def key_of(self, name: str) -> str | None:
        return _KEYS.get(letters(name)) or self.answers.key_of(name) or self.fields.key_of(name)

    def is_header(self, keys: Collection[str | None]) -> bool:
        has_report = "report" in keys or "self_evaluation" in keys or "facts_checked" in keys
        is_joined = "id" in keys and ANSWERS.isdisjoint(keys)
        is_row = self.answers.is_header(keys) or self.fields.is_header(keys) or has_report or is_joined
        return is_row and ("label" in keys or "expect" in keys)

    def read(self, cells: dict[str, Any], *, decimal_commas: bool) -> dict[str, Any]:
        truth = {
            key: nested_cell(key, cell) if key in _NESTED and isinstance(cell, str) else cell
            for key, cell in cells.items()
            if key in _KEYS.values() and not is_blank(cell)
        }
        others = {key: cell for key, cell in cells.items() if key not in _KEYS.values()}
        if self.fields.is_header(cells) and not is_blank(cells["field"]):
            row = {key: cell for key, cell in others.items() if self.fields.key_of(key)}
            row = self.fields.read(row, decimal_commas=decimal_commas)
            # In JSON the evidence is a list, and the split into halves goes by it.
            if isinstance(row.get("evidence"), str) and row["evidence"]:
                row["evidence"] = [row["evidence"]]
        else:
            row = self.answers.read(others, decimal_commas=decimal_commas)
        return row | truth
