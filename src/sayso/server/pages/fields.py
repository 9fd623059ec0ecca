"""The queue of fields, one field with its decision form, and the export of what was decided."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import RedirectResponse, Response

from sayso.fields import AlreadyDecidedError, Decision, Field
from sayso.fields.spreadsheet import decided_csv
from sayso.page.field import FieldPage, sources_of
from sayso.records import InputError
from sayso.server import access
from sayso.server.pages.shell import linker, show, whole_text
from sayso.server.replies import JSON_LINES, json_lines, streamed
from sayso.server.service import CurrentService
from sayso.store import FieldSummary, NotFoundError, Page, Store, StoredField

_EARLIER, _LATER = 4, 8

router = APIRouter(include_in_schema=False)


def _filters(request: Request) -> dict[str, Any]:
    return {name: request.query_params.get(name, "") for name in ("status", "content_state")}


def _queue(store: Store, request: Request, **window: Any) -> Page[FieldSummary]:
    return store.fields(**(window | _filters(request)))


def _show_in_queue(
    request: Request, store: Store, template: str, status: int = 200, **values: Any
) -> Response:
    filters, saved = _filters(request), None
    if key := request.query_params.get("saved"):
        with suppress(NotFoundError):
            saved = store.field(key)
    link = linker("/fields", filters)
    return show(request, template, status, filters=filters, link=link, saved=saved, **values)


@router.get("/fields")
def fields(
    request: Request, service: CurrentService, after: str | None = None, before: str | None = None
) -> Response:
    store = service.store
    page = _queue(store, request, after=after, before=before)
    return _show_in_queue(request, store, "fields.html", page=page, counts=store.count_fields())


@router.get("/fields/{key}")
def field(request: Request, service: CurrentService, key: str) -> Response:
    form = {"by": access.remembered_name(request)}
    return _show_field(request, service.store, service.store.field(key), form)


def _show_field(
    request: Request,
    store: Store,
    stored: StoredField,
    form: Mapping[str, str],
    problem: str = "",
    status: int = 200,
) -> Response:
    return _show_in_queue(
        request,
        store,
        "field.html",
        status,
        key=stored.key,
        shown=FieldPage(stored.field),
        earlier=_queue(store, request, before=stored.cursor, limit=_EARLIER).items,
        later=_queue(store, request, after=stored.cursor, limit=_LATER).items,
        form=form,
        problem=problem,
        is_conflict=status == 409,
    )


@router.get("/fields/{key}/evidence/{number}")
def field_evidence(service: CurrentService, key: str, number: int) -> Response:
    return whole_text([entry.excerpt for entry in sources_of(service.store.field(key).field)], number)


@router.post("/fields/{key}")
async def decide_field(request: Request, service: CurrentService, key: str) -> Response:
    return await run_in_threadpool(_decide, request, service.store, key, await access.read_form(request))


def _decide(request: Request, store: Store, key: str, form: Mapping[str, str]) -> Response:
    stored = store.field(key)
    following = _queue(store, request, after=stored.cursor, limit=1).items
    try:
        # Before the form's own faults: the form that comes back with one counts as having seen everything.
        if form.get("seen") != str(stored.seen):
            raise AlreadyDecidedError
        decision = _read_decision(form, stored.field)
        store.decide(key, decision, seen=stored.seen)
    except AlreadyDecidedError:
        stored = store.field(key)
        who = held.by if (held := stored.field.decision) else "Someone"
        problem = f"{who} decided this field while you had it open. That decision stands, and is shown below."
        return _show_field(request, store, stored, form, problem, 409)
    except InputError as error:
        return _show_field(request, store, stored, form, str(error), 422)
    link = linker(f"/fields/{following[0].key}" if following else "/fields", _filters(request))
    response = RedirectResponse(link(saved=key), 303)
    access.remember_name(request, response, decision.by)
    return response


def _read_decision(form: Mapping[str, str], field: Field) -> Decision:
    action: Any = form.get("action")
    by, reason = form.get("by", "").strip(), form.get("reason", "").strip()
    candidate_id = None
    if action in ("accept", "edit"):
        ids = {str(number): each.id for number, each in enumerate(field.candidates, 1)}
        if not (candidate_id := ids.get(form.get("candidate", ""))):
            raise InputError(f"Choose the candidate to {action}.")
    if not by:
        raise InputError("Give your name.")
    if action == "could_not_confirm" and not reason:
        raise InputError("Say why you could not confirm it.")
    value = _edited_value(form) if action == "edit" else None
    return Decision(action=action, by=by, reason=reason or None, candidate_id=candidate_id, value=value)


def _edited_value(form: Mapping[str, str]) -> object:
    typed = form.get("value", "").replace("\r\n", "\n").strip()
    if not typed:
        raise InputError('Give the edited value. For none, write null and read it as "Number or JSON".')
    try:
        return json.loads(typed) if form.get("kind") == "json" else typed
    except (ValueError, RecursionError):
        raise InputError(
            'The edited value is not a number or JSON. Write a number as 1284.5, or read it as "Text".'
        ) from None


@router.get("/decided.csv")
def decided_as_csv(service: CurrentService) -> Response:
    return streamed(decided_csv(service.store.decided_values()), "text/csv", _download("decided.csv"))


@router.get("/decided.jsonl")
def decided_as_json_lines(service: CurrentService) -> Response:
    return streamed(json_lines(service.store.decided_values()), JSON_LINES, _download("decided.jsonl"))


def _download(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}
