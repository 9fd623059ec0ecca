"""An event loop on a thread of its own, for one async verifier. Imported only when there is one."""

import asyncio
import contextlib
import contextvars
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from sayso.records._threads import spawn

_BLOCKED_AFTER_SECONDS = 0.5


class _DaemonExecutor(ThreadPoolExecutor):
    """Serves `asyncio.to_thread`. The standard executor's threads are joined at exit, even when hung."""

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()

        def work() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(fn(*args, **kwargs))
                except BaseException as error:
                    future.set_exception(error)

        spawn(work)
        return future


class VerifierLoop:
    """Keeps a verifier's calls on one loop, since async clients and locks bind to the first they meet."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(_DaemonExecutor())
        self._tasks: set[asyncio.Task[None]] = set()
        self._retired = False
        spawn(self._serve)

    def start(
        self, awaitable: Awaitable[Any], on_start: Callable[[], None], result: Future[Any]
    ) -> Callable[[], None] | None:
        """Await into `result` and return a way to cancel. `None` means that the loop is blocked."""
        claim, started = threading.Lock(), threading.Event()
        running: list[asyncio.Task[Any]] = []

        async def drive() -> None:
            if not claim.acquire(blocking=False):
                return
            running.extend(filter(None, [asyncio.current_task()]))
            on_start()
            started.set()
            try:
                result.set_result(await awaitable)
            except BaseException as error:
                result.set_exception(error)

        self._soon(lambda: self._track(self._loop.create_task(drive())), contextvars.copy_context())
        if not started.wait(_BLOCKED_AFTER_SECONDS) and claim.acquire(blocking=False):
            return None
        started.wait()
        return lambda: self._soon(running[0].cancel)

    def retire(self) -> None:
        """Close the loop once the calls that it has started are over."""
        self._retired = True
        self._soon(self._stop_if_done)

    def _soon(self, callback: Callable[[], object], context: contextvars.Context | None = None) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(callback, context=context)

    def _track(self, task: asyncio.Task[None]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(self._stop_if_done)

    def _stop_if_done(self, _task: object = None) -> None:
        if self._retired and not self._tasks:
            self._loop.stop()

    def _serve(self) -> None:
        while not self._retired or self._tasks:
            # asyncio lets these two out of the loop when a task that the verifier made raises them.
            with contextlib.suppress(SystemExit, KeyboardInterrupt):
                self._loop.run_forever()
        self._loop.close()
