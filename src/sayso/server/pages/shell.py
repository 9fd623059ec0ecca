"""What every page shares: its frame, its static files, its links and its form of an error."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, Request
from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response

from sayso.gate.shapes import well_formed
from sayso.page.rendering import render, static_text
from sayso.server import access
from sayso.server.replies import as_refusal, error_reply

_STATIC = {
    "page.css": (
        "text/css",
        ("base.css", "sources.css", "answer.css", "lists.css", "field.css", "labelling.css", "overview.css"),
    ),
    "page.js": ("text/javascript", ("choose.js", "forms.js", "decisions.js", "labelling.js")),
    "icon.svg": ("image/svg+xml", ("icon.svg",)),
}

router = APIRouter(include_in_schema=False)


@router.get("/")
async def home() -> Response:
    return RedirectResponse("/answers", 303)


@router.get("/static/{name}")
async def static_file(name: str) -> Response:
    if name not in _STATIC:
        raise HTTPException(404)
    kind, parts = _STATIC[name]
    return Response(static_text(*parts), 200, {"Cache-Control": "private, max-age=31536000"}, kind)


@cache
def _static_addresses() -> dict[str, str]:
    """An address changes with its file's content, so a browser may keep the file."""
    return {
        name: f"/static/{name}?v={hashlib.sha256(static_text(*parts).encode()).hexdigest()[:12]}"
        for name, (_, parts) in _STATIC.items()
    }


def show(request: Request, template: str, status: int = 200, **values: object) -> Response:
    frame = {
        "static": _static_addresses(),
        "back": "",
        "path": request.scope["path"],
        "csrf": partial(access.csrf_token, request),
        "is_signed_in": access.SESSION_COOKIE in request.cookies,
    }
    return HTMLResponse(render(template, **(frame | values)), status)


def linker(default_path: str, filters: Mapping[str, str]) -> Callable[..., str]:
    """Return a function that makes addresses which keep these filters, less those that it sets to `None`."""

    def link(path: str = default_path, **changes: str | None) -> str:
        query = urlencode({name: each for name, each in {**filters, **changes}.items() if each})
        return f"{path}?{query}" if query else path

    return link


def page_of(request: Request) -> dict[str, Any]:
    """Return the cursors that say which page of a list the person is on, or came from."""
    return {name: request.query_params.get(name) for name in ("after", "before")}


class ListPlace:
    """A list's filters and page, which ride on the address of each thing that is opened from it."""

    def __init__(self, request: Request, path: str, *names: str) -> None:
        self.filters: dict[str, Any] = {name: request.query_params.get(name, "") for name in names}
        self.page = page_of(request)
        self.link = linker(path, self.filters | self.page)
        self.relist = linker(path, self.filters)
        """For another page of the list, or other filters."""

    def for_template(self) -> dict[str, Any]:
        return {
            "filters": self.filters | self.page,
            "link": self.link,
            "relist": self.relist,
            "back": self.link(),
        }


def whole_text(texts: Sequence[str], number: int) -> Response:
    if not 1 <= number <= len(texts):
        raise HTTPException(404, "there is no evidence with this number")
    return PlainTextResponse(well_formed(texts[number - 1]))


def failure(request: Request, error: Exception) -> Response:
    """Return a page for a person who browses, and JSON for any other caller."""
    if request.scope["path"].startswith("/v1/") or "text/html" not in request.headers.get("accept", ""):
        return error_reply(error)
    refusal = as_refusal(error)
    phrase = HTTPStatus(refusal.status_code).phrase
    page = show(request, "error.html", refusal.status_code, phrase=phrase, detail=refusal.detail)
    page.headers.update(refusal.headers or {})
    return page
