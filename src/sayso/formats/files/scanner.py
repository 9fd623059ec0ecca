"""Finds where lines and JSON values end in a stream, so that one too large to hold can be passed over."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase

_CHUNK_BYTES = 2**16
# Files that were joined with `cat` have a byte-order mark on later lines too.
_SPACE = re.compile(rb"(?:\s++|%s)*+" % codecs.BOM_UTF8)
_IN_STRING = re.compile(rb'(?:[^"\\]++|\\.)*+', re.DOTALL)
_UP_TO_BRACKET = re.compile(rb'(?:[^"\[\]{}]++|"%s")*+' % _IN_STRING.pattern, re.DOTALL)
_WORD = re.compile(rb"[^\s,\]]*+")


class Scanner:
    """A place in a stream of bytes. It reads no further than it must, so a pipe is answered line by line."""

    def __init__(self, stream: BufferedIOBase) -> None:
        self.line = 1
        self._stream, self._buffer, self._at = stream, b"", 0
        self._taken: list[bytes] | None = None
        self._room = 0

    def next_byte(self) -> bytes:
        """Pass over white space, and return the byte after it without taking it. It is empty at the end."""
        while True:
            self._take(self._end_of(_SPACE, self._at))
            ahead = self._buffer[self._at : self._at + 3]
            if not codecs.BOM_UTF8.startswith(ahead) or not self._fill():
                return ahead[:1]

    def skip(self, mark: bytes) -> bool:
        """Take this byte, if it is the next."""
        return self.next_byte() == mark and bool(self._take(self._at + 1))

    def line_pieces(self) -> Iterator[bytes]:
        """Yield the rest of the line."""
        while (end := self._buffer.find(b"\n", self._at)) < 0:
            yield self._take(len(self._buffer))
            if not self._fill():
                return
        yield self._take(end + 1)

    def value_pieces(self) -> Iterator[bytes]:
        """Yield the next JSON value, going by brackets and quotation marks alone. It may not be valid."""
        first = self.next_byte()
        yield self._take(self._at + len(first))
        if first in (b"{", b"[", b'"'):
            yield from self._up_to_close(quoted=first == b'"')
            return
        while True:
            yield self._take(self._end_of(_WORD, self._at))
            if self._at < len(self._buffer) or not self._fill():
                return

    @contextmanager
    def looking_ahead(self, most_bytes: int) -> Iterator[None]:
        """Put back whatever is taken inside. There the stream seems to end after about `most_bytes`."""
        line, self._taken, self._room = self.line, [], most_bytes
        try:
            yield
        finally:
            self._buffer = b"".join([*self._taken, self._buffer[self._at :]])
            self._at, self.line, self._taken = 0, line, None

    def _up_to_close(self, *, quoted: bool) -> Iterator[bytes]:
        depth, at = int(not quoted), self._at
        while depth or quoted:
            at = self._end_of(_IN_STRING if quoted else _UP_TO_BRACKET, at)
            mark = self._buffer[at : at + 1]
            if mark in (b"", b"\\"):
                yield self._take(at)
                if not self._fill():
                    at = len(self._buffer)
                    break
                at = self._at
            elif mark == b'"':
                quoted, at = not quoted, at + 1
            else:
                depth, at = depth + (1 if mark in b"[{" else -1), at + 1
        yield self._take(at)

    def _end_of(self, pattern: re.Pattern[bytes], start: int) -> int:
        found = pattern.match(self._buffer, start)
        return found.end() if found else start

    def _take(self, end: int) -> bytes:
        piece, self._at = self._buffer[self._at : end], end
        self.line += piece.count(b"\n")
        if self._taken is not None:
            self._taken.append(piece)
        return piece

    def _fill(self) -> bool:
        is_far_enough = self._taken is not None and self._room <= 0
        chunk = b"" if is_far_enough else self._stream.read1(_CHUNK_BYTES)
        self._room -= len(chunk)
        self._buffer, self._at = self._buffer[self._at :] + chunk, 0
        return bool(chunk)


def gather(pieces: Iterator[bytes], limit: int) -> bytes | None:
    """Join the pieces. Past `limit` bytes, return `None` at once and leave the rest of them."""
    held, size = [], 0
    for piece in pieces:
        if (size := size + len(piece)) > limit:
            return None
        held.append(piece)
    return b"".join(held)
