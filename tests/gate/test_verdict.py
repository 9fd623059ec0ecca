import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sayso
from tests.gate.scripted import Scripted, claim, conditions, finding, reasons, replay, run_of

LABELS = [
    ("direct_observation", "direct_evidence", "supported", "PASS"),
    ("reasonable_inference", "indirect_support", "supported", "PASS"),
    ("overstated", "indirect_support", "not-addressed", "LOW_CONFID"),
    ("unsupported", "no_evidence", "not-addressed", "LOW_CONFID"),
    ("external_unknown", "no_evidence", "not-addressed", "LOW_CONFID"),
    ("contradicted", "contradicted", "contradicted", "REJECT"),
]
RANK = {"REJECT": 0, "LOW_CONFID": 1, "PASS": 2}
TWO = run_of(claim(), claim("c2", "It is red."))


@pytest.mark.parametrize(("label", "legacy", "result", "verdict"), LABELS)
def test_each_label_has_its_projection_record_and_verdict(label, legacy, result, verdict):
    own = [{"fact": "dropped", "verification": "contradicted"}]
    report = replay(run_of(), finding(label=label), verdict="PASS", facts_checked=own)
    facts = report.to_dict()["self_evaluation"]["facts_checked"]
    assert facts == [{"fact": "Order 81 has shipped.", "verification": legacy}]
    assert [record["result"] for record in report.verifications] == [result]
    assert report.verdict == verdict
    assert ("shipped" in report.answer) == (report.retry_context is None) == (verdict == "PASS")


@pytest.mark.parametrize(
    ("run", "findings", "said", "verdict", "applied"),
    [
        (run_of(), [finding()], "PASS", "PASS", []),
        (run_of(), [finding()], "LOW_CONFID", "LOW_CONFID", ["verifier_verdict"]),
        (run_of(), [finding()], "REJECT", "REJECT", ["verifier_verdict"]),
        (run_of(claim(ref="call_9")), [finding()], "PASS", "REJECT", ["unknown_reference", "unchecked"]),
        (run_of(claim(excerpt="lost")), [finding()], "PASS", "LOW_CONFID", ["gatekeeper_failure"]),
        (run_of(executor_output=None), [], "PASS", "LOW_CONFID", ["gatekeeper_failure"]),
        (run_of(), [], "PASS", "LOW_CONFID", ["unchecked"]),
        (
            TWO,
            [finding(label="contradicted"), finding("c2", "overstated")],
            "LOW_CONFID",
            "REJECT",
            ["verifier_verdict", "contradicted", "not_supported"],
        ),
    ],
)
def test_the_verdict_is_the_lowest_that_any_condition_allows(run, findings, said, verdict, applied):
    report = replay(run, *findings, verdict=said)
    assert (report.verdict, conditions(report)) == (verdict, applied)


def test_a_supported_claim_with_a_gatekeeper_failure_is_withheld():
    report = replay(run_of(claim(), claim("c2", "It is red.", excerpt="red")), finding(), finding("c2"))
    assert "Order 81 has shipped." in report.answer
    assert "red" not in report.answer


@pytest.mark.parametrize(
    ("label", "verdict", "applied"),
    [
        ("direct_evidence", "LOW_CONFID", ["unchecked"]),
        ("indirect_support", "LOW_CONFID", ["unchecked"]),
        ("no_evidence", "LOW_CONFID", ["not_supported", "unchecked"]),
        ("contradicted", "REJECT", ["contradicted", "unchecked"]),
    ],
)
def test_v1_facts_are_kept_and_cannot_pass(label, verdict, applied):
    facts = [{"fact": "It left the depot", "verification": label, "detail": "see log", "extra": 1}]
    report = sayso.check(
        run_of(verifier_output={"verdict": "PASS", "facts_checked": facts}), verifier="recorded"
    )
    assert (report.verdict, conditions(report)) == (verdict, applied)
    assert report.to_dict()["self_evaluation"]["facts_checked"] == facts
    assert "shipped" not in report.answer
    assert ("It left the depot" in report.retry_context.text) == (len(applied) == 2)


