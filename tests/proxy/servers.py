"""A scripted upstream, and a way to run it or a proxy on a free loopback port."""

import asyncio
import json
import socket
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import uvicorn
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse

from tests.proxy.wire import written

PATIENCE = 30


@contextmanager
def running(app):
    config = uvicorn.Config(app, ws="none", lifespan="off", log_config=None, timeout_graceful_shutdown=1)
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0), backlog=256) as bound:
        bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([bound],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{bound.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join(PATIENCE)


class Scripted:
    """Gives each of `replies` in turn, or what a function makes of the request.

    At the word `pause_at` it waits for `go_on`. At BREAK it ends the stream, and at FAIL it sends an error.
    """

    def __init__(self):
        self.reset()

    def reset(self):
        self.replies, self.requests, self.pause_at = [], [], None
        self.go_on, self.paused, self.abandoned = threading.Event(), threading.Event(), threading.Event()

    async def __call__(self, scope, receive, send):
        request = Request(scope, receive)
        body = await request.body()
        asked = json.loads(body)
        self.requests.append(SimpleNamespace(url=request.url, headers=request.headers, body=body, json=asked))
        reply = self.replies(asked) if callable(self.replies) else self.replies.pop(0)
        if not isinstance(reply, Response):
            whole, events = written(scope["path"], asked, reply)
            if asked.get("stream"):
                reply = StreamingResponse(self._lines(events), media_type="text/event-stream")
            else:
                if self.pause_at:
                    await self._pause(request)
                reply = JSONResponse(whole, headers={"x-request-id": "r1", "set-cookie": "who=first"})
        await reply(scope, receive, send)

    async def _pause(self, request=None):
        self.paused.set()
        async with asyncio.timeout(PATIENCE):
            while not self.go_on.is_set():
                if request and await request.is_disconnected():
                    return self.abandoned.set()
                await asyncio.sleep(0.01)
        return None

    async def _lines(self, events):
        try:
            for event in events:
                data = event if isinstance(event, str) else json.dumps(event)
                if self.pause_at and self.pause_at in data:
                    await self._pause()
                if "BREAK" in data:
                    return
                if "FAIL" in data:
                    yield 'event: error\ndata: {"type": "error", "error": {"message": "overloaded"}}\n\n'
                    return
                yield (
                    f"event: {event['type']}\n" if isinstance(event, dict) and "type" in event else ""
                ) + f"data: {data}\n\n"
        except (asyncio.CancelledError, GeneratorExit):
            self.abandoned.set()
            raise
