import pytest

from sayso.claims import derive
from sayso.gate.port import Evidence

EVIDENCE = (
    Evidence("user", "user", "I'm Dana. Where is order 81? I paid 77 euros."),
    Evidence(
        "call_1",
        "invocation",
        '{"order": 81, "id": "AB12C", "due": "2025-03-04T15:00:00", "total": 1250.0,'
        ' "help": "https://shop.example/help"}',
    ),
)


def claims(answer):
    return derive(answer, EVIDENCE).claims


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        ("Hello!", "greeting"),
        ("**Thanks.** 🙂", "courtesy"),
        ("You’re welcome!", "courtesy"),
        ("Is there anything else I can help you with?", "question"),
        ("Shall I go ahead?", "question"),
        ("---", "markup"),
        ("```\n```", "markup"),
    ],
)
def test_what_plainly_has_no_content_is_no_claim(answer, kind):
    derived = derive(answer, EVIDENCE)
    assert (derived.claims, [part.kind for part in derived.non_claims]) == ((), [kind])


@pytest.mark.parametrize(
    "answer",
    [
        "Sure.",
        "References",
        "✅",
        "Done! 🎉",
        "Thanks for being a premium member!",
        "Shall I go ahead with the free upgrade?",
        "I can't give advice, but the fee is $25.",
        "Since your order is cancelled, shall I reorder?",
        "Based on the results, it seems that it shipped.",
        "Which order do you mean?",
    ],
)
def test_any_other_sentence_is_one_claim_as_it_stands(answer):
    assert [claim.text for claim in claims(answer)] == [answer]


def test_a_sentence_too_long_to_read_comes_in_pieces():
    answer = ", ".join(f"the box number {number} left" for number in range(80)) + "."
    found = claims(answer)
    assert " ".join(claim.text for claim in found) == answer
    assert [claim.continues for claim in found] == [False, True, True]


@pytest.mark.parametrize(
    "answer",
    [
        "Is order 81 the one due on March 4th at 3 PM?",
        "Is $1,250 what you paid for AB12C?",
        "Did you try https://shop.example/help?",
        "Did you say 77 euros?",
        "1. Your name\n2. Your address\n3. The reason\n\nShall I start with 2 or 3?",
        "## Step 1: Look\n## Step 2: Ask",
        "**1. Look**\n\n**2. Ask**",
        "Here are three ways:\n- van\n- bike\n- foot\n\nWhich of the three?",
    ],
)
def test_known_values_and_own_numbering_leave_a_claim_open(answer):
    assert {claim.may_need_no_evidence for claim in claims(answer)} == {True}


@pytest.mark.parametrize(
    "answer",
    [
        "Shall I cancel order 82?",
        "Order 82: shall I cancel it?",
        "Shall I refund $125?",
        "Shall I refund twenty dollars?",
        "Does March 5 suit you?",
        "Does 4 PM suit you?",
        "Is it AB12D?",
        "Please see https://shop.example/refunds.",
        "Want to know more [call_1]?",
        "Here are 3 ways:\n- van\n- bike",
        "Is $2 enough for these:\n- van\n- bike",
    ],
)
def test_a_new_value_or_a_citation_closes_it(answer):
    assert not claims(answer)[0].may_need_no_evidence


def test_a_value_from_the_question_is_not_new():
    [claim] = derive("Do you mean order 99?", EVIDENCE, question="Where is order 99?").claims
    assert claim.may_need_no_evidence
