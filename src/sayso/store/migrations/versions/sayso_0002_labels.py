"""Metadata, people's labels, the two queues, what the overview counts, and browsers' sessions."""

import json
from contextlib import suppress

import sqlalchemy as sa
from alembic import op

from sayso.store.facets import draw_of, facet_rows

revision = "sayso_0002"
down_revision = "sayso_0001"

_PAGE = sa.text(
    "SELECT seq, key, CAST(self_evaluation AS TEXT), run FROM runs JOIN reports ON run_key = key "
    "WHERE seq > :last ORDER BY seq LIMIT 500"
)


def _owner(*, primary_key: bool = False) -> sa.Column[str]:
    link = sa.ForeignKey("runs.key", ondelete="CASCADE")
    return sa.Column("run_key", sa.Text, link, nullable=False, primary_key=primary_key)


def upgrade() -> None:
    for name in ("agent", "version", "environment"):
        op.add_column("runs", sa.Column(name, sa.Text, nullable=False, server_default="-"))
    op.add_column("runs", sa.Column("draw", sa.BigInteger))
    op.add_column("runs", sa.Column("sureness", sa.Integer))
    op.add_column("runs", sa.Column("label", sa.Text))
    op.add_column("runs", sa.Column("sampled", sa.Boolean, nullable=False, server_default=sa.false()))
    op.create_table(
        "labels",
        sa.Column("seq", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        _owner(),
        sa.Column("body", sa.Text, nullable=False),
    )
    facets = op.create_table(
        "facets",
        _owner(primary_key=True),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
    )
    op.create_table(
        "sessions",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("ends_at", sa.BigInteger, nullable=False),
    )
    _fill_in(op.get_bind(), facets)
    op.create_index("runs_by_draw", "runs", ["draw", "seq"])
    op.create_index("runs_by_sureness", "runs", ["sureness", "seq"])
    op.create_index("labels_by_run", "labels", ["run_key"])
    op.create_index("facets_by_name", "facets", ["kind", "name"])


def _fill_in(connection: sa.Connection, facets: sa.Table) -> None:
    last = 0
    while rows := connection.execute(_PAGE, {"last": last}).all():
        draws = [{"seq": seq, "draw": draw_of(key)} for seq, key, _, _ in rows]
        connection.execute(sa.text("UPDATE runs SET draw = :draw WHERE seq = :seq"), draws)
        found = []
        for _, key, findings, run in rows:
            # A report that was damaged by hand says so when it is opened. It must not lock the others out.
            with suppress(ValueError, KeyError, TypeError, AttributeError):
                found += facet_rows(key, json.loads(findings), run and json.loads(run))
        if found:
            connection.execute(facets.insert(), found)
        last = rows[-1].seq
