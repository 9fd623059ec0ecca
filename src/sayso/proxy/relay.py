"""Takes one request to the upstream, and brings back what may be shown of its reply."""

import json
import logging
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import (
    AbstractAsyncContextManager,
    AsyncExitStack,
    asynccontextmanager,
    contextmanager,
    suppress,
)

import httpx2
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException

from sayso.integrations._responses import Json, UncheckableError
from sayso.proxy.attempts import Attempts
from sayso.proxy.failures import VERDICT_HEADER, described
from sayso.proxy.route import Route
from sayso.proxy.upstream import returned_headers
from sayso.server.exchange import Exchange

Post = Callable[[bytes, bool], AbstractAsyncContextManager[httpx2.Response]]
"""Sends a body, and is told whether it is a retry."""
_DONE = "[DONE]"
_LARGEST_EVENT = 2**26
_log = logging.getLogger("sayso.server")


class Relay:
    """When it only observes, it checks just the same and passes on the upstream's own reply."""

    def __init__(
        self, exchange: Exchange, route: Route, attempts: Attempts, post: Post, *, observe: bool
    ) -> None:
        self._exchange, self._route, self._attempts, self._post = exchange, route, attempts, post
        self._observe, self._is_checking = observe, True
        self._held: list[tuple[str, Json]] = []
        """Events that have been cleared and not sent, each with its name."""
        self._has_done_line = self._has_failed = False

    async def run(self, body: bytes) -> None:
        async with self._post(body, False) as reply:
            if _is_stream(reply):
                await self._stream(reply)
                return
            content = await reply.aread()
        if reply.is_success:
            reply, content = await self._checked(reply, content)
        headers = MutableHeaders(raw=returned_headers(reply).raw)
        if verdict := self._attempts.verdict["verdict"]:
            headers[VERDICT_HEADER] = verdict
        headers["Content-Length"] = str(len(content))
        await self._exchange.send(
            {"type": "http.response.start", "status": reply.status_code, "headers": headers.raw}
        )
        await self._exchange.send({"type": "http.response.body", "body": content})

    async def _checked(self, reply: httpx2.Response, content: bytes) -> tuple[httpx2.Response, bytes]:
        with self._harmless_if_observing():
            while True:
                written = _parsed(content)
                if written.get("error") and not any(map(written.get, ("choices", "output", "content"))):
                    break
                shown = self._attempts.with_total_usage(
                    await self._route.checked(written, self._attempts.turn)
                )
                async with self._retry(is_stream=False) as again:
                    if again is None:
                        return reply, content if self._observe or shown == written else json.dumps(
                            shown
                        ).encode()
                    reply, content = again, await again.aread()
        return reply, content

    async def _stream(self, reply: httpx2.Response) -> None:
        headers = MutableHeaders(raw=returned_headers(reply).raw)
        headers["X-Accel-Buffering"] = "no"
        await self._exchange.send({"type": "http.response.start", "status": 200, "headers": headers.raw})
        try:
            await self._read_events(reply)
            while not self._has_failed:
                async with self._retry(is_stream=True) as again:
                    if again is None:
                        break
                    self._held.clear()
                    await self._read_events(again)
            if self._held and not self._has_failed:
                name, last = self._held.pop()
                self._held.append((name, {**last, "sayso": self._attempts.verdict}))
            ending = f"data: {_DONE}\n\n" if self._has_done_line else ""
        except Exception as error:
            self._held, ending = [*(self._held if self._observe else ()), ("error", described(error)[1])], ""
        await self._send(len(self._held), ending)
        await self._exchange.send({"type": "http.response.body"})

    async def _read_events(self, reply: httpx2.Response) -> None:
        """Send what is cleared as it comes, but for the last event. Raises if the reply is cut short."""
        events, self._has_done_line = self._route.events(self._attempts.turn), False
        async for name, data in _events_in(reply, lambda: events.is_complete):
            self._has_done_line |= data == _DONE
            given = [] if data == _DONE else [_parsed(data)]
            if given and (given[0].get("error") or given[0].get("type") == "error"):
                self._fail(name, given[0])
                return
            shown: list[Json] = []
            with self._harmless_if_observing():
                if self._is_checking:
                    shown = await (events.take(given[0]) if given else events.done())
            self._held += [
                (name, self._attempts.with_total_usage(e)) for e in (given if self._observe else shown)
            ]
            if self._held and not self._attempts.must_wait:
                is_last = self._has_done_line or self._route.may_be_last(self._held[-1][1])
                await self._send(len(self._held) - is_last)
        if not (events.is_complete or self._observe):
            raise HTTPException(502, "the upstream's stream broke off")

    def _fail(self, name: str, event: Json) -> None:
        """The upstream's own error ends the stream, and what was waiting stays withheld."""
        if not self._observe:
            self._held = [] if self._attempts.must_wait else self._held
            choices = [{**choice, "delta": {}} for choice in event.get("choices") or ()]
            event = {**event, "choices": choices} if choices else event
        self._held.append((name, event))
        self._has_failed = True

    async def _send(self, count: int, ending: str = "") -> None:
        events, self._held = self._held[:count], self._held[count:]
        lines = []
        for name, event in events:
            name = str(event.get("type", name)) if self._route.names_events else name
            lines += [f"event: {name}\n" if name != "message" else "", f"data: {json.dumps(event)}\n\n"]
        if body := "".join([*lines, ending]).encode():
            await self._exchange.send({"type": "http.response.body", "body": body, "more_body": True})

    @asynccontextmanager
    async def _retry(self, *, is_stream: bool) -> AsyncIterator[httpx2.Response | None]:
        """Yield the reply to a retry, or `None` if none is due or the upstream does not give one."""
        async with AsyncExitStack() as stack:
            reply = None
            if (body := self._attempts.next_request()) is not None:
                with suppress(HTTPException):
                    reply = await stack.enter_async_context(self._post(body, True))
                if reply is not None and reply.is_success and _is_stream(reply) == is_stream:
                    self._attempts.begin_retry()
                else:
                    reply = None
                    self._attempts.give_up()
            yield reply

    @contextmanager
    def _harmless_if_observing(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if not self._observe:
                raise
            self._is_checking = False
            _log.warning("a reply could not be observed: %s", described(error)[0].detail)


def _is_stream(reply: httpx2.Response) -> bool:
    return reply.is_success and reply.headers.get("content-type", "").lower().startswith("text/event-stream")


async def _events_in(
    reply: httpx2.Response, is_complete: Callable[[], bool]
) -> AsyncIterator[tuple[str, str]]:
    try:
        async for event in httpx2.EventSource(reply, _LARGEST_EVENT):
            if data := event.data.strip():
                yield event.event, data
    except httpx2.HTTPError as error:
        if not is_complete():
            raise HTTPException(502, f"the upstream's stream broke off ({type(error).__name__})") from None


def _parsed(text: bytes | str) -> Json:
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(text), dict):
            return value
    raise UncheckableError("it is not a JSON object")
