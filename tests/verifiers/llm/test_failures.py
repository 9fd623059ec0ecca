import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import sayso
from sayso.records import run_support_verifier
from sayso_verifiers.llm import LlmVerifier
from tests.gate.scripted import reasons, run_of
from tests.verifiers.llm.server import Reply, check, checks, fails, says

GOOD = {"claim_checks": [check()]}
FIELD = {
    "candidateId": "state",
    "value": "shipped",
    "evidence": [{"id": "call_1", "excerpt": "shipped", "locator": "p1"}],
}
FAILURES = {
    "prose": (says("Yes, it is supported."), "malformed", 1),
    "prose around JSON": (says(f"Not this: {json.dumps(GOOD)}"), "malformed", 1),
    "other JSON": (says({"supported": True}), "malformed", 1),
    "deep JSON": (says("[" * 100_000), "malformed", 1),
    "an unknown verdict": (checks(check(), verdict="FINE"), "malformed", 1),
    "an unknown label": (checks(check(label="true")), "malformed", 1),
    "two checks": (checks(check(), check()), "malformed", 1),
    "no check": (checks(), "empty", 1),
    "no quote": (checks(check(excerpt=None)), "malformed", 1),
    "a blank quote": (checks(check(excerpt=" ")), "malformed", 1),
    "a quote of punctuation": (checks(check(excerpt='"')), "malformed", 1),
    "an invented quote": (checks(check(excerpt="delivered")), "malformed", 1),
    "an invented source": (checks(check(ref="call_9")), "malformed", 1),
    "an invented contradiction": (checks(check(label="contradicted", excerpt="lost")), "malformed", 1),
    "a refusal": (says(None, refusal="I cannot help."), "unsupported", 1),
    "a filter": (says(GOOD, "content_filter"), "unsupported", 1),
    "cut off, though it parses": (says(GOOD, "length"), "malformed", 1),
    "only reasoning": (says("", "length", reasoning_content=json.dumps(GOOD)), "empty", 1),
    "only inline reasoning": (says(f"<think>{json.dumps(GOOD)}"), "empty", 1),
    "no content": (says(None), "empty", 1),
    "no choices": (Reply({"choices": []}), "empty", 1),
    "no body": (Reply(""), "empty", 1),
    "a web page": (Reply("<html>", headers={"Content-Type": "text/html"}), "malformed", 1),
    "an error under 200": (fails(200), "error", 1),
    "a redirect": (fails(307, {"Location": "/v1/chat/completions"}), "error", 1),
    "a filtered prompt": (fails(400, param="prompt", code="content_filter"), "unsupported", 1),
    "400, whatever is left out": (fails(400), "error", 4),
    "401": (fails(401), "error", 1),
    "overflow": (fails(400, type="exceed_context_size_error", code=400), "error", 1),
    "429": (fails(429), "error", 3),
    "429 for longer than is left": (fails(429, {"Retry-After": "60"}), "error", 1),
    "429 until a date": (fails(429, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}), "error", 1),
    "no quota": (fails(429, code="insufficient_quota"), "error", 1),
    "500": (Reply("oops", 500), "error", 3),
    "503": (fails(503, {"Retry-After": "soon"}), "error", 3),
    "a dropped connection": (None, "error", 3),
}


@pytest.mark.parametrize(("reply", "reason", "requests"), FAILURES.values(), ids=FAILURES)
def test_each_failure_is_its_abstention_on_both_ports(server, reply, reason, requests):
    server.script, judge = [reply], LlmVerifier()
    report = sayso.check(run_of(), verifier=judge)
    assert (report.verdict, reasons(report), len(server.bodies)) == ("LOW_CONFID", {"c1": reason}, requests)
    assert run_support_verifier(judge, FIELD).to_dict()["abstainReason"] == reason


def test_a_hang_times_out_and_its_connection_is_closed(server):
    server.script, judge = (
        [checks(check()), Reply(drip=True), checks(check())],
        LlmVerifier(max_concurrency=1),
    )
    assert sayso.check(run_of(), verifier=judge).verdict == "PASS"
    assert reasons(sayso.check(run_of(), verifier=judge, timeout_ms=500)) == {"c1": "timeout"}
    assert server.hung_up.wait(5)
    assert asyncio.run(sayso.acheck(run_of(), verifier=judge)).verdict == "PASS"


