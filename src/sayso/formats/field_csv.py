"""Streams field rows from CSV. A cell is text, so the `valueType` column says what it stands for."""

import ast
import csv
import io
import json
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from decimal import Decimal
from itertools import chain, islice
from typing import Any

from sayso.formats.field_rows import read_value_type, row_key
from sayso.formats.files import Row
from sayso.formats.json_values import json_value
from sayso.records import InputError

_HEADER_WITHIN_LINES = 20
_UNDECODED = re.compile("[\udc80-\udcff]")
_NOT_UTF8 = "not UTF-8 text; save the file as CSV UTF-8"
_PLAIN_NUMBER = re.compile(r"[-+]?((0|[1-9]\d*)(\.\d+)?|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def read_field_csv(path: str, *, locale: str | None = None) -> Iterator[Row]:
    """Yield each row as its JSON twin would read; `-` is standard input. Never raises: a fault is a row."""
    source = "standard input" if path == "-" else path
    csv.field_size_limit(2**31 - 1)  # The default is 128 kB, and a cell may hold a whole contract.
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as stream:
            lines = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")
            yield from _read_table(source, lines, locale)
    except OSError as error:
        yield Row(source, None, error=f"cannot be read: {error.strerror or error}")
    except InputError as error:
        yield Row(source, None, error=str(error))


def _read_table(source: str, lines: Iterator[str], locale: str | None) -> Iterator[Row]:
    head = list(islice(lines, _HEADER_WITHIN_LINES))
    skipped, delimiter, keys = _find_header(head)
    reader = csv.reader(chain(head[skipped:], lines), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows = 0
    while True:
        line = skipped + reader.line_num + 1
        try:
            cells = next(reader, None)
            if cells is None:
                break
            if not any(map(str.strip, cells)) or _is_header(cells, keys):
                continue
            row = _read_cells(cells, keys, locale, decimal_commas=delimiter == ";")
            yield Row(source, line, row, size=sum(map(len, cells)))
        except csv.Error as error:
            yield Row(source, line, error=f"not valid CSV, a quotation mark is out of place: {error}")
        except InputError as error:
            yield Row(source, line, error=str(error))
        rows += 1
    if not rows:
        raise InputError("has a header and no rows")


def _find_header(head: list[str]) -> tuple[int, str, list[str | None]]:
    """The header is the first line that names both `field` and `value`, and it shows the delimiter."""
    for number, line in enumerate(head, 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            keys = list(map(row_key, cells))
            if "field" in keys and "value" in keys and "\0" not in line:
                if repeated := next((key for key in keys if key and keys.count(key) > 1), None):
                    raise InputError(f"the header has two columns for {repeated}")
                return number, delimiter, keys
    if not any(map(str.strip, head)):
        raise InputError("is empty")
    if any(map(_UNDECODED.search, head)):
        raise InputError(_NOT_UTF8)
    raise InputError("has no header with the columns field and value")


def _is_header(cells: list[str], keys: list[str | None]) -> bool:
    return len(cells) == len(keys) and [row_key(cell[:40]) for cell in cells] == keys


def _read_cells(
    cells: list[str], keys: list[str | None], locale: str | None, *, decimal_commas: bool
) -> dict[str, Any]:
    if any(map(_UNDECODED.search, cells)):
        raise InputError(_NOT_UTF8)
    if any(map(str.strip, cells[len(keys) :])):
        raise InputError(
            f"has {len(cells)} cells for {len(keys)} columns: quote a cell with a delimiter in it"
        )
    row: dict[str, Any] = {key: cell.strip() for key, cell in zip(keys, cells, strict=False) if key}
    kind, value = read_value_type(row.get("valueType")), row.get("value", "")
    if not value:
        row["value"] = None
    elif kind == "number":
        row["value"] = _number(value, locale, decimal_commas)
    elif kind == "date" and len(value) == 5 and value.isdigit():
        raise InputError(f"value {value} is a spreadsheet's serial number: format the cell as a date")
    elif kind == "boolean":
        row["value"] = _boolean(value)
    elif kind in ("array", "object"):
        row["value"] = _nested(value)
        if not isinstance(row["value"], list if kind == "array" else dict):
            raise InputError(f"value must be a JSON {kind}, as its valueType says")
    if row.get("evidence", "").startswith("["):
        listed = _nested(row["evidence"])
        if isinstance(listed, list) and all(isinstance(entry, str | dict) for entry in listed):
            row["evidence"] = listed
    row["confidence"] = _confidence(row.get("confidence", ""))
    return row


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


def _nested(cell: str) -> object:
    """Read JSON, or the Python spelling that pandas writes for a list; `None` if it is neither."""
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.literal_eval(cell)
    return None


def _confidence(cell: str) -> object:
    number = cell.replace(",", ".")
    return json_value(Decimal(number)) if _PLAIN_NUMBER.fullmatch(number) else cell or None
