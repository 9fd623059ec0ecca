"""What every command that works through rows needs: output, bad rows, progress and the exit status."""

import io
import json
import logging
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from time import monotonic
from typing import TYPE_CHECKING, TextIO

import typer

from sayso.cli.terminal import warn
from sayso.formats.files import Row, read_rows
from sayso.records.errors import SaysoError

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.progress import Progress

_SECONDS_BEFORE_PROGRESS = 0.5


class Session:
    """One command's pass over its files. Get one from `open_session`."""

    def __init__(self, out: TextIO, as_json: bool) -> None:
        self.had_bad_input = False
        self._out = out
        self._as_json = as_json
        self._progress: Progress | None = None
        self._began, self._is_watched = monotonic(), sys.stderr.isatty()
        self._paths: Sequence[str] = ()
        self._rows_done = self._bytes_done = self._row_size = 0

    def rows(self, paths: Sequence[str], unpack: Callable[[object], bool] | None = None) -> Iterator[Row]:
        """Yield the rows that are JSON, report the others, and show progress once the work is long."""
        self._paths = paths
        for row in read_rows(paths, unpack=unpack):
            self._row_size = row.size
            if row.error is None:
                yield row
            else:
                self.bad_row(row, row.error)
            self._rows_done += 1
            self._bytes_done += row.size
            # Only once work is done: until then a verifier may be drawing its own bar for a download.
            if row.error is None:
                self._show_progress(0)

    def progress_through(self, part: int, parts: int) -> Callable[[float], None]:
        """Return a function that moves the bar through one of the current row's parts, counted from 0."""
        return lambda share: self._show_progress((part + share) / parts)

    def bad_row(self, row: Row, reason: object) -> None:
        """Report a row that cannot be used. The command goes on, and ends with status 2."""
        self.had_bad_input = True
        message = f"{row.place}: {reason}"
        if self._as_json and row.line is not None:
            self.print_json({"line": row.line, "error": message})
        warn(message)

    def print_json(self, value: object) -> None:
        """Print one line of ASCII, which is inert and survives any encoding."""
        with self._bar_hidden():
            print(json.dumps(value), file=self._out, flush=True)

    def print(self, renderable: "RenderableType") -> None:
        """Print something that rich can draw. Strings are never read as markup."""
        from rich.console import Console

        console = Console(file=self._out, markup=False, highlight=False, emoji=False)
        with self._bar_hidden():
            console.print(renderable, soft_wrap=not console.is_terminal)

    def close(self) -> None:
        if self._progress:
            self._progress.stop()

    def _show_progress(self, share_of_row: float) -> None:
        if not self._progress and self._is_watched and monotonic() - self._began > _SECONDS_BEFORE_PROGRESS:
            self._progress = _start_progress(self._paths)
        if self._progress:
            done = self._bytes_done + share_of_row * self._row_size
            self._progress.update(self._progress.task_ids[0], completed=done, rows=self._rows_done)

    @contextmanager
    def _bar_hidden(self) -> Iterator[None]:
        if self._progress and self._out.isatty():
            self._progress.stop()
            yield
            self._progress.start()
        else:
            yield


def _start_progress(paths: Sequence[str]) -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    total = sum(map(os.path.getsize, paths)) if all(map(os.path.isfile, paths)) else None
    columns = (
        TextColumn("Rows done: {task.fields[rows]:,}"),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
    )
    progress = Progress(*columns, console=Console(file=sys.stderr), transient=True, redirect_stdout=False)
    progress.add_task("", total=total, rows=0)
    progress.start()
    return progress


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
    session, log, handler = Session(sys.stdout, as_json), logging.getLogger("sayso"), _Warnings()
    with ExitStack() as stack:
        log.addHandler(handler)
        stack.callback(log.removeHandler, handler)
        stack.enter_context(redirect_stdout(sys.stderr))
        stack.callback(session.close)
        try:
            yield session
        except SaysoError as error:
            warn(str(error))
            raise typer.Exit(2) from None
    if session.had_bad_input:
        raise typer.Exit(2)
