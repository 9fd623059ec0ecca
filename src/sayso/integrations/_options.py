"""What a hook takes beside the options of `check`."""

import logging
from dataclasses import dataclass
from random import SystemRandom
from typing import Any, cast

from sayso.api.keeping import Keeper, check_store, open_store
from sayso.api.options import CheckOptions
from sayso.gate import Report, Run
from sayso.records import InputError, SaysoError

DEFAULT_QUEUE = 100
# Not the shared generator: a program that seeded it must get the same numbers with and without a hook.
_chance = SystemRandom()
_log = logging.getLogger("sayso")


class HookOptions(CheckOptions, total=False):
    background: bool
    """Whether the agent goes on without waiting for an observed answer. It does if there is a `store`."""
    sample: float
    """The share of answers to observe."""
    queue: int
    """An answer is dropped when this many are waiting."""


@dataclass(frozen=True)
class Observing:
    background: bool = False
    sample: float = 1
    queue: int = DEFAULT_QUEUE

    def __post_init__(self) -> None:
        if type(self.background) is not bool:
            raise InputError("background must be True or False")
        if type(self.sample) not in (int, float) or not 0 <= self.sample <= 1:
            raise InputError("sample must be a share from 0 to 1, such as 0.1")
        if type(self.queue) is not int or self.queue < 1:
            raise InputError("queue must be a whole number from 1")

    def draws(self) -> bool:
        return _chance.random() < self.sample


def split_options(options: CheckOptions, *, observe: bool) -> tuple[Observing, CheckOptions]:
    """Return how to observe, and the options for `check` with the store opened. Raises `SaysoError`."""
    rest: dict[str, Any] = dict(options)
    own = {name: rest.pop(name) for name in ("background", "sample", "queue") if name in rest}
    if own and not observe:
        raise InputError(
            f"{next(iter(own))} needs observe=True: an answer that is enforced is always checked"
        )
    check_store(store := rest.get("store"))
    observing = Observing(**{"background": observe and store is not None, **own})
    if store is not None:
        if not isinstance(store, Keeper):
            store = open_store(store)
            store.close()  # It connects again when it is used, which may be in a forked worker.
        rest["store"] = store if observe else _Unfailing(store)
    return observing, cast(CheckOptions, rest)


@dataclass(frozen=True)
class _Unfailing:
    """A database that is down must not take the agent with it. The verdict holds without it."""

    store: Keeper

    def add_report(self, report: Report, run: Run | None = None) -> None:
        try:
            self.store.add_report(report, run)
        except SaysoError as error:
            _log.error("the report %s was not stored: %s", report.id, error)
