"""Reads a table of field rows. A cell is text, so the `valueType` column says what it stands for."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from sayso.formats.files.columns import nested_in, passages_in
from sayso.formats.json_values import json_value
from sayso.formats.rows.field_rows import read_value_type, row_key
from sayso.records import InputError

_PLAIN_NUMBER = re.compile(r"[-+]?((0|[1-9]\d*)(\.\d+)?|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class FieldColumns:
    """The columns of `sayso fields`."""

    locale: str | None = None
    expected = "the columns field and value"

    def key_of(self, name: str) -> str | None:
        return row_key(name)

    def is_header(self, keys: Collection[str | None]) -> bool:
        return "field" in keys and "value" in keys

    def read(self, cells: dict[str, Any], *, decimal_commas: bool) -> dict[str, Any]:
        row = {key: cell.strip() if isinstance(cell, str) else cell for key, cell in cells.items()}
        if isinstance(row["value"], str):
            kind = read_value_type(str(row.get("valueType") or ""))
            row["value"] = _value(row["value"], kind, self.locale, decimal_commas)
        if isinstance(evidence := row.get("evidence"), str):
            listed = passages_in(evidence, "evidence")
            row["evidence"] = evidence if listed is None else listed
        if isinstance(row.get("confidence"), str):
            row["confidence"] = _confidence(row["confidence"])
        return row


def _value(cell: str, kind: str | None, locale: str | None, decimal_commas: bool) -> object:
    if not cell:
        return None
    if kind == "number":
        return _number(cell, locale, decimal_commas)
    if kind == "date" and len(cell) == 5 and cell.isdigit():
        raise InputError(f"value {cell} is a spreadsheet's serial number: format the cell as a date")
    if kind == "boolean":
        return _boolean(cell)
    if kind not in ("array", "object"):
        return cell
    if not isinstance(value := nested_in(cell), list if kind == "array" else dict):
        raise InputError(f"value must be a JSON {kind}, as its valueType says")
    return value


def _number(cell: str, locale: str | None, decimal_commas: bool) -> object:
    """Read a number. One with a unit or other marks stays text, for the verifiers to read."""
    if locale is None and _EITHER_WAY.fullmatch(cell) and ("," in cell or decimal_commas):
        raise InputError(f"value {cell} has a decimal or a thousands separator: say which with --locale")
    if _PLAIN_NUMBER.fullmatch(cell) and not (locale and _EITHER_WAY.fullmatch(cell)):
        return json_value(Decimal(cell))
    if len(cell) > 40 or not re.search(r"[.,\s]", cell):
        return cell
    from babel.numbers import NumberFormatError, parse_decimal

    for convention in filter(None, (locale and locale.replace("-", "_"), "en", "de", "fr", "en_IN")):
        with suppress(NumberFormatError):
            return json_value(parse_decimal(cell, convention, strict=True))
    return cell


def _boolean(cell: str) -> bool:
    if cell.lower() not in _BOOLEANS:
        raise InputError(f"value must be true or false, as its valueType says, not {cell[:40]!r}")
    return _BOOLEANS[cell.lower()]


def _confidence(cell: str) -> object:
    number = cell.replace(",", ".")
    return json_value(Decimal(number)) if _PLAIN_NUMBER.fullmatch(number) else cell or None
