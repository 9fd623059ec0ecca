"""Slips that a newcomer makes in Python get a message, and never a verdict about something else."""

import asyncio
from pathlib import Path

import pytest

import sayso
from sayso.fields import Decision
from tests.gate.scripted import Scripted

ROW = {"answer": "It is red.", "evidence": ["It is red."]}
CALLS = {
    "check": sayso.check,
    "acheck": lambda run, **options: asyncio.run(sayso.acheck(run, **options)),
    "check_with_retry": lambda run, **options: sayso.check_with_retry(lambda _: run, **options),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
@pytest.mark.parametrize(
    ("run", "options", "message"),
    [
        (Path("chat.json"), {}, "not its path"),
        ({**ROW, "evidence": ["It is red.", Path("notes.txt")]}, {}, r"evidence\[1\] .*not its path"),
        (ROW, {"compose": {"cite": True}}, "ComposeOptions"),
    ],
)
def test_a_slip_is_named_before_the_verifier_is_asked(call, run, options, message):
    verifier = Scripted()
    with pytest.raises(sayso.InputError, match=message):
        call(run, verifier=verifier, **options)
    assert not verifier.requests


def test_a_name_that_indexes_a_field_report_is_in_it():
    report = sayso.verify_fields({"total": 54}, "Total 54.00", verifiers="rules")
    assert ("total" in report, report["total"] in report, "tax" in report) == (True, True, False)


def test_an_acceptance_says_that_it_needs_a_candidate():
    with pytest.raises(sayso.InputError, match="accept needs a candidateId"):
        Decision(action="accept", by="accounts")