@pytest.mark.parametrize(
    ("second", "reason"),
    [
        ([], "empty"),
        ([finding("c2"), finding("c2")], "malformed"),
        ([finding("c2", "true")], "malformed"),
        ([finding("c2", ["contradicted"])], "malformed"),
        (
            [finding("c2", "contradicted", evidence=[{"invocation_ref": "call_1", "excerpt": "blue"}])],
            "malformed",
        ),
        ([finding("c2", evidence=[{"invocation_ref": "call_9", "excerpt": "shipped"}])], "malformed"),
        ([finding("c2", abstain_reason="error")], "malformed"),
        ([{"claim_id": "c2", "abstain_reason": "bored"}], "malformed"),
        ([{"claim_id": "c2", "abstain_reason": "unsupported"}], "unsupported"),
    ],
)
def test_one_bad_check_leaves_the_others_standing(second, reason):
    report = replay(TWO, finding(confidence=0.9), *second, unknown_key=1)
    assert reasons(report) == {"c2": reason}
    assert report.verdict == "LOW_CONFID"
    assert report.answer.startswith("Order 81 has shipped.")
    assert [record.get("abstainReason") for record in report.verifications] == [None, reason]


def test_an_abstentions_detail_reaches_the_report():
    report = replay(run_of(), {"claim_id": "c1", "abstain_reason": "unsupported", "detail": "too long"})
    assert report.self_evaluation.unchecked[0].detail == "too long"


def test_a_check_for_an_unknown_claim_is_dropped_and_traced():
    report = replay(run_of(), finding(), finding("c9", "contradicted"))
    assert report.verdict == "PASS"
    assert [step.detail["dropped_checks"] for step in report.trace if step.stage == "verifier"] == [["c9"]]


@pytest.mark.parametrize(
    "reply",
    [
        "PASS",
        [],
        {},
        object(),
        {"claim_checks": {}},
        {"verdict": "OK", "claim_checks": [finding(label="contradicted")]},
    ],
)
def test_a_malformed_reply_is_an_abstention(reply):
    report = sayso.check(run_of(), verifier=Scripted(lambda _: reply))
    assert (report.verdict, reasons(report)) == ("LOW_CONFID", {"c1": "malformed"})
    assert report.self_evaluation.verifier_verdict is None


junk = st.recursive(st.none() | st.booleans() | st.floats() | st.text(max_size=3), st.lists, max_leaves=3)
quotes = st.fixed_dictionaries(
    {"invocation_ref": st.sampled_from(["call_1", "call_9"]), "excerpt": st.sampled_from(["shipped", "lost"])}
)
labels = st.sampled_from([row[0] for row in LABELS] + ["direct_observation"] * 8 + ["fine"])


def checks_of(name):
    required = {"claim_id": st.just(name), "verification": labels}
    return st.fixed_dictionaries(required, optional={"evidence": st.lists(quotes, max_size=1)})


@settings(max_examples=300)
@given(
    st.tuples(checks_of("c1"), checks_of("c2")),
    st.lists(checks_of("c1") | checks_of("c9") | junk, max_size=1),
    st.sampled_from([None, "PASS", "PASS", "LOW_CONFID", "REJECT"]),
    st.sampled_from(
        [(claim(), "PASS"), (claim(excerpt="lost"), "LOW_CONFID"), (claim(ref="call_9"), "REJECT")]
    ),
)
def test_no_reply_lifts_the_verdict_above_the_table(checks, extra, said, gatekeeper):
    first, ceiling = gatekeeper
    entries, ceilings = [*checks, *extra], [ceiling, said or "PASS"]
    for name in ("c1", "c2"):
        own = [entry for entry in entries if isinstance(entry, dict) and entry["claim_id"] == name]
        honest = all(
            q == {"invocation_ref": "call_1", "excerpt": "shipped"} for q in own[0].get("evidence", [])
        )
        allows = {row[0]: row[3] for row in LABELS}.get(own[0]["verification"], "LOW_CONFID")
        ceilings.append(allows if len(own) == 1 and honest else "LOW_CONFID")
    report = replay(run_of(first, claim("c2", "It is red.")), *entries, verdict=said)
    assert report.verdict == min(ceilings, key=RANK.get)


@given(junk | st.dictionaries(st.sampled_from(["verdict", "claim_checks", "facts_checked", "usage"]), junk))
def test_junk_is_never_a_pass_or_a_rejection(reply):
    report = sayso.check(run_of(verifier_output=reply), verifier="recorded")
    assert report.verdict == "LOW_CONFID"
    json.dumps(report.to_dict(), allow_nan=False)
