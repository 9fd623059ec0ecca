"""The one way in for rows: files, folders and standard input, compressed or not."""

import codecs
import gzip
import io
import logging
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import Any, Literal

from sayso.formats.files.columns import Columns
from sayso.formats.files.csv_rows import read_csv
from sayso.formats.files.decoding import as_utf8
from sayso.formats.files.json_rows import read_json
from sayso.formats.files.parquet_rows import read_parquet
from sayso.formats.files.row import Row, Unpack
from sayso.formats.files.xlsx_rows import read_xlsx
from sayso.formats.limits import Limits
from sayso.records import InputError

__all__ = ["ReadAs", "Row", "files_in", "open_input", "read_rows"]

ReadAs = Literal["json", "csv"]
_CSV_SUFFIXES = (".csv", ".tsv")
_SUFFIXES = (".json", ".jsonl", ".ndjson", *_CSV_SUFFIXES, ".xlsx", ".parquet")
_UNREADABLE = {
    (b"\xd0\xcf\x11\xe0",): "is an old .xls workbook, or one with a password; save it as .xlsx without one",
    (
        b"\x28\xb5\x2f\xfd",
        b"\xfd7zXZ",
        b"BZh9",
        b"\x1f\x8b",
    ): "is compressed, and not just by gzip; unpack it",
    (b"%PDF-",): "is a PDF, which can only be evidence (--evidence) or a source (--source)",
    (b"SQLite format 3\0",): "is a SQLite database, not rows; `sayso records export` prints a store's rows",
}
_log = logging.getLogger("sayso.formats")


def read_rows(
    paths: Iterable[str | Path],
    *,
    unpack: Unpack | None = None,
    columns: Columns | None = None,
    read_as: ReadAs | None = None,
    limits: Limits | None = None,
) -> Iterator[Row]:
    """Stream every row of every file in order; `-` is standard input. A fault in a file is a row.

    Where `unpack` says that a value is an array of rows, its items are the rows. CSV needs `columns`.
    """
    limits = limits or Limits()
    for path in files_in(paths):
        source = "standard input" if path == "-" else path
        try:
            if path != "-" and os.path.isdir(path) and os.access(path, os.R_OK):
                raise InputError(f"is a folder with no file that ends in {', '.join(_SUFFIXES)}")
            with open_input(path) as stream:
                suffix = f".{read_as}" if read_as else _suffix(path)
                rows = _read_stream(source, stream, suffix, limits, unpack, columns)
                yield from _as_packed(rows, stream) if isinstance(stream, gzip.GzipFile) else rows
        except InputError as error:
            yield Row(source, None, error=str(error))


def files_in(paths: Iterable[str | Path]) -> Iterator[str]:
    """Put each folder's files in its place, by name and at any depth. One that has none stays as it is."""
    for path in map(str, paths):
        if path == "-" or not os.path.isdir(path):
            yield path
            continue
        found = list(_walk(path))
        readable = [name for name in found if _suffix(name) in _SUFFIXES or os.path.isdir(name)]
        if readable and (others := len(found) - len(readable)):
            _log.warning(
                "%s: left out %d of its files, which are not JSON, CSV, Excel or Parquet", path, others
            )
        yield from readable or [path]


@contextmanager
def open_input(path: str) -> Iterator[Any]:
    """Open a file or `-` for its bytes, unpacking gzip. A failure to read it becomes an `InputError`."""
    try:
        with ExitStack() as stack:
            stream: Any = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
            stream = stream if hasattr(stream, "peek") else io.BufferedReader(stream)
            yield gzip.GzipFile(fileobj=stream) if stream.peek(2).startswith(b"\x1f\x8b") else stream
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"the gzip file is damaged or cut short: {error}") from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}") from None


def _walk(folder: str) -> Iterator[str]:
    """A folder that cannot be listed is yielded itself, so that it is reported and not passed over."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield folder
        return
    for entry in entries:
        if entry.name.startswith((".", "~$")):  # The second is Excel's lock on an open workbook.
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path)
        elif not entry.is_dir():
            yield entry.path


def _suffix(path: str) -> str:
    return os.path.splitext(path.lower().removesuffix(".gz"))[1]


def _read_stream(
    source: str, stream: Any, suffix: str, limits: Limits, unpack: Unpack | None, columns: Columns | None
) -> Iterator[Row]:
    start = stream.peek(16)
    if start.startswith((b"PAR1", b"PK\x03\x04")):
        return _read_archive(source, stream, limits, columns)
    for signs, reason in _UNREADABLE.items():
        if start.startswith(signs):
            raise InputError(reason)
    text = as_utf8(source, stream)
    may_be_csv = columns and not text.peek(16).removeprefix(codecs.BOM_UTF8).lstrip().startswith((b"{", b"["))
    # Excel saves a table as .txt too.
    if suffix not in _CSV_SUFFIXES and not (suffix == ".txt" and may_be_csv):
        rows = read_json(source, text, limits, unpack)
        return map(_with_hint, rows) if may_be_csv else rows
    if columns is None:
        raise InputError("is CSV, but this must be JSON or JSON Lines")
    return read_csv(source, text, limits, columns)


def _read_archive(source: str, stream: Any, limits: Limits, columns: Columns | None) -> Iterator[Row]:
    """Parquet and a workbook have their index at the end, so a pipe is copied first."""
    is_parquet = stream.peek(4).startswith(b"PAR1")
    if isinstance(stream, gzip.GzipFile):
        raise InputError(f"is {'Parquet' if is_parquet else 'a zip file'} inside gzip; unpack it")
    with ExitStack() as stack:
        if not stream.seekable():
            copyfileobj(stream, copy := stack.enter_context(TemporaryFile()))
            stream = copy
        if is_parquet:
            yield from read_parquet(source, stream, limits, columns)
        elif source.endswith(".eval"):
            raise InputError("is an Inspect log; turn it into JSON with `inspect log dump`")
        elif columns is None:
            raise InputError("is a workbook or a zip file, but this must be JSON or JSON Lines")
        else:
            yield from read_xlsx(source, stream, limits, columns)


def _with_hint(row: Row) -> Row:
    hint = "If this is CSV, say so with --from csv. Plain text goes in --answer, --evidence or --source"
    return row.refused(f"{row.error}. {hint}") if row.error and row.line == 1 else row


def _as_packed(rows: Iterator[Row], stream: Any) -> Iterator[Row]:
    """Scale the rows' sizes to the compressed file, which is what progress is measured against."""
    packed, unpacked, counted = stream.fileobj, 0, 0
    if not packed.seekable():
        yield from rows
        return
    for row in rows:
        unpacked += row.size
        # Both streams have read ahead, so this is an estimate until the file ends.
        size = max(unpacked * packed.tell() // max(stream.tell(), 1) - counted, 0)
        counted += size
        yield replace(row, size=size)
