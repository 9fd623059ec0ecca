"""What the proxy refuses, and where the caller's key goes."""

import json
import logging
import os
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from starlette.responses import RedirectResponse
from typer.testing import CliRunner

from sayso.cli.app import app
from sayso.proxy import Upstream
from sayso.server import Settings
from sayso.store import Store
from tests.integrations.shop import COMPOSED, FALSE, TRUE
from tests.proxy.clients import KEY, Chat, Responses
from tests.server.process import serving

NODE = Path(__file__).parent / "node"


def test_the_key_goes_to_the_upstream_and_to_no_log_or_store(start, ask, upstream, tmp_path, caplog):
    caplog.set_level(logging.DEBUG, "sayso")
    with Store(tmp_path / "sayso.db") as store:
        start(FALSE, store=store)
        ask()
        assert len(list(store.reports())) == 1
    assert KEY in str(upstream.requests[0].headers)
    assert KEY not in caplog.text + "".join(file.read_text("latin-1") for file in tmp_path.iterdir())


def test_a_redirect_is_neither_followed_nor_passed_on(start, post, upstream, ports):
    start(RedirectResponse(f"{ports.upstream_url}/elsewhere"), TRUE)
    reply = post()
    assert (reply.status_code, "location" in reply.headers, len(upstream.requests)) == (502, False, 1)


def test_no_cookie_or_token_crosses_and_the_query_does(start, http, upstream, ports):
    target = Upstream(f"{ports.upstream_url}/openai/v1/?api-version=1")
    start(TRUE, TRUE, settings=Settings(token="secret"), target=target)
    assert (
        http.post(Chat.path, json=Chat.request(), headers={"Authorization": "Bearer secret"}).status_code
        == 401
    )
    for _ in range(2):
        headers = {"X-Sayso-Token": "secret", "Cookie": "sayso_session=1", "OpenAI-Project": "p"}
        assert (
            "set-cookie"
            not in http.post(f"{Chat.path}?beta=true", json=Chat.request(), headers=headers).headers
        )
    sent = upstream.requests[1]
    assert (sent.url.path, sent.url.query) == ("/openai/v1/chat/completions", "api-version=1&beta=true")
    assert {"cookie", "x-sayso-token", "openai-project"} & set(sent.headers) == {"openai-project"}


@pytest.mark.parametrize(
    ("method", "path", "given", "status"),
    [
        ("POST", "/v1/completions", {"json": {"prompt": "Hello"}}, 404),
        ("GET", "/v1/responses/resp_1", {}, 404),
        ("GET", Chat.path, {}, 404),
        ("POST", Chat.path, {"content": b"[1"}, 400),
        ("POST", Chat.path, {"json": {"messages": "Hello"}}, 400),
        ("POST", Chat.path, {"json": {**Chat.request(), "modalities": ["text", "audio"]}}, 400),
        ("POST", Responses.path, {"json": {**Responses.request(), "background": True}}, 400),
        ("POST", Chat.path, {"json": {"messages": [], "user": "x" * 2000}}, 413),
        ("POST", Chat.path, {"json": Chat.request(), "headers": {"Host": "other.example"}}, 400),
        ("POST", Chat.path, {"json": Chat.request(), "headers": {"Origin": "https://other.example"}}, 403),
    ],
)
def test_what_is_refused_never_reaches_the_upstream(start, http, upstream, method, path, given, status):
    start(settings=Settings(max_body_bytes=1000))
    reply = http.request(method, path, **given)
    assert (reply.status_code, upstream.requests) == (status, [])
    assert reply.json()["error"]["message"].startswith("sayso: ")


def test_an_upstream_that_is_down_is_a_502(start, http):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        start(target=Upstream(f"http://127.0.0.1:{closed.getsockname()[1]}"))
        assert http.post(Chat.path, json=Chat.request()).status_code == 502


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--upstream", "localhost:1/v1"], "http or https URL"),
        (["--upstream", "http://me:key@localhost:1/v1"], "no credentials"),
        (["--upstream", "http://localhost:1/v1", "--host", "0.0.0.0"], "needs a token"),
    ],
)
def test_the_command_refuses_to_start_unsafely(arguments, message):
    result = CliRunner().invoke(app, ["proxy", *arguments], env={"SAYSO_TOKEN": None})
    assert (result.exit_code, message in result.output) == (2, True)


def test_the_command_guards_the_npm_client(ports, upstream, tmp_path):
    if not (shutil.which("node") and (NODE / "node_modules").is_dir()):
        missing = pytest.fail if os.environ.get("SAYSO_REQUIRE_SERVICES") == "1" else pytest.skip
        missing("needs Node, and `npm install --no-package-lock` in tests/proxy/node")
    upstream.replies = lambda asked: [FALSE]
    asked = json.dumps({"chat": Chat.request(), "responses": Responses.request()})
    arguments = ("--upstream", f"{ports.upstream_url}/v1")
    with serving(tmp_path, *arguments, name="proxy", verifier="tests.integrations.shop:Numbers") as served:
        printed = subprocess.check_output(["node", NODE / "client.js", f"{served.url}/v1", asked], timeout=60)
    assert json.loads(printed) == {"texts": [COMPOSED] * 6, "verdicts": ["LOW_CONFID"] * 2}
    assert f"{Chat.path} 200 LOW_CONFID" in served.log.read_text()
    assert [file.name for file in tmp_path.iterdir()] == ["serve.log"]
