"""The file of `--output`, and the journal beside it that lets `--resume` tell what has been done.

The journal's first line holds the options. Each further line stands for one line of the output, with a digest
of the input that it answers and of the line itself. A row is done when both of its lines are whole.
"""

import json
import os
import sys
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import blake2b
from pathlib import Path
from typing import IO

from sayso.batch.job import Line, Result, failed
from sayso.batch.private import make_private, owner_only
from sayso.formats import Row
from sayso.records import InputError

_JOURNAL_FORMAT = 1
_FINISHED = b"finished\n"
_START_AGAIN = "To start again instead, delete the output"


def journal_of(output: Path) -> Path:
    return output.with_name(f"{output.name}.resume")


class Output:
    """Raises `InputError`, and changes nothing, where going on would lose or mix results."""

    def __init__(self, path: Path, identity: Line, *, resume: bool) -> None:
        self._path, self._header = path, {"journal": _JOURNAL_FORMAT, **identity}
        self._ends, self._is_writing = (0, 0), False
        with ExitStack() as stack, self._failing_clearly():
            if path.exists() and not path.is_file():
                raise InputError(f"--output must be an ordinary file, and {path} is not")
            if path.suffix.lower() in (".gz", ".csv", ".tsv", ".parquet", ".xlsx", ".html"):
                raise InputError(f"--output writes plain JSON Lines, not {path.suffix}: name it .jsonl")
            self._journal = stack.enter_context(open(journal_of(path), "a+b", opener=owner_only))
            self._lock()
            stack.callback(self._remove_if_empty, journal_of(path))
            self._results = stack.enter_context(open(path, "a+b", opener=owner_only))
            self._has_earlier = self._results.tell() > 0 and self._check_earlier(resume)
            self._stack = stack.pop_all()

    def close(self) -> None:
        with suppress(OSError):  # Every write was flushed, so its failure is already reported.
            self._stack.close()

    def earlier_results(self, rows: Iterator[Row]) -> Iterator[Result]:
        """Yield what is done, taking from `rows` just the rows that it answers."""
        if not self._has_earlier:
            return
        self._results.seek(0)
        for number, (entry, text) in enumerate(zip(self._journal, self._results, strict=False), 1):
            if entry == _FINISHED or not entry.endswith(b"\n") or not text.endswith(b"\n"):
                break
            if not entry.endswith(_digest(text) + b"\n"):
                raise self._refusal(f"its line {number} has changed since it was written")
            row = yield from _next_with_a_line(rows)
            if row is None:
                raise self._refusal(f"the input now ends before the row that its line {number} answers")
            if not entry.startswith(_row_digest(row)):
                raise self._refusal(f"{row.place} is not the row that its line {number} answers")
            self._ends = (self._ends[0] + len(entry), self._ends[1] + len(text))
            line = json.loads(text)
            # A row that was refused when its turn came has a value here, and an error in its line.
            row = row.refused(line["error"].removeprefix(f"{row.place}: ")) if "error" in line else row
            yield Result(row, line, is_earlier=True)

    def write(self, row: Row, line: Line) -> None:
        """Append a line. `row` is as it was read."""
        text = json.dumps(line).encode() + b"\n"
        with self._failing_clearly():
            self._begin()
            _append(self._journal, b"%s %s\n" % (_row_digest(row), _digest(text)))
            _append(self._results, text)

    def finish(self) -> None:
        """Mark the batch as complete, once its results are on the disk."""
        if self._is_writing or self._has_earlier:
            with self._failing_clearly():
                self._begin()
                os.fsync(self._results.fileno())
                _append(self._journal, _FINISHED)

    def _check_earlier(self, resume: bool) -> bool:
        size = self._journal.seek(0, os.SEEK_END)
        if not resume:
            self._journal.seek(max(size - len(_FINISHED), 0))
            if not size:
                raise InputError(
                    f"--output: {self._path} exists and is not a batch's output. Delete it first"
                )
            if self._journal.read() != _FINISHED:
                raise InputError(f"{self._path} holds an unfinished batch: add --resume. {_START_AGAIN}")
            return False
        self._journal.seek(0)
        first = self._journal.readline()
        try:
            earlier = dict(json.loads(first))
        except (ValueError, TypeError):
            raise self._refusal(f"{journal_of(self._path)} is missing or damaged") from None
        for name, now in self._header.items():
            if (then := earlier.get(name)) != now:
                raise self._refusal(f"{name} was {json.dumps(then)} and is now {json.dumps(now)}")
        self._ends = (len(first), 0)
        return True

    def _begin(self) -> None:
        """Drop half-written lines, or a finished batch, only now that there is something to write."""
        if not self._is_writing:
            self._is_writing = True
            for file, end in zip((self._results, self._journal), reversed(self._ends), strict=True):
                make_private(file)
                file.truncate(file.seek(end))
            if not self._has_earlier:
                _append(self._journal, json.dumps(self._header).encode() + b"\n")

    def _lock(self) -> None:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._journal, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(f"another batch is writing {self._path}") from None
            except OSError:
                return  # Some network file systems have no locks.

    def _remove_if_empty(self, path: Path) -> None:
        with suppress(OSError):
            if not path.stat().st_size:
                path.unlink()

    def _refusal(self, reason: str) -> InputError:
        return InputError(f"{self._path} cannot be resumed: {reason}. {_START_AGAIN}")

    @contextmanager
    def _failing_clearly(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"{self._path} cannot be written: {error.strerror or error}") from None


def _next_with_a_line(rows: Iterator[Row]) -> Generator[Result, None, Row | None]:
    """A fault of a whole file has no line in the output, so it is reported anew."""
    for row in rows:
        if row.line is not None:
            return row
        yield failed(row, row.error)
    return None


def _append(file: IO[bytes], content: bytes) -> None:
    file.write(content)
    file.flush()


def _row_digest(row: Row) -> bytes:
    """It covers what was read, and not where from, so the input may be moved, compressed or piped."""
    return _digest(repr(row.value or row.error).encode(errors="backslashreplace"))


def _digest(content: bytes) -> bytes:
    return blake2b(content, digest_size=6).hexdigest().encode()
