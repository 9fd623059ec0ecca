"""For each check: claims, true and false, with their evidence and the working that it gives."""

import pytest

from sayso_verifiers.checks import CHECKS, run_checks
from tests.runs import call, case_of

HELP = "See https://shop.example/help/returns or write to care@shop.example."
TICKET = call("get_ticket", {"key": "OPS-41207", "commit": "9fceb02d0ae598e9", "phone": "020 7946 0958"})
SPENT = [("Paint", 40, "paid"), ("Ladder", 135, "paid"), ("Brushes", 18, "disputed"), ("Tape", 7, "paid")]
EXPENSES = call(
    "list_expenses", [{"item": item, "cost": cost, "state": state} for item, cost, state in SPENT]
)
APPEAL = call(
    "get_appeal", {"raised": 4213500, "rate": 0.025, "fee": 1250, "weight_g": 2600, "end": "2031-04-03"}
)
LEDGER = call("get_ledger", {"balance": 1045, "change": -312})
ROWS = [{"name": "Ada"}, {"name": "Bo"}]
PAGED = "The result is only one page of several."


def pool(workers, tool="get_pool", **arguments):
    return call(tool, {"id": "P-7", "workers": workers}, **arguments)


LOG = "\n".join([*(f"request {n} served" for n in range(7300, 7400)), "The nightly export wrote 7329 rows."])
CASES = {
    "failures": [
        ("I refunded it.", call("refund", "ETIMEDOUT"), "refund failed and was not done."),
        ("I refunded it.", [call("refund", "ETIMEDOUT"), call("refund", "ok")], None),
        ("It is in stock.", call("refund", "ETIMEDOUT"), None),
    ],
    "placement": [
        ("The nightly export wrote 7392 rows.", LOG, "Closer: 7329."),
        ("The nightly export wrote 7329 rows.", LOG, None),
        ("The ladder cost $40.", EXPENSES, "Closer: cost 135."),
        ("The paint cost $40, and the ladder $135.", EXPENSES, None),
    ],
    "links": [
        ("See https://shop.example/help/returns.", HELP, None),
        ("See www.shop.example/help/returns/.", HELP, None),
        (
            "See https://shop.example/help/returns/form.",
            HELP,
            "Not found: https://shop.example/help/returns/form.",
        ),
        ("See https://shop.example/help/return.", HELP, "Not found: https://shop.example/help/return."),
        ("See https://a.example/b.", call("find", '{"url": "https:\\/\\/a.example\\/b"}'), None),
    ],
    "ids": [
        ("It is ops-41207.", TICKET, None),
        ("It is OPS-41270.", TICKET, "Not found: OPS-41270."),
        ("It is OPS-4120.", TICKET, "Not found: OPS-4120."),
        ("The commit is 9fceb02.", TICKET, None),
        ("Call +44 20 7946 0958.", TICKET, None),
        ("Write to care@shop.example.", HELP, None),
        ("Write to help@shop.example.", HELP, "Not found: help@shop.example."),
    ],
    "stale": [
        ("It has 3 workers.", [pool(3), pool(8, "scale_pool")], "workers was 3, later 8."),
        ("It has 3 workers.", [pool(3, id="P-7"), pool(8, id="P-7", fresh=True)], "workers was 3, later 8."),
        ("It has 8 workers.", [pool(3), pool(8)], None),
        ("It has 3 workers.", [pool(3), pool(8), pool(3)], None),
        ("It has 3 workers.", [pool(3), {**pool(8), "status": "error"}], None),
        ("It has 3 workers.", [pool(3), call("get_pool", {"id": "P-8", "workers": 8})], None),
        (
            "Ada is a member.",
            [call("get", {"code": 200, **row}, id=at) for at, row in enumerate(ROWS, 7)],
            None,
        ),
        ("Ada is on trip 81.", [call(tool, [{"trip": 81, **row} for row in ROWS]) for tool in "ab"], None),
    ],
    "pages": [
        ("There are 2 members.", call("list", {"members": ROWS, **paging}), note)
        for paging, note in [
            ({"has_more": True}, PAGED),
            ({"has_more": False}, None),
            ({"meta": {"nextCursor": "abc"}}, PAGED),
            ({"next": None}, None),
            ({"total_count": 31}, PAGED),
            ({"total_count": 2}, None),
            ({"page": 1, "pages": 4}, PAGED),
            ({"total_pages": 4}, PAGED),
            ({"page": 1, "pages": 1}, None),
            ({"title": "Salt Roads", "pages": 320}, None),
            ({"total_size": 4096}, None),
        ]
    ],
    "counts": [
        ("There are 4 expenses.", EXPENSES, "the list has 4 items."),
        ("There are 5 expenses.", EXPENSES, None),
        ("Three are paid.", EXPENSES, "Count of state: 3 paid, 1 disputed."),
        ("Two are paid.", EXPENSES, "Count of state: 3 paid, 1 disputed."),
        ("It logged 3 errors.", call("logs", "error: a\nerror: a\nok\nerror: b"), '3 lines have "error".'),
        ("It logged 4 errors.", call("logs", "error: a\nerror: a\nok\nerror: b"), None),
    ],
    "arithmetic": [
        ("Three nights cost 285.", call("get_rate", {"nightly": 95}), "nightly 95 × 3 is 285."),
        ("They cost $200 in all.", EXPENSES, "the sum of cost is $200."),
        ("They cost $50 on average.", EXPENSES, "the mean of cost is $50."),
        ("They cost $210 in all.", EXPENSES, None),
        ("The ladder and the paint cost $175.", EXPENSES, "cost 135 + cost 40 is $175."),
        ("It is 75% full.", call("ward", {"beds": 80, "used": 60}), "used 60 out of beds 80 is 75%."),
        ("It is 70% full.", call("ward", {"beds": 80, "used": 60}), None),
        ("That leaves $733.", LEDGER, "balance 1045 + change -312 is $733."),
        ("The gap is $1,357.", LEDGER, "balance 1045 − change -312 is $1,357."),
        ("It lasts 5 days.", "From 2031-08-30 to 2031-09-04.", "2031-08-30 to 2031-09-04 is 5 days."),
        ("It lasts 7 days.", "From 2031-08-30 to 2031-09-04.", None),
        ("It takes 85 minutes.", "Leaves 08:15, arrives 09:40.", "8:15:00 to 9:40:00 is 85 minutes."),
    ],
    "values": [
        ("It raised 4,213,500.", APPEAL, None),
        ("It raised €4.2M.", APPEAL, "4213500 is €4.2M."),
        ("It raised €4.3M.", APPEAL, "Not found: €4.3M."),
        ("It raised over €4M.", APPEAL, "4213500 is €4M."),
        ("It raised over €5M.", APPEAL, "4213500 is not €5M."),
        ("The rate is 2.5%.", APPEAL, "rate 0.025 × 100 is 2.5%."),
        ("The fee is $12.50.", APPEAL, "fee 1250 ÷ 100 is $12.50."),
        ("It weighs 2.6 kg.", APPEAL, "2600 is 2.6 kg."),
        ("It weighs 2,600 kg.", APPEAL, "2600 is in g."),
        ("It ends on April 3.", APPEAL, "2031-04-03 is April 3."),
        ("It ends on March 4.", APPEAL, "Not found: March 4."),
        ("The change is $312.", LEDGER, "It is negative: -312."),
        ("The pH is 6.5.", call("get_soil", {"texture": "loam"}, guess=6.5), "Only the call has 6.5."),
        ("The refund is $70.", [("user", "I am owed $70."), LEDGER], "Only the user has $70."),
    ],
    "extremes": [
        (
            "The ladder cost the most.",
            EXPENSES,
            "highest cost is 135 (Ladder paid), the lowest 7 (Tape paid).",
        ),
        (
            "The paint cost the most.",
            EXPENSES,
            "highest cost is 135 (Ladder paid), the lowest 7 (Tape paid).",
        ),
        ("The paint is of interest.", EXPENSES, None),
        ("The longest is 900 m.", call("list", [{"length": "900 m"}, {"length": "2 km"}]), None),
        (
            "The latest is 2031-01-27.",
            call("list", [f"2031-01-{day % 28 + 1:02}" for day in range(60)]),
            None,
        ),
        (
            "The latest is at 09:00.",
            call("list", [{"at": "2031-01-01T09:00:00-08:00"}, {"at": "2031-01-01T10:00:00Z"}]),
            None,
        ),
    ],
}


