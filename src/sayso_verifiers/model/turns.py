"""Lets calls use the processor one at a time, so that none times out for having shared it."""

import os
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from sayso.records import is_abandoned, paused_clock

_POLL_SECONDS = 0.1


class _Queue:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.changed = threading.Condition()
        self.threads: deque[int] = deque()


_queue = _Queue()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_queue.reset)


def stop_if_abandoned() -> None:
    """Raise `TimeoutError` if nobody is waiting for the current call any more."""
    if is_abandoned():
        raise TimeoutError("the call was abandoned")


@contextmanager
def turn() -> Iterator[None]:
    """Wait, off the call's clock and in order of arrival, until no other thread has a turn. Turns nest."""
    me, changed, threads = threading.get_ident(), _queue.changed, _queue.threads
    with changed:
        is_nested = me in threads
        if not is_nested:
            threads.append(me)
    try:
        with paused_clock(), changed:
            while threads[0] != me and not is_abandoned():
                changed.wait(_POLL_SECONDS)
        stop_if_abandoned()
        yield
    finally:
        if not is_nested:
            with changed:
                threads.remove(me)
                changed.notify_all()
