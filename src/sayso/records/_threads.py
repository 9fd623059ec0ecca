"""Daemon threads, reused while idle. A stuck one is left behind and holds up nothing, not even exit."""

import os
import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue

_IDLE_SECONDS = 30.0
_Inbox = SimpleQueue[Callable[[], None]]
_idle: list[_Inbox] = []


def spawn(work: Callable[[], None]) -> None:
    """Start `work` at once on another thread. Raises `RuntimeError` if the system has no thread left."""
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = SimpleQueue()
        threading.Thread(target=_serve, args=(inbox,), name="sayso-verifier", daemon=True).start()
    inbox.put(work)


def _serve(inbox: _Inbox) -> None:
    while True:
        try:
            work = inbox.get(timeout=_IDLE_SECONDS)
        except Empty:
            try:
                _idle.remove(inbox)
            except ValueError:
                continue  # Claimed just now: work is on its way.
            return
        work()
        del work  # An idle thread must not keep a verifier or its evidence alive.
        _idle.append(inbox)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
