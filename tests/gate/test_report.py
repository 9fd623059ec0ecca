import json

import pytest

import sayso
from sayso.compose import ComposeOptions
from sayso.gate import find_problems
from sayso.records import validate_candidate_verification
from tests.gate.scripted import Scripted, claim, finding, replay, run_of

QUOTE = {"invocation_ref": "call_1", "excerpt": "shipped"}


def test_the_stored_form():
    report = replay(run_of(), finding(detail="it says so", evidence=[QUOTE]))
    stored = json.loads(json.dumps(report.to_dict()))
    assert sayso.Report.from_dict({**stored, "added_later": 1}) == report
    assert [stored[key] for key in ("schema_version", "id", "verdict", "answer", "retry_context")] == [
        *(1, "run-1", "PASS", "Order 81 has shipped.", None)
    ]
    assert stored["self_evaluation"] == {
        "verifier": {"id": "recorded", "version": "1", "method": "model"},
        "verifier_verdict": None,
        "downgrades": [],
        "gatekeeper_result": {"status": "pass", "failures": []},
        "claim_checks": [
            {
                "claim_id": "c1",
                "claim_text": "Order 81 has shipped.",
                "verification": "direct_observation",
                "detail": "it says so",
                "evidence": [{**QUOTE, "locator": "/state"}],
            }
        ],
        "unchecked": [],
        "facts_checked": [
            {"fact": "Order 81 has shipped.", "verification": "direct_evidence", "detail": "it says so"}
        ],
    }
    stages = ["claims", "gatekeeper", "verifier", "verdict", "composer", "records"]
    assert [step["stage"] for step in stored["trace"]] == stages
    assert validate_candidate_verification(stored["verifications"][0]).candidate_id == "run-1/c1"


def test_a_verifiers_locator_is_kept():
    report = replay(run_of(), finding(evidence=[{**QUOTE, "locator": "chars:11-18"}]))
    assert report.self_evaluation.claim_checks[0].evidence[0].locator == "chars:11-18"


def test_a_report_with_only_facts_loads_and_explains_itself():
    facts = [{"fact": "It is red.", "verification": "no_evidence"}]
    stored = {"id": "old", "verdict": "LOW_CONFID", "answer": "", "self_evaluation": {"facts_checked": facts}}
    [problem] = find_problems(sayso.Report.from_dict(stored).self_evaluation)
    assert (problem.kind, problem.claim_text) == ("no_evidence", "It is red.")
    with pytest.raises(sayso.InputError, match="verdict"):
        sayso.Report.from_dict({**stored, "verdict": "FINE"})


def test_the_retry_context_says_what_failed_and_what_the_evidence_says():
    run = run_of(claim(), claim("c2", "It was lost."))
    retry = replay(
        run, finding(), finding("c2", "contradicted", detail="not lost", evidence=[QUOTE])
    ).retry_context
    assert [(problem.claim_id, problem.kind) for problem in retry.problems] == [("c2", "contradicted")]
    assert '"It was lost." (contradicted): not lost\n  call_1 says: "shipped"' in retry.text


def test_the_composers_options_are_passed_through():
    options = ComposeOptions(rejected_notice="No.")
    assert sayso.check(run_of(claim(ref="call_9")), verifier=Scripted(), compose=options).answer == "No."


def test_the_input_digest_binds_everything_that_the_verifier_got():
    call = run_of()["invocations"][0]
    changes = [{"result": "x"}, {"tool": "x"}, {"arguments": "x"}, {"status": "error"}]
    runs = [
        run_of(),
        run_of(id="other"),
        run_of(question="Well?"),
        run_of(claim(excerpt="shipped")),
        run_of(documents=[{"id": "uncited", "text": "x"}]),
        *(run_of(invocations=[{**call, **change}]) for change in changes),
    ]
    digests = [
        sayso.check(run, verifier=Scripted()).verifications[0]["inputDigest"] for run in [*runs, run_of()]
    ]
    assert len(set(digests)) == len(runs)
    assert digests[0] == digests[-1]


def test_a_run_without_an_id_is_named_by_its_content():
    ids = [sayso.check(answer=f"It is {n}.", evidence=["1"], verifier=Scripted()).id for n in (1, 1, 2)]
    assert ids[0] == ids[1] != ids[2]


def test_values_that_canonical_json_cannot_carry_still_get_a_report():
    calls = [{"id": "call_1", "result": {"n": 2**70, "x": float("nan"), "cut": "\ud83d"}}]
    report = replay(run_of(claim(text="Cut \ud83d."), invocations=calls), finding(detail="\ud83d"))
    assert report.answer == "Cut \ufffd."
    json.dumps(report.to_dict(), ensure_ascii=False, allow_nan=False).encode()
