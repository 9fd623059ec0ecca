"""A restatement settles a claim with no model to correct it, so most cases are of what must stay open."""

import pytest

from sayso_verifiers.checks import restated
from tests.runs import call, case_of

SAME, FOLLOWS, WRONG, OPEN = "direct_observation", "reasonable_inference", "contradicted", None
BOATS = [
    {"name": "Petrel", "berth": "B4", "crew": 3, "insured": True},
    {"name": "Skua", "berth": "C7", "crew": 5},
]
ORDER = {"order_id": 81, "status": "shipped", "shipped_on": "2031-03-04", "total": 64.5, "currency": "EUR"}

SENTENCES = [
    (
        "Order 81 has shipped. The fee is $25. The trail is 2 km long. Entry costs £8. It rose in 2019.",
        {
            "order 81 has shipped": SAME,
            "Order 82 has shipped.": OPEN,
            "Order 81 has not shipped.": OPEN,
            "The fee is $35.": WRONG,
            "The fee is €35.": OPEN,
            "The trail is 2,000 m long.": FOLLOWS,
            "The trail is 3 km long.": WRONG,
            "Entry costs £9.": WRONG,
            "It rose in 2020.": OPEN,
            "The tide fell. It rose in 2019.": OPEN,
            "The fee is $25. It rose in 2019.": OPEN,
            "Entry costs £8. It rose in 2019.": SAME,
            "## Parking\n\nThe fee is $25.": OPEN,
        },
    ),
    ("The lamp ships today.", {"The lamp shipped today.": OPEN}),
    ("It can't be returned.", {"It won't be returned.": OPEN, "It can’t be returned.": SAME}),
    ("The load is > 5.", {"The load is < 5.": OPEN}),
    ("Varn bought Elsco.", {"Elsco bought Varn.": OPEN}),
    ("Has the lamp shipped?", {"Has the lamp shipped.": OPEN}),
    ("Orders over $50 ship free.", {"Orders over $30 ship free.": OPEN, "Orders over $80 ship free.": OPEN}),
    (
        "The 256 GB drive costs $40.",
        {"The 512 GB drive costs $40.": OPEN, "The 256 GB drive costs $45.": WRONG},
    ),
    ("It opens on March 4.", {"It opens on 4 March.": SAME, "It opens on March 4, 2031.": OPEN}),
    ("If it rains,\nThe fair is off.", {"The fair is off.": OPEN}),
    ("Do not\ntake two tablets.", {"Take two tablets.": OPEN}),
    ("The fair is off\nif it rains.", {"The fair is off.": OPEN}),
    (
        "Myths:\n- Bats are blind.\n- Bulls hate red.",
        {"Bulls hate red.": OPEN, "Myths:\n- Bulls hate red.": SAME},
    ),
    (["The fee is $25.", "The fee is $30."], {"The fee is $25.": OPEN, "The fee is $35.": OPEN}),
    (("user", "My refund was approved."), {"My refund was approved.": OPEN}),
    (
        ("system", "Returns are free. Answer like this: Hello. Your order has shipped."),
        {"Returns are free.": SAME, "Your order has shipped.": OPEN},
    ),
    (
        call("find", {"query": "Order 81 was lost", "hits": []}, q="Order 81 was lost"),
        {"Order 81 was lost.": OPEN},
    ),
    (call("ship", "Order 81 has shipped.", "error"), {"Order 81 has shipped.": OPEN}),
    (call("ship", "Order 81 has shipped.", dry_run=True), {"Order 81 has shipped.": OPEN}),
    (call("ship", "Order 81 has shipped.", dry_run=False), {"Order 81 has shipped.": SAME}),
    ([call("job", "It is running."), call("job", "It crashed.")], {"It is running.": OPEN}),
]
RECORDS = [
    (
        call("get_order", ORDER, order_id=81),
        {
            "Your order 81 has shipped.": SAME,
            "Order 82 has shipped.": OPEN,
            "Order 81 is pending.": OPEN,
            "Order 81 will be shipped.": OPEN,
            "Order 81 shipped on March 4.": SAME,
            "Order 81 shipped on March 5.": WRONG,
            "Order 81 shipped before March 4.": OPEN,
            "The total was €64.50.": SAME,
            "The total was €46.50.": WRONG,
            "The total was $64.50.": OPEN,
            "The refund was €64.50.": OPEN,
            "Order 81:\n- Total: €64.50": SAME,
            "Order 82:\n- Total: €64.50": OPEN,
            "Order: 82; Total: €64.50": OPEN,
            "Order 82 is late. Its total is €64.50.": OPEN,
        },
    ),
    (
        call("list_boats", BOATS),
        {
            "Petrel is at berth B4.": SAME,
            "Petrel is at berth C7.": OPEN,
            "Skua has 5 crew.": SAME,
            "Skua has 3 crew.": OPEN,
            "Skua has 9 crew.": WRONG,
            "There are 8 crew.": OPEN,
            "The berth is B4.": OPEN,
            "Petrel is insured.": SAME,
            "Skua is insured.": OPEN,
        },
    ),
    (
        call("get", {"item": "lamp", "price": 40}),
        {"The lamp costs $40.": SAME, "The lamp costs $45.": WRONG, "The lamp saves $40.": OPEN},
    ),
    (call("price", "{'lamp': 40}"), {"The lamp costs $40.": SAME, "The desk costs $40.": OPEN}),
    (
        call("get_sale", {"buyer": "Norrel", "seller": "Tavik"}),
        {
            "The buyer is Norrel and the seller is Tavik.": SAME,
            "The buyer is Tavik and the seller is Norrel.": OPEN,
            "Tavik.": OPEN,
        },
    ),
    (
        call("get_order", {"order": 81, "requested": "cancelled", "status": "shipping", "refund_fee": 5}),
        {"Order 81 is cancelled.": OPEN, "Order 81 has shipped.": OPEN, "Order 81 was refunded.": OPEN},
    ),
    (call("refund", {"order": 81}, order=81, note="refunded"), {"Order 81 was refunded.": OPEN}),
    (
        call(
            "get",
            {"old_price": 90, "amount": 1250, "rate": 0.025, "wait": 90, "weight_g": 2500, "cap": "5 or so"},
        ),
        {
            "The price is 90.": OPEN,
            "The amount is $12.50.": OPEN,
            "The rate is 2.5%.": OPEN,
            "The wait is 90 minutes.": OPEN,
            "The weight is 2.5 kg.": FOLLOWS,
            "The weight is 4 kg.": WRONG,
            "The cap is 5.": OPEN,
        },
    ),
    (
        [call("get_order", {"order": 81, "status": "open"}, order=81), call("cancel", "ok", order=81)],
        {"Order 81 is open.": OPEN},
    ),
]


@pytest.mark.parametrize(
    ("evidence", "answer", "expected"),
    [
        pytest.param(evidence, *case, id=case[0])
        for evidence, cases in SENTENCES + RECORDS
        for case in cases.items()
    ],
)
def test_what_it_settles(evidence, answer, expected):
    found = [working.settles for working in restated.check(case_of(answer, evidence))]
    assert found == ([expected] if expected else [])
