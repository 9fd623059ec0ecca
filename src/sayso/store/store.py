"""The store's public face: each method is one transaction, unless it says otherwise."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from os import PathLike
from typing import Any, Literal, Self, Unpack, get_args

from sqlalchemy import Column, Connection, exists, func, select

from sayso.fields import Decision, Proposal
from sayso.fields.field import FieldStatus
from sayso.gate import Report, Run, Verdict
from sayso.labels import Label
from sayso.store import (
    cells,
    deletion,
    field_reads,
    field_writes,
    labelling,
    reports,
    sessions,
    tables,
    transfer,
)
from sayso.store.database import connect
from sayso.store.document_names import names_of
from sayso.store.documents import Documents
from sayso.store.errors import NotFoundError, StoreUnavailableError
from sayso.store.filters import Filters, MoreFilters, Source
from sayso.store.group_commit import GroupCommit
from sayso.store.labelled_rows import labelled_row
from sayso.store.overview import Overview, count_overview
from sayso.store.paging import DEFAULT_LIMIT, MAX_LIMIT, Page, Window
from sayso.store.results import Deleted, FieldSummary, Imported, ReportSummary, StoredField, StoredReport
from sayso.store.schema import bring_up_to_date


class Store(Documents):
    """A SQLite file or a PostgreSQL database. Threads and processes may share one.

    A method that writes returns only once the write is committed. Any method raises `StoreUnavailableError`
    while the database is down, and works again when it is back.
    """

    def __init__(self, location: str | PathLike[str], *, create: bool = True) -> None:
        """Open a path or URL, creating or migrating the store if need be.

        Raises `StoreError`, and changes nothing, if it is not a store or is from a newer version.
        """
        self._database = connect(location, create=create)
        self._new_reports = GroupCommit(self._insert_reports)
        try:
            bring_up_to_date(self._database, create=create)
        except BaseException:
            self.close()
            raise

    @property
    def name(self) -> str:
        """Where it is, without any password."""
        return self._database.name

    def close(self) -> None:
        self._database.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def ping(self) -> None:
        """Raise `StoreError` unless the store can be read."""
        with self._database.read() as connection:
            connection.execute(select(tables.runs.c.seq).limit(1))

    def add_report(self, report: Report, run: Run | None = None) -> str:
        """Keep a report with its run, and return its key. A run id that was seen before replaces nothing."""
        return self.add_reports([(report, run)])[0]

    def add_reports(self, checked: Iterable[tuple[Report, Run | None]]) -> list[str]:
        """`add_report` for several: all of them or none."""
        return self._add_with_json((report, report.to_dict(), run) for report, run in checked)

    def _add_with_json(self, checked: Iterable[tuple[Report, Mapping[str, Any], Run | None]]) -> list[str]:
        """For the service, which has each report's JSON already, since it replies with it."""
        batch = [reports.prepare(*each, cells.new_key(), cells.now()) for each in checked]
        self._new_reports.write(batch)
        return [new.key for new in batch]

    def _insert_reports(self, batch: Sequence[reports.NewReport]) -> None:
        with self._database.write("runs") as connection:
            reports.insert(connection, batch)

    def report(self, key: str, *, with_run: bool = True) -> StoredReport:
        """Return one report, with its records validated. Raises `NotFoundError`."""
        with self._database.read() as connection:
            return reports.open_report(connection, _raw_report(connection, key), with_run=with_run)

    def reports(
        self,
        *,
        verdict: str | None = None,
        id: str | None = None,
        id_contains: str | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
        limit: int = DEFAULT_LIMIT,
        after: str | None = None,
        before: str | None = None,
        queue: str | None = None,
        **more: Unpack[MoreFilters],
    ) -> Page[ReportSummary]:
        """Return a page of reports, newest first. `id_contains` ignores case, and `until` is exclusive.

        With `queue`, they are those left to label: `unsure` in order of the verifier's doubt, or `random`.
        """
        filters = Filters(verdict=verdict, id=id, id_contains=id_contains, since=since, until=until, **more)
        window = Window(limit, after, before)
        with self._database.read() as connection:
            return reports.search(connection, window, filters, queue)

    def following(self, key: str, queue: str, **filters: Any) -> str | None:
        """Return the key of the next report in a queue, under the filters of `reports`."""
        with self._database.read() as connection:
            return reports.following(connection, cells.to_name(key), Filters(**filters), queue)

    def overview(
        self, *, since: datetime | None = None, until: datetime | None = None, **more: Unpack[MoreFilters]
    ) -> Overview:
        """Count reports by day and verdict, by what flagged them, and by how people labelled them."""
        with self._database.read() as connection:
            return count_overview(connection, Filters(since=since, until=until, **more))

    def add_label(self, key: str, label: Label) -> tuple[Label, ...]:
        """Append a label, and return all of that report's. Raises `NotFoundError` and `InputError`."""
        with self._database.write("labels") as connection:
            stored = reports.open_report(connection, _raw_report(connection, key), with_run=False)
            return labelling.append(connection, key, stored.report, [label])

    def labelled_rows(
        self, *, sampled: bool | None = None, since: datetime | None = None, **source: Unpack[Source]
    ) -> Iterator[dict[str, Any]]:
        """Yield a row for each report that has a label and its run, oldest first. It reads one at a time."""
        runs, conditions = tables.runs, Filters(sampled=sampled, since=since, **source).conditions()
        query = select(runs.c.key).where(exists().where(tables.labels.c.run_key == runs.c.key), *conditions)
        with self._database.read() as connection:
            keys = connection.scalars(query.order_by(runs.c.seq)).all()
        for key in keys:
            with suppress(NotFoundError):
                if (stored := self.report(key)).run:
                    yield labelled_row(stored, stored.run)

    def count_reports(self, **filters: Any) -> dict[str, int]:
        """Return how many reports have each verdict, under the filters of `reports`."""
        return self._count(tables.runs.c.verdict, get_args(Verdict), *Filters(**filters).conditions())

    def add_proposals(self, proposals: Iterable[Proposal]) -> list[str]:
        """Keep verified values, and return the key of each one's field.

        A candidate that is already there only gains its new records. One that has changed under the same id
        opens a new, pending version of its field, which supersedes the old one. That keeps its decisions.
        """
        listed = list(proposals)
        with self._database.write("fields") as connection:
            return field_writes.add_proposals(connection, listed)

    def field(self, key: str) -> StoredField:
        """Return one field with its sources. Show it through `present_field`. Raises `NotFoundError`."""
        with self._database.read() as connection:
            raw = field_reads.load_one(connection, key)
            [stored] = field_reads.open_all(connection, [raw])
        if raw.hints != (stored.field.status, stored.field.content_state):
            self._correct_hints([key])
        return stored

    def fields(
        self,
        *,
        status: str | None = None,
        content_state: str | None = None,
        limit: int = DEFAULT_LIMIT,
        after: str | None = None,
        before: str | None = None,
    ) -> Page[FieldSummary]:
        """Return a page of fields in input order. Records never affect that order."""
        window, statuses = Window(limit, after, before), [status] if status else []
        with self._database.read() as connection:
            page = field_reads.search(connection, window, statuses=statuses, content_state=content_state)
            names = names_of(connection, page.items)
        lines = list(map(field_reads.RawField.summary, page, names))
        pairs = zip(page, lines, strict=True)
        self._correct_hints(
            [raw.key for raw, line in pairs if raw.hints != (line.status, line.content_state)]
        )
        items = tuple(
            line
            for line in lines
            if (status or line.status, content_state or line.content_state)
            == (line.status, line.content_state)
        )
        return Page(items, page.next, page.previous)

    def _correct_hints(self, keys: Sequence[str]) -> None:
        """They are wrong only after someone edited the database by hand."""
        if keys:
            with suppress(StoreUnavailableError), self._database.write("fields") as connection:
                field_writes.refresh_hints(connection, keys)

    def count_fields(self, *, content_state: str | None = None) -> dict[str, int]:
        """Return how many fields have each status."""
        only = [tables.fields.c.content_hint == cells.to_name(content_state)] if content_state else []
        return self._count(tables.fields.c.status_hint, get_args(FieldStatus), *only)

    def _count(self, column: Column[str], kinds: Sequence[str], *conditions: Any) -> dict[str, int]:
        with self._database.read() as connection:
            rows = connection.execute(select(column, func.count()).where(*conditions).group_by(column))
            return dict.fromkeys(kinds, 0) | {row[0]: row[1] for row in rows}

    def decide(self, key: str, decision: Decision, *, seen: int = 0) -> StoredField:
        """Append a decision, and return the field as it then is.

        `seen` is how many decisions the field had when the person looked. Raises `AlreadyDecidedError`, and
        writes nothing, if that is no longer so; `NotFoundError`; and `InputError` for an unknown candidate.
        """
        with self._database.write("fields") as connection:
            [stored] = field_reads.open_all(connection, [field_reads.load_one(connection, key)])
            field = field_writes.decide(connection, key, stored.field, decision, seen)
        return replace(stored, field=field)

    def decided_values(self) -> Iterator[dict[str, Any]]:
        """Yield the decision that holds for each decided field, in input order. It reads a page at a time."""
        statuses, after = [each for each in get_args(FieldStatus) if each != "pending"], None
        while True:
            with self._database.read() as connection:
                page = field_reads.search(connection, Window(MAX_LIMIT, after), statuses=statuses)
                names = names_of(connection, page.items)
            yield from filter(None, map(field_reads.decided_value, page, names))
            if not (after := page.next):
                return

    def _begin_session(self, secret: str, seconds: int) -> None:
        with self._database.write("runs") as connection:
            sessions.begin(connection, secret, seconds)

    def _has_session(self, secret: str) -> bool:
        with self._database.read() as connection:
            return sessions.is_open(connection, secret)

    def _end_session(self, secret: str) -> None:
        with self._database.write("runs") as connection:
            sessions.end(connection, secret)

    def export_lines(self) -> Iterator[dict[str, Any]]:
        """Yield everything, as it was at one moment, in the form that `import_lines` reads."""
        with self._database.read() as connection:
            yield from transfer.export_lines(connection)

    def import_lines(self, lines: Sequence[object]) -> list[Imported]:
        """Add exported lines or bare reports, and say what came of each. Nothing stored is ever replaced.

        A line goes in whole or not at all, and one that is already there changes nothing.
        """
        with self._database.write("everything") as connection:
            return [transfer.import_line(connection, line) for line in lines]

    def delete(
        self,
        *,
        ids: Sequence[str] = (),
        subjects: Sequence[str] = (),
        before: datetime | None = None,
        only: Literal["runs", "fields"] | None = None,
        dry_run: bool = False,
    ) -> Deleted:
        """Delete runs and fields, with all that hangs on them, and the sources that nothing else uses.

        An id is a key, or the id of a run, transcript, field or candidate. Raises `InputError` if nothing is
        named. A SQLite file is rewritten afterwards, so that no copy stays in it.
        """
        selection = deletion.Selection(ids, subjects, before, only)
        with self._database.write("everything") as connection:
            deleted = deletion.delete(connection, selection)
            if dry_run:
                connection.rollback()
                return deleted
        return replace(deleted, scrubbed=self._database.scrub())


def _usable(key: str) -> list[str]:
    return [key] if cells.KEY.fullmatch(key) else []


def _raw_report(connection: Connection, key: str) -> reports.RawReport:
    for raw in reports.load_raw(connection, _usable(key)):
        return raw
    raise NotFoundError("there is no report with this key")
