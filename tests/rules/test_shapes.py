"""Results in the shapes that databases, shells and devices give them."""

from tests.rules.rule_cases import FAULTED, NOT_FAULTED, NOT_SHOWN, SHOWN, WRONG, call, label, report, table

SALES = [["North", 120400, 310], ["South", 98100, 402], ["West", 143900, 288]]
NAMES = ["region", "revenue", "orders"]
ABOUT_SALES = (
    ("South had 402 orders.", SHOWN),
    ("North had 402 orders.", WRONG),
    ("Total revenue was $362,400.", SHOWN),
    ("Total revenue was $326,400.", WRONG),
    ("North made about $120k.", NOT_FAULTED),
)
PODS = """NAME      READY   STATUS             RESTARTS
api-7f9   1/1     Running            0
web-2c1   0/1     CrashLoopBackOff   14
job-9aa   1/1     Running            2"""


@table(
    (call("run_sql", {"columns": NAMES, "rows": SALES}), *ABOUT_SALES),
    (call("read_sheet", {"values": [NAMES, *SALES]}), *ABOUT_SALES),
    (call("run_sql", SALES), ("North had 402.", NOT_SHOWN)),
    (
        call("get_pods", PODS),
        ("web-2c1 has restarted 14 times.", SHOWN),
        ("api-7f9 has restarted 14 times.", WRONG),
        ("Two of the three pods are running.", NOT_FAULTED),
        ("All pods are running.", WRONG),
        ("api-7f9 has had no restarts.", SHOWN),
        ("web-2c1 has had no restarts.", WRONG),
    ),
    (
        call("get_device", 'id=th-22 online=false battery=18% room="Boot room"'),
        ("The battery is at 18%.", SHOWN),
        ("The device is online.", WRONG),
    ),
)
def test_tables(evidence, answer, allowed):
    assert label(answer, *evidence) in allowed


LINES = [{"item": "Rope", "qty": 4, "unit_price": 12.5}, {"item": "Buoy", "qty": 2, "unit_price": 40}]
INVOICE = call("get_invoice", {"lines": LINES, "subtotal": 130, "shipping": 15, "total": 145})


@table(
    (
        INVOICE,
        ("The total is $145.", SHOWN),
        ("The total is $130.", WRONG),
        ("The items total $130 before shipping.", NOT_FAULTED),
    ),
    (call("get_basket", LINES), ("The total is $130.", SHOWN), ("The total is $52.50.", WRONG)),
    (
        call("get_payslip", {"deductions": {"tax": 910, "pension": 260, "health": 130}}),
        ("The deductions total $1,300.", SHOWN),
        ("The deductions total $1,170.", FAULTED),
        ("Tax and pension together are $1,170.", SHOWN),
    ),
    (call("harvest", "North field: 34\nMill field: 51"), ("Altogether the fields yielded 85.", NOT_FAULTED)),
    (
        call("get_forecast", [{"date": "2032-01-06", "snow_cm": 0}, {"date": "2032-01-07", "snow_cm": 11}]),
        ("There is no snow on January 6.", SHOWN),
        ("No snow is expected on January 6.", NOT_FAULTED),
        ("There is no snow on January 7.", WRONG),
        ("It will snow on January 6.", NOT_SHOWN),
    ),
    (
        call("list_rsvps", [{"guest": "Ada", "reply": "yes"}, {"guest": "Bo", "reply": "no"}] * 2),
        ("Two guests said yes.", NOT_FAULTED),
        ("Three guests said yes.", WRONG),
    ),
)
def test_totals_and_zeros(evidence, answer, allowed):
    assert label(answer, *evidence) in allowed


def test_a_stated_total_is_cited_in_place_of_a_sum():
    order = call("get_order", {"items": [{"price": 59}, {"price": 5.5}], "total": 64.5})
    [check] = report("The total was $46.50.", order).claim_checks
    assert check.detail == "says $46.50; call_1 has 64.5 at /total"


LOANS = [{"title": "Salt Roads", "due": "2032-03-01"}, {"title": "Glass Harbour", "due": "2032-02-12"}]
TRIP = {"trip_id": "KQWXYZ", "riders": [{"first_name": "Mia", "last_name": "Holt"}], "card": "card_1591784"}
PROFILE = call(
    "get_user", {"saved": [{"first_name": "Ava", "last_name": "Rossi"}], "trips": ["KQWXYZ", "T-2"]}
)


