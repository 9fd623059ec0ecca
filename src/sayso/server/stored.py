"""Reading what is stored, and deciding fields."""

import json
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response, StreamingResponse

from sayso.fields import Decision, present_field
from sayso.fields.field import ContentState, FieldStatus
from sayso.gate import Report, Verdict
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


def _page_reply(page: Page[Any], path: str) -> Response:
    items = [
        {**vars(item), "stored_at": canonical_time(item.stored_at), "location": f"{path}/{item.key}"}
        for item in page
    ]
    return json_reply({"items": items, "next": page.next, "previous": page.previous})


@router.get("/reports")
def list_reports(
    service: CurrentService,
    verdict: Verdict | None = None,
    id: Annotated[str | None, Query(description="The run's whole id.")] = None,
    id_contains: str | None = None,
    since: Annotated[datetime | None, Query(description="A date or time; UTC unless it says.")] = None,
    until: Annotated[datetime | None, Query(description="Exclusive.")] = None,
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
        limit=limit,
        after=after,
        before=before,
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


def _read_decision(content: bytes) -> tuple[Decision, int]:
    try:
        given = json.loads(content)
    except (ValueError, RecursionError):
        raise InputError("the body is not valid JSON") from None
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
