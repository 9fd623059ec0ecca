"""Reading what is stored, labelling answers and deciding fields."""

import json
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response, StreamingResponse

from sayso.fields import Decision, present_field
from sayso.fields.field import ContentState, FieldStatus
from sayso.gate import Report, Verdict
from sayso.labels import Label, Queue, Standing
from sayso.records import InputError, wire
from sayso.records.record import canonical_time
from sayso.server import openapi
from sayso.server.replies import JSON_LINES, json_lines, json_reply, streamed
from sayso.server.service import CurrentService
from sayso.store import NotFoundError, Page, StoredField
from sayso.store.paging import DEFAULT_LIMIT, MAX_LIMIT
from sayso.store.reports import run_to_dict

router = APIRouter(prefix="/v1", tags=["Stored results"])

Limit = Annotated[int, Query(ge=1, le=MAX_LIMIT)]
After = Annotated[str | None, Query(description="An earlier page's `next`.")]
Before = Annotated[str | None, Query(description="An earlier page's `previous`.")]


@dataclass
class _Source:
    """Metadata to filter on."""

    agent: str | None = None
    version: str | None = None
    environment: str | None = None


Source = Annotated[_Source, Depends()]


def _page_reply(page: Page[Any], path: str) -> Response:
    items = [
        {**vars(item), "stored_at": canonical_time(item.stored_at), "location": f"{path}/{item.key}"}
        for item in page
    ]
    return json_reply({"items": items, "next": page.next, "previous": page.previous})


@router.get("/reports")
def list_reports(
    service: CurrentService,
    source: Source,
    verdict: Verdict | None = None,
    id: Annotated[str | None, Query(description="The run's whole id.")] = None,
    id_contains: str | None = None,
    since: Annotated[datetime | None, Query(description="A date or time; UTC unless it says.")] = None,
    until: Annotated[datetime | None, Query(description="Exclusive.")] = None,
    finding: Annotated[str | None, Query(description="A label that does not pass, or a rule.")] = None,
    tool: Annotated[str | None, Query(description="One whose result is quoted against a claim.")] = None,
    abstention: Annotated[str | None, Query(description="Why a claim went unchecked.")] = None,
    label: Literal["supported", "unsupported", "any"] | None = None,
    agrees: Annotated[bool | None, Query(description="Whether verdict and people's labels do.")] = None,
    sampled: Annotated[bool | None, Query(description="Whether labelled from the random queue.")] = None,
    queue: Annotated[Queue | None, Query(description="What is left to label, in that order.")] = None,
    limit: Limit = DEFAULT_LIMIT,
    after: After = None,
    before: Before = None,
) -> Response:
    """A page of summaries, newest first: `{items, next, previous}`."""
    page = service.store.reports(
        verdict=verdict,
        id=id,
        id_contains=id_contains,
        since=since,
        until=until,
        finding=finding,
        tool=tool,
        abstention=abstention,
        label=label,
        agrees=agrees,
        sampled=sampled,
        queue=queue,
        limit=limit,
        after=after,
        before=before,
        **vars(source),
    )
    return _page_reply(page, "/v1/reports")


@router.get("/reports/{key}", response_model=Report)
def get_report(service: CurrentService, key: str) -> Response:
    """The report as it was returned. A record that was edited since is only counted, in `invalid_records`."""
    return json_reply(service.store.report(key, with_run=False).as_json)


@router.get("/reports/{key}/run")
def get_run(service: CurrentService, key: str) -> Response:
    """What the report is about: the agent's output and its evidence."""
    if run := service.store.report(key).run:
        return json_reply(run_to_dict(run))
    raise NotFoundError("this report was imported without its run")


@router.get("/reports/{key}/labels")
def get_labels(service: CurrentService, key: str) -> Response:
    """`labels`, oldest first, and `label`, what they make of the whole answer."""
    stored = service.store.report(key, with_run=False)
    standing = Standing(stored.report, stored.labels)
    return json_reply({"label": standing.answer, "labels": [each.to_dict() for each in standing.history]})


