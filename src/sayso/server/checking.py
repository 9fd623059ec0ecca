"""`POST /v1/check` and `POST /v1/fields`, which take and return what the command line does."""

import io
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request
from starlette.exceptions import HTTPException
from starlette.responses import Response

from sayso.formats import Limits, Row, is_list_of_runs, read_runs
from sayso.formats.files.json_rows import read_json
from sayso.formats.files.row import items_of
from sayso.formats.files.sources import read_sources
from sayso.formats.joining import join_rows
from sayso.formats.kinds import check_format
from sayso.formats.rows.field_rows import is_field_row
from sayso.formats.rows.langextract import is_langextract
from sayso.formats.rows.proposals import named, read_proposals
from sayso.gate import Report, Run
from sayso.records import InputError, SupportEvidence
from sayso.server import openapi
from sayso.server.access import media_type
from sayso.server.replies import JSON_LINES, json_reply
from sayso.server.service import Service, service_of
from sayso.server.settings import Settings

router = APIRouter(prefix="/v1", tags=["Checking"])
_JSON_LINES_TYPES = (JSON_LINES, "application/jsonl", "application/x-jsonlines")


@dataclass(frozen=True)
class _Body:
    """A request's rows, and the form in which to answer them."""

    rows: list[Row]
    form: Literal["one", "array", "lines"]

    def reply(self, results: Sequence[object], headers: Mapping[str, str] | None = None) -> Response:
        if self.form == "lines":
            return Response("".join(json.dumps(each) + "\n" for each in results), media_type=JSON_LINES)
        return json_reply(results[0], headers=headers) if self.form == "one" else json_reply(results)


def _read_body(content: bytes, kind: str, settings: Settings, name: str = "the body") -> _Body:
    rows = _at_most(settings.max_rows, read_json(name, io.BytesIO(content), settings.limits))
    if rows[0].line is not None and kind in _JSON_LINES_TYPES:
        return _Body(rows, "lines")
    if len(rows) > 1 and kind != "application/json" and any(row.error is None for row in rows):
        return _Body(rows, "lines")
    if fault := next((row for row in rows if row.error), None):
        raise InputError(f"{fault.place}: {fault.error}")
    return _Body(rows, "one" if len(rows) == 1 else "lines")


def _at_most(limit: int, items: Iterator[Any]) -> list[Any]:
    taken = list(islice(items, limit + 1))
    if len(taken) > limit:
        raise HTTPException(413, f"the body holds more than {limit:,} rows; send it in parts")
    return taken


def _error_line(row: Row, reason: object) -> dict[str, Any]:
    return {"line": row.item or row.line, "error": f"{row.place}: {reason}"}


def _choice(value: object, otherwise: object) -> object:
    """Return the verifier that a row names for itself."""
    named = value.get("verifier") if isinstance(value, Mapping) else None
    return otherwise if named is None else named


@router.post("/check", response_model=Report, openapi_extra=openapi.CHECK)
async def check_answers(
    request: Request,
    verifier: Annotated[str | None, Query(description="One that was enabled at start.")] = None,
    structured: bool = False,
    turns: Literal["last", "all"] = "last",
    format: Annotated[str | None, Query(description="Overrides recognition by shape.")] = None,
) -> Response:
    """Check a run, a transcript, an answer row or a claim row, and store the report.

    An array or JSON Lines of them is answered in the same form, with `{line, error}` for a bad row.
    """
    service, content = service_of(request), await request.body()

    def work() -> Response:
        body = _read_body(content, media_type(request), service.settings)
        check_format(format)
        return _check(service, body, verifier, turns=turns, structured=structured, format=format)

    return await service.workers.run(work)


