"""The multilingual model itself. It is not downloaded for these: run `sayso prepare --languages` first."""

import pytest
from huggingface_hub import try_to_load_from_cache

import sayso
from sayso_verifiers.evidence.writing import write_premise
from sayso_verifiers.local import LocalVerifier
from sayso_verifiers.model.defaults import MULTILINGUAL
from sayso_verifiers.reading.crossing import pick_across
from tests.runs import call, case_of, run_of

SOURCE = MULTILINGUAL.source
pytestmark = pytest.mark.skipif(
    not try_to_load_from_cache(SOURCE.repo, "model.safetensors", revision=SOURCE.revision),
    reason="the multilingual model has not been downloaded",
)
TICKET = call("get_ticket", {"destination": "Nantes", "departure_date": "2031-06-12", "departure": "18:45"})


@pytest.fixture(scope="module")
def local():
    return LocalVerifier()


@pytest.mark.parametrize(
    ("answer", "evidence", "true", "false"),
    [
        ("Votre train pour Nantes part le 12 juin 2031 à {}.", TICKET, "18 h 45", "16 h 45"),
        ("Su tren va a {}.", TICKET, "Nantes", "Lyon"),
        pytest.param(
            "充电宝必须{}。",
            "Power banks must be carried in the cabin and may not be checked in.",
            "随身携带",
            "托运",
            marks=pytest.mark.xfail(reason="the model passes the twin, which names the forbidden way"),
        ),
        pytest.param(
            "The museum is {} on Mondays.",
            "Das Museum ist montags geschlossen und sonst offen.",
            "closed",
            "open",
            marks=pytest.mark.xfail(reason="the model flags the true one; the evidence has both states"),
        ),
    ],
)
def test_a_true_answer_passes_and_its_twin_does_not(local, answer, evidence, true, false):
    verdicts = [
        sayso.check(run_of(answer.format(each), evidence), verifier=local).verdict for each in (true, false)
    ]
    assert verdicts[0] == "PASS" != verdicts[1]


def test_a_line_is_found_in_long_evidence_that_shares_no_word_with_the_claim(local):
    shelves = [f"Shelf {number} holds ordinary stationery." for number in range(200)]
    evidence = "\n".join([*shelves[:150], "The password is changed every winter.", *shelves[150:]])
    case = case_of("密码每年冬天更换。", evidence)
    assert "password" not in write_premise(case.picked, None)
    pick_across(case, local.multilingual_judge().model.glossary)
    assert "password" in write_premise(case.picked, None)
