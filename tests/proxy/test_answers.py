"""What reaches a client, on each route, streamed or not."""

import json

import pytest
from starlette.responses import JSONResponse, Response

from sayso.gate.retry import RETRY_OPENING
from sayso.store import Store
from tests.integrations.shop import COMPOSED, FALSE, FALSE_LAST, SYSTEM, TRUE, WRONG_PRICE, Numbers
from tests.proxy.clients import ERRORS, Chat, Messages, Responses
from tests.proxy.wire import CALL

UNVERIFIED = "This answer was withheld because it could not be verified."


def events_in(reply):
    lines = [line.removeprefix("data: ") for line in reply.text.splitlines() if line.startswith("data: ")]
    return [json.loads(line) for line in lines if line != "[DONE]"]


def verdict_of(reply):
    return (
        events_in(reply)[-1]["sayso"]["verdict"] if events_in(reply) else reply.headers.get("x-sayso-verdict")
    )


@pytest.mark.parametrize(
    ("written", "shown"), [(TRUE, TRUE), (FALSE, COMPOSED), (FALSE_LAST, COMPOSED)], ids=range(3)
)
def test_a_client_gets_what_may_be_shown(start, ask, written, shown):
    start(written)
    got = ask()
    assert (got.text, got.tokens, got.reply.novel) == (shown, (10, 5), 7)


def test_what_is_withheld_is_in_no_field_and_the_verdict_comes_last(start, post):
    start(FALSE_LAST)
    reply = post()
    assert ("$45" in reply.text, verdict_of(reply)) == (False, "LOW_CONFID")


@pytest.mark.parametrize(("reply", "verdict"), [([CALL], None), ([TRUE], "PASS")], ids=["call", "true"])
def test_a_whole_reply_with_nothing_to_withhold_passes_byte_for_byte(
    start, client, http, ports, upstream, reply, verdict
):
    start(reply, reply)
    body = json.dumps({**client.request(), "novel": "é"}, indent=1).encode()
    direct, proxied = (http.post(url + client.path, content=body) for url in (ports.upstream_url, ports.url))
    assert (proxied.content, upstream.requests[1].body) == (direct.content, body)
    assert (proxied.headers["x-request-id"], proxied.headers.get("x-sayso-verdict")) == ("r1", verdict)


def test_a_streamed_call_passes_event_for_event_and_reads_no_evidence(start, client, http, ports):
    start([CALL], [CALL], verifier=(verifier := Numbers()))
    asked = {**client.request(), "stream": True}
    direct, proxied = (
        events_in(http.post(url + client.path, json=asked)) for url in (ports.upstream_url, ports.url)
    )
    assert proxied[-1].pop("sayso") == {"verdict": None, "reports": []}
    assert (proxied, verifier.requests) == (direct, [])


@pytest.mark.parametrize(("written", "shown"), [(WRONG_PRICE, ""), (FALSE_LAST, SYSTEM)], ids=range(2))
def test_text_beside_a_call_is_checked_with_no_notice_and_no_retry(start, ask, written, shown):
    start([written, CALL], retries=1)
    got = ask()
    assert (got.text, got.calls) == (shown, [{"item": "lamp"}])


@pytest.mark.parametrize("way", ["whole", "streamed"])
def test_every_choice_is_checked(start, ports, way):
    start([TRUE, FALSE, WRONG_PRICE], retries=1)
    got = getattr(Chat(ports.url, ports.http), way)(n=3)
    assert (got.text.split("|"), got.verdict) == ([TRUE, COMPOSED, UNVERIFIED], "LOW_CONFID")


def test_a_retry_sends_feedback_and_counts_every_attempt(start, client, ask, upstream):
    start(WRONG_PRICE, WRONG_PRICE, TRUE, retries=2, verifier=(verifier := Numbers()))
    got = ask(extra_headers={"Idempotency-Key": "1"})
    assert (got.text, got.tokens) == (TRUE, (30, 15))
    *_, draft, feedback = upstream.requests[1].json[client.history]
    assert (draft["content"], feedback["content"].startswith(RETRY_OPENING)) == (WRONG_PRICE, True)
    assert ["idempotency-key" in each.headers for each in upstream.requests] == [True, False, False]
    verifier.assert_saw_only_real_evidence()


