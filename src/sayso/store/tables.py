"""The tables as they are now. A change here needs a migration.

Users' text is kept as ASCII JSON or as bytes, since PostgreSQL's text takes neither NUL nor half a character.
Times are milliseconds since 1970.
"""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
)

metadata = MetaData()
UNNAMED = "-"
"""Stands for metadata that a run does not have."""


def _seq() -> Column[int]:
    return Column("seq", BigInteger().with_variant(Integer, "sqlite"), primary_key=True)


def _text(name: str) -> Column[str]:
    return Column(name, Text, nullable=False)


def _owner(table: str, *, nullable: bool = False, primary_key: bool = False) -> Column[str]:
    link = ForeignKey(f"{table}s.key", ondelete="CASCADE")
    return Column(f"{table}_key", Text, link, nullable=nullable, primary_key=primary_key)


# Narrow, so that a filter that matches nothing is still quick.
runs = Table(
    "runs",
    metadata,
    _seq(),
    Column("key", Text, nullable=False, unique=True),
    Column("stored_at", BigInteger, nullable=False),
    _text("verdict"),
    _text("search_id"),
    _text("id_digest"),
    Column("transcript_digest", Text),
    Column("agent", Text, nullable=False, server_default=UNNAMED),
    Column("version", Text, nullable=False, server_default=UNNAMED),
    Column("environment", Text, nullable=False, server_default=UNNAMED),
    # Its places in the random queue and, while it has an unlabelled claim in doubt, in the other.
    Column("draw", BigInteger),
    Column("sureness", Integer),
    # What its labels come to, written again with each new one.
    Column("label", Text),
    Column("sampled", Boolean, nullable=False, server_default=false()),
    Index("runs_by_time", "stored_at", "seq", "search_id"),
    Index("runs_by_verdict", "verdict", "stored_at", "seq", "search_id"),
    Index("runs_by_id", "id_digest"),
    Index("runs_by_draw", "draw", "seq"),
    Index("runs_by_sureness", "sureness", "seq"),
)

reports = Table(
    "reports",
    metadata,
    _owner("run", primary_key=True),
    _text("summary"),
    Column("self_evaluation", JSON, nullable=False),
    _text("body"),
    Column("run", Text),
)

labels = Table("labels", metadata, _seq(), _owner("run"), _text("body"), Index("labels_by_run", "run_key"))

facets = Table(
    "facets",
    metadata,
    _owner("run", primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Index("facets_by_name", "kind", "name"),
)

fields = Table(
    "fields",
    metadata,
    _seq(),
    Column("key", Text, nullable=False, unique=True),
    Column("stored_at", BigInteger, nullable=False),
    _text("id_digest"),
    Column("subject_digest", Text),
    _text("body"),
    # These two only narrow a search. What is shown is derived from decisions and records on every read.
    _text("status_hint"),
    _text("content_hint"),
    Index("fields_by_id", "id_digest"),
    Index("fields_by_document", "subject_digest", "seq"),
    Index("fields_by_status", "status_hint", "seq"),
    Index("fields_by_content", "content_hint", "seq"),
    Index("fields_by_both", "status_hint", "content_hint", "seq"),
)

candidates = Table(
    "candidates",
    metadata,
    _seq(),
    Column("key", Text, nullable=False, unique=True),
    _owner("field"),
    _text("id_digest"),
    _text("content_digest"),
    _text("body"),
    Index("candidates_by_field", "field_key", "id_digest", unique=True),
)

records = Table(
    "records",
    metadata,
    _seq(),
    _owner("run", nullable=True),
    _owner("candidate", nullable=True),
    _text("body"),
    Index("records_by_run", "run_key"),
    Index("records_by_candidate", "candidate_key"),
)

decisions = Table(
    "decisions",
    metadata,
    _owner("field", primary_key=True),
    Column("number", Integer, primary_key=True),
    _text("body"),
)

sources = Table(
    "sources",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

sessions = Table(
    "sessions",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("ends_at", BigInteger, nullable=False),
)

source_uses = Table(
    "source_uses",
    metadata,
    _seq(),
    Column("digest", Text, ForeignKey("sources.digest"), nullable=False),
    _owner("run", nullable=True),
    _owner("candidate", nullable=True),
    Index("source_uses_by_digest", "digest"),
    Index("source_uses_by_run", "run_key"),
    Index("source_uses_by_candidate", "candidate_key"),
)
