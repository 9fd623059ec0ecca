"""Reads fields a document at a time. Only the latest version of a field belongs to its document."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, and_, case, exists, func, select, true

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
_PENDING = fields.c.status_hint == "pending"
_FLAGGED = and_(_PENDING, fields.c.content_hint.in_(("unsupported", "conflicting")))
_CURSOR = re.compile(r"([01])\.([0-9]{1,18})")
_FIRST_REACH, _SHORT_PAGE = 1000, 10

_Condition = ColumnElement[bool]
_Group = tuple[_Condition, _Condition]
"""The fields of which the first gives a document its place, and what must hold of the document."""


def _count(condition: _Condition) -> ColumnElement[int]:
    return func.count(case((condition, 1)))


def _may_be_of_a_done_document() -> _Condition:
    """A look at the next field rules out most documents that are only partly decided, and costs little."""
    following = fields.alias()
    is_open = and_(following.c.status_hint == "pending", is_current(following))
    return and_(
        fields.c.status_hint.in_(("accepted", "rejected", "could_not_confirm")),
        ~exists().where(following.c.seq == _SEQ + 1, following.c.subject_digest == _DOCUMENT, is_open),
    )


def search(
    connection: Connection, window: Window, status: str | None, flagged_first: bool
) -> Page[DocumentSummary]:
    groups: list[_Group] = [(true(), true())]
    if status and wire.one_of(status, "status", ("pending", "done")) == "done":
        groups = [(_may_be_of_a_done_document(), _count(_PENDING) == 0)]
    elif flagged_first:
        groups = [(_FLAGGED, true()), (_PENDING if status else true(), _count(_FLAGGED) == 0)]
    elif status:
        groups = [(_PENDING, true())]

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
    leads, holds = group
    place, reach = func.min(case((leads, _SEQ))), _FIRST_REACH
    ahead = select(_SEQ).where(leads, edge > _SEQ if backwards else edge < _SEQ)
    while True:
        end = connection.scalar(ahead.order_by(_SEQ.desc() if backwards else _SEQ).offset(reach).limit(1))
        low, high = (end or 0, edge - 1) if backwards else (edge + 1, end or 2**62)
        nearby = select(_DOCUMENT).where(leads, _SEQ.between(low, high)).correlate(None)
        query = select(
            _DOCUMENT.label("document"),
            place.label("place"),
            func.min(_SEQ).label("first"),
            func.count().label("fields"),
            _count(_PENDING).label("pending"),
            _count(_FLAGGED).label("flagged"),
        )
        query = query.where(_DOCUMENT.in_(nearby), is_current(fields)).group_by(_DOCUMENT)
        query = query.having(holds, place.between(low, high)).order_by(place.desc() if backwards else place)
        rows = connection.execute(query.limit(limit + 1)).all()
        if end is None or len(rows) > min(limit, _SHORT_PAGE):
            return rows[:limit], end is not None or len(rows) > limit
        reach *= 4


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
