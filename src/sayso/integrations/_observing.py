"""Checks that nobody waits for: one bounded queue a process, worked off by one thread."""

import concurrent.futures.thread  # noqa: F401 - Its exit handler must be older than ours, and so run later.
import logging
import os
import threading
from collections import Counter, deque
from collections.abc import Callable
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial

EXIT_SECONDS = 300
_log = logging.getLogger("sayso")


@dataclass(frozen=True)
class Observed:
    """What has become of the answers that this process's hooks observed."""

    checked: int = 0
    waiting: int = 0
    """In the queue, or being checked now."""
    skipped: int = 0
    """Left out by `sample`."""
    dropped: int = 0
    """Left out because the queue was full."""
    failed: int = 0
    """Could not be read, checked, stored or reported. The log has the cause."""


class Backlog:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """A forked child has neither its parent's thread nor its duty."""
        self._changed = threading.Condition()
        self._jobs: deque[Callable[[], object]] = deque()
        self._counts: Counter[str] = Counter()
        self._worker: threading.Thread | None = None

    def count(self, outcome: str) -> int:
        with self._changed:
            self._counts[outcome] += 1
            return self._counts[outcome]

    def observed(self) -> Observed:
        with self._changed:
            return Observed(waiting=len(self._jobs), **self._counts)

    def offer(self, job: Callable[[], object], most_waiting: int) -> None:
        """Never waits. The job must not raise."""
        with self._changed:
            if has_room := len(self._jobs) < most_waiting:
                if self._worker is None:
                    worker = threading.Thread(target=self._work, name="sayso-observer", daemon=True)
                    worker.start()
                    self._worker = worker
                self._jobs.append(partial(copy_context().run, job))
                self._changed.notify_all()
        # At 1, 2, 4, 8 and so on, so that a busy agent's log is not flooded too.
        if not has_room and (dropped := self.count("dropped")).bit_count() == 1:
            _log.warning(
                "the queue of answers to observe is full; %d dropped so far. Lower `sample`", dropped
            )

    def flush(self, timeout: float | None) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self._jobs, timeout)

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._jobs)
            try:
                self._jobs[0]()
            except BaseException:  # Such as a `sys.exit()` in `on_report`. The other jobs are still owed.
                self.count("failed")
                _log.exception("an answer could not be observed")
            with self._changed:
                self._jobs.popleft()
                self._changed.notify_all()


backlog = Backlog()


def observed() -> Observed:
    """Return the counts so far, over every observing hook of this process."""
    return backlog.observed()


def flush(timeout: float | None = None) -> bool:
    """Wait until no answer is left to check in the background. False if `timeout` seconds pass first."""
    return backlog.flush(timeout)


def _finish() -> None:
    if not flush(EXIT_SECONDS):
        _log.warning("exiting with %d observed answers unchecked", observed().waiting)


# `atexit` is too late: by then no thread or pool can start, and a check needs both.
threading._register_atexit(_finish)  # type: ignore[attr-defined]
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=backlog.reset)
