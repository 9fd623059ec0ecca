"""How a browser presents the token. The form needs no other route, since all of them need the token."""

import base64
import hashlib
import re
from urllib.parse import quote

from fastapi import APIRouter, Request
from markupsafe import Markup
from starlette.responses import HTMLResponse, RedirectResponse, Response

from sayso.server import access
from sayso.server.service import service_of

SIGN_IN = "/sign-in"
CHALLENGE = {"WWW-Authenticate": "Bearer"}

_STYLE = Markup(
    ":root{color-scheme:light dark;font:16px/1.5 system-ui,sans-serif}"
    "form{display:grid;gap:.6rem;max-width:22rem;margin:18vh auto;padding:0 1rem}h1,p{margin:0}"
    "input,button{font:inherit;padding:.5rem .75rem}[role=alert]{font-weight:600}"
)
_STYLE_HASH = base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()
_POLICY = (
    f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_PAGE = Markup("""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sign in · Sayso</title><style>{style}</style>
<form method="post" action="/sign-in">
<h1>Sayso</h1>
<p role="alert">{problem}</p>
<label for="token">The token that this service was started with</label>
<input id="token" name="token" type="password" autocomplete="current-password" required autofocus>
<input type="hidden" name="csrf" value="{csrf}"><input type="hidden" name="next" value="{next}">
<button>Sign in</button>
</form></html>
""")
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")

router = APIRouter(include_in_schema=False)


def sign_in_form(request: Request, next: str | None = None, problem: str = "") -> Response:
    """Return the form, with status 401. By default it leads back to the page that was asked for."""
    if next is None:
        query = request.scope["query_string"].decode("latin-1")
        next = quote(request.scope["path"]) + (query and f"?{query}") if request.method == "GET" else "/"
    page = _PAGE.format(style=_STYLE, problem=problem, csrf=access.csrf_token(request), next=next)
    return HTMLResponse(page, 401, {**CHALLENGE, "Content-Security-Policy": _POLICY})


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
        access.open_session(request, response, token)
    return response


@router.post("/sign-out")
async def sign_out() -> Response:
    response = RedirectResponse("/", 303)
    response.delete_cookie(access.SESSION_COOKIE)
    return response
