"""Recognises each kind of field input by its shape, and turns rows into proposals."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from sayso.fields import Proposal
from sayso.formats.extracted import read_extracted
from sayso.formats.field_rows import is_field_row, read_field_row
from sayso.formats.files import Row
from sayso.formats.json_values import members_of
from sayso.formats.langextract import is_langextract, read_langextract
from sayso.records import InputError, SupportEvidence, value_digest
from sayso.records.record import bind


def read_proposals(rows: Iterable[Row], sources: tuple[SupportEvidence, ...] = ()) -> Iterator[Row]:
    """Yield, in order, a row whose value is a `Proposal` for each value, and an error row for each fault."""
    reader = _Reader(sources)
    for row in rows:
        if row.error is not None:
            yield row
        elif is_list_of_rows(row.value, sources):
            for number, item in enumerate(row.value, 1):
                yield from reader.read(replace(row, value=item, item=number, size=row.size // len(row.value)))
        else:
            yield from reader.read(row)


def is_list_of_rows(value: object, sources: tuple[SupportEvidence, ...]) -> bool:
    """Tell a list of rows from an extracted list, such as line items, which comes with a source."""
    if not isinstance(value, list | tuple) or not value:
        return False
    return not sources or any(is_field_row(item) or is_langextract(item) for item in value)


class _Reader:
    def __init__(self, sources: tuple[SupportEvidence, ...]) -> None:
        self._sources = sources
        self._has_read_an_object = False
        self._competitors: dict[tuple[str, str], str] = {}

    def read(self, row: Row) -> Iterator[Row]:
        try:
            found = self._read(row)
        except InputError as error:
            found = [error]
        for each in found:
            value, fault = (each, None) if isinstance(each, Proposal) else (None, str(each))
            yield replace(row, value=value, error=fault, size=row.size // len(found))

    def _read(self, row: Row) -> list[Proposal | InputError]:
        if is_langextract(row.value):
            return list(read_langextract(row.value, self._sources))
        if self._sources and row.item is None and not is_field_row(row.value):
            prefix = f"{row.source}:{row.line}:" if self._has_read_an_object else ""
            self._has_read_an_object = True
            return list(read_extracted(row.value, self._sources, id_prefix=prefix))
        members = members_of(row.value)
        if members is None:
            raise InputError("expected a field row: an object with field, value and evidence")
        return [self._with_its_own_id(read_field_row(members, self._sources))]

    def _with_its_own_id(self, proposal: Proposal) -> Proposal:
        """Decisions name a candidate by id, so two that compete cannot share one."""
        if proposal.subject is not None:
            candidate = proposal.candidate
            content = value_digest([bind(candidate.to_input()).input_digest, repr(candidate.confidence)])
            if self._competitors.setdefault((proposal.field_id, candidate.id), content) != content:
                raise InputError(f"id {candidate.id!r} is taken by another row with this subject and field")
        return proposal
