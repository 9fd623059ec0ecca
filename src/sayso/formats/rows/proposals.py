"""Recognises each kind of field input by its shape, and turns rows into proposals."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from sayso.fields import Proposal
from sayso.formats.files.row import Row, items_of
from sayso.formats.json_values import members_of
from sayso.formats.limits import Limits, check_answer, check_evidence, check_nesting
from sayso.formats.rows.extracted import read_extracted
from sayso.formats.rows.field_rows import is_field_row, read_field_row
from sayso.formats.rows.langextract import is_langextract, read_langextract
from sayso.records import InputError, SupportEvidence, value_digest, wire
from sayso.records.record import bind


def read_proposals(
    rows: Iterable[Row], sources: tuple[SupportEvidence, ...] = (), limits: Limits | None = None
) -> Iterator[Row]:
    """Yield, in order, a row whose value is a `Proposal` for each value, and an error row for each fault."""
    with closing(_Reader(sources, limits or Limits())) as reader:
        for row in rows:
            if row.error is not None:
                yield row
            elif row.item is None and is_list_of_rows(row.value, sources):
                for item in items_of(row):
                    yield from reader.read(item)
            else:
                yield from reader.read(row)


def named(rows: Iterable[Row], document: object) -> Iterable[Row]:
    """Give the rows of `read_proposals` their document's name, if the caller has one."""
    if document is None:
        return rows
    name = wire.label(document, "document")
    return (row if row.error else replace(row, value=replace(row.value, document=name)) for row in rows)


def is_list_of_rows(value: object, sources: tuple[SupportEvidence, ...]) -> bool:
    """Tell a list of rows from an extracted list, such as line items, which comes with a source."""
    if not isinstance(value, list | tuple) or not value:
        return False
    return not sources or any(is_field_row(item) or is_langextract(item) for item in value)


def within_limits(found: Sequence[Proposal | InputError], limits: Limits) -> Iterator[Proposal | InputError]:
    """Refuse each value of one row that is past a limit. Raises `InputError` if their evidence is."""
    if first := next((each for each in found if isinstance(each, Proposal)), None):
        check_evidence([entry.excerpt for entry in first.candidate.evidence], limits)
    for each in found:
        try:
            if isinstance(each, Proposal):
                check_answer(each.candidate.value, limits, f"the value of {each.name}")
            yield each
        except InputError as error:
            yield error


class _Reader:
    def __init__(self, sources: tuple[SupportEvidence, ...], limits: Limits) -> None:
        self._sources, self._limits = sources, limits
        self._has_read_an_object = False
        self._competitors: sqlite3.Connection | None = None

    def read(self, row: Row) -> Iterator[Row]:
        try:
            check_nesting(row.value, self._limits)
            found = list(within_limits(self._read(row), self._limits))
        except InputError as error:
            found = [error]
        for each in found:
            value, fault = (each, None) if isinstance(each, Proposal) else (None, str(each))
            yield replace(row, value=value, error=fault, size=row.size // len(found))

    def close(self) -> None:
        if self._competitors:
            self._competitors.close()

    def _read(self, row: Row) -> list[Proposal | InputError]:
        if is_langextract(row.value):
            return list(read_langextract(row.value, self._sources))
        if self._sources and row.item is None and not is_field_row(row.value):
            if self._has_read_an_object and len(self._sources) > 1:
                raise InputError(
                    "every object would be checked against every source: run once for each document"
                )
            document = f"{row.source}:{row.line}" if self._has_read_an_object else None
            self._has_read_an_object = True
            return list(read_extracted(row.value, self._sources, document=document))
        members = members_of(row.value)
        if members is None:
            raise InputError("expected a field row: an object with field, value and evidence")
        return [self._with_its_own_id(read_field_row(members, self._sources))]

    def _with_its_own_id(self, proposal: Proposal) -> Proposal:
        """Decisions name a candidate by id, so two that compete cannot share one."""
        if proposal.subject is not None:
            candidate = proposal.candidate
            content = value_digest([bind(candidate.to_input()).input_digest, repr(candidate.confidence)])
            if self._first_content(value_digest([proposal.field_id, candidate.id]), content) != content:
                raise InputError(f"id {candidate.id!r} is taken by another row with this subject and field")
        return proposal

    def _first_content(self, name: str, content: str) -> object:
        if self._competitors is None:
            # A database with no name moves to a temporary file as it grows, so memory does not.
            self._competitors = sqlite3.connect("", check_same_thread=False)
            self._competitors.execute("CREATE TABLE seen (name PRIMARY KEY, content) WITHOUT ROWID")
        self._competitors.execute("INSERT OR IGNORE INTO seen VALUES (?, ?)", (name, content))
        return self._competitors.execute("SELECT content FROM seen WHERE name = ?", (name,)).fetchone()[0]
