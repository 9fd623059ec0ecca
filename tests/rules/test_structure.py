"""A claim is resolved to the record and the field that it speaks of."""

import pytest

from tests.rules.rule_cases import (
    DIRECT,
    FAULTED,
    INFERRED,
    LACKING,
    NOT_FAULTED,
    NOT_SHOWN,
    OPEN,
    SHOWN,
    WRONG,
    call,
    label,
    table,
)

BOATS = call(
    "list_boats",
    [
        {"name": "Petrel", "berth": "B4", "length_m": 9.5, "skipper": "Ona Reyes", "insured": True},
        {"name": "Skua", "berth": "C7", "length_m": 12, "skipper": "Tam Holt", "insured": False},
    ],
)
LICENCE = call("get_licence", {"plan": "Studio", "seats_used": 7, "seats_total": 10, "expires": "2031-03-09"})


@table(
    (
        BOATS,
        ("Petrel is at berth B4.", DIRECT),
        ("Petrel is at berth C7.", WRONG),
        ("Skua is 12 metres long.", DIRECT),
        ("Skua is 9.5 metres long.", WRONG),
        ("The skipper of Skua is Tam Holt.", DIRECT),
        ("The skipper of Skua is Ona Reyes.", WRONG),
        ("The skipper of Skua is Lena Marsh.", WRONG),
        ("Skua is at berth C7. It is 12 m long.", DIRECT),
        ("Skua is at berth C7. It is 9.5 m long.", WRONG),
        ("Petrel and Skua are at berths B4 and C7.", NOT_FAULTED),
        ("Petrel and Skua are at berth B4.", NOT_SHOWN),
        ("Petrel is at berth B4 and Skua is at berth C7.", DIRECT),
        ("Petrel is at berth C7 and Skua is at berth B4.", WRONG),
        ("Petrel is not at berth B4.", NOT_SHOWN),
        ("Petrel is not at berth C7.", NOT_FAULTED),
        ("| Boat | Berth |\n|---|---|\n| Petrel | B4 |\n| Skua | C7 |", DIRECT),
        ("| Boat | Berth |\n|---|---|\n| Petrel | C7 |\n| Skua | B4 |", WRONG),
    ),
    (
        call("kiln_log", "kiln,peak_c,hours\nNorth,1220,9\nSouth,1060,14\n"),
        ("The South kiln peaked at 1,060°C.", DIRECT),
        ("The South kiln peaked at 1,220°C.", WRONG),
    ),
    (
        call(
            "get_school",
            {
                "classes": [
                    {"room": "Elm", "pupils": [{"name": "Ivo", "age": 7}]},
                    {"room": "Ash", "pupils": [{"name": "Una", "age": 9}]},
                ]
            },
        ),
        ("Una is in room Ash.", SHOWN),
        ("Una is in room Elm.", WRONG),
        ("Ivo is 9 years old.", WRONG),
    ),
    (
        [call("get_tide", {"height_m": 3.1}, port="Arle"), call("get_tide", {"height_m": 4.4}, port="Brisk")],
        ("The tide at Brisk is 4.4 m.", DIRECT),
        ("The tide at Brisk is 3.1 m.", WRONG),
        ("The tide at Corran is 4.4 m.", FAULTED),
    ),
    (
        [
            call("cancel_visit", {"visit": "V-11", "status": "cancelled"}, visit="V-11"),
            call("cancel_visit", {"visit": "V-12", "status": "cancelled"}, visit="V-12"),
        ],
        ("Visits V-11 and V-12 have been cancelled.", SHOWN),
        ("Visits V-11 and V-13 have been cancelled.", FAULTED),
    ),
)
def test_a_sibling_record_is_not_support(evidence, answer, allowed):
    assert label(answer, *evidence) in allowed


