"""One pass over a batch: check each row, write it, keep it and count it, in input order."""

import os
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sayso.batch.job import Job, Line, Result, Summary, outcome_of, result_of
from sayso.batch.output import Output, journal_of
from sayso.formats import Row
from sayso.formats.files.reading import files_in
from sayso.records import InputError

if TYPE_CHECKING:
    from sayso.store import Store


@dataclass(frozen=True, kw_only=True)
class Batch:
    """Where a job runs, and where its results go."""

    output: Path | None = None
    resume: bool = False
    cluster: str | None = None
    store: "Store | None" = None

    def input_files(self, paths: Sequence[str], others: Iterable[str | Path] = ()) -> list[str]:
        """List the files to read. A folder's leave out what this batch writes; naming that is an error."""
        written = []
        for target in (self.output, self.output and journal_of(self.output), sys.__stdout__):
            with suppress(OSError, ValueError):
                if target is not None:
                    written.append(os.stat(target if isinstance(target, Path) else target.fileno()))

        def is_written(path: str | Path) -> bool:
            return os.path.isfile(path) and any(os.path.samestat(os.stat(path), each) for each in written)

        if clash := next(filter(is_written, [*paths, *others]), None):
            raise InputError(f"{clash} is both an input and the output")
        return [path for path in files_in(paths) if not is_written(path)]

    def run(
        self,
        job: Job,
        rows: Iterator[Row],
        summary: Summary,
        on_progress: Callable[[Row, float], None] | None = None,
    ) -> Generator[Result, None, None]:
        """Yield every result of the batch, even those from before a resume, and add each to `summary`.

        A result is in the output and in the store before it is yielded. Raises `SaysoError`.
        """
        if self.resume and not self.output:
            raise InputError("--resume needs the --output FILE of the batch to go on with")
        identity = job.identity()
        with ExitStack() as stack:
            output = None
            if self.output:
                options = {**identity, "--store": self.store and self.store.name}
                output = stack.enter_context(closing(Output(self.output, options, resume=self.resume)))
                yield from _counted(self._earlier(job, output, rows), summary)
            checked = stack.enter_context(closing(self._checked(job, rows, on_progress)))
            yield from _counted((self._saved(job, output, *each) for each in checked), summary)
            if output:
                output.finish()

    def _earlier(self, job: Job, output: Output, rows: Iterator[Row]) -> Iterator[Result]:
        last = None
        for result in output.earlier_results(rows):
            last = result if result.is_earlier else last
            yield result
        # The store follows the output by one row at most.
        if self.store and last and last.row.error is None:
            job.keep(self.store, last)

    def _checked(
        self, job: Job, rows: Iterator[Row], on_progress: Callable[[Row, float], None] | None
    ) -> Generator[tuple[Row, Line | str], None, None]:
        if self.cluster is not None:
            from sayso.batch.cluster import check_on_cluster

            yield from check_on_cluster(self.cluster, job, rows)
            return
        for row in rows:
            yield row, row.error or outcome_of(job, row.value, on_progress and partial(on_progress, row))

    def _saved(self, job: Job, output: Output | None, row: Row, outcome: Line | str) -> Result:
        result = result_of(row, outcome)
        if output and row.line is not None:
            output.write(row, result.line)
        if self.store and result.row.error is None:
            job.keep(self.store, result)
        return result


def _counted(results: Iterable[Result], summary: Summary) -> Iterator[Result]:
    for result in results:
        if result.row.error is None:
            summary.add(result.row.value, result.line)
        yield result
