"""Deletes runs and fields with all that hangs on them, and the sources that nothing else uses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import ColumnElement, Connection, Table, exists, false, select

from sayso.records import InputError
from sayso.store import cells
from sayso.store.results import Deleted
from sayso.store.tables import candidates, fields, runs, source_uses, sources

_FIELD_ID = re.compile(r"field-[0-9a-f]{24}")


@dataclass(frozen=True)
class Selection:
    """What to delete. With both names and a time, only what fits both."""

    ids: Sequence[str]
    subjects: Sequence[str]
    before: datetime | None
    only: Literal["runs", "fields"] | None

    def __post_init__(self) -> None:
        if isinstance(self.ids, str) or isinstance(self.subjects, str):
            raise InputError("ids and subjects must be lists")
        if not (self.ids or self.subjects or self.before):
            raise InputError("say what to delete: an id, a subject or an age")


def delete(connection: Connection, selection: Selection) -> Deleted:
    removed, matched = {"runs": 0, "fields": 0}, set()
    names = [("id", each) for each in selection.ids] + [("subject", each) for each in selection.subjects]
    for table in (runs, fields):
        if selection.only not in (None, table.name):
            continue
        query = select(table.c.key)
        if selection.before:
            query = query.where(table.c.stored_at < cells.to_milliseconds(selection.before))
        keys = set() if names else set(connection.scalars(query))
        for kind, name in names:
            if found := connection.scalars(query.where(_named(table, kind, name))).all():
                keys.update(found)
                matched.add((kind, name))
        for chunk in cells.in_chunks(sorted(keys)):
            connection.execute(table.delete().where(table.c.key.in_(chunk)))
        removed[table.name] = len(keys)
    unused = sources.delete().where(~exists().where(source_uses.c.digest == sources.c.digest))
    unmatched = tuple(name for kind, name in names if (kind, name) not in matched)
    return Deleted(removed["runs"], removed["fields"], connection.execute(unused).rowcount, unmatched)


def _named(table: Table, kind: str, name: str) -> ColumnElement[bool]:
    digest = cells.digest_of(name)
    if kind == "subject":
        return fields.c.subject_digest == digest if table is fields else false()
    itself = (table.c.id_digest == digest) | (table.c.key == name if cells.KEY.fullmatch(name) else false())
    if table is runs:
        return itself | (runs.c.transcript_digest == digest)
    if cells.KEY.fullmatch(name):
        # A field's later versions have its id at the start of their keys.
        itself |= (
            fields.c.key.startswith(name) if _FIELD_ID.fullmatch(name) else fields.c.subject_digest == name
        )
    return itself | fields.c.key.in_(select(candidates.c.field_key).where(candidates.c.id_digest == digest))
