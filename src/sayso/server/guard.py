"""Every request passes here before any route sees it, so a new route is safe without doing anything."""

import logging
from time import perf_counter

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Receive, Scope, Send

from sayso.server import access, origins
from sayso.server.exchange import Exchange, InProgress
from sayso.server.pages.shell import failure
from sayso.server.replies import JSON_LINES, overloaded
from sayso.server.service import Service
from sayso.server.sign_in import CHALLENGE, SIGN_IN, sign_in_form

HEALTH = "/healthz"
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
_KNOWN_METHODS = (*_SAFE_METHODS, "POST", "PUT", "PATCH", "DELETE")
_BROWSER_HEADERS = ("origin", "sec-fetch-site", "cookie")
_SPARE_REQUESTS = 256
_SIGN_IN_BYTES = 16_384

_log = logging.getLogger("sayso.server.requests")


class Guard:
    """ASGI middleware for Host, Origin, the token, CSRF, limits, headers, the log and the metrics."""

    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app, self._metrics, self._settings = app, service.metrics, service.settings
        self._held = InProgress(service.settings)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        scope["state"] = dict(scope.get("state", ()))
        exchange, began = Exchange(scope, receive, send), perf_counter()
        try:
            await self._serve(exchange)
        except ClientDisconnect:
            pass
        except Exception as error:
            reply = failure(exchange.request, error)
            if not exchange.status:
                await exchange.refuse(reply)
        finally:
            self._held.pop(exchange, None)
            self._note(scope, exchange.status or 499, perf_counter() - began)
        return None

    async def _serve(self, exchange: Exchange) -> None:
        request, settings = exchange.request, self._settings
        path, is_safe = request.scope["path"], request.method in _SAFE_METHODS
        origins.check_host(request.headers, settings)
        origins.check_origin(request.headers, settings, is_safe_method=is_safe)
        is_health, is_sign_in = path == HEALTH and is_safe, (request.method, path) == ("POST", SIGN_IN)
        is_open = is_health or is_sign_in
        if settings.token and not (is_open or await access.is_admitted(request, settings.token)):
            if "text/html" in request.headers.get("accept", ""):
                return await exchange.refuse(sign_in_form(request))
            raise HTTPException(401, "send the token as `Authorization: Bearer TOKEN`", CHALLENGE)
        if not is_health and len(self._held) >= settings.concurrency + settings.queue + _SPARE_REQUESTS:
            raise overloaded()
        body = b""
        if not is_safe:
            body = await self._held.read_body(
                exchange, _SIGN_IN_BYTES if is_sign_in else settings.max_body_bytes
            )
            if _could_be_a_form(request):
                access.check_csrf(request, body)
        self._held[exchange] = len(body)
        return await self._app(request.scope, exchange.replay(body), exchange.send)

    def _note(self, scope: Scope, status: int, seconds: float) -> None:
        """The route's pattern stands in for the URL, which may hold anything."""
        method = scope["method"] if scope["method"] in _KNOWN_METHODS else "OTHER"
        route = getattr(scope.get("route"), "path", "-")
        self._metrics.replied(method, route, status, seconds)
        _log.info("%s %s %d %.0f ms", method, route, status, seconds * 1000)


def _could_be_a_form(request: Request) -> bool:
    """A program's call to the API is not one. Nor is JSON, which another site's page cannot send unasked."""
    if not request.scope["path"].startswith("/v1/"):
        return True
    is_from_a_browser = any(name in request.headers for name in _BROWSER_HEADERS)
    return is_from_a_browser and access.media_type(request) not in ("application/json", JSON_LINES)
