"""A row of input, whatever kind of file it came from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

Unpack = Callable[[object], bool]
"""Says whether a JSON array holds rows, or is one. Of a long array it is shown only the start."""


@dataclass(frozen=True)
class Row:
    """One JSON value from a file, or the reason that there is none."""

    source: str
    line: int | None
    """From 1; in Parquet, the row's number. `None` when the fault is the whole file's."""
    value: Any = None
    error: str | None = None
    item: int | None = None
    """Its place, from 1, if it came from an array of rows."""
    size: int = 0
    """About how many bytes of the file it stands for."""

    @property
    def place(self) -> str:
        """Where it is, for a message."""
        place = self.source if self.line is None else f"{self.source}, line {self.line}"
        return place if self.item is None else f"{place}, item {self.item}"

    def refused(self, reason: object) -> "Row":
        """Return the same place, with an error for its value."""
        return replace(self, value=None, error=str(reason))


def items_of(row: Row) -> Iterator[Row]:
    """Yield a row for each item of an array."""
    size = row.size // max(len(row.value), 1)
    return (replace(row, value=value, item=item, size=size) for item, value in enumerate(row.value, 1))
