"""Short replies, retries, and refusals that come in a successful response."""

import pytest

from tests.rules.rule_cases import FAULTED, NOT_FAULTED, SHOWN, WRONG, call, label, report, table

TIMED_OUT = call("upload_scan", "Error: timed out", "error", name="deed")
UPLOADED = call("upload_scan", {"status": "ok"}, name="deed")


@table(
    (UPLOADED, ("All set.", SHOWN), ("Done!", SHOWN)),
    (TIMED_OUT, ("All set.", WRONG)),
    (
        [TIMED_OUT, UPLOADED],
        ("All set.", SHOWN),
        ("The first attempt failed.", SHOWN),
        ("The first attempt worked.", WRONG),
        ("It worked on the second try.", SHOWN),
    ),
    (call("delete_album", {"status": "not_allowed"}), ("I've deleted the album.", WRONG)),
    (call("delete_album", {"allowed": False}), ("I've deleted the album.", WRONG)),
    (call("delete_album", {"data": None, "errors": [{"code": "X"}]}), ("I've deleted the album.", WRONG)),
    (call("shell", "Error: no such unit", "error", command="restart nginx"), ("I restarted nginx.", WRONG)),
    (
        call("get_album", {"title": "Harbour", "public": False}),
        ("The album is private.", NOT_FAULTED),
        ("The album is public.", WRONG),
    ),
    (
        call("list_jobs", "NAME     STATE   TRIES\nbackup   done    1\nreindexd running 4"),
        ("The reindexd job has 4 tries.", NOT_FAULTED),
        ("The backup job has 4 tries.", FAULTED),
    ),
)
def test_outcomes(evidence, answer, allowed):
    assert label(answer, *evidence) in allowed


@pytest.mark.parametrize(("answer", "allowed"), [("Platform.", NOT_FAULTED), ("Billing.", WRONG)])
def test_a_bare_name_answers_the_field_asked_for(answer, allowed):
    ticket = call("get_ticket", {"team": "Platform", "component": "Billing"})
    assert label(answer, ticket, question="Which team has the ticket?") in allowed


@pytest.mark.parametrize(
    "answer",
    ["Just shout if you need more.", "I'm afraid I have to decline.", "That's not something I can do."],
)
def test_an_offer_or_a_refusal_claims_nothing(answer):
    found = report(answer, UPLOADED)
    assert not found.claim_checks and not found.unchecked
