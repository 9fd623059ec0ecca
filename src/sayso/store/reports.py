"""Writes and reads reports with their runs. Each check is a row of its own, whatever its id."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, get_args

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import Column, Connection, Select, select

from sayso.gate import Report, Run
from sayso.gate.labels import SUPPORTED
from sayso.gate.metadata import FILTERED
from sayso.gate.shapes import describe
from sayso.labels import Label, Queue
from sayso.records import InputError, validate_candidate_verification, wire
from sayso.store import cells, labelling, sources, tables
from sayso.store.cells import digest_of, encode, rows_by
from sayso.store.facets import draw_of, facet_rows
from sayso.store.filters import SEARCHED_CHARACTERS, Filters, searchable
from sayso.store.paging import Page, Window, fetch_page
from sayso.store.results import ReportSummary, StoredReport
from sayso.store.tables import UNNAMED, records, reports, runs

_SUMMARY_CHARACTERS = 200
_TURN = re.compile(r"(.+)#[0-9]{1,9}", re.DOTALL)


@dataclass(frozen=True)
class NewReport:
    """The rows of one report, ready to insert, so that the transaction itself is short."""

    key: str
    rows: dict[str, list[dict[str, Any]]]
    texts: dict[str, str]


@dataclass(frozen=True)
class RawReport:
    """A report as it is stored: its records not validated, and its evidence as digests."""

    key: str
    stored_at: int
    report: dict[str, Any]
    run: dict[str, Any] | None
    labels: tuple[Label, ...]


def run_to_dict(run: Run) -> dict[str, Any]:
    members = {**vars(run), "evidence": [vars(piece) for piece in run.evidence]}
    metadata = dict(members.pop("metadata"))
    return {**members, "metadata": metadata} if metadata else members


def transcript_of(run_id: str) -> str | None:
    """Return the transcript's id, where the run is one of its turns."""
    return turn[1] if (turn := _TURN.fullmatch(run_id)) else None


def run_from_dict(stored: object, where: str = "stored.run") -> Run:
    """Read what `run_to_dict` wrote, or raise `InputError`."""
    try:
        return _run_reader().validate_python(stored)
    except ValidationError as error:
        raise InputError("; ".join(describe(error, where)[:3])) from None


@cache
def _run_reader() -> TypeAdapter[Run]:
    return TypeAdapter(Run)


def prepare(report: Report, as_json: Mapping[str, Any], run: Run | None, key: str, at: int) -> NewReport:
    texts: dict[str, str] = {}
    given = run_to_dict(run) if run else None
    if given:
        given["evidence"] = sources.detach(given["evidence"], "text", texts)
    # The members that are kept elsewhere leave their keys, so that the order comes back too.
    body = {**as_json, **{name: None for name in ("self_evaluation", "verifications") if name in as_json}}
    transcript, metadata = transcript_of(report.id), run.metadata if run else {}
    listed = {
        "key": key,
        "stored_at": at,
        "verdict": report.verdict,
        "search_id": searchable(report.id)[:SEARCHED_CHARACTERS],
        "id_digest": digest_of(report.id),
        "transcript_digest": transcript and digest_of(transcript),
        **{name: cells.to_name(metadata.get(name) or UNNAMED) for name in FILTERED},
        "draw": draw_of(key),
        **labelling.columns(report, ()),
    }
    content = {
        "run_key": key,
        "summary": encode(_summary(report)),
        "self_evaluation": as_json["self_evaluation"],
        "body": encode(body),
        "run": given and encode(given),
    }
    rows = {
        "runs": [listed],
        "reports": [content],
        "records": [{"run_key": key, "body": encode(each)} for each in as_json.get("verifications", ())],
        "facets": facet_rows(key, as_json["self_evaluation"], given),
        "source_uses": [{"run_key": key, "digest": digest} for digest in texts],
    }
    return NewReport(key, rows, texts)


def insert(connection: Connection, batch: Sequence[NewReport]) -> None:
    sources.save(connection, {digest: text for new in batch for digest, text in new.texts.items()})
    for table in (runs, reports, records, tables.facets, tables.source_uses):
        cells.insert_all(connection, table, [row for new in batch for row in new.rows[table.name]])


def load_raw(connection: Connection, keys: Sequence[str]) -> list[RawReport]:
    """Return those of the reports that exist, in the order of `keys`."""
    query = select(runs.c.stored_at, reports.c.self_evaluation, reports.c.body, reports.c.run)
    with cells.undamaged("a report"):
        found = rows_by(connection, query.join_from(runs, reports), runs.c.key, keys)
    bodies = rows_by(connection, select(records.c.body).order_by(records.c.seq), records.c.run_key, found)
    labels = labelling.load(connection, list(found))
    return [_raw(key, found[key][0], bodies[key], labels[key]) for key in keys if key in found]


