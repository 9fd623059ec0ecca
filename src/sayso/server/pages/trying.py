"""Try it: an answer and its evidence as plain text, or a pasted transcript."""

from collections.abc import Mapping
from pathlib import Path

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import RedirectResponse, Response

from sayso.formats import read_runs
from sayso.formats.files.sources import text_in
from sayso.gate import Run
from sayso.page.rendering import static_text
from sayso.records import InputError
from sayso.server import access
from sayso.server.checking import read_pasted
from sayso.server.pages.shell import show
from sayso.server.replies import as_refusal, json_reply
from sayso.server.service import CurrentService, Service

_EXAMPLE = {
    "question": "Is my hotel booking H-2291 confirmed?",
    "answer": "Booking H-2291 is confirmed. Check-in is on 12 May 2031. The total is €450. "
    "Breakfast is included.",
    "evidence": "Booking H-2291 is confirmed.\nHotel: Casa do Rio, Lisbon\nCheck-in is on 12 May 2031.\n"
    "Nights: 3\nThe total is €420.",
}

router = APIRouter(include_in_schema=False)


def boxes(service: Service, form: Mapping[str, str], problem: str = "") -> object:
    return {"form": form, "verifiers": service.verifiers.answer_names, "problem": problem}


@router.get("/try")
def try_it(
    request: Request, service: CurrentService, example: bool = False, transcript: bool = False
) -> Response:
    form = _EXAMPLE if example else {}
    if transcript:
        form = {"pasted": static_text("example.json") if example else ""}
    return show(request, "try.html", box=boxes(service, form))


@router.post("/try")
async def check_it(request: Request, service: CurrentService) -> Response:
    form = await run_in_threadpool(access.parse_form, request, await request.body())

    def work() -> str:
        verifier = service.verifiers.for_answers(form.get("verifier"))
        checked = service.check([(run, verifier) for run in _read(service, form)])
        return f"/answers/{checked[0].key}" if len(checked) == 1 else "/answers"

    try:
        return RedirectResponse(await service.workers.run(work), 303)
    except Exception as error:
        # Whatever went wrong, the person gets their text back.
        refusal = as_refusal(error)
    box = boxes(service, form, refusal.detail)
    page = await run_in_threadpool(show, request, "try.html", refusal.status_code, box=box)
    page.headers.update(refusal.headers or {})
    return page


def _read(service: Service, form: Mapping[str, str]) -> list[Run]:
    answer, evidence, question, pasted = (
        form.get(name, "").replace("\r\n", "\n").strip()
        for name in ("answer", "evidence", "question", "pasted")
    )
    if "pasted" in form:
        if not _is_json(pasted):
            raise InputError(
                "A transcript is JSON. For an answer and its source as prose, choose Plain text."
            )
        return read_pasted(service, pasted)
    if _is_json(answer) and not evidence:
        return read_pasted(service, answer)
    if not answer or not evidence:
        raise InputError("Give both the answer and the evidence that it should rest on.")
    row = {"answer": answer, "question": question or None, "documents": [{"id": "1", "text": evidence}]}
    return list(read_runs(row, limits=service.settings.limits))


def _is_json(text: str) -> bool:
    return text.lstrip("\ufeff").startswith(("{", "["))


@router.post("/try/text")
async def text_of_file(request: Request, service: CurrentService, name: str = "the file") -> Response:
    """For the file picker, so that a file is read as the command line reads it. The name is only a label."""
    content = await request.body()
    return json_reply({"text": await service.workers.run(lambda: text_in(content, Path(name)))})
