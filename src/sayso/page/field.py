"""Fields with their sources, arranged for review. All that is said of records comes from the presenter."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from sayso.fields import Field, present_field
from sayso.fields.document import places_of
from sayso.fields.edits import kinds_for
from sayso.fields.paths import Path, spelled
from sayso.page.passages import WHOLE_SOURCES, choose_passages
from sayso.records import SupportEvidence
from sayso.text.json_places import Span

_WIDEST_TABLE = 12


def sources_of(fields: Iterable[Field]) -> list[SupportEvidence]:
    """Return the candidates' evidence. A text that several of them share under one id is there once."""
    found: dict[tuple[str, str], SupportEvidence] = {}
    for entry in (entry for each in fields for candidate in each.candidates for entry in candidate.evidence):
        found.setdefault((entry.id, entry.excerpt), entry)
    return list(found.values())


class ShownField:
    """It keeps the presenter's view and not the field, so that no template can reach a record."""

    def __init__(self, key: str, field: Field, source_at: Mapping[tuple[str, str], int]) -> None:
        self.key, self.view, self.decisions = key, present_field(field), field.decisions
        self.accepted_id = field.decision and field.decision.candidate_id
        self.number_of = {each.id: number for number, each in enumerate(field.candidates, 1)}
        self.source_of = [
            {entry.id: source_at[entry.id, entry.excerpt] for entry in candidate.evidence}
            for candidate in field.candidates
        ]
        """For each candidate, where each of its evidence ids is among the page's sources."""
        self.kinds = [kinds_for(each) for each in field.candidates]
        """For each candidate, the ways to read an edit."""
        self.all_kinds = list(dict.fromkeys(kind for own in self.kinds for kind in own))


@dataclass
class Table:
    """The members of one object, each on a row, or the entries of one list, with a column for each member."""

    caption: str
    is_list: bool
    rows: dict[str, dict[str, ShownField]] = field(default_factory=dict)

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows.values() for name in row))


class Review:
    """One field, or those of a document. Its strings are users' text, unescaped."""

    def __init__(self, fields: Mapping[str, Field]) -> None:
        self.sources = sources_of(fields.values())
        source_at = {(entry.id, entry.excerpt): index for index, entry in enumerate(self.sources)}
        self.fields = [ShownField(key, each, source_at) for key, each in fields.items()]
        self.tables = _tables(places_of(fields.values()), self.fields)
        spans: list[set[Span]] = [set() for _ in self.sources]
        self.users: list[list[str]] = [[] for _ in self.sources]
        """For each source, the names of the fields that have it."""
        for shown in self.fields:
            for index in {index for own in shown.source_of for index in own.values()}:
                self.users[index].append(shown.view.name)
            for candidate, own in zip(shown.view.candidates, shown.source_of, strict=True):
                for place in candidate.places:
                    spans[own[place.evidence_id]].add((place.start, place.end))
        # A value that was not located has to be looked for, so a source is shown whole where it can be.
        self.passages = choose_passages([entry.excerpt for entry in self.sources], spans, WHOLE_SOURCES)


def _tables(paths: Sequence[Path], fields: Sequence[ShownField]) -> list[Table]:
    tables: list[Table] = []
    lists: dict[Path, Table] = {}
    for path, shown in zip(paths, fields, strict=True):
        at = max((at for at, step in enumerate(path) if isinstance(step, int)), default=None)
        if at is not None:
            if path[:at] not in lists:
                tables.append(lists.setdefault(path[:at], Table(spelled(path[:at]), is_list=True)))
            table, column = lists[path[:at]], spelled(path[at + 1 :])
            if column in table.columns or len(table.columns) < _WIDEST_TABLE:
                table.rows.setdefault(str(int(path[at]) + 1), {})[column] = shown
                continue
        caption = spelled(path[:-1])
        if not tables or tables[-1].is_list or tables[-1].caption != caption:
            tables.append(Table(caption, is_list=False))
        tables[-1].rows[str(path[-1])] = {"": shown}
    return tables
