"""One answer with its label form, and the way from it to the next in a queue."""

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import RedirectResponse, Response

from sayso.labels import Label, Standing
from sayso.page.answer import AnswerView
from sayso.records import InputError
from sayso.server import access
from sayso.server.pages.answer_filters import filters_of, for_store
from sayso.server.pages.shell import linker, page_of, show
from sayso.server.service import CurrentService
from sayso.store import Store, StoredReport

router = APIRouter(include_in_schema=False)


@router.get("/answers/{key}")
def answer(request: Request, service: CurrentService, key: str) -> Response:
    form = {"by": access.remembered_name(request)}
    return _show(request, service.store, service.store.report(key), form)


def _show(
    request: Request, store: Store, stored: StoredReport, form: Mapping[str, str], problem: str = ""
) -> Response:
    filters, standing = filters_of(request), Standing(stored.report, stored.labels)
    wanted = request.query_params.get("claim") or (
        standing.least_sure if filters["queue"] == "unsure" else None
    )
    labelling = {
        "standing": standing,
        "queue": filters["queue"],
        "here": linker(f"/answers/{stored.key}", filters | page_of(request))(),
        "onward": _onward(store, stored.key, filters),
        "metadata": stored.run.metadata if stored.run else {},
        "saved": request.query_params.get("saved"),
        "form": form,
        "problem": problem,
    }
    return show(
        request,
        "answer.html",
        422 if problem else 200,
        view=AnswerView(stored.report, stored.run, stored.invalid_records, chosen=wanted),
        name="r",
        address=stored.key,
        stored_at=stored.stored_at,
        back=linker("/answers", filters | page_of(request))(),
        labelling=labelling,
    )


def _onward(store: Store, key: str, filters: dict[str, str]) -> str | None:
    """The address of the next answer in the queue or, at its end, of the queue."""
    if not filters["queue"]:
        return None
    following = store.following(key, filters["queue"], **for_store(filters))
    return linker(f"/answers/{following}" if following else "/answers", filters)()


@router.post("/answers/{key}")
async def label_answer(request: Request, service: CurrentService, key: str) -> Response:
    return await run_in_threadpool(_label, request, service.store, key, await access.read_form(request))


def _label(request: Request, store: Store, key: str, form: Mapping[str, str]) -> Response:
    stored, filters = store.report(key, with_run=False), filters_of(request)
    onward = _onward(store, key, filters)  # Found first, since a label takes the answer out of its place.
    try:
        label = _read_label(form, filters["queue"])
        standing = Standing(stored.report, store.add_label(key, label))
    except InputError as error:
        return _show(request, store, store.report(key), form, str(error))
    if onward and (standing.is_finished or label.queue == "unsure"):
        address = f"{onward}&saved=last"
    else:
        following = _unlabelled_after(label.claim_id, standing)
        address = linker(f"/answers/{key}", filters | page_of(request))(claim=following, saved="this")
    response = RedirectResponse(address, 303)
    access.remember_name(request, response, label.by)
    return response


def _read_label(form: Mapping[str, str], queue: str) -> Label:
    """A button sends its label and, for a claim, a space and that claim's id."""
    mark, _, claim_id = form.get("mark", "").partition(" ")
    if not (by := form.get("by", "").strip()):
        raise InputError("Give your name.")
    note = form.get("note", "").strip()
    given: dict[str, Any] = {"label": mark, "claim_id": claim_id or None, "queue": queue or None}
    return Label(by=by, note=note or None, **given)


def _unlabelled_after(claim_id: str | None, standing: Standing) -> str | None:
    if claim_id is None:
        return None
    order = sorted(
        standing.targets, key=lambda name: span.start if (span := standing.targets[name].span) else 0
    )
    place = order.index(claim_id)
    return next((name for name in order[place:] + order[:place] if name not in standing.claims), claim_id)