@router.post("/reports/{key}/labels", openapi_extra=openapi.LABEL)
async def add_label(service: CurrentService, key: str, request: Request) -> Response:
    """Append a person's label for a claim or the whole answer, and return the report's labels."""
    content = await request.body()

    def work() -> Response:
        given = wire.members(_json(content), "the body", ("label", "by"), ("claim_id", "note", "queue"))
        service.store.add_label(key, Label(**given))
        return get_labels(service, key)

    return await run_in_threadpool(work)


@router.get("/labels", response_class=StreamingResponse)
def labelled_rows(service: CurrentService, source: Source, sampled: bool | None = None) -> Response:
    """JSON Lines: each labelled answer with its run, as `eval`, `calibrate` and `tune` read them."""
    return streamed(json_lines(service.store.labelled_rows(sampled=sampled, **vars(source))), JSON_LINES)


@router.get("/overview")
def get_overview(
    service: CurrentService, source: Source, since: datetime | None = None, until: datetime | None = None
) -> Response:
    """Counts of reports: by day and verdict, by what flagged them, and by people's labels."""
    return json_reply(service.store.overview(since=since, until=until, **vars(source)).to_dict())


@router.get("/fields")
def list_fields(
    service: CurrentService,
    status: FieldStatus | None = None,
    content_state: ContentState | None = None,
    limit: Limit = DEFAULT_LIMIT,
    after: After = None,
    before: Before = None,
) -> Response:
    """A page of the queue, in input order: `{items, next, previous}`."""
    page = service.store.fields(
        status=status, content_state=content_state, limit=limit, after=after, before=before
    )
    return _page_reply(page, "/v1/fields")


@router.get("/fields/{key}")
def get_field(service: CurrentService, key: str) -> Response:
    """A field as a reviewer may see it, with its evidence and decisions. It holds no score."""
    return _field_reply(service.store.field(key))


def _field_reply(stored: StoredField) -> Response:
    field = stored.field
    view = asdict(present_field(field))
    for shown, candidate in zip(view["candidates"], field.candidates, strict=True):
        shown["evidence"] = [entry.to_dict() for entry in candidate.evidence]
    about = {"key": stored.key, "stored_at": canonical_time(stored.stored_at), "seen": stored.seen}
    decided = {
        "decision": field.decision and field.decision.to_dict(),
        "decisions": [decision.to_dict() for decision in field.decisions],
    }
    return json_reply(about | view | decided)


@router.post("/fields/{key}/decisions", openapi_extra=openapi.DECISION)
async def decide(service: CurrentService, key: str, request: Request) -> Response:
    """Append a person's decision and return the field. If someone else decided first, the status is 409."""
    content = await request.body()

    def work() -> Response:
        decision, seen = _read_decision(content)
        return _field_reply(service.store.decide(key, decision, seen=seen))

    return await run_in_threadpool(work)


def _json(content: bytes) -> object:
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        raise InputError("the body is not valid JSON") from None


def _read_decision(content: bytes) -> tuple[Decision, int]:
    given = _json(content)
    found = dict(
        wire.members(given, "the body", ("action", "by"), ("reason", "candidateId", "value", "seen"))
    )
    if type(seen := found.pop("seen", 0)) is not int:
        raise InputError("seen must be a whole number")
    return Decision.from_dict({**found, "at": canonical_time(datetime.now(UTC))}), seen


@router.get("/decided", response_class=StreamingResponse)
def decided_values(service: CurrentService) -> Response:
    """JSON Lines: the decision that holds for each decided field, with its value if it was accepted."""
    return streamed(json_lines(service.store.decided_values()), JSON_LINES)


@router.get("/documents", response_class=StreamingResponse)
def document_rows(service: CurrentService) -> Response:
    """JSON Lines: each document's accepted values, in the shape that was extracted. The rest are marked."""
    return streamed(json_lines(row.to_dict() for row in service.store.document_rows()), JSON_LINES)
