"""The list of answers, their evidence, and the box to paste one into."""

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import RedirectResponse, Response

from sayso.page.rendering import static_text
from sayso.server import access
from sayso.server.checking import read_pasted
from sayso.server.pages.answer_filters import filters_of, for_store
from sayso.server.pages.shell import linker, show, whole_text
from sayso.server.replies import as_refusal
from sayso.server.service import CurrentService, Service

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
        box=_box(service),
    )


@router.get("/answers/{key}/evidence/{number}")
def answer_evidence(service: CurrentService, key: str, number: int) -> Response:
    run = service.store.report(key).run
    return whole_text([piece.text for piece in run.evidence] if run else [], number)


def _box(service: Service, pasted: str = "", verifier: str | None = None, problem: str = "") -> object:
    names = service.verifiers.answer_names
    return {"pasted": pasted, "verifiers": names, "verifier": verifier, "problem": problem}


@router.get("/try")
def paste_box(request: Request, service: CurrentService, example: bool = False) -> Response:
    return show(request, "try.html", box=_box(service, static_text("example.json") if example else ""))


@router.post("/try")
async def check_pasted(request: Request, service: CurrentService) -> Response:
    form = await run_in_threadpool(access.parse_form, request, await request.body())
    pasted, name = form.get("pasted", ""), form.get("verifier")

    def work() -> str:
        verifier = service.verifiers.for_answers(name)
        checked = service.check([(run, verifier) for run in read_pasted(service, pasted)])
        return f"/answers/{checked[0].key}" if len(checked) == 1 else "/answers"

    try:
        return RedirectResponse(await service.workers.run(work), 303)
    except Exception as error:
        # Whatever went wrong, the person gets their text back.
        refusal = as_refusal(error)
    box = _box(service, pasted, name, refusal.detail)
    page = await run_in_threadpool(show, request, "try.html", refusal.status_code, box=box)
    page.headers.update(refusal.headers or {})
    return page