@pytest.mark.parametrize(("timeout_ms", "verdict"), [(30_000, "PASS"), (1000, "LOW_CONFID")])
def test_a_pause_is_taken_only_if_the_deadline_allows(server, timeout_ms, verdict):
    server.script = [fails(429, {"retry-after-ms": "900", "Retry-After": "600"}), checks(check())]
    report = sayso.check(run_of(), verifier="llm", timeout_ms=timeout_ms)
    assert report.verdict == verdict
    assert "timeout" not in reasons(report).values()


def test_parameters_that_a_model_refuses_are_changed_once(server):
    server.script = [
        fails(400, param="max_tokens", code="unsupported_parameter"),
        fails(400, param="temperature", code="unsupported_value"),
        checks(check()),
    ]
    assert [sayso.check(run_of(), verifier="llm").verdict for _ in range(2)] == ["PASS", "PASS"]
    assert len(server.bodies) == 4
    assert server.bodies[-1].keys() == {"model", "messages", "response_format", "max_completion_tokens"}


@pytest.mark.parametrize(
    ("parameter", "refusal"),
    [
        ("temperature", fails(400, param="temperature", code=None)),
        ("temperature", fails(400, message="`temperature` is deprecated for this model.", code="400")),
        ("temperature", fails(422, message="This model samples in one way only")),
        ("response_format", fails(500, message="This response_format type is unavailable now")),
        ("response_format", Reply([{"error": {"message": "No structured output here"}}], 400)),
    ],
)
def test_only_the_refused_parameter_is_left_out_however_the_refusal_is_worded(server, parameter, refusal):
    server.script, judge = (
        [lambda _: refusal if parameter in server.bodies[-1] else checks(check())],
        LlmVerifier(),
    )
    assert sayso.check(run_of(), verifier=judge).verdict == "PASS"
    searched = len(server.bodies)
    assert (sayso.check(run_of(), verifier=judge).verdict, len(server.bodies)) == ("PASS", searched + 1)
    assert server.bodies[0].keys() - server.bodies[-1].keys() == {parameter}


def test_a_request_that_fails_for_another_reason_costs_later_ones_no_parameter(server):
    server.script, judge = [*[fails(400)] * 4, checks(check())], LlmVerifier()
    assert [sayso.check(run_of(), verifier=judge).verdict for _ in range(2)] == ["LOW_CONFID", "PASS"]
    assert server.bodies[-1] == server.bodies[0]


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_a_base_url_keeps_its_query(server, ending):
    server.script = [checks(check())]
    judge = LlmVerifier(base_url=f"{server.url}{ending}?api-version=2024-10-21", api_key="k")
    assert sayso.check(run_of(), verifier=judge).verdict == "PASS"
    assert (server.paths, server.headers[0]["api-key"]) == (
        ["/v1/chat/completions?api-version=2024-10-21"],
        "k",
    )


def test_waiting_for_a_place_is_not_the_judges_time(server):
    server.script, judge = (
        [lambda _: time.sleep(1.2 * (len(server.bodies) == 1)) or checks(check())],
        LlmVerifier(max_concurrency=1),
    )
    with ThreadPoolExecutor() as pool:
        first = pool.submit(sayso.check, run_of(), verifier=judge)
        while not server.bodies and not first.done():
            time.sleep(0.01)
        assert sayso.check(run_of(), verifier=judge, timeout_ms=1000).verdict == "PASS"


def test_the_servers_message_reaches_neither_report_nor_log(server, caplog):
    server.script = [fails(401, message="bad key sk-secret", code="sk-secret")]
    report = sayso.check(run_of(), verifier=LlmVerifier(api_key="sk-secret"))
    assert "HTTP 401" in caplog.text
    assert "sk-secret" not in caplog.text + json.dumps(report.to_dict())
