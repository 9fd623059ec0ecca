import pytest

from sayso.gate.port import Claim, ClaimRequest
from sayso_verifiers.checks import Case, run_checks
from sayso_verifiers.model.marks import Mark
from sayso_verifiers.reading.pairs import pair_for
from sayso_verifiers.values import UNSETTLED
from tests.runs import call, case_of

BEFORE = ("Skua is at berth C7.",)


@pytest.mark.parametrize(
    ("text", "place", "hypothesis"),
    [
        ("Petrel is at berth B4.", {}, "Petrel is at berth B4."),
        ("Petrel.", {}, "(Which boat is insured?) Petrel."),
        ("It is 12 m long.", {"preceding": BEFORE}, "(Skua is at berth C7.) It is 12 m long."),
        ("Petrel is 9 m long.", {"preceding": BEFORE}, "Petrel is 9 m long."),
        ("Fee: $5", {"headings": ("Skua",), "form": "item", "preceding": BEFORE}, "Skua: Fee: $5"),
        (
            "Boat: Skua; Fee: $5 each",
            {"headings": ("Boat | Fee",), "form": "row"},
            "Boat: Skua; Fee: $5 each",
        ),
    ],
)
def test_a_claim_is_read_after_what_tells_what_it_is_about(text, place, hypothesis):
    request = ClaimRequest("Which boat is insured?", (), ())
    pair = pair_for(Case(Claim("c", text, **place), request, UNSETTLED), [])
    assert pair.hypothesis == hypothesis
    assert len(pair.marks) == len(text.split())


BERTHS = call("list_berths", [{"boat": "Skua", "fee": 40, "insured": False}, {"boat": "Petrel", "fee": 135}])


@pytest.mark.parametrize(
    ("answer", "evidence", "mark"),
    [
        ("It is Petrel", BERTHS, Mark.SHOWN),
        ("It is sinking", BERTHS, Mark.ABSENT),
        ("Skua is insured", BERTHS, Mark.DENIED),
        ("The fee for Petrel is $135", BERTHS, Mark.VALUE_SHOWN),
        ("The fee for Skua is $135", BERTHS, Mark.MISPLACED),
        ("The fee for Skua is $917", BERTHS, Mark.VALUE_ABSENT),
        ("The fees come to $175", BERTHS, Mark.VALUE_DERIVED),
        ("It is refunded", call("refund", "ok"), Mark.IN_SUCCEEDED_CALL),
        ("It is refunded", call("refund", "Try later."), Mark.IN_OPEN_CALL),
        ("It is refunded", call("refund", "No.", "error"), Mark.IN_FAILED_CALL),
        ("It costs $45", call("think", "ok", thought="It costs $45"), Mark.VALUE_IN_CALL),
        ("It was approved", [("user", "My refund was approved."), BERTHS], Mark.ASKED),
    ],
)
def test_a_word_is_marked_with_where_the_evidence_has_it(answer, evidence, mark):
    case = case_of(answer, evidence)
    assert pair_for(case, run_checks(case)).marks[-1] == mark
