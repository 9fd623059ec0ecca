"""Streams rows from JSON Lines, from JSON that spans lines, and from a JSON array of any length."""

import json
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from io import BufferedIOBase
from itertools import islice

from sayso.formats.files.row import Row, Unpack, items_of
from sayso.formats.files.scanner import Scanner, gather
from sayso.formats.limits import Limits, row_bytes, row_too_large, too_deep

_LINES_AHEAD = 20
_ITEMS_AHEAD = 200
_BYTES_AHEAD = 2**18
_OPENINGS = (b"{", b"[")


def read_json(
    source: str, stream: BufferedIOBase, limits: Limits, unpack: Unpack | None = None
) -> Iterator[Row]:
    """Yield at least one row. Where `unpack` says that an array holds rows, its items are the rows."""
    return _Reader(source, Scanner(stream), limits, unpack).rows()


class _Reader:
    def __init__(self, source: str, scanner: Scanner, limits: Limits, unpack: Unpack | None) -> None:
        self._source, self._scanner, self._limits, self._unpack = source, scanner, limits, unpack
        self._most_bytes = row_bytes(limits)

    def rows(self) -> Iterator[Row]:
        scanner = self._scanner
        if not scanner.next_byte():
            yield Row(self._source, None, error="is empty")
        elif scanner.next_byte() in (b"\xff", b"\xfe"):
            yield Row(self._source, None, error="is UTF-16; save it as UTF-8")
            return
        elif self._is_long_line_of_rows():
            yield from self._items()
        if scanner.next_byte() in _OPENINGS and self._spans_lines():
            yield from self._documents()
            return
        while scanner.next_byte():
            for row in self._read(scanner.line_pieces()):
                is_array = self._unpack and row.error is None and self._unpack(row.value)
                yield from items_of(row) if is_array else [row]

    def _is_long_line_of_rows(self) -> bool:
        """That is how `json.dump` writes an array."""
        if self._scanner.next_byte() != b"[":
            return False
        with self._scanner.looking_ahead(2 * _BYTES_AHEAD):
            is_long = gather(self._scanner.line_pieces(), _BYTES_AHEAD) is None
        return is_long and self._holds_rows()

    def _spans_lines(self) -> bool:
        """Tell JSON that spans lines from JSON Lines, even if their first row is broken."""
        with self._scanner.looking_ahead(self._most_bytes + _BYTES_AHEAD):
            first = gather(self._scanner.line_pieces(), self._most_bytes)
            if first is None or self._parse(first, 1).error is None:
                return False
            ahead = [b"".join(self._scanner.line_pieces()).rstrip() for _ in range(_LINES_AHEAD)]
        rest = list(filter(None, ahead))
        rows = sum(line.startswith(_OPENINGS) and not line.endswith((b",", *_OPENINGS)) for line in rest)
        return rows * 2 < len(rest) or self._parse(b"".join([first, *rest]), 1).error is None

    def _documents(self) -> Iterator[Row]:
        """Read one value, or several, as `jq` prints them."""
        while (opening := self._scanner.next_byte()) in _OPENINGS:
            if opening == b"[" and self._holds_rows():
                yield from self._items()
            else:
                yield from self._read(self._scanner.value_pieces())
        if opening:
            yield self._give_up("expected the start of an object or a list")

    def _holds_rows(self) -> bool:
        if self._unpack is None:
            return False
        ahead, size = [], 0
        with self._scanner.looking_ahead(self._most_bytes + 2 * _BYTES_AHEAD):
            for row in islice(self._items(), _ITEMS_AHEAD):
                ahead.append(row)
                if (size := size + row.size) > _BYTES_AHEAD:
                    break
        values = [row.value for row in ahead if row.error is None]
        return self._unpack(values) if values else size > self._most_bytes

    def _items(self) -> Iterator[Row]:
        scanner, item = self._scanner, 0
        scanner.skip(b"[")
        while not scanner.skip(b"]"):
            if not scanner.next_byte():
                yield Row(self._source, scanner.line, error="the array is not closed: the file is cut short")
                return
            item += 1
            for row in self._read(scanner.value_pieces()):
                yield replace(row, item=item)
            if not scanner.skip(b",") and scanner.next_byte() not in (b"]", b""):
                yield self._give_up(f"expected a comma after item {item}")
                while scanner.next_byte():
                    deque(scanner.line_pieces(), 0)
                return

    def _read(self, pieces: Iterator[bytes]) -> Iterator[Row]:
        """Yield one row. One that is too large is refused first, and only then passed over."""
        line, content = self._scanner.line, gather(pieces, self._most_bytes)
        if content is None:
            yield Row(self._source, line, error=row_too_large(self._limits), size=self._most_bytes + 1)
            deque(pieces, 0)
        else:
            yield self._parse(content, line)

    def _parse(self, content: bytes, line: int) -> Row:
        try:
            return Row(self._source, line, json.loads(content.decode().rstrip()), size=len(content))
        except json.JSONDecodeError as error:
            line += error.lineno - 1
            reason = f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
            if error.msg == "Extra data" and error.doc.startswith(("{", "["), error.pos):
                reason += "; end each row with a line feed"
        except UnicodeDecodeError as error:
            line += content.count(b"\n", 0, error.start)
            reason = "not UTF-8 text; save the file as UTF-8"
        except ValueError as error:
            reason = f"not usable JSON: {error}"
        except RecursionError:
            reason = too_deep(self._limits)
        return Row(self._source, line, error=reason, size=len(content))

    def _give_up(self, reason: str) -> Row:
        error = f"not valid JSON: {reason}, so the rest of the file was not read"
        return Row(self._source, self._scanner.line, error=error)
