"""How values become cells that both databases hold exactly, and back."""

import hashlib
import json
import re
import secrets
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

from sqlalchemy import Column, Connection, Row, Select, Table

from sayso.gate.metadata import LONGEST
from sayso.gate.shapes import well_formed
from sayso.records import InputError
from sayso.store.errors import StoreError

KEY = re.compile(r"[A-Za-z0-9_-]{1,100}")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_PARAMETERS_AT_ONCE = 500
_Item = TypeVar("_Item")

# A run given in Python may hold any object where its output should be. The gate reads such a one as text too.
encode = json.JSONEncoder(separators=(",", ":"), default=str).encode


def decode_record(cell: str) -> object:
    """Return what a record's cell holds. What is no longer JSON stays text, and so fails validation."""
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        return cell


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def to_name(text: str) -> str:
    """Return a user's name for something as a cell that can be indexed and grouped by."""
    return well_formed(text[:LONGEST]).replace("\0", "\ufffd")


def digest_of(text: str) -> str:
    """Return a stand-in that can be indexed, whatever the text's length or characters."""
    return hashlib.sha256(to_bytes(text)).hexdigest()


def now() -> int:
    return time.time_ns() // 1_000_000


def new_key() -> str:
    """Return a key that cannot be guessed. It starts with the time, so that indexes grow at their end."""
    return f"{now():012x}{secrets.token_hex(10)}"


def to_milliseconds(moment: datetime) -> int:
    """A time without a zone is UTC."""
    return ((moment if moment.tzinfo else moment.replace(tzinfo=UTC)) - _EPOCH) // _MILLISECOND


def to_datetime(milliseconds: int) -> datetime:
    return _EPOCH + milliseconds * _MILLISECOND


def in_chunks(items: Iterable[_Item]) -> Iterator[list[_Item]]:
    """Split a list so that each part fits one statement."""
    listed = list(items)
    return (listed[at : at + _PARAMETERS_AT_ONCE] for at in range(0, len(listed), _PARAMETERS_AT_ONCE))


def rows_by(
    connection: Connection, query: Select[*tuple[Any, ...]], column: Column[str], keys: Iterable[str]
) -> dict[str, list[Row[*tuple[Any, ...]]]]:
    """Run a query for the rows whose `column` is among `keys`, and group them by it."""
    found = defaultdict(list)
    for chunk in in_chunks(keys):
        for row in connection.execute(query.add_columns(column).where(column.in_(chunk))):
            found[row[-1]].append(row)
    return found


def insert_all(connection: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        connection.execute(table.insert(), rows)


@contextmanager
def undamaged(what: str) -> Iterator[None]:
    """Report cells that were edited into nonsense as the store's fault, not the caller's."""
    try:
        yield
    except (ValueError, KeyError, TypeError) as error:
        cause = error if isinstance(error, InputError) else type(error).__name__
        raise StoreError(f"{what} is damaged in the store: {cause}") from None
