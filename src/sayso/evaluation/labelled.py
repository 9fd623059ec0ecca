"""Reads labelled rows: whatever `check` or `fields` reads, with the columns that say what is right."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sayso.evaluation.split import GROUPS
from sayso.formats import Row, read_rows
from sayso.formats.files.columns import letters
from sayso.formats.files.reading import ReadAs
from sayso.formats.rows.answer_columns import ANSWERS, AnswerColumns, is_blank, nested_cell
from sayso.formats.rows.field_columns import FieldColumns

_NESTED = (
    "expect",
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
    """Stream the rows of files that make up one data set."""
    columns = _LabelledColumns(AnswerColumns(), FieldColumns(locale))
    return read_rows(files, unpack=is_array_of_rows, columns=columns, read_as=read_as)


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
