"""The token, the session that stands for it in a browser, and the secret that ties a form to its browser."""

import hmac
import secrets
from urllib.parse import parse_qsl, quote, unquote

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from sayso.server.service import service_of

SESSION_COOKIE, CSRF_COOKIE, CSRF_FIELD, CSRF_HEADER = "sayso_session", "sayso_csrf", "csrf", "x-csrf-token"
SESSION_SECONDS = 12 * 3600
_NAME_COOKIE, _NAME_CHARACTERS = "sayso_name", 200
_MAX_FORM_FIELDS = 2000


def matches(given: str, expected: str) -> bool:
    """Compare in constant time."""
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode(errors="replace"))


def _signature(token: str | None, *parts: str) -> str:
    return hmac.new((token or "").encode(), repr(parts).encode(), "sha256").hexdigest()


async def is_admitted(request: Request, token: str) -> bool:
    """Whether the request has the token, or a session that was opened with it and has not ended."""
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return matches(given.strip(), token)
    # The signature comes first, so that a stranger's cookie never reaches the store.
    secret, _, signature = request.cookies.get(SESSION_COOKIE, "").partition(".")
    is_ours = matches(signature, _signature(token, "session", secret))
    return is_ours and await run_in_threadpool(service_of(request).store._has_session, secret)


async def open_session(request: Request, response: Response, token: str) -> None:
    """The cookie does not hold the token. Every process with the same token and store accepts it."""
    secret = secrets.token_urlsafe(24)
    await run_in_threadpool(service_of(request).store._begin_session, secret, SESSION_SECONDS)
    set_cookie(request, response, SESSION_COOKIE, f"{secret}.{_signature(token, 'session', secret)}")


async def close_session(request: Request, response: Response) -> None:
    """End the session itself, and so every copy of its cookie."""
    secret = request.cookies.get(SESSION_COOKIE, "").partition(".")[0]
    await run_in_threadpool(service_of(request).store._end_session, secret)
    response.delete_cookie(SESSION_COOKIE)


def set_cookie(request: Request, response: Response, name: str, value: str) -> None:
    # Lax, so that a link to a report works from a chat or a mail. No GET changes anything.
    is_https = request.scope["scheme"] == "https" or request.headers.get("origin", "").startswith("https:")
    response.set_cookie(name, value, httponly=True, samesite="lax", secure=is_https)


def remember_name(request: Request, response: Response, name: str) -> None:
    """Keep what a reviewer typed, to fill in their next form. It proves nothing."""
    set_cookie(request, response, _NAME_COOKIE, quote(name[:_NAME_CHARACTERS], safe=""))


def remembered_name(request: Request) -> str:
    return unquote(request.cookies.get(_NAME_COOKIE, ""))


def csrf_token(request: Request) -> str:
    """Return the value for a form's hidden `csrf` field, or for a script's `X-CSRF-Token` header."""
    state = request.scope["state"]
    nonce = request.cookies.get(CSRF_COOKIE) or state.setdefault(CSRF_COOKIE, secrets.token_urlsafe(24))
    return _signature(request.app.state.service.settings.token, "form", nonce)


def check_csrf(request: Request, body: bytes) -> None:
    given = request.headers.get(CSRF_HEADER) or parse_form(request, body).get(CSRF_FIELD, "")
    if not request.cookies.get(CSRF_COOKIE) or not matches(given, csrf_token(request)):
        raise HTTPException(403, "the form's CSRF token is missing or stale; reload the page and try again")


def media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


def parse_form(request: Request, body: bytes) -> dict[str, str]:
    if media_type(request) != "application/x-www-form-urlencoded":
        return {}
    try:
        return dict(parse_qsl(body.decode(), keep_blank_values=True, max_num_fields=_MAX_FORM_FIELDS))
    except ValueError:
        raise HTTPException(422, "the form cannot be read") from None


async def read_form(request: Request) -> dict[str, str]:
    """Return a posted form's fields. The guard has already checked its size and its CSRF token."""
    return parse_form(request, await request.body())
