"""What every command that works through rows needs: output, bad rows, progress and the exit status."""

import errno
import io
import json
import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import (
    AbstractContextManager,
    ExitStack,
    contextmanager,
    nullcontext,
    redirect_stdout,
    suppress,
)
from typing import TYPE_CHECKING, TextIO

import typer

from sayso.batch.job import failed
from sayso.cli.progress import Progress
from sayso.cli.terminal import warn
from sayso.formats.files.reading import Row, files_in, read_rows
from sayso.records.errors import SaysoError

if TYPE_CHECKING:
    from rich.console import RenderableType

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Session:
    """One command's pass over its files. Get one from `open_session`."""

    def __init__(self, out: TextIO, as_json: bool) -> None:
        self.as_json = as_json
        self.had_bad_input = False
        self._out, self._shares_terminal = out, out.isatty()
        self._progress = Progress(())

    def track(self, files: Sequence[str]) -> Progress:
        """Start showing progress through these files, once the work is long."""
        self._progress.hide()
        self._progress = Progress(files)
        return self._progress

    def rows(self, paths: Sequence[str]) -> Iterator[Row]:
        """Yield the rows that are JSON, report the others, and show progress."""
        files = list(files_in(paths))
        progress = self.track(files)
        for row in read_rows(files):
            if row.error is None:
                yield row
            else:
                self.bad_row(row, row.error)
            progress.advance(row)

    def bad_row(self, row: Row, reason: object) -> None:
        """Report a row that cannot be used. The command goes on, and ends with status 2."""
        self.had_bad_input = True
        line = failed(row, reason).line
        if self.as_json and row.line is not None:
            self.print_json(line)
        warn(line["error"])

    def print_json(self, value: object) -> None:
        """Print one line of ASCII, which is inert and survives any encoding."""
        with self._making_way():
            print(json.dumps(value), file=self._out, flush=True)

    def print(self, renderable: "RenderableType") -> None:
        """Print something that rich can draw. Strings are never read as markup."""
        from rich.console import Console

        console = Console(file=self._out, markup=False, highlight=False, emoji=False)
        with self._making_way():
            console.print(renderable, soft_wrap=not console.is_terminal)

    def close(self) -> None:
        self._progress.hide()

    def _making_way(self) -> AbstractContextManager[None]:
        return self._progress.paused() if self._shares_terminal else nullcontext()


class _Warnings(logging.Handler):
    """Prints the log, but not the same message for row after row."""

    _last = ""

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) != self._last:
            self._last = message
            warn(message)


@contextmanager
def open_session(*, as_json: bool) -> Iterator[Session]:
    """Run a command's body. A `SaysoError` becomes a message and status 2, and so does any bad row.

    Whatever a verifier prints goes to standard error, so that standard output holds only results.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    out = sys.stdout
    session, log, handler = Session(out, as_json), logging.getLogger("sayso"), _Warnings()
    with ExitStack() as stack:
        log.addHandler(handler)
        stack.callback(log.removeHandler, handler)
        stack.enter_context(redirect_stdout(sys.stderr))
        stack.callback(session.close)
        try:
            yield session
            out.flush()
        except SaysoError as error:
            warn(str(error))
            raise typer.Exit(2) from None
        except OSError as error:
            if error.errno not in _NO_ROOM:
                raise
            _discard(out)
            warn(f"the output cannot be written, and is incomplete: {error.strerror}")
            raise typer.Exit(2) from None
    if session.had_bad_input:
        raise typer.Exit(2)


def _discard(out: TextIO) -> None:
    """Otherwise Python tries to write what is buffered once more as it exits, and prints that failure."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), out.fileno())
