"""Reads fields. Status and content state are derived anew each time, from decisions and validated records."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from sqlalchemy import Connection, select

from sayso.fields import Field
from sayso.fields.candidate import present_members
from sayso.fields.field import ContentState, FieldStatus
from sayso.records import wire
from sayso.store import cells, sources
from sayso.store.cells import rows_by
from sayso.store.paging import Page, Window, fetch_page
from sayso.store.results import FieldSummary, StoredField
from sayso.store.tables import candidates, decisions, fields, records


@dataclass(frozen=True)
class RawField:
    """A field as it is stored: in its wire form, but with its evidence as digests."""

    key: str
    seq: int
    stored_at: int
    hints: tuple[str, str]
    field: dict[str, Any]

    def without_sources(self) -> Field:
        """Return the field with empty excerpts, which is enough for its values, status and content state."""
        return self._build(defaultdict(str), locations=[])

    def open(self, connection: Connection) -> StoredField:
        used = {
            digest for each in self.field["candidates"] for digest in sources.digests_in(each["evidence"])
        }
        field = self._build(sources.load(connection, used))
        return StoredField(self.key, cells.to_datetime(self.stored_at), field, str(self.seq))

    def summary(self) -> FieldSummary:
        field = self.without_sources()
        return FieldSummary(
            key=self.key,
            stored_at=cells.to_datetime(self.stored_at),
            id=field.id,
            name=field.name,
            subject=field.subject,
            status=field.status,
            content_state=field.content_state,
            values=tuple(candidate.value for candidate in field.current_candidates),
            cursor=str(self.seq),
        )

    def _build(self, texts: Mapping[str, str], **changes: object) -> Field:
        with cells.undamaged(f"the field {self.key}"):
            whole = [
                {**each, "evidence": sources.attach(each["evidence"], "excerpt", texts), **changes}
                for each in self.field["candidates"]
            ]
            return Field.from_dict({**self.field, "candidates": whole})


def load_raw(connection: Connection, keys: Sequence[str]) -> list[RawField]:
    """Return those of the fields that exist, in the order of `keys`."""
    columns = (fields.c.seq, fields.c.stored_at, fields.c.status_hint, fields.c.content_hint, fields.c.body)
    found = rows_by(connection, select(*columns), fields.c.key, keys)
    query = select(candidates.c.key, candidates.c.body).order_by(candidates.c.seq)
    proposed = rows_by(connection, query, candidates.c.field_key, found)
    owners = [row.key for rows in proposed.values() for row in rows]
    said = rows_by(
        connection, select(records.c.body).order_by(records.c.seq), records.c.candidate_key, owners
    )
    query = select(decisions.c.body).order_by(decisions.c.number)
    decided = rows_by(connection, query, decisions.c.field_key, found)

    def candidate(row: Any) -> dict[str, Any]:
        verifications = [cells.decode_record(record.body) for record in said[row.key]]
        return {**json.loads(row.body), "verifications": verifications}

    def field(key: str, row: Any) -> RawField:
        with cells.undamaged(f"the field {key}"):
            whole = {
                **json.loads(row.body),
                "candidates": [candidate(each) for each in proposed[key]],
                "decisions": [json.loads(each.body) for each in decided[key]],
            }
        return RawField(key, row.seq, row.stored_at, (row.status_hint, row.content_hint), whole)

    return [field(key, found[key][0]) for key in keys if key in found]


def search(
    connection: Connection, window: Window, *, statuses: Sequence[str] = (), content_state: str | None = None
) -> Page[RawField]:
    """Return, in input order, a page of the fields whose hints match."""
    query = select(fields.c.seq, fields.c.key)
    if statuses:
        wanted = [wire.one_of(status, "status", get_args(FieldStatus)) for status in statuses]
        query = query.where(fields.c.status_hint.in_(wanted))
    if content_state:
        wire.one_of(content_state, "content_state", get_args(ContentState))
        query = query.where(fields.c.content_hint == content_state)
    page = fetch_page(connection, query, (fields.c.seq,), window)
    return Page(tuple(load_raw(connection, [row.key for row in page])), page.next, page.previous)


def decided_value(key: str, field: Field) -> dict[str, Any] | None:
    """Return what people settled on, or `None` while the field is pending. Only `accepted` has a `value`."""
    if field.decision is None:
        return None
    found = present_members(key=key, fieldId=field.id, subject=field.subject, field=field.name)
    value = {"value": field.accepted.value} if field.accepted else {}
    return {**found, "status": field.status, **value, **field.decision.to_dict()}
