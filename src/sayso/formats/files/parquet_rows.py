"""Streams rows from Parquet."""

import math
from collections.abc import Iterator
from typing import IO, Any

from sayso.formats.files.columns import Columns, check_header
from sayso.formats.files.row import Row
from sayso.formats.json_values import json_value
from sayso.formats.limits import Limits, row_bytes, row_too_large
from sayso.records import InputError
from sayso.records.errors import how_to_install

_MOST_ROWS_AT_ONCE = 64
# Text shrinks about five times. Far beyond that, a column is one huge value, and a page is unpacked whole.
_MOST_SHRINKAGE = 200


def read_parquet(source: str, stream: IO[bytes], limits: Limits, columns: Columns | None) -> Iterator[Row]:
    """Yield each row as its JSON twin would read. Raises `InputError` for a fault of the whole file."""
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise InputError(f"is Parquet, which needs pyarrow: {how_to_install('parquet')}") from None
    try:
        file = parquet.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
        yield from _read_file(source, file, limits, columns)
    except (ArrowException, OverflowError, UnicodeDecodeError) as error:
        raise InputError(f"cannot be read as Parquet: {error}") from None


def _read_file(source: str, file: Any, limits: Limits, columns: Columns | None) -> Iterator[Row]:
    if not file.metadata.num_rows:
        raise InputError("has no rows")
    names = file.schema_arrow.names
    keys = [columns.key_of(name) if columns else None for name in names]
    if columns and columns.is_header(keys):
        check_header(keys)
        key_of = {name: key for name, key in zip(names, keys, strict=True) if key}
    else:
        columns, key_of = None, {name: name for name in names}
    number, most = 0, row_bytes(limits)
    for index in range(file.num_row_groups):
        group = file.metadata.row_group(index)
        chunks = [group.column(column) for column in range(group.num_columns)]
        packed, unpacked = sum(chunk.total_compressed_size for chunk in chunks), group.total_byte_size
        if unpacked > most * max(group.num_rows, 1) or unpacked > max(most, packed * _MOST_SHRINKAGE):
            what = f"the row group of rows {number + 1} to {number + group.num_rows}"
            yield Row(source, number + 1, error=row_too_large(limits, what), size=packed)
            number += group.num_rows
            continue
        # A value that every row repeats is stored once, so each row may be as large as the whole group.
        at_once = max(1, min(_MOST_ROWS_AT_ONCE, 4 * most // max(unpacked, 1)))
        for batch in file.iter_batches(at_once, [index], list(key_of), use_threads=False):
            for cells in batch.to_pylist(maps_as_pydicts="lossy"):
                number += 1
                try:
                    value = _read_cells({key_of[name]: cell for name, cell in cells.items()}, columns)
                    yield Row(source, number, value, size=packed // group.num_rows)
                except InputError as error:
                    yield Row(source, number, error=str(error))


def _read_cells(cells: dict[str, Any], columns: Columns | None) -> dict[str, Any]:
    plain = {
        key: None if isinstance(cell, float) and math.isnan(cell) else json_value(cell)
        for key, cell in cells.items()
    }
    return columns.read(plain, decimal_commas=False) if columns else plain
