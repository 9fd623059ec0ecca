"""Counts of reports. Each is the length of a list that the same filters, and its own, would give."""

from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, func, literal_column, select

from sayso.store import cells
from sayso.store.filters import FACETS, Filters
from sayso.store.tables import facets, runs

MOST_NAMES = 10
_DAY = 86_400_000


class DayCount(NamedTuple):
    day: date
    agent: str
    version: str
    verdict: str
    reports: int


class LabelCount(NamedTuple):
    sampled: bool
    label: str
    verdict: str
    reports: int


@dataclass(frozen=True)
class Overview:
    """Days are in UTC, and `-` stands for metadata that a run did not have."""

    days: tuple[DayCount, ...]
    facets: dict[str, dict[str, int]]
    """For `finding`, `tool` and `abstention`, the commonest names and the reports under each."""
    labels: tuple[LabelCount, ...]

    def to_dict(self) -> dict[str, Any]:
        days = [{**each._asdict(), "day": each.day.isoformat()} for each in self.days]
        return {"days": days, **self.facets, "labels": [each._asdict() for each in self.labels]}


def count_overview(connection: Connection, filters: Filters) -> Overview:
    conditions = filters.conditions()

    def by(*columns: ColumnElement[Any]) -> list[Row[*tuple[Any, ...]]]:
        query = select(*columns, func.count()).where(*conditions).group_by(*columns).order_by(*columns)
        return list(connection.execute(query))

    def commonest(kind: str) -> dict[str, int]:
        query = select(facets.c.name, func.count()).where(facets.c.kind == kind, *conditions)
        query = query.join_from(facets, runs) if conditions else query
        query = query.group_by(facets.c.name).order_by(func.count().desc(), facets.c.name).limit(MOST_NAMES)
        return {name: reports for name, reports in connection.execute(query)}  # noqa: C416

    # PostgreSQL would not take two parameters for the same expression.
    midnight = runs.c.stored_at - runs.c.stored_at % literal_column(str(_DAY))
    days = by(midnight, runs.c.agent, runs.c.version, runs.c.verdict)
    return Overview(
        tuple(DayCount(cells.to_datetime(row[0]).date(), *row[1:]) for row in days),
        {kind: commonest(kind) for kind in FACETS},
        tuple(LabelCount(*row) for row in by(runs.c.sampled, runs.c.label, runs.c.verdict) if row[1]),
    )
