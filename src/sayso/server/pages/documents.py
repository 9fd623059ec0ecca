"""The queue of documents, and one document with a decision for each of its fields."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from math import ceil
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import RedirectResponse, Response

from sayso.fields import AlreadyDecidedError, Decision
from sayso.page.field import Review, sources_of
from sayso.records import InputError
from sayso.server import access
from sayso.server.pages.decisions import read_decision
from sayso.server.pages.shell import ListPlace, show, whole_text
from sayso.server.service import CurrentService
from sayso.store import NotFoundError, Store, StoredDocument, StoredField

FIELDS_A_PAGE = 120

router = APIRouter(include_in_schema=False)
_Part = Annotated[int, Query(ge=1)]


def _place(request: Request) -> ListPlace:
    return ListPlace(request, "/documents", "status", "order")


def _is_flagged_first(request: Request) -> bool:
    return request.query_params.get("order") == "flagged"


def _open(store: Store, key: str, part: int) -> StoredDocument:
    return store.document(key, slice((part - 1) * FIELDS_A_PAGE, part * FIELDS_A_PAGE))


def _show(request: Request, store: Store, template: str, status: int = 200, **values: Any) -> Response:
    saved = None
    if key := request.query_params.get("saved"):
        with suppress(NotFoundError):
            field = store.field(key)
            saved = {
                "path": f"/documents/{field.document_key}",
                "name": field.document,
                "outcome": "has your decisions",
            }
    return show(request, template, status, **_place(request).for_template(), saved=saved, **values)


@router.get("/documents")
def documents(request: Request, service: CurrentService, status: str = "") -> Response:
    page = service.store.documents(
        status=status, flagged_first=_is_flagged_first(request), **_place(request).page
    )
    return _show(request, service.store, "documents.html", page=page)


@router.get("/documents/{key}")
def document(request: Request, service: CurrentService, key: str, part: _Part = 1) -> Response:
    return _show_document(request, service.store, key, part, {"by": access.remembered_name(request)}, {})


def _show_document(
    request: Request,
    store: Store,
    key: str,
    part: int,
    form: Mapping[str, str],
    faults: Mapping[str, InputError],
) -> Response:
    stored = _open(store, key, part)
    is_conflict = any(isinstance(each, AlreadyDecidedError) for each in faults.values())
    return _show(
        request,
        store,
        "document.html",
        409 if is_conflict else 422 if faults else 200,
        key=key,
        name=stored.name,
        review=Review({each.key: each.field for each in stored.fields}),
        part=part,
        last_part=ceil(stored.size / FIELDS_A_PAGE),
        form=form,
        problems={field: str(error) for field, error in faults.items()},
    )


@router.get("/documents/{key}/{part}/evidence/{number}")
def document_evidence(service: CurrentService, key: str, part: int, number: int) -> Response:
    fields = (each.field for each in _open(service.store, key, part).fields)
    return whole_text([entry.excerpt for entry in sources_of(fields)], number)


@router.get("/documents/{key}/next")
def next_document(request: Request, service: CurrentService, key: str) -> Response:
    following = _following(request, service.store, _open(service.store, key, 1))
    return RedirectResponse(_place(request).link(following), 303)


def _following(request: Request, store: Store, stored: StoredDocument) -> str:
    """Return the address of the next document to review, or else that of the list."""
    flagged_first = _is_flagged_first(request)
    after = stored.cursor(flagged_first=flagged_first)
    later = store.documents(status="pending", flagged_first=flagged_first, after=after, limit=2)
    return next((f"/documents/{each.key}" for each in later if each.key != stored.key), "/documents")


@router.post("/documents/{key}")
async def decide_document(request: Request, service: CurrentService, key: str, part: _Part = 1) -> Response:
    return await run_in_threadpool(
        _decide, request, service.store, key, part, await access.read_form(request)
    )


def _decide(request: Request, store: Store, key: str, part: int, form: Mapping[str, str]) -> Response:
    stored, by = _open(store, key, part), form.get("by", "").strip()
    fields = {each.key: each for each in stored.fields}
    decisions, faults = _read_decisions(form, fields, by)
    if not faults:
        try:
            store.decide_all({name: (each, fields[name].seen) for name, each in decisions.items()})
        except AlreadyDecidedError as error:
            faults = {"": error}
    if faults:
        return _show_document(request, store, key, part, form, faults)

    link, saved = _place(request).link, next(iter(decisions))
    if any(each.field.status == "pending" and name not in decisions for name, each in fields.items()):
        address = link(f"/documents/{key}", part=part, saved=saved)
    elif part * FIELDS_A_PAGE < stored.size:
        address = link(f"/documents/{key}", part=part + 1, saved=saved)
    else:
        address = link(_following(request, store, stored), saved=saved)
    response = RedirectResponse(address, 303)
    access.remember_name(request, response, by)
    return response


def _read_decisions(
    form: Mapping[str, str], fields: Mapping[str, StoredField], by: str
) -> tuple[dict[str, Decision], dict[str, InputError]]:
    """A control is named `KEY.NAME`. A field with neither a tick nor an action is left as it is."""
    controls: dict[str, dict[str, str]] = defaultdict(dict)
    for name, given in form.items():
        key, _, control = name.partition(".")
        controls[key][control] = given
    chosen = {key: own for key, own in controls.items() if own.get("tick") or own.get("action")}
    if not chosen or not by:
        return {}, {"": InputError("Give your name." if chosen else "Tick the values that are right first.")}
    decisions: dict[str, Decision] = {}
    faults: dict[str, InputError] = {}
    for key, own in chosen.items():
        if key not in fields:
            faults[key] = AlreadyDecidedError(
                "A field was changed or deleted while you had it open. Look again."
            )
            continue
        try:
            if own.get("tick") and own.get("action"):
                raise InputError("It is ticked, and has another decision too. Keep one.")
            own = {**own, "action": "accept", "reason": ""} if own.get("tick") else own
            decisions[key] = read_decision(own, fields[key], by)
        except InputError as error:
            faults[key] = type(error)(f"{fields[key].field.name}: {error}")
    return decisions, faults
