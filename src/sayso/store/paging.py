"""Pages that cost the same however deep they are, and that new rows do not shift."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from sqlalchemy import BigInteger, Column, Connection, Row, Select, literal, tuple_

from sayso.records import InputError

DEFAULT_LIMIT = 50
MAX_LIMIT = 500
_NUMBER = re.compile(r"-?[0-9]{1,18}")
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Page(Generic[_Item]):
    """Some items in order. Pass `next` as `after`, or `previous` as `before`; `None` marks an end."""

    items: tuple[_Item, ...]
    next: str | None
    previous: str | None

    def __iter__(self) -> Iterator[_Item]:
        return iter(self.items)


@dataclass(frozen=True)
class Window:
    """Which page is wanted."""

    limit: int = DEFAULT_LIMIT
    after: str | None = None
    before: str | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.limit <= MAX_LIMIT:
            raise InputError(f"limit must be from 1 to {MAX_LIMIT}")
        if self.after and self.before:
            raise InputError("give after or before, not both")


def fetch_page(
    connection: Connection,
    query: Select[*tuple[Any, ...]],
    order: Sequence[Column[int]],
    window: Window,
    *,
    descending: bool = False,
) -> Page[Row[*tuple[Any, ...]]]:
    """Return one page of a query that selects the columns in `order`, which together are unique."""
    backwards = bool(window.before)
    downwards = descending != backwards
    if cursor := window.before or window.after:
        numbers = cursor.split(".")
        if len(numbers) != len(order) or not all(map(_NUMBER.fullmatch, numbers)):
            raise InputError(f"{'before' if backwards else 'after'} must come from an earlier page")
        place, edge = tuple_(*order), tuple_(*(literal(int(each), BigInteger) for each in numbers))
        query = query.where(place < edge if downwards else place > edge)
    query = query.order_by(*(column.desc() if downwards else column for column in order))
    rows = connection.execute(query.limit(window.limit + 1)).all()
    found = tuple(rows[: window.limit])
    if not found:
        return Page((), None, None)
    near, far = (".".join(str(row._mapping[each]) for each in order) for row in (found[0], found[-1]))
    onward, back = far if len(rows) > window.limit else None, near if cursor else None
    return Page(found[::-1], back, onward) if backwards else Page(found, onward, back)
