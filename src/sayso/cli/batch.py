"""What `check` and `fields` show of a batch, besides its results."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

import typer

from sayso.batch.counts import counted
from sayso.batch.job import Job, Result, Summary
from sayso.batch.run import Batch
from sayso.cli.session import Session
from sayso.cli.terminal import one_line, warn
from sayso.formats import Row
from sayso.records import SaysoError

_INTERRUPTED = 130


class BatchView:
    """Prints `--json`, bad rows, progress and the summary. Each good result goes to `on_result`."""

    def __init__(self, session: Session, batch: Batch, files: Sequence[str], summary: Summary) -> None:
        self._session, self._batch, self._summary = session, batch, summary
        self._progress = session.track(files)
        self._bad = self._earlier = self._written = 0

    def run(
        self,
        job: Job,
        rows: Iterator[Row],
        on_result: Callable[[Result], None],
        on_error: Callable[[str], None] | None = None,
    ) -> None:
        try:
            with closing(self._batch.run(job, rows, self._summary, self._progress.part_of)) as results:
                for result in results:
                    self._show(result)
                    if result.row.error is None:
                        on_result(result)
                    elif on_error:
                        on_error(result.line["error"])
        except KeyboardInterrupt:
            self._progress.hide()
            warn(f"interrupted after {counted(self._summary.total + self._bad, 'row')}{self._way_on()}")
            raise typer.Exit(_INTERRUPTED) from None
        except SaysoError as error:
            raise SaysoError(
                f"{str(error).rstrip('.')}{self._way_on()}" if self._written else error
            ) from error
        self._progress.hide()

    def print_summary(self, *, aside: bool) -> None:
        """`aside` puts it on standard error. A lone result that was printed needs none."""
        if not self._summary.total or (self._summary.total + self._bad < 2 and not self._batch.output):
            return
        lines = [*self._summary.lines(), *([f"Bad rows: {self._bad:,}"] if self._bad else [])]
        if self._batch.output:
            earlier = f", {self._earlier:,} of them from before" if self._earlier else ""
            lines.append(f"{counted(self._earlier + self._written, 'line')} in {self._batch.output}{earlier}")
        text = "\n".join(map(one_line, lines))
        if aside:
            print(text, file=sys.stderr)
        else:
            self._session.print(text)

    def _show(self, result: Result) -> None:
        row, has_line = result.row, result.row.line is not None
        self._earlier += result.is_earlier
        self._written += has_line and not result.is_earlier
        if row.error is not None:
            self._bad += 1
            self._session.had_bad_input = True
            warn(result.line["error"])
        if has_line and self._session.as_json and not self._batch.output:
            self._session.print_json(result.line)
        self._progress.advance(row)

    def _way_on(self) -> str:
        return ". To go on, run the same command with --resume" if self._batch.output else ""
