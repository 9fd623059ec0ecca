"""Which reports a list, a count or an export is about."""

from dataclasses import dataclass
from datetime import datetime
from typing import TypedDict, get_args

from sqlalchemy import ColumnElement, exists

from sayso.gate import Verdict
from sayso.gate.metadata import FILTERED
from sayso.gate.shapes import well_formed
from sayso.records import wire
from sayso.store import cells
from sayso.store.tables import facets, runs

SEARCHED_CHARACTERS = 300
FACETS = ("finding", "tool", "abstention")
AGREES = (runs.c.label == "supported") == (runs.c.verdict == "PASS")


class Source(TypedDict, total=False):
    """A run's metadata. `-` stands for none."""

    agent: str | None
    version: str | None
    environment: str | None


class MoreFilters(Source, total=False):
    finding: str | None
    """A claim's label that does not pass, or a Gatekeeper rule."""
    tool: str | None
    """A tool whose result is quoted against a claim."""
    abstention: str | None
    """The reason that a claim went unchecked."""
    label: str | None
    """What people's labels make of the answer: `supported`, `unsupported`, or `any` for either."""
    agrees: bool | None
    """Whether it passed exactly if people found it supported."""
    sampled: bool | None
    """Whether it was labelled from the random queue."""


@dataclass(frozen=True, kw_only=True)
class Filters:
    """One that is `None` or blank is not set."""

    verdict: str | None = None
    id: str | None = None
    id_contains: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    agent: str | None = None
    version: str | None = None
    environment: str | None = None
    finding: str | None = None
    tool: str | None = None
    abstention: str | None = None
    label: str | None = None
    agrees: bool | None = None
    sampled: bool | None = None

    def conditions(self) -> list[ColumnElement[bool]]:
        """Raises `InputError` for a verdict or label that does not exist."""
        found: list[ColumnElement[bool]] = []
        if self.verdict:
            found.append(runs.c.verdict == wire.one_of(self.verdict, "verdict", get_args(Verdict)))
        if self.id:
            found.append(runs.c.id_digest == cells.digest_of(self.id))
        if self.id_contains:
            wanted = searchable(self.id_contains)[: SEARCHED_CHARACTERS + 1]
            found.append(runs.c.search_id.contains(wanted, autoescape=True))
        if self.since:
            found.append(runs.c.stored_at >= cells.to_milliseconds(self.since))
        if self.until:
            found.append(runs.c.stored_at < cells.to_milliseconds(self.until))
        found += [runs.c[name] == self._name(name) for name in FILTERED if getattr(self, name)]
        found += [_has_facet(kind, self._name(kind)) for kind in FACETS if getattr(self, kind)]
        if self.label:
            label = wire.one_of(self.label, "label", ("supported", "unsupported", "any"))
            found.append(runs.c.label.is_not(None) if label == "any" else runs.c.label == label)
        if self.agrees is not None:
            found.append(AGREES if self.agrees else ~AGREES)
        if self.sampled is not None:
            found.append(runs.c.sampled == self.sampled)
        return found

    def _name(self, filter: str) -> str:
        return cells.to_name(str(getattr(self, filter)))


def _has_facet(kind: str, name: str) -> ColumnElement[bool]:
    own = facets.alias()
    return exists().where(own.c.run_key == runs.c.key, own.c.kind == kind, own.c.name == name)


def searchable(text: str) -> str:
    return well_formed(text).replace("\0", "\ufffd").casefold()