@table(
    (
        LICENCE,
        ("You have used 7 seats.", DIRECT),
        ("You have used 10 seats.", WRONG),
        ("You have 3 seats left.", INFERRED),
        ("You have 7 seats left.", WRONG),
        ("You have 10 seats left.", WRONG),
        ("You are on the Studio plan.", DIRECT),
        ("You are on the Agency plan.", WRONG),
        ("The licence expires on 9 March 2031.", DIRECT),
        ("The licence started on 9 March 2031.", NOT_SHOWN),
        ("The licence expires before 9 March 2031.", NOT_SHOWN),
        ("The licence will not expire on 9 March 2031.", NOT_SHOWN),
    ),
    (
        call("line_test", {"dl_mbps": 310, "ul_mbps": 42}),
        ("Your upload is 42 Mbps.", DIRECT),
        ("Your upload is 310 Mbps.", WRONG),
    ),
    (
        call("get_ferry", {"orig": "Skarn", "dest": "Holm", "dep": "08:15", "arr": "09:40"}),
        ("The ferry goes from Skarn to Holm.", DIRECT),
        ("The ferry goes from Holm to Skarn.", WRONG),
        ("The ferry leaves at 8:15 am.", DIRECT),
        ("The ferry leaves at 9:40 am.", WRONG),
        ("The ferry arrives at 9:40 am.", DIRECT),
        ("The ferry arrives at 9:50 am.", WRONG),
        ("The ferry goes from Skarn Quay (Skarn) to Holm.", NOT_FAULTED),
    ),
    (
        call("get_flight", {"flight": "QX410", "origin": "LAS", "destination": "PHX", "state": "CA"}),
        ("Flight QX410 goes from Las Vegas (LAS) to Phoenix (PHX).", SHOWN),
        ("Flight QX410 goes from Phoenix (PHX) to Las Vegas (LAS).", WRONG),
        ("Flight QX410 goes from Boston (LAS) to Phoenix (PHX).", NOT_SHOWN),
        ("The state is California.", NOT_FAULTED),
        ("The state is Texas.", NOT_SHOWN),
    ),
    (
        call("get_sale", {"buyer": "Norrel", "seller": "Tavik", "price_usd": 900}),
        ("The buyer is Norrel.", DIRECT),
        ("The buyer is Tavik.", WRONG),
        ("Tavik bought it from Norrel.", NOT_SHOWN),
    ),
    (
        call(
            "get_permit",
            {"id": "P-88", "status": "rejected", "risk": "low", "fee_usd": 40, "deposit_usd": 200},
        ),
        ("Permit P-88 was rejected.", SHOWN),
        ("Permit P-88 was approved.", WRONG),
        ("Permit P-88 was not approved.", NOT_FAULTED),
        ("Permit P-88 is high risk.", WRONG),
        ("The fee is $40 and the deposit is $200.", DIRECT),
        ("The fee is $200 and the deposit is $40.", WRONG),
        ("The fee is $40 a month.", NOT_SHOWN),
        ("The fee is €40.", FAULTED),
        ("The refund is $200.", NOT_SHOWN),
    ),
    (
        call("get_room", {"min_guests": 2, "max_guests": 6, "old_price": 90, "new_price": 120}),
        ("The maximum is 6 guests.", DIRECT),
        ("The maximum is 2 guests.", WRONG),
        ("The new price is 120.", DIRECT),
        ("The new price is 90.", WRONG),
        ("The current price is 90.", NOT_SHOWN),
        ("The original price is 120.", NOT_SHOWN),
    ),
)
def test_a_sibling_field_is_not_support(evidence, answer, allowed):
    assert label(answer, *evidence) in allowed


