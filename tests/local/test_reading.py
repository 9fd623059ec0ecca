import pytest

from sayso.gate.port import Claim
from sayso_verifiers.local.language import is_english
from sayso_verifiers.local.reading import statement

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
    assert statement(Claim("c", text, **place), "Which boat is insured?", []).hypothesis == hypothesis


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Zoë's café in La Paz is open.", True),
        ("$64.50", True),
        ("La commande est en route pour Paris.", False),
        ("Заказ отправлен.", False),
    ],
)
def test_a_foreign_name_does_not_make_a_claim_foreign(text, expected):
    assert is_english(text) is expected
