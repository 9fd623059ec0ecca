"""Appends and reads people's labels, and keeps the columns that the queues and counts go by."""

import json
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, select

from sayso.gate import Report
from sayso.labels import Label, Standing, require_targets
from sayso.store import cells
from sayso.store.tables import labels, runs


def load(connection: Connection, keys: Sequence[str]) -> dict[str, tuple[Label, ...]]:
    found = cells.rows_by(connection, select(labels.c.body).order_by(labels.c.seq), labels.c.run_key, keys)
    with cells.undamaged("a label"):
        return {key: tuple(Label.from_dict(json.loads(row.body)) for row in found[key]) for key in keys}


def append(connection: Connection, key: str, report: Report, new: Sequence[Label]) -> tuple[Label, ...]:
    """Return all of the report's labels. Raises `InputError` if one names a claim that it lacks."""
    require_targets(report, new)
    rows = [{"run_key": key, "body": cells.encode(each.to_dict())} for each in new]
    cells.insert_all(connection, labels, rows)
    everything = load(connection, [key])[key]
    connection.execute(runs.update().where(runs.c.key == key).values(columns(report, everything)))
    return everything


def columns(report: Report, given: Sequence[Label]) -> dict[str, Any]:
    standing = Standing(report, given)
    claim = standing.least_sure
    return {
        "label": standing.answer,
        "sampled": standing.queue == "random",
        "sureness": None if claim is None else round(100 * (1 - report.doubts[claim])),
    }
