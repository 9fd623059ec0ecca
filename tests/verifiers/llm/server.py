"""A scripted chat completions server on loopback."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    drip: bool = False
    """Send a space at a time for ever, which no read timeout would end."""


def says(content, finish="stop", **message):
    content = json.dumps(content) if isinstance(content, dict) else content
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish}
    return Reply({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 20}})


def fails(status, headers=None, **error):
    return Reply({"error": {"message": "no", **error}}, status, headers or {})


def check(name="c1", label="direct_observation", ref="call_1", excerpt="shipped"):
    evidence = [] if excerpt is None else [{"invocation_ref": ref, "excerpt": excerpt}]
    return {"claim_id": name, "evidence": evidence, "detail": "why", "verification": label}


def checks(*entries, **more):
    return says({"claim_checks": list(entries), **more})


class Server(ThreadingHTTPServer):
    """Gives the replies of `script` in turn, and then the last again. One may be a function of the data."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.bodies, self.headers, self.paths = [], [], [], []
        self.hung_up, self.closing, self.lock = threading.Event(), threading.Event(), threading.Lock()

    @property
    def data(self):
        return [json.loads(body["messages"][1]["content"]) for body in self.bodies]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            reply = server.script[min(len(server.bodies), len(server.script) - 1)]
            server.bodies.append(body)
            server.paths.append(self.path)
            server.headers.append({name.lower(): value for name, value in self.headers.items()})
        reply = reply(json.loads(body["messages"][1]["content"])) if callable(reply) else reply
        if self.path.partition("?")[0] != "/v1/chat/completions":
            reply = fails(404)
        try:
            if reply:
                self._send(reply)
        except OSError:
            server.hung_up.set()

    def _send(self, reply):
        self.send_response(reply.status)
        for name, value in {"Content-Type": "application/json", **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        while reply.drip and not self.server.closing.wait(0.02):
            self.wfile.write(b" ")
        self.wfile.write((reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode())

    def log_message(self, *_):
        pass
