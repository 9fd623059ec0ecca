"""The verifier's logic, with a scripted model in place of the real one."""

import pytest

import sayso
from sayso_verifiers.local import LocalVerifier
from sayso_verifiers.model import Judgement

ENTAILS, NEUTRAL, DENIES = (
    Judgement(0.99, 0.01, 0.0),
    Judgement(0.005, 0.99, 0.005),
    Judgement(0.0, 0.01, 0.99),
)
LEASE = "The landlord is responsible for boiler repairs. Subletting is prohibited."


class Model:
    def __init__(self, judgement, max_tokens=500):
        self.judgement, self.max_tokens, self.pairs = judgement, max_tokens, []

    def count_tokens(self, text):
        return len(text.split())

    def judge(self, pairs):
        self.pairs += pairs
        if isinstance(self.judgement, Exception):
            raise self.judgement
        return [self.judgement for _ in pairs]


def check(model, *run, options=None, **parts):
    verifier = LocalVerifier(**options or {})
    verifier.__dict__["_model"] = model
    return sayso.check(*run, verifier=verifier, **parts)


def labels(report):
    return [found.verification for found in report.self_evaluation.claim_checks]


@pytest.mark.parametrize(
    ("answer", "label"),
    [("The total is $64.50.", "direct_observation"), ("The total is $46.50.", "contradicted")],
)
def test_the_model_is_not_asked_where_a_rule_is_conclusive(answer, label):
    model = Model(NEUTRAL)
    assert labels(check(model, answer=answer, evidence=[{"total": 64.5, "currency": "USD"}])) == [label]
    assert model.pairs == []


def test_the_model_cannot_pass_a_value_that_the_evidence_lacks():
    report = check(Model(ENTAILS), answer="Boiler repairs take 14 days.", evidence=[LEASE])
    assert labels(report) == ["unsupported"]


@pytest.mark.parametrize(
    ("judgement", "label"), [(ENTAILS, "direct_observation"), (DENIES, "contradicted")], ids=["yes", "no"]
)
def test_the_model_decides_a_paraphrase(judgement, label):
    report = check(Model(judgement), answer="The landlord must repair the boiler.", evidence=[LEASE])
    assert labels(report) == [label]


def test_a_dropped_hedge_is_overstated_whatever_the_model_says():
    evidence = ["Investigators believe that a gas leak may have caused the blast."]
    assert labels(check(Model(ENTAILS), answer="A gas leak caused the blast.", evidence=evidence)) == [
        "overstated"
    ]


def test_like_is_no_hedge_and_total_is_no_absolute():
    evidence = ["Guests like the total silence of the garden rooms."]
    report = check(Model(ENTAILS), answer="The garden rooms have total silence.", evidence=evidence)
    assert report.verdict == "PASS"


def test_a_failing_model_is_an_abstention():
    report = check(
        Model(RuntimeError("down")), answer="The landlord must repair the boiler.", evidence=[LEASE]
    )
    assert [claim.reason for claim in report.self_evaluation.unchecked] == ["error"]
    assert report.verdict == "LOW_CONFID"


def test_a_pair_that_the_model_cannot_read_whole_is_not_cut():
    model = Model(ENTAILS, max_tokens=8)
    report = check(model, answer="The landlord must repair the boiler.", evidence=[LEASE])
    assert "too long" in report.self_evaluation.unchecked[0].detail
    assert model.pairs == []


def test_another_language_passes_only_by_rule():
    evidence = [
        "Die Bibliothek ist am Montag geschlossen.",
        "図書館は月曜日に休館します。貸出期間は二週間です。",
    ]
    model = Model(ENTAILS)
    assert check(model, answer="貸出期間は二週間です。", evidence=evidence).verdict == "PASS"
    report = check(model, answer="Die Bibliothek ist am Montag nicht zu.", evidence=evidence)
    assert "English" in report.self_evaluation.unchecked[0].detail
    assert model.pairs == []


def test_evidence_at_the_end_of_a_long_text_is_found():
    filler = " ".join(f"Shelf {number} holds ordinary stationery." for number in range(3000))
    model = Model(ENTAILS)
    check(
        model,
        answer="The caretaker has the cellar key.",
        evidence=[f"{filler} Our caretaker keeps the cellar key."],
    )
    assert "Our caretaker keeps the cellar key." in model.pairs[0][0]
    assert len(model.pairs[0][0].split()) < 100


def test_a_long_prompt_does_not_crowd_out_the_result():
    prompt = " ".join(f"Rule {n}: a parcel that is waiting at a depot may need form F{n}." for n in range(40))
    run = {
        "context": [{"role": "system", "text": prompt}],
        "invocations": [{"id": "t", "tool": "track", "result": {"parcel": "P7", "place": "harbour depot"}}],
        "answer": "The parcel is waiting at the harbour depot.",
    }
    model = Model(ENTAILS)
    check(model, run)
    assert model.pairs
    assert all("harbour depot" in premise and premise.count("Rule") <= 4 for premise, _ in model.pairs)


def test_a_short_answer_is_read_with_its_question():
    model = Model(ENTAILS)
    evidence = ["The harbour ferry Petrel takes bicycles, unlike the Gannet."]
    check(model, question="Which ferry can carry bicycles?", answer="Petrel", evidence=evidence)
    assert model.pairs[0][1] == "Petrel is the ferry that can carry bicycles."


def test_the_locale_reaches_the_rules():
    def verdict(locale):
        parts = {"answer": "It is due on 3 April 2031.", "evidence": [{"due": "03/04/2031"}]}
        return check(Model(NEUTRAL), options={"locale": locale}, **parts).verdict

    assert (verdict("en_GB"), verdict("en_US")) == ("PASS", "REJECT")


def test_strict_passes_a_part_of_what_the_default_passes():
    def passed(**options):
        shares = [step / 50 for step in range(1, 50)]
        parts = {"answer": "The landlord must repair the boiler.", "evidence": [LEASE]}
        reports = {e: check(Model(Judgement(e, 1 - e, 0.0)), options=options, **parts) for e in shares}
        return {share for share, report in reports.items() if report.verdict == "PASS"}

    assert passed(strict=True) < passed()
    assert LocalVerifier(strict=True).version != LocalVerifier().version


@pytest.mark.parametrize(
    ("answer", "asked"),
    [
        ("Una Hale wrote the score. She is from Ghent.", "Una Hale is from Ghent."),
        ("Low Tide came out in spring. It is a thriller.", "Low Tide is a thriller."),
        ("The score was by Una Hale. She is from Ghent.", "She is from Ghent."),
    ],
)
def test_a_pronoun_is_completed_from_the_subject_before_it(answer, asked):
    model = Model(ENTAILS)
    check(model, answer=answer, evidence=["Ghent's own Una Hale scored Low Tide, a thriller of this spring."])
    assert asked in [hypothesis for _, hypothesis in model.pairs]


def test_a_chance_is_not_a_certainty():
    evidence = ["There is a chance of frost in the valley."]
    report = check(Model(ENTAILS), answer="There will be frost in the valley.", evidence=evidence)
    assert labels(report) == ["overstated"]


def test_an_acronym_at_the_head_of_a_column_is_checked_in_its_cells():
    rates = [{"term": "1 year", "aprPct": 4.1}, {"term": "3 years", "aprPct": 3.7}]
    table = "| Term | APR |\n|---|---|\n| 1 year | {}% |"
    assert check(Model(DENIES), answer=table.format(4.1), evidence=[rates]).verdict == "PASS"
    assert check(Model(ENTAILS), answer=table.format(3.7), evidence=[rates]).verdict == "REJECT"
