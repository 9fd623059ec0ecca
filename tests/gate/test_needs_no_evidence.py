import pytest

import sayso
from sayso.gate import Evidence, Run
from sayso.records import validate_candidate_verification
from tests.gate.scripted import Scripted, failures, finding, reasons, replay, run_of


def exempt(name="c1", kind="remark", **more):
    return {"claim_id": name, "needs_no_evidence": kind, **more}


def prose(answer, evidence=("Order 81 has shipped.",)):
    return {"id": "r", "answer": answer, "evidence": list(evidence)}


@pytest.mark.parametrize("kind", ["remark", "advice", "offer"])
def test_the_report_lists_it_with_its_kind_and_who_said_so(kind):
    answer = "Hello! Order 81 has shipped. Do keep the box."
    report = replay(prose(answer), finding("c1"), exempt("c2", kind))
    assert (report.verdict, report.answer) == ("PASS", answer)
    assert [check.claim_id for check in report.self_evaluation.claim_checks] == ["c1"]
    assert report.to_dict()["non_claims"] == [
        {"kind": "greeting", "span": {"start": 0, "end": 6}},
        {"kind": kind, "span": {"start": 29, "end": 45}, "said_by": "recorded", "claim_id": "c2"},
    ]
    record = validate_candidate_verification(report.verifications[1])
    assert (record.candidate_id, record.result) == ("r/c2", "not-addressed")


@pytest.mark.parametrize(
    "run", [run_of(), prose("Shall I refund $40?"), prose("Do keep the box [1].")], ids=str
)
def test_it_is_not_open_to_a_structured_or_cited_claim_or_a_new_value(run):
    report = replay(run, exempt())
    assert (report.verdict, reasons(report)) == ("LOW_CONFID", {"c1": "malformed"})


def test_it_is_not_open_to_a_claim_that_a_provider_cited():
    run = Run(evidence=(Evidence("1", "document", "Red."),), output="Keep it.", citations=[(0, 8, "1")])
    report = sayso.check(run, verifier=Scripted(lambda _: {"claim_checks": [exempt()]}))
    assert reasons(report) == {"c1": "malformed"}


@pytest.mark.parametrize(
    "entry",
    [
        exempt(kind="thinking"),
        exempt(kind=True),
        exempt(verification="direct_observation"),
        exempt(abstain_reason="error"),
    ],
)
def test_an_unknown_kind_or_a_second_answer_is_malformed(entry):
    assert reasons(replay(prose("Do keep the box."), entry)) == {"c1": "malformed"}


def test_a_remark_passes_in_a_run_with_no_evidence():
    report = replay(prose("Which order do you mean?", []), exempt())
    assert (report.verdict, failures(report)) == ("PASS", [])
    assert "no claim was checked" in report.notes[0]
    assert validate_candidate_verification(report.verifications[0]).evidence_ids == ("run",)


@pytest.mark.parametrize("label", ["direct_observation", "contradicted"])
def test_with_no_evidence_no_other_answer_counts(label):
    report = replay(prose("It has shipped.", []), finding("c1", label))
    assert (report.verdict, reasons(report)) == ("LOW_CONFID", {"c1": "gatekeeper"})
    assert failures(report) == [("evidence.required", "c1")]
