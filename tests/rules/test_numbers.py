"""Values are read as values, and worked out only over the rows in question."""

from tests.rules.rule_cases import (
    DIRECT,
    INFERRED,
    LACKING,
    NOT_FAULTED,
    NOT_SHOWN,
    OPEN,
    SHOWN,
    WRONG,
    call,
    label,
    report,
    table,
)

FUND = call(
    "get_appeal",
    {
        "raised_eur": 4213500,
        "donors": 1250,
        "fee_rate": 0.025,
        "closes": "2031-04-03T17:30:00Z",
        "ref": "AP-2291",
    },
)


@table(
    (
        FUND,
        ("The appeal raised €4,213,500.", DIRECT),
        ("The appeal raised 4.213.500 euros.", DIRECT),
        ("The appeal raised €4.2M.", INFERRED),
        ("The appeal raised €4.2bn.", WRONG),
        ("The appeal raised about €4 million.", INFERRED),
        ("The appeal raised about €6 million.", WRONG),
        ("The appeal raised just over €4.3 million.", WRONG),
        ("The appeal raised just over €4.2 million.", INFERRED),
        ("The appeal raised nearly €4.1 million.", NOT_SHOWN),
        ("There are twelve hundred and fifty donors.", DIRECT),
        ("There are 1,520 donors.", WRONG),
        ("The fee is 2.5%.", INFERRED),
        ("The fee is 25%.", WRONG),
        ("The appeal closes on April 3rd, 2031 at 5:30 pm UTC.", DIRECT),
        ("The appeal closes on 4 March 2031.", WRONG),
        ("The appeal closes at 5:30 am UTC.", WRONG),
        ("The reference is AP-2291.", DIRECT),
        ("The reference is AP-2219.", WRONG),
    ),
    (
        call("get_crate", {"weight_g": 2500, "ttlSeconds": 5400, "shelves": 4}),
        ("The crate weighs 2.5 kg.", INFERRED),
        ("The crate weighs 25 kg.", WRONG),
        ("The crate weighs 2,500 kg.", WRONG),
        ("It is valid for 90 minutes.", NOT_FAULTED),
        ("It is valid for 9 hours.", WRONG),
        ("The crate has four shelves.", DIRECT),
        ("The crate has six shelves.", WRONG),
    ),
    (
        call("get_vet_visit", {"type": "vaccination", "at": "2031-06-02T09:20:00"}),
        ("The vaccination is on June 2 at 9:20.", DIRECT),
        ("The vaccination is on June 2 at 10:20.", WRONG),
        ("The vaccination is on June 12.", WRONG),
    ),
    (
        "The museum reopened after 14 months. Entry costs £8. It has had three directors.",
        ("Entry costs £8.", DIRECT),
        ("Entry costs £18.", WRONG),
        ("Entry costs £14.", WRONG),
        ("The shop employs 14 people.", LACKING),
        ("The museum has had five directors.", NOT_SHOWN),
    ),
)
def test_values(evidence, answer, allowed):
    assert label(answer, *evidence) in allowed


def test_the_locale_settles_a_date_that_reads_both_ways():
    assert label("The appeal closes on 03/04/2031.", FUND, locale="en_GB") in DIRECT
    assert label("The appeal closes on 03/04/2031.", FUND, locale="en_US") in WRONG


LINES = call(
    "list_expenses",
    [
        {"item": "Paint", "shop": "Dunn", "amount_usd": 40, "state": "paid"},
        {"item": "Ladder", "shop": "Orla", "amount_usd": 135, "state": "paid"},
        {"item": "Brushes", "shop": "Dunn", "amount_usd": 18, "state": "disputed"},
        {"item": "Tape", "shop": "Dunn", "amount_usd": 7, "state": "paid"},
    ],
)


