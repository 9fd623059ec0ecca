"""The verifier's logic, through the gate, with a fake model."""

from functools import partial

import pytest

import sayso
from sayso_verifiers.local import LocalVerifier, labels, verifier
from sayso_verifiers.model import Judgement
from tests.runs import call, run_of
from tests.verifiers.local.fake_model import FakeModel

ENTAILS, NEUTRAL, DENIES = Judgement(1, 0), Judgement(0, 1), Judgement(0, 0, 1)
REMARK, ADVICE, OVERSTATED = (
    Judgement(0, 0, remark=1),
    Judgement(0, 0, advice=1),
    Judgement(0, 0, overstated=1),
)
LEASE = "The landlord is responsible for boiler repairs."
REPAIRS = "The landlord must repair the boiler."
ORDERS = call("list_orders", [{"id": 1041, "status": "shipped"}, {"id": 1042, "status": "pending"}])


class FakeChoice:
    fingerprint = "fake"

    def __init__(self, model, name=None, multilingual=False):
        self.name = name
        self.load = lambda: model


@pytest.fixture
def check(monkeypatch):
    def check(model, answer, evidence, **options):
        model = model if isinstance(model, FakeModel) else FakeModel(model)
        monkeypatch.setattr(verifier, "ModelChoice", partial(FakeChoice, model))
        return sayso.check(run_of(answer, evidence), verifier=LocalVerifier(**options))

    return check


def only(report):
    [found] = report.self_evaluation.claim_checks
    return found


@pytest.mark.parametrize(
    ("judgement", "answer", "label", "verdict"),
    [
        (ENTAILS, REPAIRS, "direct_observation", "PASS"),
        (NEUTRAL, REPAIRS, "unsupported", "LOW_CONFID"),
        (OVERSTATED, REPAIRS, "overstated", "LOW_CONFID"),
        (DENIES, REPAIRS, "contradicted", "REJECT"),
        (Judgement(0, 0.45, 0.55), REPAIRS, "unsupported", "LOW_CONFID"),
        (NEUTRAL, "Penguins huddle for warmth.", "external_unknown", "LOW_CONFID"),
    ],
)
def test_the_model_decides_what_is_meant(check, judgement, answer, label, verdict):
    report = check(judgement, answer, LEASE)
    assert (only(report).verification, report.verdict) == (label, verdict)


@pytest.mark.parametrize(
    ("strict", "threshold"), [(False, labels.THRESHOLD), (True, labels.STRICT_THRESHOLD)]
)
def test_a_claim_passes_from_the_threshold_up_and_its_score_is_recorded(check, strict, threshold):
    for share, verdict in ((threshold, "PASS"), (threshold - 0.01, "LOW_CONFID")):
        report = check(Judgement(share, 1 - share), REPAIRS, LEASE, strict=strict)
        assert (report.verdict, report.to_dict()["verifications"][0]["score"]) == (verdict, share)


def test_strict_and_a_locale_each_change_the_version(check):
    reports = [check(ENTAILS, REPAIRS, LEASE, **each) for each in ({}, {"strict": True}, {"locale": "de-DE"})]
    assert len({report.self_evaluation.verifier.version for report in reports}) == 3


@pytest.mark.parametrize(("judgement", "kind"), [(REMARK, "remark"), (ADVICE, "advice")])
def test_the_model_may_say_that_a_sentence_needs_no_evidence(check, judgement, kind):
    report = check(judgement, "A plumber could look at the boiler.", LEASE)
    assert (report.verdict, [part.kind for part in report.non_claims]) == ("PASS", [kind])


@pytest.mark.parametrize(
    ("judgement", "answer", "strict"),
    [
        (ADVICE, "A plumber could look at the boiler.", True),
        (ADVICE, "A plumber could look at the boiler for $80.", False),
        (REMARK, "A plumber could look at the boiler [1].", False),
    ],
)
def test_but_not_strict_advice_a_new_amount_or_a_cited_claim(check, judgement, answer, strict):
    assert only(check(judgement, answer, LEASE, strict=strict)).verification == "unsupported"


def test_a_contradiction_quotes_the_line_that_shows_it_alone(check):
    report = check(
        lambda pair: DENIES if "pending" in pair.premise else NEUTRAL, "Order 1042 has shipped.", ORDERS
    )
    assert only(report).detail == "list_orders gives status: pending (id: 1042)."
    assert [(quote.excerpt, quote.locator) for quote in only(report).evidence] == [("pending", "/1/status")]


def test_a_contradiction_that_no_line_shows_alone_does_not_reject(check):
    def denies_the_whole(pair):
        return DENIES if "1041" in pair.premise and "1042" in pair.premise else NEUTRAL

    assert only(check(denies_the_whole, "Order 1042 has shipped.", ORDERS)).verification == "unsupported"


def test_working_goes_to_the_model_and_into_the_reason_under_its_checks_name(check):
    model, bill = FakeModel(ENTAILS), call("get_bill", {"paint": 40, "ladder": 135})
    found = only(check(model, "They come to $175.", bill))
    assert model.pairs[0].notes == "ladder 135 + paint 40 is $175."
    assert found.verification == "reasonable_inference"
    assert found.detail == "In get_bill, ladder 135 + paint 40 is $175. [arithmetic]"
    assert (
        only(check(NEUTRAL, "They come to $185.", bill)).detail == "No result or document has $185. [values]"
    )


@pytest.mark.parametrize("answer", ["Your ticket is RX-204817.", "See https://example.com/boiler for more."])
def test_the_model_is_not_asked_about_an_invented_id_or_link(check, answer):
    model = FakeModel(ENTAILS)
    assert (only(check(model, answer, LEASE)).verification, model.pairs) == ("unsupported", [])


def test_what_only_the_user_said_is_no_direct_observation(check):
    found = only(check(ENTAILS, "You live in Oban.", [("user", "I live in Oban."), LEASE]))
    assert found.verification == "reasonable_inference"


def test_a_failing_model_is_an_abstention(check):
    report = check(lambda pair: 1 / 0, REPAIRS, LEASE)
    assert (report.verdict, [claim.reason for claim in report.self_evaluation.unchecked]) == (
        "LOW_CONFID",
        ["error"],
    )


def test_a_premise_that_does_not_fit_is_picked_again_and_a_claim_is_never_cut(check):
    evidence = "\n".join([*(f"Shelf {number} holds ordinary stationery." for number in range(45)), LEASE])
    model = FakeModel(ENTAILS, max_tokens=90)
    assert check(model, REPAIRS, evidence).verdict == "PASS"
    assert LEASE in model.pairs[0].premise
    model = FakeModel(ENTAILS, max_tokens=8)
    assert "too long" in check(model, REPAIRS, evidence).self_evaluation.unchecked[0].detail
    assert model.pairs == []


def test_each_claim_gets_its_own_judgement_where_some_are_not_asked_about(check):
    answer = f"Your ticket is RX-204817. The boiler is new. {REPAIRS}"
    report = check(lambda pair: ENTAILS if REPAIRS in pair.hypothesis else NEUTRAL, answer, LEASE)
    labelled = [found.verification for found in report.self_evaluation.claim_checks]
    assert labelled == ["unsupported", "unsupported", "direct_observation"]
