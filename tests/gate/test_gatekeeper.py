import json

import pytest

import sayso
from tests.gate.scripted import Scripted, claim, failures, reasons, run_of

GOOD = json.dumps({"claims": [claim(excerpt="shipped")]})


def check(run, **options):
    return sayso.check(run, verifier=Scripted(), **options)


@pytest.mark.parametrize(
    "output",
    [
        None,
        "",
        "It has shipped.",
        GOOD[:-3],
        "[" * 90,
        7,
        [claim()],
        {"user_facing_answer": "It has shipped."},
        {"claims": []},
        {"claims": "It has shipped."},
        {"claims": [claim(), "It has shipped."]},
        {"claims": [claim(text=" ")]},
        {"claims": [{"text": "It has shipped."}]},
        {"claims": [{**claim(), "evidence": ["call_1"]}]},
        {"claims": [claim(), claim()]},
        {"claims": [claim()], "missing_info": 3},
    ],
    ids=lambda output: str(output)[:40],
)
def test_missing_or_malformed_output_stays_so(output):
    verifier = Scripted()
    report = sayso.check(run_of(executor_output=output, answer="It has shipped."), verifier=verifier)
    assert failures(report) == [("schema.executor_output", None)]
    assert report.verdict == "LOW_CONFID"
    assert "shipped" not in report.answer
    assert verifier.requests == []


@pytest.mark.parametrize(
    "text",
    [GOOD, f"```json\n{GOOD}\n```", f"Here {{it}} is:\n```\n{GOOD}\n```\nBye", f"<think>{{</think>{GOOD}"],
)
def test_raw_text_that_holds_the_output_is_read(text):
    assert check(run_of(executor_output=text)).answer == "Order 81 has shipped."


def test_other_keys_are_never_rendered_and_missing_info_goes_to_the_retry_context_only():
    output = {
        "claims": [claim(), claim("c2", ref=None)],
        "user_facing_answer": "V1!",
        "missing_info": ["ETA"],
    }
    stored = check(run_of(executor_output=output)).to_dict()
    retry = stored.pop("retry_context")
    assert retry["missing_info"] == ["ETA"]
    assert "ETA" in retry["text"]
    assert "ETA" not in json.dumps(stored)
    assert "V1!" not in json.dumps([stored, retry])


@pytest.mark.parametrize("ref", [None, "blank"])
def test_a_claim_without_evidence_is_not_put_to_the_verifier(ref):
    verifier = Scripted()
    run = run_of(claim(), claim("c2", "It is red.", ref), documents=[{"id": "blank", "text": " \n"}])
    report = sayso.check(run, verifier=verifier)
    assert failures(report) == [("evidence.required", "c2")]
    assert reasons(report) == {"c2": "gatekeeper"}
    assert [each.id for each in verifier.requests[0].claims] == ["c1"]
    assert [record["candidateId"] for record in report.verifications] == ["run-1/c1"]


@pytest.mark.parametrize(
    ("question", "expected"), [("Is my lamp blue?", [("evidence.required", "c1")]), ("It is blue. OK?", [])]
)
def test_a_question_alone_is_no_evidence(question, expected):
    assert failures(check({"question": question, "answer": "Your lamp is blue.", "evidence": []})) == expected


def test_a_failed_call_with_no_message_still_shows_that_it_failed():
    assert failures(check(run_of(invocations=[{"id": "call_1", "result": None, "status": "error"}]))) == []


def test_every_failure_is_listed():
    claims = claim(ref="call_9"), claim("c2", excerpt="lost"), claim("c3", ref=None), claim("c3")
    report = check(run_of(*claims))
    assert failures(report) == [
        ("schema.executor_output", None),
        ("evidence.invocation_ref", "c1"),
        ("evidence.excerpt", "c2"),
        ("evidence.required", "c3"),
    ]
    assert report.verdict == "REJECT"


@pytest.mark.parametrize(
    ("ref", "excerpt"),
    [("system", "free"), ("user", "lamp"), ("user", "Ada"), ("user", "order 81"), ("1", "two")],
)
def test_references_name_context_and_documents(ref, excerpt):
    turns = [("system", "Returns are free."), ("user", "I ordered a lamp."), ("user", "I am Ada.")]
    context = [{"role": role, "text": text} for role, text in turns]
    run = run_of(claim(ref=ref, excerpt=excerpt), context=context, evidence=["Orders ship in two days."])
    assert failures(check(run)) == []


@pytest.mark.parametrize(("excerpt", "expected"), [("new", []), ("old", [("evidence.excerpt", "c1")])])
def test_a_reused_id_means_the_latest_call(excerpt, expected):
    calls = [
        {"id": "call_1", "result": "old"},
        {"id": "call_1#1", "result": "x"},
        {"id": "call_1", "result": "new"},
    ]
    verifier = Scripted()
    assert (
        failures(sayso.check(run_of(claim(excerpt=excerpt), invocations=calls), verifier=verifier))
        == expected
    )
    assert [each.id for each in verifier.requests[0].evidence] == ["user", "call_1#2", "call_1#1", "call_1"]


def test_a_calls_arguments_are_not_its_result():
    assert failures(check(run_of(claim(excerpt="order")))) == [("evidence.excerpt", "c1")]


@pytest.mark.parametrize("answer", [None, "", " \n", "<think>It has shipped.</think>"])
def test_a_blank_answer_is_missing_output(answer):
    report = check({"answer": answer, "evidence": ["It has shipped."]})
    assert (report.verdict, failures(report)) == ("LOW_CONFID", [("schema.executor_output", None)])


def test_an_answer_that_asserts_nothing_passes_and_says_so():
    report = check({"answer": "How can I help?", "evidence": []})
    assert (report.verdict, report.answer) == ("PASS", "How can I help?")
    assert "no claim was checked" in report.notes[0]
    assert [part.kind for part in report.non_claims] == ["question"]


def test_structured_never_falls_back_to_prose():
    row = {"answer": "Order 81 has shipped.", "evidence": ["Order 81 has shipped."]}
    assert check(row).verdict == "PASS"
    assert check(row, structured=True).verdict == check({**row, "structured": True}).verdict == "LOW_CONFID"
    assert check({**row, "answer": GOOD.replace("call_1", "1")}, structured=True).verdict == "PASS"


def test_prose_is_bound_to_what_it_cites_or_else_to_everything():
    verifier, answer = Scripted(), "Returns take 45 days [2]. Delivery is free."
    report = sayso.check(answer=answer, evidence=["Free delivery.", "45 days."], verifier=verifier)
    assert [each.evidence_ids for each in verifier.requests[0].claims] == [("2",), ("1", "2")]
    span = report.self_evaluation.claim_checks[1].span
    assert answer[span.start : span.end] == "Delivery is free."
    assert report.answer == answer
