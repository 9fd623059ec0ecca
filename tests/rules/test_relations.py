"""Claims that relate two figures: to a limit, to an earlier period, to a rival, to a whole."""

from tests.rules.rule_cases import FAULTED, NOT_FAULTED, NOT_SHOWN, SHOWN, WRONG, call, label, report, table

MONTHS = [{"month": "March", "visits": 400}, {"month": "April", "visits": 500}]
FUELS = [{"fuel": "wind", "output": 30}, {"fuel": "gas", "output": 50}, {"fuel": "solar", "output": 20}]


@table(
    (
        call("get_storage", {"used_gb": 82, "limit_gb": 100}),
        ("You are under the limit.", NOT_FAULTED),
        ("You are over the limit.", WRONG),
        ("You are not over the limit.", NOT_FAULTED),
        ("You will be over the limit.", NOT_SHOWN - WRONG),
    ),
    (
        call("get_sales", {"sales": 910, "target": 1000}),
        ("Sales missed the target.", SHOWN),
        ("Sales met the target.", WRONG),
    ),
    (
        call("test_water", {"hardness": 14, "range_low": 4, "range_high": 12}),
        ("The hardness is above the range.", SHOWN),
        ("The hardness is within the range.", WRONG),
    ),
)
def test_limits(evidence, answer, allowed):
    assert label(answer, *evidence) in allowed


@table(
    (
        call("get_visits", MONTHS),
        ("Visits rose 25% from March to April.", SHOWN),
        ("Visits rose 20% from March to April.", WRONG),
        ("Visits fell from March to April.", WRONG),
        ("Visits were lower in March than in April.", SHOWN),
    ),
    (
        call(
            "get_visits", [{"site": "shop", "mar": 400, "apr": 500}, {"site": "blog", "mar": 90, "apr": 60}]
        ),
        ("The blog had 60 visits in April.", NOT_FAULTED),
        ("The blog had 90 visits in April.", FAULTED),
    ),
    (
        call("get_fund", {"fund": "Harbour", "change_pct": -3.2}),
        ("Harbour is down 3.2%.", SHOWN),
        ("Harbour is up 3.2%.", WRONG),
    ),
)
def test_movements(evidence, answer, allowed):
    assert label(answer, *evidence) in allowed


@table(
    (
        call("get_match", {"home_team": "Otters", "away_team": "Herons", "home_score": 1, "away_score": 3}),
        ("Herons beat Otters.", NOT_FAULTED),
        ("Otters beat Herons.", WRONG),
        ("Otters drew with Herons.", WRONG),
        ("Otters lost three players.", NOT_SHOWN - WRONG),
        ("Otters scored 3.", FAULTED),
    ),
    (
        call("get_output", FUELS),
        ("Wind makes up 30% of the output.", NOT_FAULTED),
        ("Wind makes up 45% of the output.", FAULTED),
    ),
)
def test_rivals_and_shares(evidence, answer, allowed):
    assert label(answer, *evidence) in allowed


@table(
    (
        call("list_drives", [{"size": "256 GB", "price": 40}, {"size": "512 GB", "price": 65}]),
        ("The 256 GB drive costs $40.", SHOWN),
        ("The 256 GB drive costs $65.", WRONG),
        ("The 256 GB drive costs $40 and the 512 GB drive costs $65.", SHOWN),
        ("The 1 TB drive costs $65.", FAULTED),
    ),
)
def test_a_measure_names_its_row(evidence, answer, allowed):
    assert label(answer, *evidence) in allowed


@table(
    (
        "The hall seats 120 people downstairs and 40 people upstairs.",
        ("The hall seats 160 people.", (NOT_FAULTED | FAULTED) - WRONG),
    ),
    ("The trail is 2 km long.", ("The trail is 2,000 m long.", SHOWN), ("The trail is 200 m long.", FAULTED)),
    (
        "Parcels usually arrive within a week.",
        ("Parcels always arrive within a week.", {"overstated"}),
        ("Parcels usually arrive within a week.", SHOWN),
    ),
    (
        "There is a good chance that the ferry sails tomorrow.",
        ("The ferry is sure to sail tomorrow.", {"overstated"}),
    ),
    (
        call("get_charge", {"amount": 1250}),
        ("The amount is $12.50.", (NOT_FAULTED | FAULTED) - WRONG),
    ),
)
def test_prose_and_units(evidence, answer, allowed):
    assert label(answer, *evidence) in allowed


def test_the_reason_names_the_column_of_the_month():
    rows = [{"site": "shop", "mar": 400, "apr": 500}, {"site": "blog", "mar": 90, "apr": 60}]
    (check,) = report("The blog had 70 visits in April.", call("get_visits", rows)).claim_checks
    assert [quoted.locator for quoted in check.evidence] == ["/1/apr"]
