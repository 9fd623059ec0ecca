"""One call into a verifier, off the caller's thread, and the queue that it waits in."""

import contextlib
import contextvars
import os
import threading
import weakref
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import TYPE_CHECKING, Any

from sayso.records._threads import spawn
from sayso.records.clock import Clock, current_clock

if TYPE_CHECKING:
    from sayso.records._loop import VerifierLoop

# Each limit is for one verifier object, so a broken verifier cannot use up another's share.
MAX_RUNNING = 64
MAX_QUEUED = 100_000
MAX_QUEUE_SECONDS = 600.0
MAX_HUNG = 1024
_MAX_PINNED = 256
_MIN_POLL_SECONDS = 0.02


class Call:
    """A function that runs in the caller's context variables. Its clock runs only once it has started."""

    def __init__(self, lane: "Lane", function: Callable[[], Any], seconds: float) -> None:
        self.reply: Any = None
        self.error: BaseException | None = None
        self.done = threading.Event()
        self.created = monotonic()
        self.has_started = False
        self.finished = 0.0
        self.seconds = seconds
        self._lane = lane
        self._function: Callable[[], Any] | None = function
        self._context = contextvars.copy_context()
        self._listeners: list[Callable[[], object]] = []
        self._cancel: Callable[[], None] | None = None
        self._clock = Clock(seconds, MAX_QUEUE_SECONDS)

    @property
    def in_time(self) -> bool:
        """Whether it ended within its bound. A late answer is no answer, however soon it is noticed."""
        return self.done.is_set() and self.has_started and not self._clock.is_up

    def wait(self) -> None:
        """Return when the call has ended or its time is up."""
        while (seconds := self._patience()) > 0 and not self.done.wait(seconds):
            pass

    async def await_(self) -> None:
        """`wait` without blocking the caller's loop."""
        import asyncio

        loop = asyncio.get_running_loop()
        ended: asyncio.Future[None] = loop.create_future()
        self._listeners.append(lambda: loop.call_soon_threadsafe(ended.set_result, None))
        while not self.done.is_set() and (seconds := self._patience()) > 0:
            await asyncio.wait([ended], timeout=seconds)

    def cancel(self) -> None:
        """Ask an async verifier to stop. A plain one has to ask `is_abandoned`."""
        self._clock.abandoned = True
        if cancel := self._cancel:
            cancel()

    def run(self) -> None:
        self.has_started = True
        self._clock.resume()
        try:
            self.reply = self._context.run(self._invoke)
        except BaseException as error:
            self.error = error
        self.finish()

    def finish(self) -> None:
        self._function = self._cancel = None
        self._clock.stop()
        self.finished = monotonic()
        self.done.set()
        for listener in self._listeners:
            with contextlib.suppress(RuntimeError):  # The listener's loop has closed.
                listener()

    def _patience(self) -> float:
        to_run, to_wait = self._clock.left()
        if to_wait is None or to_run < 0:
            return to_run
        return min(to_wait, max(to_run, _MIN_POLL_SECONDS))

    def _invoke(self) -> Any:
        current_clock.set(self._clock)  # In the call's own copy of the context.
        reply = self._function() if self._function else None
        return self._await_on_loop(reply) if isinstance(reply, Awaitable) else reply

    def _await_on_loop(self, awaitable: Awaitable[Any]) -> Any:
        self._clock.pause()  # Waiting for the loop is our queue, not the verifier's time.

        from concurrent.futures import Future

        result: Future[Any] = Future()
        blocked = None
        try:
            while not self._cancel:
                blocked = self._lane.loop(instead_of=blocked)
                self._cancel = blocked.start(awaitable, self._clock.resume, result)
        except BaseException:
            self._clock.resume()
            raise
        if self._clock.abandoned:
            self._cancel()
        return result.result()


class Lane:
    """What the runner keeps for one verifier object: its calls, its preparation and its event loop."""

    def __init__(self) -> None:
        self.prepared = False
        self.preparation: Call | None = None
        self.reset()

    def reset(self) -> None:
        """Forget all that depends on threads, as a forked child must."""
        self.lock = threading.Lock()
        self.preparation = None
        self._running: set[Call] = set()
        self._hung: set[Call] = set()
        self._queued: dict[Call, None] = {}
        self._loop: VerifierLoop | None = None

    def submit(self, call: Call) -> bool:
        """Start or queue a call. `False` means that too many of this verifier's are waiting or hung."""
        with self.lock:
            if len(self._hung) >= MAX_HUNG or len(self._queued) >= MAX_QUEUED:
                return False
            self._queued[call] = None
            self._admit()
        return True

    def abandon(self, call: Call) -> None:
        """Stop waiting for a call, and give its place to the next."""
        if call.done.is_set():
            return
        with self.lock:
            self._queued.pop(call, None)
            if call in self._running:
                self._running.remove(call)
                self._hung.add(call)
                self._admit()
        call.cancel()

    def loop(self, instead_of: "VerifierLoop | None") -> "VerifierLoop":
        """Return the verifier's event loop, replacing one that an earlier call has blocked."""
        from sayso.records._loop import VerifierLoop

        with self.lock:
            if self._loop is None or self._loop is instead_of:
                self.close()
                self._loop = VerifierLoop()
            return self._loop

    def close(self) -> None:
        if self._loop:
            self._loop.retire()

    def _admit(self) -> None:
        while self._queued and len(self._running) < MAX_RUNNING:
            call = next(iter(self._queued))
            del self._queued[call]
            if start(call, self._release):
                self._running.add(call)

    def _release(self, call: Call) -> None:
        with self.lock:
            self._running.discard(call)
            self._hung.discard(call)
            self._admit()


def start(call: Call, then: Callable[[Call], None] = lambda _: None) -> bool:
    """Run a call on a daemon thread. With no thread to be had, it ends in an error."""

    def work() -> None:
        call.run()
        then(call)

    try:
        spawn(work)
    except RuntimeError as error:
        call.has_started, call.error = True, error
        call.finish()
        return False
    return True


# By `id`, since a verifier need not be hashable and two equal ones are still two.
_lanes: dict[int, Lane] = {}
_pinned: dict[int, object] = {}


def lane_of(verifier: object) -> Lane:
    """Return the lane that lives as long as this verifier object."""
    key = id(verifier)
    if lane := _lanes.get(key):
        return lane
    fresh = Lane()
    if (lane := _lanes.setdefault(key, fresh)) is fresh:
        try:
            weakref.finalize(verifier, _forget, key).atexit = False
        except TypeError:  # A dict, for one. Holding it keeps its id from being reused.
            _pinned[key] = verifier
            for oldest in list(_pinned)[:-_MAX_PINNED]:
                _forget(oldest)
    return lane


def _forget(key: int) -> None:
    if lane := _lanes.pop(key, None):
        lane.close()
    _pinned.pop(key, None)


def _reset_after_fork() -> None:
    for lane in list(_lanes.values()):
        lane.reset()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_after_fork)
