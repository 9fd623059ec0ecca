import json

import pytest

from sayso.records import validate_candidate_verification
from tests.gate.scripted import finding, reasons, replay, run_of


@pytest.mark.parametrize("score", [0, 0.125, 1])
def test_a_checks_score_goes_into_its_record_alone_and_changes_no_verdict(score):
    report = replay(run_of(), finding(score=score)).to_dict()
    [record] = report.pop("verifications")
    assert validate_candidate_verification(record).score == score
    assert report["verdict"] == "PASS"
    assert "score" not in json.dumps(report)


@pytest.mark.parametrize("more", [{}, {"score": None}])
def test_a_score_is_never_defaulted(more):
    report = replay(run_of(), finding(**more))
    assert report.verdict == "PASS"
    assert "score" not in report.verifications[0]


@pytest.mark.parametrize("score", [-0.1, 1.5, True, "0.5", float("nan"), [1]])
def test_a_score_off_the_contract_leaves_the_claim_unchecked(score):
    report = replay(run_of(), finding(score=score))
    assert reasons(report) == {"c1": "malformed"}
    assert "score" not in report.verifications[0]