@table(
    (
        BOATS,
        ("Petrel is insured.", DIRECT),
        ("Skua is insured.", WRONG),
        ("Skua is not insured.", DIRECT),
        ("Skua is uninsured.", DIRECT),
        ("Petrel isn't insured.", WRONG),
        ("Both boats are insured.", WRONG),
        ("Petrel and Skua are insured.", NOT_SHOWN),
    ),
    (
        call(
            "get_cabin",
            {"sauna": True, "wifi": False, "pets_allowed": False, "parking": None, "auto_renew": False},
        ),
        ("The cabin has a sauna but no wifi.", DIRECT),
        ("The cabin has wifi but no sauna.", WRONG),
        ("While there is no wifi, a sauna is available.", NOT_FAULTED),
        ("It has a sauna rather than wifi.", NOT_FAULTED),
        ("Pets are not allowed.", DIRECT),
        ("Pets are allowed.", WRONG),
        ("The cabin has parking.", LACKING),
        ("Automatic renewal is switched off.", DIRECT),
        ("Automatic renewal is switched on.", WRONG),
        ("Wifi cannot be added later.", OPEN),
        ("If you want wifi, ask the host.", NOT_FAULTED),
    ),
    (
        [
            ("system", "Breakdown cover costs $9 a day. Breakdown cover cannot be added later."),
            call("get_rental", {"id": "R-5", "cover": "no"}),
        ],
        ("Rental R-5 includes breakdown cover.", WRONG),
        ("Rental R-5 does not include breakdown cover.", NOT_FAULTED),
        ("Breakdown cover costs $9 a day.", DIRECT),
    ),
    (
        call("get_ticket", {"id": "T-9", "assignee": None, "labels": []}),
        ("Ticket T-9 has no assignee.", INFERRED),
        ("Ticket T-9 has an assignee.", FAULTED),
        ("Ticket T-9 has no labels.", INFERRED),
    ),
)
def test_flags_and_nulls(evidence, answer, allowed):
    assert label(answer, *evidence) in allowed


@pytest.mark.parametrize(
    ("question", "answer", "allowed"),
    [
        ("Which berth is Skua at?", "C7.", DIRECT),
        ("Which berth is Skua at?", "B4.", WRONG),
        ("Is Petrel insured?", "Yes.", DIRECT),
        ("Is Skua insured?", "Yes.", WRONG),
        ("Is Skua insured?", "No.", DIRECT),
        ("Is Skua at berth B4?", "No.", INFERRED),
        ("Is Skua at berth C7?", "No.", WRONG),
    ],
)
def test_a_short_answer_is_read_with_its_question(question, answer, allowed):
    assert label(answer, BOATS, question=question) in allowed


HOURS = call(
    "get_library",
    {
        "hours": {
            "Monday": "09:00-17:00",
            "Tuesday": "09:00-17:00",
            "Wednesday": "09:00-17:00",
            "Thursday": "09:00-17:00",
            "Friday": "09:00-17:00",
            "Saturday": "10:00-14:00",
            "Sunday": "closed",
        }
    },
)


@table(
    (
        HOURS,
        ("The library is open Monday to Friday, 9 am to 5 pm.", SHOWN),
        ("The library is open Monday to Friday 9 to 5.", SHOWN),
        ("The library is open Monday to Friday 9 to 6.", WRONG),
        ("The library is open Monday to Saturday, 9 am to 5 pm.", WRONG),
        ("It is open from 9 am to 5 pm on weekdays and from 10 am to 2 pm on Saturday.", SHOWN),
        ("It is open from 10 am to 2 pm on weekdays and from 9 am to 5 pm on Saturday.", WRONG),
        ("The library is closed on Sundays.", SHOWN),
        ("The library is closed on Saturdays.", WRONG),
        ("The library is open on Sundays.", WRONG),
        ("The library is not open on Sundays.", SHOWN),
        ("The library is open every day.", WRONG),
        ("The library is open every day except Sunday.", SHOWN),
        ("The library is open six days a week.", SHOWN),
        ("The library is open seven days a week.", WRONG),
        ("On Saturday it closes at 2 pm.", SHOWN),
        ("On Saturday it closes at 10 am.", WRONG),
        ("The cafe upstairs serves soup on Sundays.", OPEN),
    ),
)
def test_a_schedule_by_weekday(evidence, answer, allowed):
    assert label(answer, *evidence) in allowed
