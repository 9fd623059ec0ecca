"""Lets writers that arrive together share one transaction, and so one wait for the disk."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

_Item = TypeVar("_Item")


@dataclass
class _Group(Generic[_Item]):
    items: list[_Item] = field(default_factory=list)
    done: threading.Event = field(default_factory=threading.Event)
    error: BaseException | None = None


class GroupCommit(Generic[_Item]):
    """The first to join a group commits it, once the group before it is done."""

    def __init__(self, commit: Callable[[Sequence[_Item]], None]) -> None:
        self._commit = commit
        self._open: _Group[_Item] = _Group()
        self._joining, self._committing = threading.Lock(), threading.Lock()

    def write(self, items: Sequence[_Item]) -> None:
        """Return once `items` are committed. Raises what the commit raised."""
        if not items:
            return
        with self._joining:
            group, leads = self._open, not self._open.items
            group.items += items
        if leads:
            self._lead(group)
        group.done.wait()
        if group.error:
            raise group.error

    def _lead(self, group: _Group[_Item]) -> None:
        try:
            with self._committing:
                self._close(group)
                self._commit(group.items)
        except BaseException as error:
            self._close(group)
            group.error = error
        finally:
            group.done.set()

    def _close(self, group: _Group[_Item]) -> None:
        with self._joining:
            if self._open is group:
                self._open = _Group()