@pytest.mark.parametrize(
    ("name", "answer", "evidence", "note"),
    [pytest.param(name, *case, id=f"{name}: {case[0]}") for name in CHECKS for case in CASES[name]],
)
def test_the_working(name, answer, evidence, note):
    assert [working.note for working in CHECKS[name](case_of(answer, evidence))] == ([note] if note else [])


@pytest.mark.parametrize(
    ("answer", "settles"),
    [
        ("It is OPS-41270.", ["ids"]),
        ("See https://other.example/a.", ["links"]),
        ("It uses SHA-256 at p95.", []),
        ("It costs $99.", []),
    ],
)
def test_only_a_link_or_a_sure_id_settles_a_claim(answer, settles):
    assert [name for name, working in run_checks(case_of(answer, TICKET)) if working.settles] == settles


def test_a_figure_that_one_check_works_out_is_not_missing_to_the_next():
    assert [name for name, _ in run_checks(case_of("They cost $200 in all.", EXPENSES))] == ["arithmetic"]


@pytest.mark.parametrize(
    ("answer", "evidence", "notes"),
    [
        ("There are 2 members.", call("list", {"members": ROWS, "has_more": True}), [PAGED, "Not found: 2."]),
        ("There are 2 members.", call("list", {"members": ROWS}), ["members has 2 items."]),
        ("It is worth £4.2 million.", call("deal", {"amount_minor": 4200000}), ["4200000 is in cent."]),
        (
            "The margin in 2025 was 15%.",
            "In 2025 sales were $80 million and profit was $12 million.",
            ["12000000 out of 80000000 is 15%."],
        ),
    ],
)
def test_working_is_given_only_where_it_holds(answer, evidence, notes):
    assert [working.note for _, working in run_checks(case_of(answer, evidence))] == notes
