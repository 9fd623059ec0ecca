import asyncio
import threading

import pytest

import sayso
from tests.gate.scripted import Scripted, confirm_all, finding, many_claims, reasons, run_of


@pytest.fixture(params=["plain", "async"])
def check(request):
    if request.param == "plain":
        return sayso.check
    return lambda *arguments, **options: asyncio.run(sayso.acheck(*arguments, **options))


@pytest.fixture
def hang():
    released = threading.Event()
    yield lambda _: released.wait()
    released.set()


def fail(*_):
    raise RuntimeError("down")


@pytest.mark.parametrize(("declared", "sizes"), [({}, [8, 8, 4]), ({"claims_per_call": 15}, [15, 5])])
def test_a_long_answer_is_split_across_calls(check, declared, sizes):
    verifier = Scripted(lambda request: {**confirm_all(request), "usage": {"tokens": 5}}, **declared)
    report = check(many_claims(20), verifier=verifier)
    assert report.verdict == "PASS"
    assert [len(request.claims) for request in verifier.requests] == sizes
    assert {step.stage: step for step in report.trace}["verifier"].detail["usage"] == {
        "tokens": 5 * len(sizes)
    }


def test_calls_run_at_once_up_to_the_declared_limit(check):
    together, running, peaks = threading.Barrier(3, timeout=5), [], []

    def script(request):
        running.append(1)
        peaks.append(len(running))
        together.wait()
        running.pop()
        return confirm_all(request)

    report = check(many_claims(9), verifier=Scripted(script, claims_per_call=1, max_concurrency=3))
    assert [each.claim_id for each in report.self_evaluation.claim_checks] == [f"c{n}" for n in range(1, 10)]
    assert max(peaks) == 3


def test_the_lowest_verdict_of_any_call_is_the_verifiers(check):
    def script(request):
        return {**confirm_all(request), "verdict": "LOW_CONFID" if request.claims[0].id == "c9" else "PASS"}

    assert check(many_claims(20), verifier=Scripted(script)).self_evaluation.verifier_verdict == "LOW_CONFID"


def test_a_failure_is_an_abstention(check, hang):
    for script, reason in [(fail, "error"), (lambda _: None, "empty"), (hang, "timeout")]:
        report = check(run_of(), verifier=Scripted(script), timeout_ms=100 if script is hang else 5000)
        assert (report.verdict, reasons(report)) == ("LOW_CONFID", {"c1": reason})
        assert report.verifications[0]["abstainReason"] == reason


def test_one_hung_call_does_not_cost_the_others_their_checks(check, hang):
    verifier = Scripted(lambda r: hang(r) if r.claims[0].id == "c2" else confirm_all(r), claims_per_call=1)
    assert reasons(check(many_claims(5), verifier=verifier, timeout_ms=300)) == {"c2": "timeout"}


def test_a_verifier_that_always_hangs_is_given_up_on(check, hang):
    verifier = Scripted(hang, claims_per_call=1)
    report = check(many_claims(100), verifier=verifier, timeout_ms=20)
    assert list(reasons(report).values()) == ["timeout"] * 100
    assert len(verifier.requests) <= 3


def test_a_verifier_may_be_async(check):
    async def script(request):
        await asyncio.sleep(0)
        return confirm_all(request)

    assert check(run_of(), verifier=Scripted(script)).verdict == "PASS"


def test_only_a_verifier_that_says_it_is_unavailable_stops_the_check(check):
    def unavailable():
        raise sayso.VerifierUnavailableError("no model: download it") from OSError()

    assert reasons(check(run_of(), verifier=Scripted(prepare=fail))) == {"c1": "error"}
    with pytest.raises(sayso.VerifierUnavailableError, match="download it"):
        check(run_of(), verifier=Scripted(prepare=unavailable))


def test_only_a_replaying_verifier_sees_the_recorded_reply(check):
    run, verifier = (
        run_of(verifier_output={"claim_checks": [finding(detail="canary")]}),
        Scripted(lambda _: None),
    )
    assert check(run, verifier="recorded").verdict == "PASS"
    assert check(run, verifier=verifier).verdict == "LOW_CONFID"
    assert "canary" not in repr(verifier.requests)
    assert reasons(check(run_of(), verifier="recorded")) == {"c1": "empty"}


def test_recorded_gets_every_claim_in_one_call(check):
    facts = [{"fact": "x", "verification": "no_evidence"}]
    report = check({**many_claims(20), "verifier_output": {"facts_checked": facts}}, verifier="recorded")
    assert len(report.self_evaluation.facts_checked) == 1


def test_the_request_is_immutable_and_reads_as_a_mapping():
    verifier = Scripted()
    sayso.check(run_of(), verifier=verifier)
    [request] = verifier.requests
    assert request["claims"][0]["id"] == request.claims[0].id == "c1"
    assert request.get("verifier_output") is None
    assert dict(request["evidence"][1]) == {
        "id": "call_1",
        "kind": "invocation",
        "text": '{"state": "shipped"}',
        "tool": "get_order",
        "arguments": '{"order": 81}',
        "status": "ok",
    }
    with pytest.raises(AttributeError):
        request.claims[0].text = "changed"
    with pytest.raises(TypeError):
        request["claims"] = ()


@pytest.mark.parametrize(
    "options",
    [
        {"timeout_ms": 0},
        {"verifier": Scripted(id="")},
        {"verifier": Scripted(claims_per_call=0)},
        {"verifier": Scripted(check_claims=None)},
        {"answer": "and a run too"},
    ],
)
def test_the_callers_mistakes_are_raised(check, options):
    with pytest.raises(sayso.InputError):
        check(run_of(), **{"verifier": Scripted(), **options})
