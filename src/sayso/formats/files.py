"""Streams rows from JSON and JSON Lines files."""

import codecs
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

_LOOKAHEAD = 20
_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder()
_Line = tuple[int, bytes]


@dataclass(frozen=True)
class Row:
    """One JSON value from a file, or the reason that there is none."""

    source: str
    line: int | None
    """From 1. `None` when the fault is the whole file's."""
    value: Any = None
    error: str | None = None
    item: int | None = None
    """Its place, from 1, if it came from an array of rows."""
    size: int = 0
    """About how many bytes of the file it stands for."""

    @property
    def place(self) -> str:
        """Where it is, for a message."""
        place = self.source if self.line is None else f"{self.source}, line {self.line}"
        return place if self.item is None else f"{place}, item {self.item}"


def read_rows(
    paths: Iterable[str | Path], *, unpack: Callable[[object], bool] | None = None
) -> Iterator[Row]:
    """Yield every row of every file in order; `-` is standard input. Never raises: a fault is a row.

    JSON Lines is streamed. Where `unpack` says that a value is an array of rows, its items are the rows.
    """
    for path in paths:
        for row in _read_file(str(path)):
            if unpack and row.error is None and unpack(row.value):
                size = row.size // max(len(row.value), 1)
                yield from (replace(row, value=v, item=i, size=size) for i, v in enumerate(row.value, 1))
            else:
                yield row


def _read_file(path: str) -> Iterator[Row]:
    source = "standard input" if path == "-" else path
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as stream:
            yield from _read_lines(source, enumerate(stream, 1))
    except OSError as error:
        yield Row(source, None, error=f"cannot be read: {error.strerror or error}")


def _read_lines(source: str, numbered: Iterator[_Line]) -> Iterator[Row]:
    # Files that were joined with `cat` have a byte-order mark on later lines too.
    lines = ((number, line.removeprefix(codecs.BOM_UTF8)) for number, line in numbered)
    head = list(islice(((number, line) for number, line in lines if line.strip()), 1))
    if not head:
        yield Row(source, None, error="is empty")
        return
    if head[0][1].startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        yield Row(source, None, error="is UTF-16; save it as UTF-8")
        return

    first = _parse_line(source, *head[0])
    if first.error:
        head += islice(lines, _LOOKAHEAD)
        if _is_one_document([line for _, line in head]):
            yield from _parse_document(source, head[0][0], b"".join(line for _, line in chain(head, lines)))
            return
    yield first
    yield from (_parse_line(source, number, line) for number, line in chain(head[1:], lines) if line.strip())


def _is_one_document(head: list[bytes]) -> bool:
    """Tell JSON that spans lines from JSON Lines whose first row is broken."""
    first, *rest = (line.rstrip() for line in head if line.strip())
    if not first.lstrip().startswith((b"{", b"[")) or not rest:
        return False
    rows = sum(line.startswith((b"{", b"[")) and not line.endswith((b",", b"{", b"[")) for line in rest)
    return rows * 2 < len(rest) or _parse_line("", 0, b"".join(head)).error is None


def _parse_line(source: str, number: int, line: bytes) -> Row:
    try:
        return Row(source, number, json.loads(line.decode().rstrip()), size=len(line))
    except (ValueError, RecursionError) as error:
        return Row(source, number, error=_explain(error), size=len(line))


def _parse_document(source: str, first_line: int, content: bytes) -> Iterator[Row]:
    """Read one value that spans lines, or several, as `jq` prints them."""
    line, counted = first_line, 0
    try:
        text = content.decode()
        while (start := _skip_space(text, counted)) < len(text):
            line += text.count("\n", counted, start)
            value, counted = _DECODER.raw_decode(text, start)
            yield Row(source, line, value, size=counted - start)
            line += text.count("\n", start, counted)
    except (ValueError, RecursionError) as error:
        if isinstance(error, json.JSONDecodeError):
            line = first_line + error.lineno - 1
        elif isinstance(error, UnicodeDecodeError):
            line = first_line + content.count(b"\n", 0, error.start)
        yield Row(source, line, error=_explain(error))


def _skip_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start


def _explain(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
    if isinstance(error, UnicodeDecodeError):
        return "not UTF-8 text; save the file as UTF-8"
    return "JSON nested too deeply" if isinstance(error, RecursionError) else f"not usable JSON: {error}"
