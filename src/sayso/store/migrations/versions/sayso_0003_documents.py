"""Puts each field that has no subject in the document of its sources, and indexes documents."""

import json
from contextlib import suppress

import sqlalchemy as sa
from alembic import op

from sayso.store.identity import digests_of

revision = "sayso_0003"
down_revision = "sayso_0002"

_PAGE = sa.text(
    "SELECT fields.seq, fields.body, candidates.body FROM fields JOIN candidates ON field_key = fields.key "
    "WHERE subject_digest IS NULL AND fields.seq > :last ORDER BY fields.seq LIMIT 500"
)
_PLACE = sa.text(
    "UPDATE fields SET subject_digest = :subject_digest, id_digest = :id_digest WHERE seq = :seq"
)


def upgrade() -> None:
    connection, last = op.get_bind(), 0
    while rows := connection.execute(_PAGE, {"last": last}).all():
        for last, field, candidate in rows:
            # One that was damaged by hand must not keep the rest of the store from opening.
            with suppress(ValueError, KeyError, TypeError):
                connection.execute(
                    _PLACE, {"seq": last, **digests_of(json.loads(field), json.loads(candidate))}
                )
    op.create_index("fields_by_document", "fields", ["subject_digest", "seq"])