def _check(service: Service, body: _Body, verifier: str | None, **reading: Any) -> Response:
    def read(row: Row) -> Iterator[tuple[Run, object] | dict[str, Any]]:
        try:
            if row.error:
                raise InputError(row.error)
            chosen = service.verifiers.for_answers(_choice(row.value, verifier))
            yield from (
                (run, chosen) for run in read_runs(row.value, limits=service.settings.limits, **reading)
            )
        except InputError as error:
            if body.form == "one" and row.item is None:
                raise
            yield _error_line(row, error)

    service.verifiers.for_answers(verifier)
    rows = _unpacked(body.rows)
    if body.form == "lines" or is_list_of_runs(body.rows[0].value):
        rows = join_rows(rows, service.settings.limits, reading["format"])
    planned = _at_most(service.settings.max_rows, (each for row in rows for each in read(row)))
    checked = service.check([each for each in planned if isinstance(each, tuple)])
    reports = (each.report for each in checked)
    results = [each if isinstance(each, dict) else next(reports) for each in planned]
    is_plural = len(results) != 1 or reading["turns"] == "all" or is_list_of_runs(body.rows[0].value)
    if body.form == "one" and is_plural:
        body = replace(body, form="array")
    return body.reply(results, {"Location": f"/v1/reports/{checked[0].key}"} if checked else None)


def read_pasted(service: Service, text: str) -> list[Run]:
    """Return the runs in what a person pasted. One bad row refuses them all."""
    limit, runs = service.settings.max_rows, []
    content = text.encode(errors="replace")
    rows = _unpacked(_read_body(content, "application/json", service.settings, "the text").rows)
    for row in join_rows(rows, service.settings.limits):
        try:
            if row.error:
                raise InputError(row.error)
            runs += read_runs(row.value, limits=service.settings.limits)
        except InputError as error:
            raise InputError(f"{row.place}: {error}") from None
    return _at_most(limit, iter(runs))


def _unpacked(rows: Sequence[Row]) -> Iterator[Row]:
    for row in rows:
        if is_list_of_runs(row.value):
            yield from items_of(row)
        else:
            yield row


@router.post("/fields", openapi_extra=openapi.FIELDS)
async def verify_fields(
    request: Request,
    verifier: Annotated[list[str] | None, Query(description="By default, all that were enabled.")] = None,
) -> Response:
    """Verify a field row, and store it for review.

    An array or JSON Lines of them is answered in the same form, with `{line, error}` for a bad row. A
    LangExtract document, or `{values, source}`, is answered with an array.
    """
    service, content = service_of(request), await request.body()
    return await service.workers.run(
        lambda: _verify(service, _read_body(content, media_type(request), service.settings), verifier)
    )


def _verify(service: Service, body: _Body, verifier: list[str] | None) -> Response:
    rows, first, limits = body.rows, body.rows[0].value, service.settings.limits
    sources: tuple[SupportEvidence, ...] = ()
    default: object = verifier
    document: object = None
    if body.form == "one":
        default = _choice(first, verifier)
        if isinstance(first, Mapping) and "values" in first and not is_field_row(first):
            rows, sources = [replace(rows[0], value=first["values"])], _sources(first.get("source"), limits)
            document = first.get("document")
        if rows is not body.rows or isinstance(first, list) or is_langextract(first):
            body = replace(body, form="array")
    chosen = service.verifiers.for_fields(default)
    if rows[0].value == [] and not sources:
        return body.reply([])
    own = {place: service.verifiers.for_fields(name) for place, name in _own_choices(rows, bool(sources))}
    proposals = _at_most(
        service.settings.max_rows, iter(named(read_proposals(rows, sources, limits), document))
    )
    done, keys = service.verify((row, own.get((row.line, row.item), chosen)) for row in proposals)
    if body.form != "lines" and len(done) == 1 and done[0].error and done[0].item is None:
        raise InputError(done[0].error)
    results = [_error_line(row, row.error) if row.error else row.value.to_dict() for row in done]
    return body.reply(results, {"Link": f'</v1/fields/{keys[0]}>; rel="related"'} if keys else None)


def _own_choices(rows: Sequence[Row], has_sources: bool) -> Iterator[tuple[object, object]]:
    """Yield the place of each row that names its verifiers. In an extracted object, `verifier` is a value."""
    for row in () if has_sources else rows:
        for item, value in enumerate(row.value, 1) if isinstance(row.value, list) else [(None, row.value)]:
            if (name := _choice(value, None)) is not None:
                yield (row.line, item), name


def _sources(given: object, limits: Limits) -> tuple[SupportEvidence, ...]:
    """Only strings, which are the text itself: a request never names a file."""
    listed: list[Any] = [] if given is None else given if isinstance(given, list) else [given]
    if not all(isinstance(each, str) for each in listed):
        raise InputError("source must be the document's text, or a list of texts")
    return read_sources(listed, limits)
