"""Runs checks on a fixed number of threads, behind a queue that is bounded in length and in time."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Semaphore
from typing import TypeVar

from sayso.records.clock import places_to_wait
from sayso.server.replies import overloaded
from sayso.server.settings import Settings

_Result = TypeVar("_Result")


class Workers:
    """Used from the event loop alone. Reading and deciding do not pass through here, so they stay quick."""

    def __init__(self, settings: Settings) -> None:
        self.pending = 0
        """Checks that are running or waiting."""
        self._settings = settings
        self._threads = ThreadPoolExecutor(
            settings.concurrency,
            "sayso-check",
            initializer=places_to_wait.set,
            initargs=(Semaphore(settings.concurrency // 2),),
        )

    async def run(self, work: Callable[[], _Result]) -> _Result:
        """Return what `work` returns. Raises a 503 `HTTPException`, without starting it, when overloaded."""
        if self.pending >= self._settings.concurrency + self._settings.queue:
            raise overloaded()
        self.pending += 1
        job = self._threads.submit(work)
        # Cancelling has no effect on a job that has started.
        timer = asyncio.get_running_loop().call_later(self._settings.queue_seconds, job.cancel)
        try:
            return await asyncio.wrap_future(job)
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            raise overloaded() from None
        finally:
            timer.cancel()
            self.pending -= 1