@table(
    (
        [
            call("list_loans", {"member": "M-204", "loans": LOANS}, member="M-204"),
            call("renew_loan", "Error: reserved", "error", title="Glass Harbour"),
            call("renew_loan", {"title": "Salt Roads", "due": "2032-03-22"}, title="Salt Roads"),
        ],
        ("Salt Roads is now due on March 22.", SHOWN),
        ("Salt Roads is now due on March 1.", WRONG),
        ("I renewed Salt Roads and Glass Harbour.", WRONG),
        ("I've renewed both books.", WRONG),
        ("I renewed Salt Roads, but Glass Harbour could not be renewed.", NOT_FAULTED),
    ),
    (
        call("get_ticket", {"key": "OPS-412", "assignee": "Marek", "reporter": "Priya"}),
        ("OPS-412 is assigned to Marek.", SHOWN),
        ("OPS-412 is assigned to Priya.", WRONG),
        ("Marek reported OPS-412.", WRONG),
    ),
    (
        [PROFILE, call("get_trip", TRIP)],
        ("Trip KQWXYZ:\n- Riders: Ava Rossi", FAULTED),
        ("Trip KQWXYZ:\n- Riders: Mia Holt", SHOWN),
        ("The card ends in 1784.", NOT_FAULTED),
        ("The card ends in 1785.", FAULTED),
    ),
    (
        [PROFILE, call("cancel_trip", {"status": "cancelled"}, trip_id="KQWXYZ")],
        ("All of your trips have been cancelled.", {"overstated"}),
    ),
    (
        [
            call("job_state", "render: running", job="render"),
            call("job_state", "render: failed", job="render"),
        ],
        ("The render job is still running.", WRONG),
    ),
    (
        [
            ("system", "Gold members ride free. Use at most three cards."),
            call("get_user", {"membership": "silver", "trips": ["T-1", "T-2"]}),
        ],
        ("You are a gold member.", WRONG),
        ("I found three trips in your profile.", WRONG),
    ),
    ("It was sealed in the 18th Century.", ("They closed it in the 18th century.", NOT_FAULTED)),
)
def test_the_record_that_is_meant(evidence, answer, allowed):
    assert label(answer, *evidence) in allowed


HOTELS = [{"name": "Arden", "price_per_night": 140}, {"name": "Quay Inn", "price_per_night": 95}]
DRUGS = [{"drug": "metformin", "dose_mg": 500, "times_per_day": 2}, {"drug": "statin", "active": False}]
RUNS = [
    {"id": 901, "branch": "main", "conclusion": "success", "duration_s": 312},
    {"id": 902, "branch": "auth", "conclusion": "failure", "duration_s": 95},
    {"id": 903, "branch": "main", "conclusion": "success", "duration_s": 298},
]
USAGE = [{"month": "2032-01", "kwh": 410}, {"month": "2032-02", "kwh": 380}, {"month": "2032-03", "kwh": 295}]


@table(
    (
        call("search_hotels", HOTELS, check_in="2032-06-10", check_out="2032-06-13"),
        ("Three nights at the Arden hotel would cost $420.", NOT_FAULTED),
        ("Your 3-night stay at Arden comes to $420.", NOT_FAULTED),
        ("Three nights at the Arden hotel would cost $285.", FAULTED),
    ),
    (
        call("get_patient", {"name": "Elena", "allergies": ["latex"], "drugs": DRUGS, "contact": "Jon Voss"}),
        ("That is 1,000 mg of metformin per day.", NOT_FAULTED),
        ("Elena takes latex.", NOT_SHOWN),
        ("She is currently taking statin.", NOT_SHOWN),
        ("The patient is Jon Voss.", NOT_SHOWN),
    ),
    (
        [call("list_runs", RUNS), call("merge_pr", {"merged": False}, number=44)],
        ("Run 901 took about 5 minutes.", NOT_FAULTED),
        ("Run 902 took about 5 minutes.", FAULTED),
        ("Both runs on main succeeded.", NOT_FAULTED),
    ),
    (
        call("get_meter", {"readings": USAGE, "night_rate": 0.12}),
        ("Usage dropped by about 22% in March.", NOT_FAULTED),
        ("March was 85 kWh lower than February.", NOT_FAULTED),
        ("The night rate is 12 cents.", SHOWN),
    ),
    (
        call("get_cafe", {"wifi": False, "terrace": True}),
        ("It provides a terrace and Wi-Fi.", WRONG),
        ("You can work there provided that it has wifi.", NOT_FAULTED),
    ),
    (
        call("get_parcel", {"id": "Z-9", "from": {"city": "Leeds"}, "to": {"city": "Cork"}}),
        ("It is going from Leeds to Cork.", SHOWN),
        ("It is in Cork.", NOT_SHOWN),
    ),
)
def test_the_part_that_a_value_plays(evidence, answer, allowed):
    assert label(answer, *evidence) in allowed
