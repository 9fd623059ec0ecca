from sayso_verifiers.reading.focus import focus_of
from sayso_verifiers.reading.pairs import pair_for
from tests.runs import call, case_of

BOATS = call("list_boats", [{"boat": name, "fee": 40 + at, "berth": f"B{at}"} for at, name in enumerate(
    ["Skua", "Petrel", "Tern", "Gannet", "Fulmar", "Puffin"]
)])  # fmt: skip


def test_the_field_that_a_claim_is_about_is_repeated_with_whose_it_is():
    assert focus_of(case_of("Gannet's fee is 57.", BOATS)).startswith("boat: Gannet, fee: 43")


def test_a_short_premise_is_not_repeated():
    assert focus_of(case_of("The fee is 57.", call("get_boat", {"fee": 43}))) == ""


def test_a_line_that_is_to_be_read_alone_has_no_other_beside_it():
    case = case_of("Gannet's fee is 57.", BOATS)
    assert "Gannet" in pair_for(case, []).notes
    assert pair_for(case, [], focused=False).notes == ""
