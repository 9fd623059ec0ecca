"""The first schema."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "sayso_0001"
down_revision = None


def _seq() -> sa.Column[int]:
    return sa.Column("seq", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True)


def _keyed() -> list[sa.Column[Any]]:
    return [_seq(), sa.Column("key", sa.Text, nullable=False, unique=True)]


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]


def _owner(table: str, **options: Any) -> sa.Column[str]:
    return sa.Column(f"{table}_key", sa.Text, sa.ForeignKey(f"{table}s.key", ondelete="CASCADE"), **options)


def upgrade() -> None:
    _create_runs()
    _create_fields()
    _create_records_and_sources()


def _create_runs() -> None:
    op.create_table(
        "runs",
        *_keyed(),
        sa.Column("stored_at", sa.BigInteger, nullable=False),
        *_texts("verdict", "search_id", "id_digest"),
        sa.Column("transcript_digest", sa.Text),
    )
    op.create_index("runs_by_time", "runs", ["stored_at", "seq", "search_id"])
    op.create_index("runs_by_verdict", "runs", ["verdict", "stored_at", "seq", "search_id"])
    op.create_index("runs_by_id", "runs", ["id_digest"])
    op.create_table(
        "reports",
        _owner("run", primary_key=True),
        *_texts("summary"),
        sa.Column("self_evaluation", sa.JSON, nullable=False),
        *_texts("body"),
        sa.Column("run", sa.Text),
    )


def _create_fields() -> None:
    op.create_table(
        "fields",
        *_keyed(),
        sa.Column("stored_at", sa.BigInteger, nullable=False),
        sa.Column("subject_digest", sa.Text),
        *_texts("id_digest", "status_hint", "content_hint", "body"),
    )
    op.create_index("fields_by_id", "fields", ["id_digest"])
    op.create_index("fields_by_status", "fields", ["status_hint", "seq"])
    op.create_index("fields_by_content", "fields", ["content_hint", "seq"])
    op.create_index("fields_by_both", "fields", ["status_hint", "content_hint", "seq"])
    op.create_table(
        "candidates",
        *_keyed(),
        _owner("field", nullable=False),
        *_texts("id_digest", "content_digest", "body"),
    )
    op.create_index("candidates_by_field", "candidates", ["field_key", "id_digest"], unique=True)
    op.create_table(
        "decisions",
        _owner("field", primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        *_texts("body"),
    )


def _create_records_and_sources() -> None:
    op.create_table("records", _seq(), _owner("run"), _owner("candidate"), *_texts("body"))
    op.create_table(
        "sources",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "source_uses",
        _seq(),
        sa.Column("digest", sa.Text, sa.ForeignKey("sources.digest"), nullable=False),
        _owner("run"),
        _owner("candidate"),
    )
    op.create_index("source_uses_by_digest", "source_uses", ["digest"])
    for table in ("records", "source_uses"):
        for owner in ("run", "candidate"):
            op.create_index(f"{table}_by_{owner}", table, [f"{owner}_key"])
