"""Reads fields a document at a time. Only the latest version of a field belongs to its document."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    Row,
    Select,
    and_,
    case,
    exists,
    false,
    func,
    select,
    true,
)

from sayso.fields.document import DocumentRow
from sayso.records import InputError, wire
from sayso.store import cells
from sayso.store.document_names import names_of
from sayso.store.field_reads import load_raw
from sayso.store.identity import is_current
from sayso.store.paging import Page, Window
from sayso.store.results import DocumentSummary
from sayso.store.tables import fields

_DOCUMENT, _SEQ = fields.c.subject_digest, fields.c.seq
_CURSOR = re.compile(r"([01])\.([0-9]{1,18})")
_FIRST_REACH, _SHORT_PAGE = 1000, 10

_Condition = ColumnElement[bool]
_Test = Callable[[FromClause], _Condition]


class _Group(NamedTuple):
    """Documents that are listed together."""

    leads: _Test
    """The first such field gives a document its place."""
    excludes: _Test | None = None
    """One such field keeps a document out."""


def _any(_: FromClause) -> _Condition:
    return true()


def _pending(field: FromClause) -> _Condition:
    return field.c.status_hint == "pending"


def _decided(field: FromClause) -> _Condition:
    return field.c.status_hint.in_(("accepted", "rejected", "could_not_confirm"))


def _flagged(field: FromClause) -> _Condition:
    return and_(_pending(field), field.c.content_hint.in_(("unsupported", "conflicting")))


def _count(test: _Test) -> ColumnElement[int]:
    return func.count(case((test(fields), 1)))


def search(
    connection: Connection, window: Window, status: str | None, flagged_first: bool
) -> Page[DocumentSummary]:
    groups = [_Group(_any)]
    if status and wire.one_of(status, "status", ("pending", "done")) == "done":
        groups = [_Group(_decided, _pending)]
    elif flagged_first:
        groups = [_Group(_flagged), _Group(_pending if status else _any, _flagged)]
    elif status:
        groups = [_Group(_pending)]

    backwards, cursor = bool(window.before), window.before or window.after
    if not (start := _CURSOR.fullmatch(cursor or "0.0")) or int(start[1]) >= len(groups):
        raise InputError(f"{'before' if backwards else 'after'} must come from an earlier page")
    found: list[tuple[int, Row[*tuple[Any, ...]]]] = []
    has_more, edge = False, int(start[2])
    for number in range(int(start[1]), -1 if backwards else len(groups), -1 if backwards else 1):
        rows, has_more = _beyond(connection, groups[number], edge, backwards, window.limit - len(found))
        found += [(number, row) for row in rows]
        if has_more:
            break
        edge = 2**62 if backwards else 0
    if not found:
        return Page((), None, None)

    raws = load_raw(connection, keys_at(connection, [row.first for _, row in found]))
    items = tuple(
        DocumentSummary(
            row.document, name, cells.to_datetime(raw.stored_at), row.fields, row.pending, row.flagged
        )
        for (_, row), raw, name in zip(found, raws, names_of(connection, raws), strict=True)
    )
    near, far = (f"{number}.{row.place}" for number, row in (found[0], found[-1]))
    onward, back = far if has_more else None, near if cursor else None
    return Page(items[::-1], back, onward) if backwards else Page(items, onward, back)


def _beyond(
    connection: Connection, group: _Group, edge: int, backwards: bool, limit: int
) -> tuple[Sequence[Row[*tuple[Any, ...]]], bool]:
    """Return the documents whose place is past `edge`, and whether more may follow.

    Grouping every field is slow in a large store, so those near the edge name the documents to count.
    """
    found: list[Row[*tuple[Any, ...]]] = []
    reach = _FIRST_REACH
    while True:
        ahead = select(_SEQ).where(group.leads(fields), edge > _SEQ if backwards else edge < _SEQ)
        end = connection.scalar(ahead.order_by(_SEQ.desc() if backwards else _SEQ).offset(reach).limit(1))
        low, high = (end or 0, edge - 1) if backwards else (edge + 1, end or 2**62)
        query = _placed_between(group, low, high, backwards)
        found += connection.execute(query.limit(limit + 1 - len(found)))
        if end is None or len(found) > min(limit, _SHORT_PAGE):
            return found[:limit], end is not None or len(found) > limit
        edge, reach = end, reach * 4


def _placed_between(group: _Group, low: int, high: int, backwards: bool) -> Select[*tuple[Any, ...]]:
    nearby = select(_DOCUMENT).where(group.leads(fields), _SEQ.between(low, high)).distinct().subquery()
    wanted = select(nearby.c.subject_digest)
    if group.excludes:
        # A document's first such field ends the look. The CASE keeps the planner to the document's index.
        other = fields.alias()
        is_such = case((group.excludes(other), is_current(other)), else_=false())
        wanted = wanted.where(~exists().where(other.c.subject_digest == nearby.c.subject_digest, is_such))
    place = func.min(case((group.leads(fields), _SEQ)))
    query = select(
        _DOCUMENT.label("document"),
        place.label("place"),
        func.min(_SEQ).label("first"),
        func.count().label("fields"),
        _count(_pending).label("pending"),
        _count(_flagged).label("flagged"),
    )
    query = query.where(_DOCUMENT.in_(wanted), is_current(fields)).group_by(_DOCUMENT)
    return query.having(place.between(low, high)).order_by(place.desc() if backwards else place)


def keys_at(connection: Connection, places: Sequence[int]) -> list[str]:
    keys = {
        row.seq: row.key for row in connection.execute(select(_SEQ, fields.c.key).where(_SEQ.in_(places)))
    }
    return [keys[each] for each in places]


def current_keys(connection: Connection, document: str | None = None) -> dict[str, list[str]]:
    """Return each document's fields. A later version stands where the first one did."""
    query = select(_DOCUMENT, fields.c.id_digest, fields.c.key).order_by(_SEQ)
    found: dict[str, dict[str, str]] = {}
    for owner, field, key in connection.execute(
        query.where(fields.c.subject_digest == document) if document else query
    ):
        found.setdefault(owner, {})[field] = key
    return {owner: list(versions.values()) for owner, versions in found.items()}


def rows(connection: Connection) -> Iterator[DocumentRow]:
    for some in cells.in_chunks(current_keys(connection).items()):
        raws = {raw.key: raw for raw in load_raw(connection, list(chain(*(keys for _, keys in some))))}
        names = names_of(connection, [raws[keys[0]] for _, keys in some])
        for (document, keys), name in zip(some, names, strict=True):
            yield DocumentRow.of(document, name, [raws[key].without_sources() for key in keys])
