"""Every request passes here before any route sees it, so a new route is safe without doing anything."""

import asyncio
import logging
from contextlib import suppress
from time import perf_counter

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sayso.server import access, origins
from sayso.server.pages.shell import failure
from sayso.server.replies import JSON_LINES, overloaded
from sayso.server.service import Service
from sayso.server.sign_in import CHALLENGE, SIGN_IN, sign_in_form

HEALTH = "/healthz"
SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    # Not no-referrer, under which a browser sends our own forms with the Origin `null`.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
_KNOWN_METHODS = (*_SAFE_METHODS, "POST", "PUT", "PATCH", "DELETE")
_BROWSER_HEADERS = ("origin", "sec-fetch-site", "cookie")
_SPARE_REQUESTS = 256
_FULL_BODIES_HELD = 8
_SIGN_IN_BYTES = 16_384
_DISCARD_SECONDS = 5

_log = logging.getLogger("sayso.server.requests")


class Guard:
    """ASGI middleware for Host, Origin, the token, CSRF, limits, headers, the log and the metrics."""

    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app, self._metrics, self._settings = app, service.metrics, service.settings
        self._held: dict[_Exchange, int] = {}
        """The requests in progress, each with the bytes of its body."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        scope["state"] = dict(scope.get("state", ()))
        exchange, began = _Exchange(scope, receive, send), perf_counter()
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

    async def _serve(self, exchange: "_Exchange") -> None:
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
            body = await self._read_body(exchange, _SIGN_IN_BYTES if is_sign_in else settings.max_body_bytes)
            if _could_be_a_form(request):
                access.check_csrf(request, body)
        self._held[exchange] = len(body)
        return await self._app(request.scope, exchange.replay(body), exchange.send)

    async def _read_body(self, exchange: "_Exchange", limit: int) -> bytes:
        """Count what arrives: a chunked body declares no length."""
        too_large = HTTPException(413, f"the body is larger than {limit:,} bytes")
        declared = exchange.request.headers.get("content-length", "")
        if declared.isdecimal() and int(declared) > limit:
            raise too_large
        chunks, size, self._held[exchange] = [], 0, 0
        budget = max(self._settings.max_body_bytes, 2**25) * _FULL_BODIES_HELD
        try:
            async with asyncio.timeout(self._settings.body_seconds):
                while exchange.has_more:
                    chunks.append(await exchange.next_chunk())
                    self._held[exchange] = size = size + len(chunks[-1])
                    if size > limit:
                        raise too_large
                    if sum(self._held.values()) > budget:
                        raise overloaded()
        except TimeoutError:
            raise HTTPException(408, "the body did not arrive in time", {"Connection": "close"}) from None
        return b"".join(chunks)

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


class _Exchange:
    """One request and its reply."""

    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.request, self.status, self.has_more = Request(scope), 0, True
        self._receive, self._send = receive, send
        self._is_sending = "expect" not in self.request.headers

    async def next_chunk(self) -> bytes:
        self._is_sending, message = True, await self._receive()
        if message["type"] != "http.request":
            raise ClientDisconnect
        self.has_more = message.get("more_body", False)
        return bytes(message.get("body", b""))

    def replay(self, body: bytes) -> Receive:
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive() -> Message:
            return unread.pop() if unread else await self._receive()

        return receive

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.status, headers = message["status"], MutableHeaders(scope=message)
            for name, value in SECURITY_HEADERS.items():
                headers.setdefault(name, value)
            if nonce := self.request.scope["state"].get(access.CSRF_COOKIE):
                access.set_cookie(self.request, carrier := Response(), access.CSRF_COOKIE, nonce)
                headers.append("Set-Cookie", carrier.headers["set-cookie"])
        await self._send(message)

    async def refuse(self, reply: Response) -> None:
        """Send the reply, then discard the rest of the body: closing on a client that is sending hides it."""
        await self.send(
            {"type": "http.response.start", "status": reply.status_code, "headers": reply.raw_headers}
        )
        await self.send({"type": "http.response.body", "body": reply.body, "more_body": True})
        with suppress(TimeoutError, ClientDisconnect):
            async with asyncio.timeout(_DISCARD_SECONDS):
                while self.has_more and self._is_sending:
                    await self.next_chunk()
        await self.send({"type": "http.response.body"})
