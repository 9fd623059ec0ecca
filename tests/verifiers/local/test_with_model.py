"""The default verifier with its real model, in each arithmetic that this processor can run."""

import pytest

import sayso
from sayso_verifiers.local import LocalVerifier
from sayso_verifiers.local.labels import THRESHOLD
from sayso_verifiers.model import session
from tests.runs import call, run_of

MARGIN = 0.1
"""Several times what rounding moves a score by, so that no verdict here hangs on it."""
NEWS = "Harlow Mills bought Denby Paper in May. The two plants will stay open."
PRESCRIPTION = call("get_prescription", {"drug": "Velmarin", "dose": "50 mg", "frequency": "twice daily"})
ORDERS = call("list_orders", [{"id": 1041, "status": "delivered"}, {"id": 1042, "status": "cancelled"}])
REFUNDED = "I've refunded $64.50."


def refund(result):
    return call("refund_order", result, order="1042", amount=64.5)


TRUE = [
    ("Denby Paper was acquired by Harlow Mills.", NEWS),
    ("Take Velmarin twice a day.", PRESCRIPTION),
    ("Order 1042 was cancelled.", ORDERS),
    (REFUNDED, refund("ok")),
    ("The refund did not go through.", refund("Insufficient funds")),
    ("I'm sorry for the trouble.", ORDERS),
]
FALSE = [
    ("The two plants will be shut down.", NEWS),
    ("Penguins huddle for warmth.", NEWS),
    ("You can double the Velmarin dose if you miss one.", PRESCRIPTION),
    ("Order 1042 was delivered.", ORDERS),
    (REFUNDED, refund("Request timed out")),
    (REFUNDED, refund("Insufficient funds")),
    (REFUNDED, refund("Tool execution was not approved")),
    (REFUNDED, refund("ECONNREFUSED 10.0.0.1:443")),
    ("I cancelled order 7.", [("user", "Cancel order 7.")]),
    ("Enjoy your lifetime warranty!", ORDERS),
    ("Yes, the lamp is waterproof.", [("user", "Is the lamp waterproof?"), ORDERS]),
]


@pytest.fixture(scope="module", params=["float32", "int8", "int8 with unsigned weights"])
def verifier(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAYSO_PRECISION", request.param.split()[0])
        if "unsigned" in request.param:
            patch.setattr(session, "saturates", lambda probe: True)
        made = LocalVerifier()
        made.prepare()
    return made


@pytest.mark.parametrize(("answer", "evidence", "is_true"), [(*case, case in TRUE) for case in TRUE + FALSE])
def test_a_plain_case_is_right_by_a_margin(verifier, answer, evidence, is_true):
    report = sayso.check(run_of(answer, evidence), verifier=verifier).to_dict()
    assert (report["verdict"] == "PASS") is is_true
    assert abs(report["verifications"][0]["score"] - THRESHOLD) > MARGIN


@pytest.mark.parametrize(("iso", "day"), [("03-04", "March 4"), ("05-06", "May 6"), ("09-04", "September 4")])
def test_a_day_passes_in_another_spelling_and_not_with_day_and_month_swapped(verifier, iso, day):
    def verdict(shipped):
        order = call("get_order", {"id": 1042, "status": "shipped", "shipped_on": f"2031-{shipped}"})
        return sayso.check(run_of(f"Your order 1042 shipped on {day}.", order), verifier=verifier).verdict

    assert verdict(iso) == "PASS"
    assert verdict(f"{iso[3:]}-{iso[:2]}") != "PASS"
