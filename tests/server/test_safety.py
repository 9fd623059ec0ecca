import re

import pytest

from sayso.server import access
from tests.cli.test_store import sayso
from tests.store.samples import answer_row

TOKEN = "a-token-of-some-length"
BROWSER = {"Accept": "text/html"}


def sign_in(client, token=TOKEN, **more):
    form = dict(
        re.findall(r'name="(csrf|next)" value="([^"]*)"', client.get("/metrics", headers=BROWSER).text)
    )
    return client.post(
        "/sign-in", data={**form, "token": token, **more}, headers={"Origin": "http://localhost"}
    )


def test_every_route_but_health_needs_the_token(connect):
    client, bearer = connect(token=TOKEN), {"Authorization": f"bearer {TOKEN}"}
    paths = client.get("/openapi.json", headers=bearer).json()["paths"]
    routes = [(method, path) for path in paths for method in paths[path] if path != "/healthz"]
    for method, path in [*routes, ("get", "/"), ("get", "/openapi.json"), ("get", "/sign-in")]:
        for given in (
            {},
            {"Authorization": f"Bearer {TOKEN}x"},
            {"Cookie": b"sayso_session=9999999999.\xe9"},
        ):
            assert client.request(method, f"{path}?token={TOKEN}", headers=given).status_code == 401
    assert len(routes) > 8
    assert client.get("/healthz").json() == {"status": "ok"}
    assert client.post("/v1/check", json=answer_row(), headers=bearer).status_code == 200


def test_a_browser_signs_in_with_a_form_and_gets_a_cookie_without_the_token(connect, monkeypatch):
    client = connect(token=TOKEN)
    assert sign_in(client, "wrong").status_code == client.get("/metrics").status_code == 401
    reply = sign_in(client)
    cookie = reply.headers["set-cookie"]
    assert (reply.status_code, reply.headers["location"]) == (303, "/metrics")
    assert "HttpOnly" in cookie and "SameSite" in cookie and TOKEN not in cookie
    assert client.get("/metrics").status_code == 200
    for token, status in ((TOKEN, 200), ("another", 401)):
        assert connect(token=token).get("/metrics", headers={"Cookie": cookie}).status_code == status
    monkeypatch.setattr(access, "SESSION_SECONDS", -1)
    client.cookies.clear()
    assert (sign_in(client).status_code, client.get("/metrics").status_code) == (303, 401)


def test_signing_out_ends_every_copy_of_the_cookie_in_every_process_and_no_other_session(connect, store):
    client, other = connect(token=TOKEN), connect(token=TOKEN)
    copy = {"Cookie": sign_in(client).headers["set-cookie"]}
    sign_in(other)
    assert store.delete(ids=["absent"]).sources == 0
    assert connect(token=TOKEN).get("/metrics", headers=copy).status_code == 200
    client.post("/sign-out", data={"csrf": re.search(r'"csrf" value="(\w+)', client.get("/try").text)[1]})
    assert [each.get("/metrics", headers=copy).status_code for each in (client, connect(token=TOKEN))] == [
        401,
        401,
    ]
    assert other.get("/metrics").status_code == 200


@pytest.mark.parametrize("next", ["//other.test", "/\\other.test", "https://other.test", "/\t/other.test"])
def test_signing_in_leads_only_to_our_own_pages(connect, next):
    assert sign_in(connect(token=TOKEN), next=next).headers["location"] == "/"


def test_the_sign_in_form_shows_text_as_text(connect):
    assert "<i>" not in sign_in(connect(token=TOKEN), "<i>", next='/"><i>').text


def test_a_form_needs_its_own_browsers_csrf_token(connect):
    client, other = connect(token=TOKEN), connect(token=TOKEN)
    ours, theirs = (
        re.search(r'"csrf" value="(\w+)', c.get("/", headers=BROWSER).text)[1] for c in (client, other)
    )
    assert sign_in(client, csrf="").status_code == 403
    sign_in(client)
    assert client.post("/v1/check", content="{}", headers={"Content-Type": "text/plain"}).status_code == 403
    assert client.post("/v1/check", json=answer_row()).status_code == 200
    assert [client.post("/sign-out", data={"csrf": each}).status_code for each in ("", theirs, ours)] == [
        403,
        403,
        303,
    ]
    assert client.get("/metrics").status_code == 401


def test_only_our_own_names_are_served(connect):
    def served(client):
        return [host for host in hosts if client.get("/healthz", headers={"Host": host}).status_code == 200]

    local = ["localhost:8000", "127.0.0.1", "[::1]:80"]
    hosts = [
        *local,
        "Sayso.test",
        "192.0.2.1",
        "localhost.other.test",
        "other.test@localhost",
        "localhost:x",
        "",
    ]
    assert served(connect()) == local
    assert served(connect(token=TOKEN, allowed_hosts=("sayso.test",))) == hosts[:5]


def test_another_origin_is_refused(connect, store):
    client = connect(allowed_hosts=("sayso.test",))
    origins = ["http://other.test", "null", "http://localhost:3000", "https://sayso.test:8443"]
    for headers in [*({"Origin": origin} for origin in origins), {"Sec-Fetch-Site": "same-site"}]:
        assert client.post("/v1/check", json=answer_row(), headers=headers).status_code == 403
    assert not store.reports().items
    for origin in ("http://localhost", "https://sayso.test"):
        assert client.post("/v1/check", json=answer_row(), headers={"Origin": origin}).status_code == 200
    assert client.get("/v1/reports", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 200


def test_every_reply_has_a_strict_policy(connect):
    client = connect(token=TOKEN)
    for reply in (client.get("/healthz"), client.get("/"), client.get("/", headers=BROWSER)):
        policy = reply.headers["content-security-policy"]
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy
        assert reply.headers["x-content-type-options"] == "nosniff"


def test_too_many_bytes_or_rows_get_413(connect):
    client = connect(max_body_bytes=1000, max_rows=2)
    assert client.post("/v1/check", json=answer_row(evidence="x" * 1000)).status_code == 413
    assert [client.post("/v1/check", json=[answer_row()] * n).status_code for n in (2, 3)] == [200, 413]


@pytest.mark.parametrize("host", ["0.0.0.0", ""])
def test_it_does_not_start_beyond_loopback_without_a_token(tmp_path, monkeypatch, host):
    monkeypatch.setenv("SAYSO_TOKEN", "")
    result = sayso("serve", "--host", host, "--store", tmp_path / "store.db", "--verifier", "absent")
    assert (result.exit_code, "needs a token" in result.stderr, list(tmp_path.iterdir())) == (2, True, [])
