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
from sayso.store.document_names import names_of
from sayso.store.errors import NotFoundError
from sayso.store.paging import Page, Window, fetch_page
from sayso.store.results import FieldSummary, StoredField
from sayso.store.tables import candidates, decisions, fields, records

_versions = fields.alias("versions")
_LATEST = (
    select(_versions.c.key)
    .where(_versions.c.id_digest == fields.c.id_digest)
    .order_by(_versions.c.seq.desc())
    .limit(1)
    .label("latest")
)


@dataclass(frozen=True)
class RawField:
    """A field as it is stored: in its wire form, but with its evidence as digests."""

    key: str
    seq: int
    stored_at: int
    hints: tuple[str, str]
    field: dict[str, Any]
    document: str
    superseded_by: str | None

    def without_sources(self) -> Field:
        """Return the field with empty excerpts, which is enough for its values, status and content state."""
        return self._build(defaultdict(str), locations=[])

    def with_sources(self, texts: Mapping[str, str], document: str) -> StoredField:
        at = cells.to_datetime(self.stored_at)
        return StoredField(
            self.key, at, self._build(texts), str(self.seq), document, self.document, self.superseded_by
        )

    def summary(self, document: str) -> FieldSummary:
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
            document=document,
            accepted=next(
                (at for at, each in enumerate(field.current_candidates) if each is field.accepted), None
            ),
            superseded_by=self.superseded_by,
        )

    def _build(self, texts: Mapping[str, str], **changes: object) -> Field:
        with cells.undamaged(f"the field {self.key}"):
            whole = [
                {**each, "evidence": sources.attach(each["evidence"], "excerpt", texts), **changes}
                for each in self.field["candidates"]
            ]
            return Field.from_dict({**self.field, "candidates": whole})


def open_all(connection: Connection, raws: Sequence[RawField]) -> tuple[StoredField, ...]:
    """Give the fields their sources, each read once."""
    evidence = [entry for raw in raws for each in raw.field["candidates"] for entry in each["evidence"]]
    texts = sources.load(connection, sources.digests_in(evidence))
    return tuple(
        raw.with_sources(texts, name) for raw, name in zip(raws, names_of(connection, raws), strict=True)
    )


def load_one(connection: Connection, key: str) -> RawField:
    for raw in load_raw(connection, [key] if cells.KEY.fullmatch(key) else []):
        return raw
    raise NotFoundError("there is no field with this key")


def load_raw(connection: Connection, keys: Sequence[str]) -> list[RawField]:
    """Return those of the fields that exist, in the order of `keys`."""
    columns = (fields.c.seq, fields.c.stored_at, fields.c.status_hint, fields.c.content_hint, fields.c.body)
    found = rows_by(connection, select(*columns, fields.c.subject_digest, _LATEST), fields.c.key, keys)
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
        hints, latest = (row.status_hint, row.content_hint), None if row.latest == key else row.latest
        return RawField(key, row.seq, row.stored_at, hints, whole, row.subject_digest, latest)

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


def decided_value(raw: RawField, document: str) -> dict[str, Any] | None:
    """Return what people settled on, or `None` while the field is pending. Only `accepted` has a `value`."""
    field = raw.without_sources()
    if field.decision is None:
        return None
    found = present_members(
        key=raw.key, fieldId=field.id, document=document, subject=field.subject, field=field.name
    )
    decision = field.decision.to_dict()
    if raw.superseded_by:
        decision.pop("value", None)
        return {**found, "status": "superseded", "supersededBy": raw.superseded_by, **decision}
    value = {"value": field.accepted.value} if field.accepted else {}
    return {**found, "status": field.status, **value, **decision}
