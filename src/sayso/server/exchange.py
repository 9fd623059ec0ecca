"""One request and its reply, and the bound on the bodies that are held. The proxy uses these too."""

import asyncio
from contextlib import suppress

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from sayso.server import access
from sayso.server.replies import overloaded
from sayso.server.settings import Settings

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
_FULL_BODIES_HELD = 8
_DISCARD_SECONDS = 5


class Exchange:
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


class InProgress(dict[Exchange, int]):
    """The requests in progress, each with the bytes of its body."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    async def read_body(self, exchange: Exchange, limit: int) -> bytes:
        """Count what arrives: a chunked body declares no length."""
        too_large = HTTPException(413, f"the body is larger than {limit:,} bytes")
        declared = exchange.request.headers.get("content-length", "")
        if declared.isdecimal() and int(declared) > limit:
            raise too_large
        chunks, size, self[exchange] = [], 0, 0
        budget = max(self._settings.max_body_bytes, 2**25) * _FULL_BODIES_HELD
        try:
            async with asyncio.timeout(self._settings.body_seconds):
                while exchange.has_more:
                    chunks.append(await exchange.next_chunk())
                    self[exchange] = size = size + len(chunks[-1])
                    if size > limit:
                        raise too_large
                    if sum(self.values()) > budget:
                        raise overloaded()
        except TimeoutError:
            raise HTTPException(408, "the body did not arrive in time", {"Connection": "close"}) from None
        return b"".join(chunks)
