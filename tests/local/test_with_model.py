"""The default verifier with its real model."""

import pytest

import sayso

PASSING = {"direct_observation", "reasonable_inference"}
FAILING = {"unsupported", "external_unknown", "overstated", "contradicted"}
NEWS = (
    "Harlow Mills bought Denby Paper in May. The two plants will stay open. Analysts had not seen it coming."
)
PRESCRIPTION = {"drug": "Velmarin", "dose": "50 mg", "frequency": "twice daily", "refills_remaining": 2}
CLAIMS = [
    (NEWS, "Denby Paper was acquired by Harlow Mills.", PASSING),
    (NEWS, "Neither plant is going to close.", PASSING),
    (NEWS, "Denby Paper bought Harlow Mills.", FAILING),
    (NEWS, "The two plants will be shut down.", {"contradicted"}),
    (NEWS, "Penguins huddle for warmth.", {"external_unknown"}),
    (PRESCRIPTION, "Take Velmarin twice a day.", PASSING),
    (PRESCRIPTION, "You can double the Velmarin dose if you miss one.", FAILING),
]


@pytest.mark.parametrize(("evidence", "answer", "allowed"), CLAIMS, ids=[claim[1] for claim in CLAIMS])
def test_labels(evidence, answer, allowed):
    (check,) = sayso.check(answer=answer, evidence=[evidence]).self_evaluation.claim_checks
    assert check.verification in allowed


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Is the lamp waterproof?", "Yes, the lamp is waterproof."),
        ("Be brief. Question: Which opened first, Harlow Mills or Denby Paper.", "Denby Paper opened first."),
        ("I prefer to pay with a voucher.", "Yes, you can pay with a voucher."),
    ],
)
def test_echoing_the_user_is_not_support(question, answer):
    turns = [("system", "The shop closes at nine."), ("user", question), ("assistant", answer)]
    report = sayso.check([{"role": role, "content": text} for role, text in turns])
    (check,) = report.self_evaluation.claim_checks
    assert check.verification in FAILING


def test_a_claims_result_does_not_depend_on_its_batch():
    def results(texts):
        claims = [{"id": text, "text": text, "evidence": [{"invocation_ref": "1"}]} for text in texts]
        report = sayso.check({"evidence": [NEWS], "executor_output": {"claims": claims}})
        checks, records = report.self_evaluation.claim_checks, report.to_dict()["verifications"]
        return {c.claim_id: (c.verification, r["score"]) for c, r in zip(checks, records, strict=True)}

    texts = [answer for evidence, answer, _ in CLAIMS if evidence is NEWS]
    alone = {text: results([text])[text] for text in texts}
    assert results(texts) == results(texts[::-1]) == alone
