"""The list of answers, and their evidence."""

from fastapi import APIRouter, Request
from starlette.responses import Response

from sayso.server.pages.answer_filters import filters_of, for_store
from sayso.server.pages.shell import linker, show, whole_text
from sayso.server.pages.trying import boxes
from sayso.server.service import CurrentService

router = APIRouter(include_in_schema=False)


@router.get("/answers")
def answers(
    request: Request, service: CurrentService, after: str | None = None, before: str | None = None
) -> Response:
    store, filters = service.store, filters_of(request)
    return show(
        request,
        "answers.html",
        page=store.reports(**for_store(filters), queue=filters["queue"], after=after, before=before),
        counts=store.count_reports(**for_store(filters, "verdict")),
        has_answers=bool(store.reports(limit=1).items),
        filters=filters,
        link=linker("/answers", filters),
        place={"after": after, "before": before},
        box=boxes(service, {}),
    )


@router.get("/answers/{key}/evidence/{number}")
def answer_evidence(service: CurrentService, key: str, number: int) -> Response:
    run = service.store.report(key).run
    return whole_text([piece.text for piece in run.evidence] if run else [], number)
