"""The queue of fields, and one field with its decision form."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import RedirectResponse, Response

from sayso.fields import AlreadyDecidedError
from sayso.page.field import Review, sources_of
from sayso.records import InputError
from sayso.server import access
from sayso.server.pages.decisions import read_decision
from sayso.server.pages.shell import ListPlace, show, whole_text
from sayso.server.service import CurrentService
from sayso.store import FieldSummary, NotFoundError, Page, Store

_EARLIER, _LATER = 4, 8

router = APIRouter(include_in_schema=False)


def _place(request: Request) -> ListPlace:
    return ListPlace(request, "/fields", "status", "content_state")


def _queue(store: Store, request: Request, **window: Any) -> Page[FieldSummary]:
    return store.fields(**(window | _place(request).filters))


def _show(request: Request, store: Store, template: str, status: int = 200, **values: Any) -> Response:
    saved = None
    if key := request.query_params.get("saved"):
        with suppress(NotFoundError):
            field = store.field(key).field
            outcome = f"is now “{field.status.replace('_', ' ')}”"
            saved = {"path": f"/fields/{key}", "name": field.name, "outcome": outcome}
    return show(request, template, status, **_place(request).for_template(), saved=saved, **values)


@router.get("/fields")
def fields(request: Request, service: CurrentService, content_state: str = "") -> Response:
    store = service.store
    page = _queue(store, request, **_place(request).page)
    return _show(
        request, store, "fields.html", page=page, counts=store.count_fields(content_state=content_state)
    )


@router.get("/fields/{key}")
def field(request: Request, service: CurrentService, key: str) -> Response:
    return _show_field(request, service.store, key, {"by": access.remembered_name(request)})


def _show_field(
    request: Request, store: Store, key: str, form: Mapping[str, str], problem: str = "", status: int = 200
) -> Response:
    stored = store.field(key)
    return _show(
        request,
        store,
        "field.html",
        status,
        review=Review({key: stored.field}),
        document=stored.document,
        document_key=stored.document_key,
        superseded_by=stored.superseded_by,
        earlier=_queue(store, request, before=stored.cursor, limit=_EARLIER).items,
        later=_queue(store, request, after=stored.cursor, limit=_LATER).items,
        form=form,
        problem=problem,
    )


@router.get("/fields/{key}/evidence/{number}")
def field_evidence(service: CurrentService, key: str, number: int) -> Response:
    return whole_text([entry.excerpt for entry in sources_of([service.store.field(key).field])], number)


@router.post("/fields/{key}")
async def decide_field(request: Request, service: CurrentService, key: str) -> Response:
    return await run_in_threadpool(_decide, request, service.store, key, await access.read_form(request))


def _decide(request: Request, store: Store, key: str, form: Mapping[str, str]) -> Response:
    stored, by = store.field(key), form.get("by", "").strip()
    following = _queue(store, request, after=stored.cursor, limit=1).items
    try:
        store.decide(key, read_decision(form, stored, by), seen=stored.seen)
    except InputError as error:
        status = 409 if isinstance(error, AlreadyDecidedError) else 422
        return _show_field(request, store, key, form, str(error), status)
    onward = f"/fields/{following[0].key}" if following else "/fields"
    response = RedirectResponse(_place(request).link(onward, saved=key), 303)
    access.remember_name(request, response, by)
    return response
