"""The clock of one call into a verifier, and what the verifier may ask of it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic


class Clock:
    """Counts a call's own time. It is paused until the call starts, and whenever the call waits its turn."""

    def __init__(self, seconds: float, most_paused: float) -> None:
        self.abandoned = False
        self._lock = threading.Lock()
        self._left, self._pause_left = seconds, most_paused
        self._pauses, self._since = 1, monotonic()
        self._stopped = False

    def pause(self) -> None:
        with self._lock:
            self._settle()
            self._pauses += 1

    def resume(self) -> None:
        with self._lock:
            self._settle()
            self._pauses -= 1

    def stop(self) -> None:
        with self._lock:
            self._settle()
            self._stopped = True

    def left(self) -> tuple[float, float | None]:
        """The seconds left to run and, if it is paused now or has been for too long, those left to wait."""
        with self._lock:
            self._settle()
            return self._left, self._pause_left if self._pauses or self._pause_left < 0 else None

    @property
    def is_up(self) -> bool:
        return any(seconds is not None and seconds < 0 for seconds in self.left())

    def _settle(self) -> None:
        if self._stopped:
            return
        before, self._since = self._since, monotonic()
        if self._pauses:
            self._pause_left -= self._since - before
        else:
            self._left -= self._since - before


current_clock: ContextVar[Clock | None] = ContextVar("sayso_clock", default=None)


@contextmanager
def paused_clock() -> Iterator[None]:
    """Keep a wait for something shared, such as a model, off the current call's timeout.

    A call that has waited for ten minutes in all times out even so. Outside a call this does nothing.
    """
    clock = current_clock.get()
    if clock:
        clock.pause()
    try:
        yield
    finally:
        if clock:
            clock.resume()


places_to_wait: ContextVar[threading.Semaphore | None] = ContextVar("sayso_places_to_wait", default=None)
"""Set by a server, so that checks which wait for a download leave room for those that do not."""


@contextmanager
def long_wait() -> Iterator[bool]:
    """`paused_clock` for what may take minutes. Gives `False` if the caller has no place left to wait in."""
    places = places_to_wait.get() or threading.Semaphore()
    may_wait = places.acquire(blocking=False)
    try:
        with paused_clock():
            yield may_wait
    finally:
        if may_wait:
            places.release()


def is_abandoned() -> bool:
    """Whether the current call has timed out or been cancelled, so that nobody will read its reply."""
    clock = current_clock.get()
    return clock is not None and (clock.abandoned or clock.is_up)
