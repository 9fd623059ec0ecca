"""The list of answers, one answer, and the box to paste one into."""

from datetime import date, datetime, time, timedelta

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import RedirectResponse, Response

from sayso.page.answer import AnswerView
from sayso.page.rendering import static_text
from sayso.records import InputError
from sayso.server import access
from sayso.server.checking import read_pasted
from sayso.server.pages.shell import linker, show, whole_text
from sayso.server.replies import as_refusal
from sayso.server.service import CurrentService, Service

router = APIRouter(include_in_schema=False)


@router.get("/answers")
def answers(
    request: Request,
    service: CurrentService,
    verdict: str = "",
    id_contains: str = "",
    first_day: str = "",
    last_day: str = "",
    after: str | None = None,
    before: str | None = None,
) -> Response:
    filters = {"verdict": verdict, "id_contains": id_contains, "first_day": first_day, "last_day": last_day}
    page = service.store.reports(
        verdict=verdict,
        id_contains=id_contains.strip(),
        since=_midnight(first_day, 0),
        until=_midnight(last_day, 1),
        after=after,
        before=before,
    )
    counts, link = service.store.count_reports(), linker("/answers", filters)
    return show(
        request, "answers.html", page=page, counts=counts, filters=filters, link=link, box=_box(service)
    )


def _midnight(day: str, days_later: int) -> datetime | None:
    try:
        return datetime.combine(date.fromisoformat(day), time()) + timedelta(days_later) if day else None
    except OverflowError:
        return None
    except ValueError:
        raise InputError("a day must be written as 2031-03-04") from None


@router.get("/answers/{key}")
def answer(request: Request, service: CurrentService, key: str) -> Response:
    stored = service.store.report(key)
    view = AnswerView(stored.report, stored.run, stored.invalid_records)
    return show(request, "answer.html", view=view, name="r", address=key, stored_at=stored.stored_at)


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
