"""The files in examples/fields, with the real rules."""

import pytest


def results(sayso, *arguments):
    ran = sayso("fields", *arguments, "--verifier", "rules", "--json")
    assert ran.status == 0
    return {row["id"]: row["verifications"][0]["result"] for row in ran.rows}


def test_the_invoice_has_a_price_from_another_line_and_a_subtotal_for_its_total(sayso, examples):
    said = results(sayso, examples / "invoice.json", "--source", examples / "invoice.txt")
    doubted = {name for name, result in said.items() if result in ("contradicted", "not-addressed")}
    assert doubted == {"items[1].unit_price", "total"}
    assert said["items[0].unit_price"] == said["invoice_date"] == "supported"


@pytest.mark.parametrize("name", ["lease.jsonl", "lease.csv"])
def test_the_lease_has_a_deposit_for_its_rent(sayso, examples, name):
    said = results(sayso, examples / name)
    assert said == {"rent-a": "supported", "rent-b": "contradicted", "start": "abstain", "agent": "supported"}


def test_the_note_has_an_invented_medication(sayso, examples):
    said = results(sayso, examples / "langextract.jsonl")
    assert said["note-1:1"] == "not-addressed"
    # The text never says "medication" or "dose", so rules alone cannot know.
    assert said["note-1:0"] == said["note-1:0.dose"] == "abstain"
