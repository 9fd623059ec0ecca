"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING

from sayso.cli.terminal import warn
from sayso.formats import Row

if TYPE_CHECKING:
    import rich.progress

_SECONDS_BEFORE_BAR = 0.5
_SECONDS_BETWEEN_LINES = 60


class Progress:
    """How far a pass has come through the bytes of its files."""

    def __init__(self, files: Sequence[str]) -> None:
        self._total = sum(map(os.path.getsize, files)) if files and all(map(os.path.isfile, files)) else None
        self._rows = self._bytes = 0
        self._bar: rich.progress.Progress | None = None
        self._since, self._is_watched = monotonic(), sys.stderr.isatty()

    def advance(self, row: Row) -> None:
        """Count a row as done."""
        self._rows, self._bytes = self._rows + 1, self._bytes + row.size
        # Only once work is done: until then a verifier may be drawing its own bar for a download.
        if row.error is None:
            self.part_of(row, 0)

    def part_of(self, row: Row, share: float) -> None:
        """Show that a share of the next row is done."""
        done, waited = self._bytes + share * row.size, monotonic() - self._since
        if not self._is_watched and waited > _SECONDS_BETWEEN_LINES:
            self._since = monotonic()
            warn(
                f"rows done: {self._rows:,}" + (f" ({min(done / self._total, 1):.0%})" if self._total else "")
            )
        elif self._is_watched and not self._bar and waited > _SECONDS_BEFORE_BAR:
            self._bar = _start_bar(self._total)
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=done, rows=self._rows)

    def hide(self) -> None:
        """Take the bar away, until there is more progress."""
        if self._bar:
            self._bar.stop()
            self._bar = None

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Make way for output on the same terminal."""
        if self._bar:
            self._bar.stop()
        yield
        if self._bar:
            self._bar.start()


def _start_bar(total: int | None) -> "rich.progress.Progress":
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("Rows done: {task.fields[rows]:,}"),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
    )
    bar = progress.Progress(*columns, console=Console(file=sys.stderr), transient=True, redirect_stdout=False)
    bar.add_task("", total=total, rows=0)
    bar.start()
    return bar
