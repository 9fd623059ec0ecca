"""Which document a field belongs to, and which fields are versions of one another.

Both are stored, as `subject_digest` and `id_digest`, so a change here needs a migration.
"""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import ColumnElement, FromClause, exists

from sayso.store.cells import digest_of, encode
from sayso.store.tables import fields


def is_current(field: FromClause) -> ColumnElement[bool]:
    """No later version of the field has been loaded."""
    later = fields.alias()
    return ~exists().where(later.c.id_digest == field.c.id_digest, later.c.seq > field.c.seq)


def digests_of(field: Mapping[str, Any], candidate: Mapping[str, Any]) -> dict[str, str]:
    """Take the stored bodies of a field and its first candidate. Without a subject, its sources stand in."""
    if "subject" in field:
        return {"subject_digest": digest_of(field["subject"]), "id_digest": digest_of(field["id"])}
    texts = [(entry["id"], entry["source"]) for entry in candidate["evidence"]]
    document = digest_of(encode([field.get("document"), texts]))
    return {
        "subject_digest": document,
        "id_digest": digest_of(encode([document, field["name"], candidate["id"]])),
    }
