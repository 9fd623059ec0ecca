"""Checks rows on a Dask cluster. Reading, writing and the order of results stay in this process."""

import logging
import pickle
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from functools import partial
from time import monotonic
from typing import Any
from uuid import uuid4

from sayso.batch.job import Job, Line
from sayso.batch.workers import check_items, connect
from sayso.formats import Row
from sayso.records import SaysoError

# The scheduler spends about a millisecond on a task, and a dead worker's tasks are done again.
_TASK_SECONDS = 0.5
_MOST_TASK_ROWS = 200
_MOST_TASK_BYTES = 2**20
# Results are taken in order, so the others need work while the first task is slow.
_TASKS_A_THREAD = 4
_MOST_BYTES_IN_FLIGHT = 2**28
_SECONDS_BETWEEN_LOOKS = 5
_KILLED = "every worker that tried this row died, perhaps for lack of memory"
_log = logging.getLogger("sayso.batch")


class ClusterLostError(SaysoError):
    """The cluster went away. What was written so far is whole."""


@dataclass(frozen=True)
class _Task:
    rows: Sequence[Row]
    size: int
    future: Any


def check_on_cluster(address: str, job: Job, rows: Iterator[Row]) -> Iterator[tuple[Row, Line | str]]:
    """Yield each row, in order, with its line or the reason that it has none. Raises `SaysoError`."""
    with connect(address) as (client, cores):
        try:
            yield from _Window(client, cores, job).check(rows)
        except (CancelledError, OSError) as error:
            raise ClusterLostError(
                f"the cluster stopped answering: {error or type(error).__name__}"
            ) from error


class _Window:
    """The tasks in flight, oldest first."""

    def __init__(self, client: Any, cores: Sequence[Sequence[int]], job: Job) -> None:
        self._client, self._cores, self._job, self._identity = client, cores, job, job.identity()
        self._tasks: deque[_Task] = deque()
        self._task_rows, self._threads, self._looked_at = 1, 0, -float(_SECONDS_BETWEEN_LOOKS)

    def check(self, rows: Iterator[Row]) -> Iterator[tuple[Row, Line | str]]:
        while task := self._submit(rows, self._task_rows):
            self._tasks.append(task)
            while self._tasks and (self._is_full() or self._tasks[0].future.done()):
                yield from self._finish(self._tasks.popleft())
        while self._tasks:
            yield from self._finish(self._tasks.popleft())

    def _submit(self, rows: Iterator[Row], most: int) -> _Task | None:
        taken, items, size = [], [], 0
        for row in rows:
            taken.append(row)
            if row.error is None:
                # Pickled here, so that its size is known and Dask does not search it for tasks.
                items.append(pickle.dumps(row.value))
                size += len(items[-1])
            if len(taken) >= most or size > _MOST_TASK_BYTES:
                break
        if not taken:
            return None
        work = partial(check_items, self._job, self._identity, self._cores, items)
        return _Task(taken, size, self._client.submit(work, key=f"sayso-{uuid4().hex}"))

    def _is_full(self) -> bool:
        is_heavy = sum(task.size for task in self._tasks) > _MOST_BYTES_IN_FLIGHT
        return is_heavy or len(self._tasks) >= _TASKS_A_THREAD * max(self._count_threads(), 1)

    def _count_threads(self) -> int:
        """Workers come and go."""
        if monotonic() - self._looked_at > _SECONDS_BETWEEN_LOOKS:
            self._threads, self._looked_at = sum(self._client.nthreads().values()), monotonic()
        return self._threads

    def _finish(self, task: _Task) -> Iterator[tuple[Row, Line | str]]:
        from distributed import KilledWorker

        try:
            listed, seconds = self._wait(task.future)
        except KilledWorker:
            yield from self._one_by_one(task.rows)
            return
        if listed:
            fitting = int(_TASK_SECONDS * len(listed) / max(seconds, 1e-6))
            self._task_rows = max(1, min(fitting, 2 * self._task_rows, _MOST_TASK_ROWS))
        outcomes = iter(listed)
        yield from ((row, row.error or next(outcomes)) for row in task.rows)

    def _wait(self, future: Any) -> Any:
        while True:
            try:
                return future.result(timeout=_SECONDS_BETWEEN_LOOKS)
            except TimeoutError:
                if not self._count_threads():
                    _log.warning("the cluster has no worker; waiting for one")

    def _one_by_one(self, rows: Sequence[Row]) -> Iterator[tuple[Row, Line | str]]:
        """Find the row that kills workers, so that it costs only itself."""
        if len(rows) == 1:
            yield rows[0], rows[0].error or _KILLED
            return
        remaining = iter(rows)
        while task := self._submit(remaining, 1):
            yield from self._finish(task)
