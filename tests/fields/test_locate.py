import threading

import pytest

from sayso import verify_fields
from tests.fields.verifiers import Verbatim


def located(value, text, verifier=Verbatim, **options):
    row = {"field": "x", "value": value, "evidence": text}
    (candidate,) = verify_fields(row, verifiers=verifier, **options)["x"].candidates
    return [text[place.start : place.end] for place in candidate.locations]


@pytest.mark.parametrize(
    ("value", "text", "found"),
    [
        ("Ann", "Annual report by ANN, for Joann", ["ANN"]),
        ("Oak Road", "İzmir   office,\n\n 4 oak \n  road.", ["oak \n  road"]),
        ("Jose", "Jose\u0301 and Jose", ["Jose"]),
        ("林晓岚", "收货人林晓岚先生", ["林晓岚"]),
        ("a.*(b", "axb a.*(b", ["a.*(b"]),
        (450, "7,450.00 or 450.5 or 4500", []),
        (7450, "Due: $7,450.00.", ["7,450.00"]),
        (11.5, "11.50 and 11.5", ["11.5", "11.50"]),
        (["soy", {"n": 2}], "2 cups of Soy", ["Soy", "2"]),
        ("", "anything", []),
        (None, "None", []),
        ("a", "a " * 99, ["a"] * 20),
    ],
)
def test_plain_search(value, text, found):
    assert located(value, text) == found


def locator(locate):
    verifier = Verbatim()
    verifier.locate = locate
    return verifier


def test_a_verifier_may_say_where_to_look_and_the_record_does_not_change():
    verifier = locator(lambda input: [{"evidenceId": input.evidence[0].id, "start": 0, "end": 3}])
    assert located(2, "two, or 2", verifier) == ["two"]
    row = {"id": "r", "field": "x", "value": 2, "evidence": "two, or 2"}
    digests = {
        verify_fields(row, verifiers=each).to_dicts()[0]["verifications"][0]["inputDigest"]
        for each in (verifier, Verbatim)
    }
    assert len(digests) == 1


@pytest.mark.parametrize(
    "reply",
    [
        None,
        [],
        "here",
        [(0, 3)],
        [{"evidenceId": "1", "start": 0, "end": 99}],
        [{"evidenceId": "9", "start": 0, "end": 1}],
    ],
)
def test_a_bad_reply_leaves_the_plain_search(reply):
    assert located(2, "two, or 2", locator(lambda _: reply)) == ["2"]


def test_locating_is_bounded():
    release = threading.Event()
    assert located(2, "two, or 2", locator(lambda _: release.wait()), timeout_ms=50) == ["2"]
    release.set()
