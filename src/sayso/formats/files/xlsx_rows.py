"""Streams rows from an Excel workbook. Each visible sheet that has the header is read."""

import warnings
from collections.abc import Iterator
from datetime import datetime, time
from itertools import islice
from typing import IO, Any
from zipfile import ZipFile

from sayso.formats.files.columns import HEADER_WITHIN_LINES, Columns, check_header, keys_of
from sayso.formats.files.row import Row
from sayso.formats.limits import Limits, row_bytes, row_too_large
from sayso.records import InputError

_LONGEST_CELL = 32_767
_LAST_ROW = 2**20
_NUMBERS = ("value", "confidence")  # These keep a cell's type. Other columns are text, as in CSV.


def read_xlsx(source: str, stream: IO[bytes], limits: Limits, columns: Columns) -> Iterator[Row]:
    """Yield each row as its JSON twin would read. Raises `InputError` for a fault of the whole file."""
    try:
        yield from _read_workbook(source, stream, limits, columns)
    except InputError:
        raise
    except Exception as error:  # A damaged workbook can make the library raise almost anything.
        raise InputError(f"is a zip file that cannot be read as an .xlsx workbook: {error}") from error


def _read_workbook(source: str, stream: IO[bytes], limits: Limits, columns: Columns) -> Iterator[Row]:
    from openpyxl import load_workbook

    parts = ZipFile(stream).infolist()
    if not any(part.filename.startswith("xl/") for part in parts):
        raise InputError("is a zip file, and no .xlsx workbook; unpack it, or save it as .xlsx or CSV")
    if sum(part.file_size for part in parts) > 4 * row_bytes(limits):  # All its text is held at once.
        raise InputError(f"{row_too_large(limits, 'unpacked, the workbook')}; save it as CSV")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about styles and drawings.
        sheets = load_workbook(stream, read_only=True, data_only=True).worksheets
    sheets, has_header, has_rows = [sheet for sheet in sheets if sheet.sheet_state == "visible"], False, False
    for sheet in sheets:
        sheet.reset_dimensions()  # Some programs state too few rows.
        lines = enumerate(islice(sheet.iter_rows(), _LAST_ROW), 1)
        keys = _find_header(lines, columns)
        has_header |= bool(keys)
        name = f"{source}, sheet {sheet.title}" if len(sheets) > 1 else source
        for number, cells in lines if keys else ():
            texts = list(map(_text, cells))
            if any(map(str.strip, texts)) and keys_of(texts, columns)[: len(keys)] != keys:
                has_rows = True
                yield _read_row(Row(name, number), cells, keys, columns)
    if not has_rows:
        raise InputError(
            "has a header and no rows" if has_header else f"has no header with {columns.expected}"
        )


def _find_header(lines: Iterator[tuple[int, Any]], columns: Columns) -> list[str | None]:
    for _, cells in islice(lines, HEADER_WITHIN_LINES):
        if columns.is_header(keys := keys_of(list(map(_text, cells)), columns)):
            check_header(keys)
            return keys
    return []


def _read_row(row: Row, cells: Any, keys: list[str | None], columns: Columns) -> Row:
    values: dict[str, Any] = dict.fromkeys(filter(None, keys), "")
    for key, cell in zip(keys, cells, strict=False):
        if key is None:
            continue
        values[key] = text = _text(cell)
        if cell.data_type == "e":
            return row.refused(f"{key} holds the spreadsheet's error {text}")
        if len(text) == _LONGEST_CELL:
            return row.refused(f"{key} has as many characters as a cell can hold, so it may be cut short")
        if key in _NUMBERS and cell.data_type in "nb" and text and (key != "value" or "%" not in text):
            values[key] = cell.value
    try:
        return Row(row.source, row.line, columns.read(values, decimal_commas=False))
    except InputError as error:
        return row.refused(error)


def _text(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if value is None or isinstance(value, str):
        return str(unescape(value or ""))
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return f"{value * 100:.15g}%" if cell.number_format.endswith("%") else f"{value:.15g}"
    return str(value.date() if isinstance(value, datetime) and value.time() == time() else value)
