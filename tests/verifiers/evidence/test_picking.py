import pytest

from sayso.gate.port import Claim, ClaimRequest
from sayso_verifiers.checks import Case
from sayso_verifiers.evidence.nodes import estimate_tokens
from sayso_verifiers.evidence.picking import WHOLE, pick_line
from sayso_verifiers.evidence.writing import write_premise
from sayso_verifiers.values import UNSETTLED
from tests.runs import call, case_of, request_of

SHELVES = " ".join(f"Shelf {number} holds ordinary stationery." for number in range(400))
ORDERS = [{"id": 1000 + n, "status": "pending" if n == 42 else "shipped", "total": 7 * n} for n in range(90)]
LOG = [f"INFO request {7000 + number} served" for number in range(500)]
STOCK = "item,bay,left\n" + "\n".join(f"part{number},B{number % 7},{3 * number}" for number in range(200))
DAYS = [{"day": f"2031-{month:02}-{day:02}", "rain": day * month} for month in (3, 4) for day in range(1, 29)]


def premise(answer, evidence):
    return write_premise(case_of(answer, evidence).picked, None)


def test_short_evidence_gives_every_claim_the_same_premise():
    evidence = [call("get_order", ORDERS[:3]), "Returns are free."]
    assert premise("Returns cost $5.", evidence) == premise("Order 1001 has shipped.", evidence)
    assert "…" not in premise("Returns cost $5.", evidence)


@pytest.mark.parametrize(
    ("answer", "evidence", "deciding"),
    [
        (
            "The caretaker has the cellar key.",
            f"{SHELVES} Our caretaker keeps it.",
            "Our caretaker keeps it.",
        ),
        ("Order 1042 has shipped.", call("list_orders", ORDERS), "{id: 1042, status: pending, total: 294}"),
        (
            "It wrote 7392 rows.",
            call("logs", "\n".join([*LOG[:99], "wrote 7329 rows", *LOG[99:]])),
            "7329 rows",
        ),
        ("We have 5 of part120 left.", call("stock", STOCK), "{item: part120, bay: B1, left: 360}"),
        ("It was dry on April 17.", call("weather", DAYS), "{day: 2031-04-17, rain: 68}"),
        (
            "All done.",
            [SHELVES, call("refund", "Timed out", "error", id=7)],
            "refund(id: 7) failed: Timed out",
        ),
        (
            "The parcel is waiting at the depot.",
            [
                ("system", "A parcel waiting at a depot needs a form. " + SHELVES),
                call("track", {"at": "harbour"}),
            ],
            "{at: harbour}",
        ),
    ],
    ids=["prose", "records", "log", "table", "date", "failure", "long prompt"],
)
def test_the_deciding_line_of_long_evidence_is_picked_within_the_budget(answer, evidence, deciding):
    written = premise(answer, evidence)
    assert deciding in written
    assert estimate_tokens(written) < WHOLE * 1.3


def test_a_claim_that_cites_reads_only_what_it_cites():
    evidence = request_of("x", ["The fee is $25.", "The fee is $30."]).evidence
    case = Case(Claim("c", "The fee is $25.", ("2",)), ClaimRequest(None, (), evidence), UNSETTLED)
    assert write_premise(case.picked, None) == "Passage 2: The fee is $30."


def test_one_line_comes_with_what_says_whose_it_is():
    library = case_of("Order 1042 is pending.", call("list_orders", {"orders": ORDERS})).library
    [status] = library.nodes_with["pend"]
    assert "orders: 90 items [… {id: 1042, status: pending …} …]" in write_premise(
        pick_line(library, status), None
    )
