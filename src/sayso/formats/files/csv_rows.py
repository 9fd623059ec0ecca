"""Streams rows from CSV. The header is the first line that names the columns needed."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from typing import IO

from sayso.formats.files.columns import HEADER_WITHIN_LINES, Columns, check_header, keys_of
from sayso.formats.files.row import Row
from sayso.formats.limits import Limits, row_bytes, row_too_large
from sayso.records import InputError

_LONGEST_HEADER = 10_000
_UNDECODED = re.compile("[\udc80-\udcff]")
_NOT_UTF8 = "not UTF-8 text; save the file as CSV UTF-8"


def read_csv(source: str, stream: IO[bytes], limits: Limits, columns: Columns) -> Iterator[Row]:
    """Yield each row as its JSON twin would read. Raises `InputError` for a fault of the whole file."""
    csv.field_size_limit(2**31 - 1)  # The default is 128 kB, and a cell may hold a whole contract.
    lines = _Lines(io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape"), limits)
    header, delimiter, keys = _find_header(lines, columns)
    # Offsets into an answer count its leading spaces, so those go only where the header is spaced out too.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=f"{delimiter} " in header, strict=True)
    has_rows = False
    while True:
        row = Row(source, lines.begin_row())
        try:
            if (cells := next(reader, None)) is None:
                break
            if not any(map(str.strip, cells)) or keys_of(cells, columns) == keys:
                continue
            value = columns.read(_by_key(cells, keys), decimal_commas=delimiter == ";")
            yield Row(source, row.line, value, size=lines.size)
        except csv.Error as error:
            lost = "" if lines.number == row.line else f"; nothing was read up to line {lines.number}"
            yield row.refused(f"not valid CSV, a quotation mark is out of place: {error}{lost}")
        except InputError as error:
            yield row.refused(error)
        has_rows = True
    if not has_rows:
        raise InputError("has a header and no rows")


class _Lines:
    """Lines for the CSV reader. They raise `InputError` as soon as a row is too large."""

    def __init__(self, text: IO[str], limits: Limits) -> None:
        self.number = self.size = self._quotes = 0
        self._text, self._limits, self._most, self._last = text, limits, row_bytes(limits), ""

    def begin_row(self) -> int:
        """Pass over what is left of a refused row, and return the number of the next row's first line."""
        if self.size > self._most:
            deque(iter(self._rest_of_row, ""), 0)
        self.size = self._quotes = 0
        return self.number + 1

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if not self._read(self._most - self.size + 1):
            raise StopIteration
        if self.size > self._most:
            raise InputError(row_too_large(self._limits))
        return self._last

    def _rest_of_row(self) -> str:
        return "" if self._last.endswith("\n") and not self._quotes % 2 else self._read(2**20)

    def _read(self, most: int) -> str:
        starts_line = not self._last or self._last.endswith("\n")
        self._last = self._text.readline(most)
        self.number += bool(self._last) and starts_line
        self.size += len(self._last)
        self._quotes += self._last.count('"')
        return self._last


def _find_header(lines: _Lines, columns: Columns) -> tuple[str, str, list[str | None]]:
    head: list[str] = []
    while lines.begin_row() <= HEADER_WITHIN_LINES and (line := next(lines, "")[:_LONGEST_HEADER]):
        head.append(line)
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            keys = keys_of(cells, columns)
            if columns.is_header(keys) and "\0" not in line:
                check_header(keys)
                return line, delimiter, keys
    if not any(map(str.strip, head)):
        raise InputError("is empty")
    if any(map(_UNDECODED.search, head)):
        raise InputError(_NOT_UTF8)
    raise InputError(f"has no header with {columns.expected}")


def _by_key(cells: list[str], keys: list[str | None]) -> dict[str, str]:
    if any(map(_UNDECODED.search, cells)):
        raise InputError(_NOT_UTF8)
    if any(map(str.strip, cells[len(keys) :])):
        raise InputError(
            f"has {len(cells)} cells for {len(keys)} columns: quote a cell with a delimiter in it"
        )
    if len(cells) == 1 < len(keys):
        raise InputError(f"has one cell for {len(keys)} columns, so it is a note or a row that was cut short")
    padded = [*cells, *[""] * (len(keys) - len(cells))]
    return {key: cell for key, cell in zip(keys, padded, strict=False) if key}
