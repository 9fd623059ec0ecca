"""Puts a check into the caller's store."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Protocol, TypeAlias, runtime_checkable

from sayso.gate import Report, Run
from sayso.gate.metadata import check_metadata
from sayso.records import InputError

if TYPE_CHECKING:
    from sayso.store import Store


@runtime_checkable
class Keeper(Protocol):
    """What a check needs of a `sayso.store.Store`."""

    def add_report(self, report: Report, run: Run | None = None) -> object: ...


StoreLike: TypeAlias = Keeper | str | PathLike[str]
Metadata: TypeAlias = Mapping[str, str | int | float | None]


def check_store(store: object) -> None:
    if not isinstance(store, Keeper | str | PathLike | None):
        raise InputError("store must be a sayso.store.Store, a file's path or a PostgreSQL URL")


def with_metadata(run: Run, metadata: object) -> Run:
    """The caller's metadata goes over the run's own. Raises `InputError`."""
    added = check_metadata(metadata)
    return replace(run, metadata={**run.metadata, **added}) if added else run


def keep(store: StoreLike | None, report: Report, run: Run) -> None:
    """A store that is given by its location is opened for this one write. Raises `StoreError`."""
    if isinstance(store, Keeper):
        store.add_report(report, run)
    elif store is not None:
        with open_store(store) as opened:
            opened.add_report(report, run)


def open_store(location: str | PathLike[str]) -> "Store":
    """Its libraries are slow to import, and most checks keep nothing."""
    from sayso.store import Store

    return Store(location)
