"""The proxy's ASGI application: the service's guards, the routes, and the end of a call that is abandoned."""

import asyncio
import json
import logging
from collections.abc import Coroutine
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass
from threading import Semaphore
from time import perf_counter
from typing import Any

import httpx2
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import Receive, Scope, Send

from sayso.api.options import CheckOptions
from sayso.api.retry import check_retries
from sayso.integrations._hook import Hook
from sayso.integrations._responses import Json
from sayso.proxy.attempts import Attempts
from sayso.proxy.chat import Chat
from sayso.proxy.failures import described
from sayso.proxy.messages import Messages
from sayso.proxy.relay import Relay
from sayso.proxy.responses import Responses
from sayso.proxy.route import Route
from sayso.proxy.upstream import Upstream
from sayso.records.clock import places_to_wait
from sayso.server import origins
from sayso.server.access import matches
from sayso.server.exchange import Exchange, InProgress
from sayso.server.guard import HEALTH
from sayso.server.replies import json_reply, overloaded
from sayso.server.settings import Settings

TOKEN_HEADER = "X-Sayso-Token"
_APIS: tuple[Route, ...] = (Chat(), Responses(), Messages())
_ROUTES = {f"/v1{route.path}": route for route in _APIS}
_MOST_WAITING = 32
"""Half of the calls that one verifier may have running."""
_log = logging.getLogger("sayso.server.requests")


@dataclass
class _Logged:
    """A known route's path stands in for the URL, which may hold anything."""

    path: str = "-"
    attempts: Attempts | None = None


class Proxy:
    """`settings.concurrency` bounds the requests in progress. `options` are those of `sayso.check`."""

    def __init__(
        self,
        upstream: Upstream,
        settings: Settings,
        options: CheckOptions,
        *,
        retries: int = 0,
        observe: bool = False,
    ) -> None:
        check_retries(retries)
        self._upstream, self._settings, self._retries, self._observe = upstream, settings, retries, observe
        self._hooks = {route.format: Hook(route.format, False, None, options) for route in _APIS}
        self._in_progress = InProgress(settings)
        self._places_to_wait = Semaphore(min(settings.concurrency // 2, _MOST_WAITING))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._live(receive, send)
        scope["state"] = {}
        places_to_wait.set(self._places_to_wait)
        exchange, logged, began = Exchange(scope, receive, send), _Logged(), perf_counter()
        try:
            await self._serve(exchange, receive, logged)
        except ClientDisconnect:
            pass
        except Exception as error:
            refusal, body = described(error)
            self._in_progress.pop(exchange, None)
            if not exchange.status:
                await exchange.refuse(json_reply(body, refusal.status_code, refusal.headers))
        finally:
            self._in_progress.pop(exchange, None)
            verdict = (logged.attempts and logged.attempts.verdict["verdict"]) or "-"
            milliseconds = (perf_counter() - began) * 1000
            _log.info("%s %d %s %.0f ms", logged.path, exchange.status or 499, verdict, milliseconds)
        return None

    async def _live(self, receive: Receive, send: Send) -> None:
        await receive()
        await send({"type": "lifespan.startup.complete"})
        await receive()
        await self._upstream.close()
        await send({"type": "lifespan.shutdown.complete"})

    async def _serve(self, exchange: Exchange, receive: Receive, logged: _Logged) -> None:
        request, settings = exchange.request, self._settings
        path, is_safe = request.scope["path"], request.method in ("GET", "HEAD")
        origins.check_host(request.headers, settings)
        origins.check_origin(request.headers, settings, is_safe_method=is_safe)
        if path == HEALTH and is_safe:
            logged.path = path
            return await json_reply({"status": "ok"})(request.scope, receive, exchange.send)
        # Authorization is taken: it carries the caller's key to the upstream.
        if settings.token and not matches(request.headers.get(TOKEN_HEADER, ""), settings.token):
            raise HTTPException(401, f"send the proxy's token in the header {TOKEN_HEADER}")
        if request.method != "POST" or (route := _ROUTES.get(path)) is None:
            raise HTTPException(404, f"only what can be checked is passed on: POST {', '.join(_ROUTES)}")
        logged.path = path
        if len(self._in_progress) >= settings.concurrency:
            raise overloaded()
        body = await self._in_progress.read_body(exchange, settings.max_body_bytes)
        asked, hook = _read(route, body), self._hooks[route.format]
        if not self._observe and (reason := route.why_uncheckable(asked)):
            raise HTTPException(400, reason)
        logged.attempts = Attempts(route, asked, hook, self._retries, observe=self._observe)

        def post(content: bytes, is_retry: bool) -> AbstractAsyncContextManager[httpx2.Response]:
            return self._upstream.post(
                route.path, request.scope["query_string"], _sent(request, is_retry), content
            )

        relay = Relay(exchange, route, logged.attempts, post, observe=self._observe)
        return await _unless_abandoned(relay.run(body), receive)


def _read(route: Route, body: bytes) -> Json:
    with suppress(ValueError, RecursionError):
        if isinstance(asked := json.loads(body), dict):
            kinds = str | list | None if route.history_key == "input" else list
            if not isinstance(asked.get(route.history_key), kinds):
                raise HTTPException(400, f"{route.history_key} must be a list")
            return asked
    raise HTTPException(400, "the body must be a JSON object")


def _sent(request: Request, is_retry: bool) -> list[tuple[bytes, bytes]]:
    """Under the same idempotency key, a retry would get the first reply again."""
    return [each for each in request.headers.raw if not (is_retry and each[0] == b"idempotency-key")]


async def _unless_abandoned(work: Coroutine[Any, Any, None], receive: Receive) -> None:
    """Once a body has been read, the only thing left to receive is that the client has gone."""
    working, listening = asyncio.create_task(work), asyncio.ensure_future(receive())
    try:
        await asyncio.wait([working, listening], return_when=asyncio.FIRST_COMPLETED)
    finally:
        working.cancel()
        listening.cancel()
        await asyncio.wait([working])
    if not working.cancelled():
        working.result()
