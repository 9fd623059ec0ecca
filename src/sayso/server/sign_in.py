"""How a browser presents the token. The form needs no other route, since all of them need the token."""

import re
from urllib.parse import quote

from fastapi import APIRouter, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from sayso.page.rendering import inline, render
from sayso.server import access
from sayso.server.service import service_of

SIGN_IN = "/sign-in"
CHALLENGE = {"WWW-Authenticate": "Bearer"}

_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")

router = APIRouter(include_in_schema=False)


def sign_in_form(request: Request, next: str | None = None, problem: str = "") -> Response:
    """Return the form, with status 401. By default it leads back to the page that was asked for."""
    if next is None:
        query = request.scope["query_string"].decode("latin-1")
        next = quote(request.scope["path"]) + (query and f"?{query}") if request.method == "GET" else "/"
    style, source = inline("base.css", "lists.css")
    policy = (
        f"default-src 'none'; style-src {source}; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )
    page = render("sign_in.html", style=style, problem=problem, csrf=access.csrf_token(request), next=next)
    return HTMLResponse(page, 401, {**CHALLENGE, "Content-Security-Policy": policy})


@router.get(SIGN_IN)
async def already_signed_in() -> Response:
    return RedirectResponse("/", 303)


@router.post(SIGN_IN)
async def sign_in(request: Request) -> Response:
    form, token = await access.read_form(request), service_of(request).settings.token
    next = form["next"] if _OWN_PATH.fullmatch(form.get("next", "")) else "/"
    if token and not access.matches(form.get("token", "").strip(), token):
        return sign_in_form(request, next, "That is not the token.")
    response = RedirectResponse(next, 303)
    if token:
        await access.open_session(request, response, token)
    return response


@router.post("/sign-out")
async def sign_out(request: Request) -> Response:
    response = RedirectResponse("/", 303)
    await access.close_session(request, response)
    return response
