"""A lock that the child of a fork finds free, since the thread that held it is not there to let go."""

import os
import threading
from weakref import WeakSet


class ForkSafeLock:
    """What it guards has to be usable at any moment, since a fork may come at any."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        _locks.add(self)

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(self, *_: object) -> None:
        self._lock.release()


def _free_all() -> None:
    for each in _locks:
        each._lock = threading.Lock()


_locks: WeakSet[ForkSafeLock] = WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_free_all)