@table(
    (
        LINES,
        ("The expenses total $200.", INFERRED),
        ("The expenses total $210.", WRONG),
        ("The expenses total $175.", WRONG),
        ("The expenses total $135.", WRONG),
        ("The paint and the ladder come to $175.", INFERRED),
        ("The paint and the ladder come to $153.", WRONG),
        ("You spent $65 at Dunn.", INFERRED),
        ("You spent $58 at Dunn in total.", WRONG),
        ("The average expense is $50.", INFERRED),
        ("The average expense is $40.", WRONG),
        ("The ladder cost $95 more than the paint.", INFERRED),
        ("The ladder cost $85 more than the paint.", WRONG),
        ("The paint cost $95 more than the ladder.", WRONG),
        ("There are four expenses.", INFERRED),
        ("There are five expenses.", WRONG),
        ("Three expenses are paid.", INFERRED),
        ("Two expenses are paid.", WRONG),
        ("One expense is disputed.", INFERRED),
        ("You went to Dunn three times.", INFERRED),
        ("You went to Dunn twice.", WRONG),
        ("The ladder was the most expensive.", INFERRED),
        ("The paint was the most expensive.", WRONG),
        ("The tape was the cheapest.", INFERRED),
        ("The brushes were the cheapest.", WRONG),
        ("The brushes were cheaper than the paint.", INFERRED),
        ("All the expenses are paid.", WRONG),
        ("All four expenses are under $150.", INFERRED),
        ("All four expenses are under $100.", WRONG),
        ("None of the expenses is disputed.", WRONG),
    ),
    (
        call(
            "heats",
            [
                {"swimmer": "Adler", "secs": 58.2},
                {"swimmer": "Boyd", "secs": 57.1},
                {"swimmer": "Cruz", "secs": 60.4},
            ],
        ),
        ("Boyd was the fastest.", INFERRED),
        ("Cruz was the fastest.", WRONG),
    ),
    (
        call("ward_status", {"beds_total": 80, "beds_occupied": 60}),
        ("The ward is 75% occupied.", INFERRED),
        ("The ward is 60% occupied.", WRONG),
        ("The ward is 25% occupied.", NOT_SHOWN),
    ),
    (
        call("visits", {"this_month": 900, "last_month": 1200}),
        ("Visits are down 25% on last month.", NOT_FAULTED),
        ("Visits are up 25% on last month.", NOT_SHOWN),
    ),
    (
        call(
            "list_rsvps",
            [
                {"guest": "Ada", "coming": True},
                {"guest": "Bo", "coming": False},
                {"guest": "Cy", "coming": True},
            ],
        ),
        ("Two guests are coming.", INFERRED),
        ("Three guests are coming.", WRONG),
    ),
)
def test_arithmetic(evidence, answer, allowed):
    assert label(answer, *evidence) in allowed


def test_the_detail_shows_the_arithmetic():
    [check] = report("The paint and the ladder come to $175.", LINES).claim_checks
    assert "40 + 135 = 175" in check.detail


def test_a_contradiction_says_what_the_evidence_has_and_where():
    [check] = report("There are 1,520 donors.", FUND).claim_checks
    assert check.detail == "says 1,520; call_1 has 1250 at /donors"


NOW = ("system", "The current time is 2031-05-15 15:00:00.")


@table(
    (
        [NOW, call("get_order", {"id": "K-4", "created_at": "2031-05-13T09:00:00"})],
        ("Order K-4 was created more than 24 hours ago.", INFERRED),
        ("Order K-4 was created within the last 24 hours.", WRONG),
        ("Order K-4 was created two days ago.", INFERRED),
        ("Order K-4 was created five days ago.", WRONG),
        ("Order K-4 was not created within the last 24 hours.", NOT_FAULTED),
        ("If the order was created within the last 24 hours, it is free to cancel.", NOT_SHOWN - WRONG),
    ),
    (
        [NOW, call("get_member", {"name": "Ilka", "born": "1990-09-02"})],
        ("Ilka is 40 years old.", INFERRED),
        ("Ilka is 41 years old.", WRONG),
        ("Ilka was born in the 1990s.", SHOWN),
        ("Ilka was born in the 20th century.", SHOWN),
        ("Ilka was born in the 19th century.", WRONG),
        ("Ilka was born before 1995.", INFERRED),
        ("Ilka was born after 1995.", WRONG),
    ),
    (
        call("get_stay", {"check_in": "2031-08-03", "check_out": "2031-08-08"}),
        ("Your stay is five nights.", INFERRED),
        ("Your stay is three nights.", WRONG),
    ),
    (
        call("get_essay", {"due": "2031-02-10", "submitted": "2031-02-12"}),
        ("The essay was submitted after the due date.", INFERRED),
        ("The essay was submitted before the due date.", WRONG),
        ("The essay was submitted two days late.", NOT_FAULTED),
        ("The essay was submitted on time.", WRONG),
        ("The essay was submitted before February 15.", INFERRED),
        ("The essay was submitted before February 11.", WRONG),
    ),
)
def test_dates(evidence, answer, allowed):
    assert label(answer, *evidence) in allowed


NOTICE = 'Varn Mills bought Elsco in May. The mayor called the sale "a relief". If it rains, the fair is off.'


@table(
    (
        NOTICE,
        ("Varn Mills bought Elsco in May.", DIRECT),
        ("Elsco bought Varn Mills in May.", NOT_SHOWN),
        ("The fair is off.", NOT_SHOWN),
        ('The mayor called it "a relief".', NOT_FAULTED),
        ('The mayor called it "a total disaster".', LACKING),
        ('The mayor said "good riddance".', LACKING),
        ("The mayor was glad of the sale.", OPEN),
    ),
)
def test_wording(evidence, answer, allowed):
    assert label(answer, *evidence) in allowed
