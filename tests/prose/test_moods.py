import pytest

from sayso.gate.port import Evidence
from sayso.gate.prose import derive

EVIDENCE = (
    Evidence("user", "user", "I'm Dana. Where is order 81?"),
    Evidence(
        "call_1",
        "invocation",
        '{"order": 81, "id": "AB12C", "due": "2025-03-04T15:00:00", "total": 1250.0, "city": "Malm\\u00f6",'
        ' "help": "https://shop.example/help"}',
    ),
)


def texts(answer, evidence=EVIDENCE):
    return [claim.text for claim in derive(answer, evidence).claims]


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        ("Hello Dana!", "greeting"),
        ("Talk to you soon.", "greeting"),
        ("Hi, Dana.", "greeting"),
        ("It is impossible to provide an answer to the question.", "refusal"),
        ("Thank you for your patience, Dana.", "courtesy"),
        ("I’m sorry for the inconvenience.", "courtesy"),
        ("I understand that you want to cancel.", "courtesy"),
        ("I understand how frustrating this must be.", "courtesy"),
        ("Have a safe and pleasant trip!", "courtesy"),
        ("Hope this helps!", "courtesy"),
        ("Shall I go ahead?", "question"),
        ("Would you like the lamp, the desk, or both?", "question"),
        ("Is order 81 the one due on March 4th at 3 PM?", "question"),
        ("Is $1,250 what you paid for AB12C in Malmö?", "question"),
        ("Did you try https://shop.example/help?", "question"),
        ("Voulez-vous continuer ?", "question"),
        ("需要我帮忙吗？", "question"),
        ("Please provide your name, your address, and the reason for the return.", "request"),
        ("If you need a label, a box, or anything else, let me know.", "request"),
        ("To look that up, I'll need your order number.", "request"),
        ("I recommend contacting support.", "request"),
        ("Yes, I can help with that.", "offer"),
        ("Once you confirm, I'll cancel the order.", "offer"),
        ("If you like, I can transfer you to a colleague who may be able to help.", "offer"),
        ("I'm unable to give legal advice.", "refusal"),
        ("No, I don't know.", "refusal"),
        ("I don't have access to that information.", "refusal"),
        ("The passages do not say when it opened.", "refusal"),
        ("To find the total, we need to look at each line.", "narration"),
        ("The question asks where the order is.", "narration"),
        ("As an AI, I cannot give advice.", "refusal"),
        ("The fee is not mentioned in the provided documents.", "refusal"),
        ("What is your preferred day?", "question"),
        ("Let me see if it has shipped.", "narration"),
        ("Let me check.", "narration"),
        ("I can see enough information about both plans.", "narration"),
        ("This will help me find your account.", "narration"),
    ],
)
def test_asserts_nothing(answer, kind):
    derived = derive(answer, EVIDENCE)
    assert derived.claims == ()
    assert kind in {part.kind for part in derived.non_claims}


@pytest.mark.parametrize(
    ("answer", "claims"),
    [
        ("Yes.", ["Yes."]),
        ("No", ["No"]),
        ("Paris", ["Paris"]),
        ("42.", ["42."]),
        ("Rating: Excellent!", ["Rating: Excellent!"]),
        ("Yes, it has shipped.", ["Yes, it has shipped."]),
        ("Sure, it has shipped.", ["It has shipped."]),
        ("I can't give advice, but the fee is $25.", ["The fee is $25."]),
        ("I can't cancel it because it has shipped.", ["It has shipped."]),
        ("I can't cancel it due to an unpaid invoice.", ["An unpaid invoice."]),
        ("Since your order is cancelled, shall I reorder?", ["Your order is cancelled."]),
        ("Now that the refund went through, is there anything else?", ["The refund went through."]),
        ("Your refund was approved, would you like a receipt?", ["Your refund was approved."]),
        ("Your refund was approved, right?", ["Your refund was approved."]),
        ("I'm sorry that your parcel was lost.", ["Your parcel was lost."]),
        ("I'm sorry to hear your parcel was lost.", ["Your parcel was lost."]),
        ("I'm sorry, but returns cost extra.", ["Returns cost extra."]),
        ("Thanks for waiting, the shop opens late.", ["The shop opens late."]),
        ("Did you know that returns are free?", ["Returns are free."]),
        ("Please note that returns are free.", ["Returns are free."]),
        ("I can confirm that it shipped.", ["It shipped."]),
        ("Let me remind you that returns are free.", ["Returns are free."]),
        ("I can tell you the fee is low.", ["The fee is low."]),
        ("Let me add that returns cost extra.", ["Returns cost extra."]),
        ("After we closed your account, did you call?", ["We closed your account."]),
        ("We can gather that it shipped.", ["It shipped."]),
        ("I can transfer you, as they will have more options.", ["They will have more options."]),
        ("Let me know, and you will get a refund.", ["You will get a refund."]),
        ("I can help, and if you return it, the refund is full.", ["If you return it, the refund is full."]),
        ("Shall I use the card on file, which has expired?", ["The card on file has expired."]),
        ("Based on the search results, it seems that it shipped.", ["It shipped."]),
        ("Unfortunately, it is sold out.", ["It is sold out."]),
        ("Su vuelo fue cancelado, ¿quiere otro?", ["Su vuelo fue cancelado."]),
        ("订单已发货。还需要什么吗？", ["订单已发货。"]),
    ],
)
def test_claims_only_the_asserting_clause(answer, claims):
    assert texts(answer) == claims


@pytest.mark.parametrize(
    "answer",
    [
        "I will refund the order.",
        "I'll process it within two days.",
        "I can offer you a voucher.",
        "We can ship abroad.",
        "I can only refund to a card.",
        "I can cancel it for free.",
        "I checked the order and cancelled it.",
        "Feel free to return it for a refund.",
        "Shall I resend your cancelled order?",
        "I have cancelled the order.",
        "I recommend taking it with food.",
        "It is important to keep it dry.",
        "Otherwise, a fee applies.",
        "Instead of a refund you get credit.",
        "Shall I replace the lamp that was damaged?",
        "I'm sorry about your lost parcel.",
        "Shall I go ahead (returns are free)?",
        "Shall I cancel order 82?",
        "Shall I refund $125?",
        "Does March 5 suit you?",
        "Does 4 PM suit you?",
        "Is it AB12D?",
        "Please see https://shop.example/refunds.",
        "Shall I ask Morgan?",
        "Die Bestellung ist unterwegs.",
    ],
)
def test_is_a_claim_as_it_stands(answer):
    assert texts(answer) == [answer]


def test_having_looked_is_a_claim_unless_a_call_succeeded():
    answer = "I've checked your order."
    assert texts(answer) == []
    assert texts(answer, [Evidence("call_1", "invocation", "timeout", status="error")]) == [answer]
    assert texts(answer, []) == [answer]


def test_having_failed_is_a_claim_only_if_the_call_succeeded():
    answer = "I couldn't find that order."
    assert texts(answer) == [answer]
    assert texts(answer, [Evidence("call_1", "invocation", "timeout", status="error")]) == []


def test_a_value_from_the_question_is_not_new():
    assert texts("Do you mean order 99?") != []
    assert derive("Do you mean order 99?", EVIDENCE, question="Where is order 99?").claims == ()
