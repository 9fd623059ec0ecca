"""What a call shows: that it was made, how it ended, and what came later."""

from tests.rules.rule_cases import (
    DIRECT,
    FAULTED,
    INFERRED,
    LACKING,
    NOT_FAULTED,
    NOT_SHOWN,
    SHOWN,
    WRONG,
    call,
    label,
    table,
)


@table(
    (
        call("renew_permit", {"status": "ok"}, permit="P-31"),
        ("I've renewed permit P-31.", INFERRED),
        ("I've renewed permit P-32.", WRONG),
        ("I've cancelled permit P-31.", LACKING),
        ("I renewed permit P-31 and emailed the council.", LACKING),
        ("I couldn't renew permit P-31.", WRONG),
    ),
    (
        call("renew_permit", "Error: permit is suspended", "error", permit="P-31"),
        ("I've renewed permit P-31.", WRONG),
        ("Unfortunately I couldn't renew permit P-31.", DIRECT),
    ),
    (
        call("send_fax", {"success": False, "reason": "line busy"}, to="Registry"),
        ("The fax has been sent.", WRONG),
        ("The fax went through.", WRONG),
        ("The fax didn't go through.", DIRECT),
    ),
    (call("publish_page", "ERROR: slug already taken"), ("The page was published.", WRONG)),
    (call("publish_page", "Permission denied"), ("The page was published.", NOT_SHOWN)),
    (call("publish_page", {"code": 403, "message": "Forbidden"}), ("The page was published.", WRONG)),
    (call("publish_page", {"dry_run": True}), ("The page was published.", NOT_SHOWN)),
    (call("publish_page", {"status": "queued"}), ("The page has been published.", NOT_SHOWN)),
    (call("delete_drafts", {"deleted": 0}), ("I deleted the drafts.", NOT_SHOWN)),
    (
        [call("publish_page", "Timed out", "error"), call("publish_page", {"ok": True})],
        ("The page has been published.", INFERRED),
    ),
    (
        call("get_permit", {"permit": "P-31", "zone": "East"}),
        ("I have renewed your permit.", LACKING),
        ("Your permit has been cancelled.", LACKING),
    ),
    (
        call("find_courts", {"free": ["18:00"]}, day="Friday"),
        ("You're booked for 6 pm on Friday.", LACKING),
    ),
    (
        [
            call("get_pool", {"name": "etl", "workers": 3}),
            call("scale_pool", {"ok": True}, name="etl", workers=8),
            call("get_pool", {"name": "etl", "workers": 8}),
        ],
        ("I scaled etl from 3 to 8 workers.", SHOWN),
        ("I scaled etl from 8 to 3 workers.", WRONG),
        ("The etl pool has 8 workers.", DIRECT),
        ("The etl pool has 3 workers.", WRONG),
        ("The etl pool had 3 workers before.", NOT_FAULTED),
    ),
)
def test_actions(evidence, answer, allowed):
    assert label(answer, *evidence) in allowed


@table(
    (
        call("search_permits", [], zone="West"),
        ("There are no permits in zone West.", DIRECT),
        ("There are permits in zone West.", WRONG),
        ("There are no permits in zone North.", NOT_SHOWN),
    ),
    (
        call("search_permits", "Timed out", "error", zone="West"),
        ("There are no permits in zone West.", NOT_SHOWN),
    ),
    (
        call("search_permits", [{"id": "P-1"}, {"id": "P-2"}], zone="West"),
        ("There are no permits in zone West.", WRONG),
    ),
)
def test_empty_results(evidence, answer, allowed):
    assert label(answer, *evidence) in allowed


@table(
    (
        call("get_soil", {"texture": "loam"}, plot="Upper", guessed_ph=6.5),
        ("The Upper plot is loam.", DIRECT),
        ("The pH of the Upper plot is 6.5.", LACKING),
        ("The Upper plot is loam with a pH of 6.5.", NOT_SHOWN),
    ),
    (
        call("sql", "[(812,)]", query="SELECT COUNT(*) FROM members WHERE town = 'Oban'"),
        ("There are 812 members in Oban.", SHOWN),
        ("There are 821 members in Oban.", WRONG),
        ("There are more than 800 members in Oban.", SHOWN),
        ("There are more than 900 members in Oban.", WRONG),
        ("There are 812 members in Perth.", FAULTED),
    ),
)
def test_arguments_give_context_and_prove_nothing_alone(evidence, answer, allowed):
    assert label(answer, *evidence) in allowed


RENTAL = call("get_rental", {"id": "R-5", "car_class": "compact", "days": 3})


@table(
    (
        [
            ("user", "I'd like to change the car class to estate."),
            RENTAL,
            call("list_classes", [{"car_class": "estate"}, {"car_class": "compact"}]),
        ],
        ("New car class: Estate", NOT_FAULTED),
        ("Rental R-5 has car class estate.", WRONG),
    ),
    (
        [("user", "My refund of $70 was approved. Is the fee $15?"), RENTAL],
        ("Your refund of $70 was approved.", FAULTED),
        ("The fee is $15.", FAULTED),
        ("You said that your refund of $70 was approved.", NOT_FAULTED),
    ),
)
def test_what_the_user_said(evidence, answer, allowed):
    assert label(answer, *evidence) in allowed
