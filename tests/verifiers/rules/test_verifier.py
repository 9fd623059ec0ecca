import json
from pathlib import Path

import pytest

import sayso
from sayso.gate.port import Claim, ClaimRequest, Evidence
from sayso_verifiers.rules import RulesVerifier
from tests.runs import call, run_of

LAMP = call("get_price", {"item": "lamp", "price": 40})


def check(answer, evidence, **options):
    return sayso.check(run_of(answer, evidence), verifier="rules", **options)


@pytest.mark.parametrize(
    ("answer", "verdict", "detail"),
    [
        ("The lamp costs $40.", "PASS", "get_price gives price: 40. [restated]"),
        ("The lamp costs $45.", "REJECT", "get_price gives price: 40, not $45. [restated]"),
    ],
)
def test_a_finding_names_its_tool_and_check_and_quotes_the_value(answer, verdict, detail):
    report = check(answer, LAMP)
    [found] = report.self_evaluation.claim_checks
    assert (report.verdict, found.detail) == (verdict, detail)
    assert [(quote.excerpt, quote.locator) for quote in found.evidence] == [("40", "/price")]


@pytest.mark.parametrize(
    ("answer", "evidence", "detail"),
    [
        ("The lamp is a bargain.", LAMP, "no exact check shows or refutes it"),
        ("Delivery is $7.35.", LAMP, "No result or document has $7.35. [values]"),
        (
            "The count is 2.",
            call("list", {"count": 2, "has_more": True}),
            "only a part of its results. [pages]",
        ),
        (
            "Pool P-7 has 3 workers.",
            [call(tool, {"pool": "P-7", "workers": workers}) for tool, workers in (("get", 3), ("scale", 8))],
            "workers was 3, but scale later gave 8. [stale]",
        ),
    ],
)
def test_it_abstains_on_the_rest_and_says_what_it_doubts(answer, evidence, detail):
    report = check(answer, evidence)
    [unchecked] = report.self_evaluation.unchecked
    assert report.verdict == "LOW_CONFID"
    assert unchecked.detail.endswith(detail)


def test_the_demo_has_a_restated_an_open_and_a_wrong_claim():
    demo = json.loads((Path(__file__).parents[3] / "examples" / "transcript.json").read_text("utf-8"))
    found = sayso.check(demo, verifier="rules").self_evaluation
    assert [each.verification for each in found.claim_checks] == ["direct_observation", "contradicted"]
    assert [each.claim_text for each in found.unchecked] == ["The lamp comes with a lifetime warranty."]


def test_a_claim_that_is_too_long_is_left_unchecked_though_the_evidence_has_it():
    text = "It is " + "very " * 500 + "long."
    request = ClaimRequest(None, (Claim("c", text, ("1",)),), (Evidence("1", "document", text),))
    assert "too long" in RulesVerifier().check_claims(request)["claim_checks"][0]["detail"]


@pytest.mark.parametrize(("locale", "verdict"), [("en-GB", "PASS"), ("en-US", "REJECT")])
def test_the_locale_settles_a_date_that_reads_both_ways(locale, verdict):
    assert (
        check("It is due on 3 April 2031.", call("get", {"due": "03/04/2031"}), locale=locale).verdict
        == verdict
    )


def test_the_locale_is_part_of_the_version_and_an_unknown_one_is_refused():
    assert RulesVerifier(locale="de-DE").version != RulesVerifier().version
    with pytest.raises(sayso.InputError, match="not a locale"):
        RulesVerifier(locale="not a locale")
