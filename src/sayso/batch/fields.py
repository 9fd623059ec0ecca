"""A batch of extracted values."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sayso.api.fields import load_field_verifiers, verify_rows
from sayso.batch.counts import Names, counted, listed
from sayso.batch.job import Line, Result
from sayso.fields import Location, Proposal
from sayso.formats import Limits, Row, read_rows
from sayso.formats.files.reading import ReadAs
from sayso.formats.files.sources import read_sources
from sayso.formats.rows.field_columns import FieldColumns
from sayso.formats.rows.proposals import is_list_of_rows, read_proposals
from sayso.records import InputError, check_timeout, identify

if TYPE_CHECKING:
    from sayso.store import Store


@dataclass(frozen=True, kw_only=True)
class FieldJob:
    """The options of `sayso fields`."""

    verifiers: tuple[str, ...]
    timeout_ms: float
    sources: tuple[Path, ...] = ()
    model: str | None = None
    locale: str | None = None
    read_as: ReadAs | None = None
    limits: Limits = field(default_factory=Limits)

    def identity(self) -> Line:
        check_timeout(self.timeout_ms)
        verifiers = map(identify, _load(self.verifiers, self.model, self.locale))
        return {
            "the command": "fields",
            "--model": self.model,
            "--locale": self.locale,
            "the verifier": ", ".join(f"{each.id} {each.version}" for each in verifiers),
            "the limits": asdict(self.limits),
        }

    def read(self, files: Iterable[str]) -> Iterator[Row]:
        sources = read_sources(self.sources, self.limits)
        rows = read_rows(
            files,
            unpack=partial(is_list_of_rows, sources=sources),
            columns=FieldColumns(self.locale),
            read_as=self.read_as,
            limits=self.limits,
        )
        return read_proposals(rows, sources, self.limits)

    def check(self, item: Proposal, on_progress: object = None) -> Line:
        verifiers = _load(self.verifiers, self.model, self.locale)
        [row] = verify_rows([Row("", 1, item)], verifiers, timeout_ms=self.timeout_ms)
        if row.error:
            raise InputError(row.error)
        verified: Proposal = row.value
        return verified.to_dict()

    def keep(self, store: "Store", result: Result) -> None:
        store.add_proposals([verified_proposal(result)])


@cache
def _load(names: tuple[str, ...], model: str | None, locale: str | None) -> list[Any]:
    return load_field_verifiers(names, model=model, locale=locale)


def verified_proposal(result: Result) -> Proposal:
    """Return the row's proposal with the records and locations in its line."""
    proposal: Proposal = result.row.value
    candidate = replace(
        proposal.candidate,
        locations=tuple(map(Location.from_dict, result.line["locations"])),
        verifications=tuple(result.line["verifications"]),
    )
    return replace(proposal, candidate=candidate)


class FieldSummary:
    """What each verifier said, how often. Like a record, it decides nothing."""

    def __init__(self) -> None:
        self.total = 0
        self._said: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._abstentions: Counter[str] = Counter()
        self._fields = Names()

    def add(self, item: Proposal, line: Line) -> None:
        self.total += 1
        for record in line["verifications"]:
            self._said[record["verifier"]["id"]][record["result"]] += 1
            if record["result"] == "abstain":
                self._abstentions[record["abstainReason"]] += 1
        if any(record["result"] == "contradicted" for record in line["verifications"]):
            self._fields.add(item.name)

    def lines(self) -> Iterator[str]:
        yield f"{counted(self.total, 'value')} put to the verifiers"
        yield from (f"Said by {name}: {listed(said.most_common())}" for name, said in self._said.items())
        yield f"Abstentions: {listed(self._abstentions.most_common())}"
        if self._fields:
            yield f"Fields most often contradicted: {self._fields}"
