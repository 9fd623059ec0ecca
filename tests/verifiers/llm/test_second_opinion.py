import json

import pytest

import sayso
from sayso.records import validate_candidate_verification
from sayso_verifiers import second_opinion
from tests.cli.test_evaluate import sayso as command
from tests.evaluation.verifiers import Numbered
from tests.verifiers.llm.server import Reply, check, checks, fails

NAME = "sayso_verifiers.second_opinion:SecondOpinionVerifier"
CALLS = [{"id": "call_1", "tool": "gauge", "result": "shipped 0 50 300 700 950"}]


class First(Numbered):
    def __init__(self, *, calibration, **_):
        self.threshold = 0.6 if calibration else 0.5


@pytest.fixture(autouse=True)
def first(monkeypatch):
    monkeypatch.setattr(second_opinion, "LocalVerifier", First)


def row(*scores):
    return {"answer": " ".join(f"It is at {each}." for each in scores), "invocations": CALLS}


def labels(report):
    return [each.verification for each in report.self_evaluation.claim_checks]


def test_only_doubts_are_sent_and_both_records_are_kept(server):
    server.script = [checks(check("c3"), check("c4", "contradicted"), check("c6"), check("c1"))]
    report = sayso.check(row(0, 50, 300, 700, 950, "dawn"), verifier=NAME)
    assert [claim["text"] for claim in server.data[0]["claims"]] == [
        f"It is at {n}." for n in (300, 700, "dawn")
    ]
    assert [each[0] for each in labels(report)] == list("uudcdd")
    records = [validate_candidate_verification(each) for each in report.verifications]
    assert [
        (each.verifier.id, each.result, each.score) for each in records if each.candidate_id.endswith("c3")
    ] == [
        ("second-opinion", "supported", None),
        ("numbered", "not-addressed", 0.3),
        ("llm", "supported", None),
    ]
    assert len(records) == 6 + 2 * 3


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (fails(400), "error"),
        (Reply(drip=True), "timeout"),
        (checks(check(excerpt="made up"), check("c2", excerpt="made up"), verdict="REJECT"), "malformed"),
    ],
)
def test_a_judge_that_fails_leaves_the_first_label(server, reply, reason):
    server.script = [reply]
    report = sayso.check(row(300, 700), verifier=NAME, timeout_ms=700 if reason == "timeout" else 30_000)
    assert (report.verdict, labels(report)) == ("LOW_CONFID", ["unsupported", "direct_observation"])
    assert {each["abstainReason"] for each in report.verifications if each["verifier"]["id"] == "llm"} == {
        reason
    }


def test_the_judge_cannot_undo_a_calibration_or_strict(server):
    server.script = [checks(check("c1"), check("c2", "unsupported"))]
    assert labels(sayso.check(row(300, 700), verifier=NAME, calibration="given")) == ["unsupported"] * 2
    server.script = [checks(check("c1", "advice", excerpt=None))]
    verdicts = [sayso.check(row(300), verifier=NAME, strict=strict).verdict for strict in (False, True)]
    assert verdicts == ["PASS", "LOW_CONFID"]


@pytest.mark.parametrize("name", ["check", "eval"])
def test_the_share_sent_is_reported(server, name):
    server.script = [checks(check("c2"))]
    rows = "".join(
        json.dumps(each | {"label": "supported"}) + "\n" for each in (row(950, 700), row(950, 950))
    )
    assert (
        "second opinion: 1 of 4 claims (25.0%)" in command(name, "-", "--verifier", NAME, input=rows).stdout
    )