def _raw(key: str, row: Any, record_rows: Sequence[Any], labels: tuple[Label, ...]) -> RawReport:
    with cells.undamaged(f"the report {key}"):
        report = {**json.loads(row.body), "self_evaluation": row.self_evaluation}
        if "verifications" in report:
            report["verifications"] = [cells.decode_record(each.body) for each in record_rows]
        return RawReport(key, row.stored_at, report, row.run and json.loads(row.run), labels)


def open_report(connection: Connection, raw: RawReport, *, with_run: bool) -> StoredReport:
    """Validate the records, and fetch the evidence if it is wanted."""
    given = raw.report.get("verifications", [])
    valid = [each for each in given if is_valid_record(each)]
    as_json, invalid, run = raw.report, len(given) - len(valid), None
    if invalid:
        as_json = {**as_json, "verifications": valid, "invalid_records": invalid}
    with cells.undamaged(f"the report {raw.key}"):
        if with_run and raw.run:
            texts = sources.load(connection, sources.digests_in(raw.run["evidence"]))
            run = run_from_dict({**raw.run, "evidence": sources.attach(raw.run["evidence"], "text", texts)})
        report = Report.from_dict(as_json)
    return StoredReport(raw.key, cells.to_datetime(raw.stored_at), report, run, invalid, as_json, raw.labels)


def is_valid_record(stored: object) -> bool:
    try:
        validate_candidate_verification(stored)
    except InputError:
        return False
    return True


def search(
    connection: Connection, window: Window, filters: Filters, queue: str | None
) -> Page[ReportSummary]:
    order, query = _ordered(filters, queue)
    # The search reads narrow rows alone; only those that it finds are looked up.
    page = fetch_page(connection, query, order, window, descending=not queue)
    lines = select(runs, reports.c.summary).join_from(runs, reports)
    found = {row.seq: row for row in connection.execute(lines.where(runs.c.seq.in_([r.seq for r in page])))}
    with cells.undamaged("a report"):
        return Page(tuple(_line(found[row.seq]) for row in page), page.next, page.previous)


def following(connection: Connection, key: str, filters: Filters, queue: str) -> str | None:
    """Return the key that comes after this one in a queue, or the first if this one has no place there."""
    order, query = _ordered(filters, queue)
    place = connection.execute(select(*order).where(runs.c.key == key, order[0].is_not(None))).first()
    window = Window(1, after=".".join(map(str, place)) if place else None)
    return next(
        (row.key for row in fetch_page(connection, query.add_columns(runs.c.key), order, window)), None
    )


def _ordered(filters: Filters, queue: str | None) -> tuple[Sequence[Column[int]], Select[*tuple[Any, ...]]]:
    conditions, first = filters.conditions(), runs.c.stored_at
    if queue:
        is_random = wire.one_of(queue, "queue", get_args(Queue)) == "random"
        first = runs.c.draw if is_random else runs.c.sureness
        # One that was labelled elsewhere is still drawn, or the sample would lack what people picked out.
        conditions += [first.is_not(None), *([~runs.c.sampled] if is_random else [])]
    return (first, runs.c.seq), select(first, runs.c.seq).where(*conditions)


def _line(row: Any) -> ReportSummary:
    metadata = {name: getattr(row, name) for name in FILTERED if getattr(row, name) != UNNAMED}
    summary = {**json.loads(row.summary), "metadata": metadata, "label": row.label}
    return ReportSummary(row.key, cells.to_datetime(row.stored_at), row.verdict, **summary)


def _summary(report: Report) -> dict[str, Any]:
    found = report.self_evaluation
    texts = [each.claim_text for each in found.claim_checks] + [each.claim_text for each in found.unchecked]
    supported = sum(check.verification in SUPPORTED for check in found.claim_checks)
    if not texts:
        texts = [fact.fact for fact in found.facts_checked]
        supported = sum(fact.verification == "direct_evidence" for fact in found.facts_checked)
    return {
        "id": _cut(report.id),
        "question": report.question and _cut(report.question),
        "preview": _cut(" ".join(texts) or report.original_answer or report.answer),
        "verifier": found.verifier and found.verifier.id,
        "claims": len(texts),
        "supported": supported,
    }


def _cut(text: str) -> str:
    return text if len(text) <= _SUMMARY_CHARACTERS else text[:_SUMMARY_CHARACTERS] + "…"
