"""Turns text as Excel and PowerShell save it, in UTF-16 or a Windows code page, into UTF-8."""

import codecs
import io
import logging
from typing import Any

_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp874", "cp932", "cp936", "cp949", "cp950"),
    *(f"cp{number}" for number in range(1250, 1258)),
)
_SAMPLE_BYTES = 2**16
_log = logging.getLogger("sayso.formats")


def as_utf8(source: str, stream: Any) -> Any:
    """Return a stream of the same text in UTF-8. It reads no further than it is asked to."""
    return io.BufferedReader(_Decoded(source, stream), _SAMPLE_BYTES)


class _Decoded(io.RawIOBase):
    """ASCII is the same in every code page, so the encoding is settled at the first other byte."""

    def __init__(self, source: str, stream: Any) -> None:
        self._source, self._stream, self._ready = source, stream, b""
        self._decoder: codecs.IncrementalDecoder | None = None
        self._is_settled = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._ready:
            chunk = self._stream.read1(_SAMPLE_BYTES)
            if not self._is_settled and (not chunk.isascii() or b"\0" in chunk):
                chunk = self._settle(chunk)
            self._ready = self._decoder.decode(chunk, not chunk).encode() if self._decoder else chunk
            if not chunk:
                break
        size = min(len(buffer), len(self._ready))
        buffer[:size], self._ready = self._ready[:size], self._ready[size:]
        return size

    def _settle(self, chunk: bytes) -> bytes:
        self._is_settled = True
        if not chunk.endswith(b"\n") or not _is_utf8(chunk):
            chunk += (
                self._stream.readline(_SAMPLE_BYTES) if _is_utf8(chunk) else self._stream.read(_SAMPLE_BYTES)
            )
        if _is_utf8(chunk):
            return chunk
        import chardet

        if name := chardet.detect(chunk, include_encodings=_ENCODINGS)["encoding"]:
            self._decoder = codecs.getincrementaldecoder(name)(errors="replace")
            if not name.lower().startswith("utf"):
                _log.warning("%s: is not UTF-8, and was read as %s", self._source, name)
        return chunk


def _is_utf8(sample: bytes) -> bool:
    """A damaged byte or two in UTF-8 cost only their rows, and must not turn the rest into a code page."""
    text = sample.decode(errors="replace")
    damaged = text.count("\ufffd") - sample.count("\ufffd".encode())
    whole = len(text) - len(text.encode("ascii", "ignore")) - damaged
    return b"\0" not in sample[:64] and damaged <= whole