def test_when_the_upstream_refuses_a_retry_the_composed_answer_stands(start, ask):
    start(WRONG_PRICE, JSONResponse({"error": {}}, 429), retries=1)
    assert ask().text == UNVERIFIED


def test_json_passes_whole_or_is_an_error(start, client, ask):
    start('{"price": 45}', '{"price": 40}', '{"price": 45}', '{"price": 45}', retries=1)
    assert ask(extra_body=client.as_json).text == '{"price": 40}'
    with pytest.raises(ERRORS, match="withheld"):
        ask(extra_body=client.as_json)


def test_observing_changes_no_text_and_gives_the_verdict(start, ask, upstream):
    start(FALSE, observe=True, retries=1)
    assert (ask().text, len(upstream.requests)) == (FALSE, 1)


def test_observing_reports_and_stores_and_survives_what_it_cannot_read(start, client, post, tmp_path):
    with Store(tmp_path / "sayso.db") as store:
        start(FALSE, FALSE, observe=True, store=store)
        assert verdict_of(post()) == "LOW_CONFID"
        assert "$45" in post(**{client.history: [{"role": "narrator", "content": 7}]}).text
        assert [each.verdict for each in store.reports()] == ["LOW_CONFID"]


def test_evidence_that_cannot_be_read_withholds(start, client, post):
    start(FALSE)
    reply = post(**{client.history: [{"role": "narrator", "content": 7}]})
    assert "$45" not in reply.text
    assert "role" in (events_in(reply) or [reply.json()])[-1]["error"]["message"]


def test_a_verifiers_failure_withholds(start, ask):
    class Broken(Numbers):
        def check_claims(self, request):
            raise RuntimeError

    start(TRUE, verifier=Broken())
    assert ask().text == UNVERIFIED


def test_an_upstreams_error_passes_unchanged(start, post):
    start(Response(b'{"error": {"message": "slow down"}}', 429, {"retry-after": "3"}))
    reply = post()
    assert (reply.status_code, reply.headers["retry-after"]) == (429, "3")
    assert reply.content == b'{"error": {"message": "slow down"}}'


@pytest.mark.parametrize("kind", ["text/plain", "application/json", "text/event-stream"])
def test_a_reply_in_another_format_is_not_passed_on(start, post, kind):
    said = json.dumps({"answer": FALSE})
    start(
        Response(
            {"text/plain": FALSE, "application/json": said}.get(kind, f"data: {said}\n\n"), media_type=kind
        )
    )
    text = post().text
    assert ("cannot be checked" in text, "$45" in text) == (True, False)


@pytest.mark.parametrize("way", ["whole", "streamed"])
def test_a_providers_own_tool_is_evidence_for_the_text_after_it(start, ports, way):
    said, result = "Delivery takes 12 days.", "Delivery: 12 days"
    used = {"type": "mcp_tool_use", "id": "u", "name": "find", "server_name": "s", "input": {"q": "delivery"}}
    found = {"type": "mcp_tool_result", "tool_use_id": "u", "is_error": False, "content": result}
    hosted = {"type": "mcp_call", "id": "u", "name": "find", "arguments": "{}", "output": result}
    start([WRONG_PRICE, used, found, said], [WRONG_PRICE, hosted, said])
    assert [getattr(each(ports.url, ports.http), way)().text for each in (Messages, Responses)] == [
        said,
        said,
    ]


@pytest.mark.parametrize("way", ["whole", "streamed"])
def test_cited_blocks_are_one_text_and_stay_as_they_are_if_it_passes(start, ports, way):
    def cut(price):
        page = {"type": "web_search_result", "url": "https://example.com", "title": "Lamps"}
        found = {"type": "web_search_tool_result", "tool_use_id": "u", "content": [page]}
        cited = [{**page, "type": "web_search_result_location", "cited_text": "Lamp: $40"}]
        return [found, "The lamp ", {"type": "text", "text": f"costs {price}. ", "citations": cited}, SYSTEM]

    start(cut("$40"), cut("$45"))
    ask = getattr(Messages(ports.url, ports.http), way)
    blocks = [(block.text, len(block.citations or ())) for block in ask().reply.content[1:]]
    assert blocks == [("The lamp ", 0), ("costs $40. ", 1), (SYSTEM, 0)]
    assert [(block.text, block.citations) for block in ask().reply.content[1:]] == [(COMPOSED, None)]
