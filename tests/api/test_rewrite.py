import asyncio
import json
import threading

import pytest
from typer.testing import CliRunner

import sayso
from sayso.cli.app import app
from sayso.compose import ComposeOptions
from tests.gate.scripted import Scripted, finding, replay, run_of
from tests.verifiers.llm.server import check, checks, says

ROW = {
    "question": "Is a gift included?",
    "answer": "Order 81 has shipped. A gift is included. The parcel weighs 2 kg.",
    "evidence": ["Order 81 has shipped. The parcel weighs 2 kg. The parcel is blue."],
}
DRAFT = "Order 81 has shipped. The parcel weighs 2 kg."
SMOOTH = "Order 81 has shipped. Its parcel weighs 2 kg."
NOTICE = "\n\n" + ComposeOptions().withheld_notice


def by_words(request):
    """Supports a claim whose last word is in the evidence."""
    known = " ".join(piece.text for piece in request.evidence)
    labels = {True: "direct_observation", False: "unsupported"}
    return {"claim_checks": [finding(c.id, labels[c.text.split()[-1] in known]) for c in request.claims]}


def checked(rewrite, row=ROW, **options):
    return sayso.check(row, verifier=Scripted(by_words), rewrite=rewrite, **options)


def test_it_sees_only_allowed_text_and_changes_only_the_answer():
    seen = []
    report, plain = checked(lambda draft: seen.append(draft) or SMOOTH), checked(None)
    assert seen == [DRAFT]
    assert (report.answer, report.verdict) == (SMOOTH + NOTICE, "LOW_CONFID")
    assert (report.self_evaluation, report.retry_context) == (plain.self_evaluation, plain.retry_context)
    step = sayso.Report.from_dict(json.loads(json.dumps(report.to_dict()))).trace[-1]
    assert (step.stage, step.outcome, step.detail["plain_answer"]) == ("rewrite", "used", plain.answer)
    assert [each["verdict"] for each in step.detail["checks"]] == ["PASS", "PASS"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"{DRAFT} A gift is included.", "withheld claim"),
        (f"{DRAFT} Would you like your gift wrapped?", "withheld claim"),
        (f"{DRAFT} It arrives on Tuesday.", "against the draft"),
        (f"{DRAFT} The parcel is blue.", "against the draft"),
        (f"{DRAFT} <!--", "hide the notice"),
        (f"{DRAFT}\n```", "hide the notice"),
        ("Hello!", "asserts nothing"),
        (DRAFT * 50, "longer"),
        (" ", "no text"),
        (7, "no text"),
        (None, "empty"),
    ],
)
def test_a_bad_rewrite_gives_way_to_the_plain_answer(text, reason):
    report = checked(lambda _: text)
    assert (report.answer, report.verdict) == (DRAFT + NOTICE, "LOW_CONFID")
    assert report.trace[-1].outcome == "dropped"
    assert reason in report.trace[-1].detail["reason"]


def test_a_contradiction_in_the_rewrite_does_not_lower_the_verdict():
    def strict(request):
        if len(request.claims) == 2 and request.evidence[0].id != "draft":
            return {"claim_checks": [finding(claim.id, "contradicted") for claim in request.claims]}
        return by_words(request)

    report = sayso.check(ROW, verifier=Scripted(strict), rewrite=lambda _: SMOOTH)
    assert (report.answer, report.verdict) == (DRAFT + NOTICE, "LOW_CONFID")
    assert "against the evidence" in report.trace[-1].detail["reason"]


def test_a_rewriter_that_raises_or_hangs_is_dropped():
    assert checked(lambda _: 1 / 0).trace[-1].detail["reason"] == "the rewriter failed: error"
    release = threading.Event()
    report = checked(lambda _: release.wait(10), timeout_ms=300)
    release.set()
    assert (report.answer, report.trace[-1].detail["reason"]) == (
        DRAFT + NOTICE,
        "the rewriter failed: timeout",
    )


@pytest.mark.parametrize(
    "answer", [DRAFT, "A gift is included. Anything else?", "Order 81 has shipped [7].", ""]
)
def test_it_is_not_asked_about_passing_prose_or_a_notice(answer):
    seen = []
    report = checked(seen.append, {**ROW, "answer": answer})
    assert (seen, report.trace[-1].outcome) == ([], "skipped")


def test_async_with_the_users_own_notice():
    async def smooth(_):
        return SMOOTH

    options = {"verifier": Scripted(by_words), "compose": ComposeOptions(withheld_notice="(Cut.)")}
    assert asyncio.run(sayso.acheck(ROW, rewrite=smooth, **options)).answer == f"{SMOOTH}\n\n(Cut.)"


def test_structured_output_that_passes_is_rewritten_but_a_recorded_reply_cannot_approve_it():
    text = "Your order 81 has shipped."
    assert sayso.check(run_of(), verifier=Scripted(), rewrite=lambda _: text).answer == text
    run = {**run_of(), "verifier_output": {"claim_checks": [finding()]}}
    report = sayso.check(run, verifier="recorded", rewrite=lambda _: text)
    assert (report.verdict, report.answer) == ("PASS", replay(run, finding()).answer)


@pytest.mark.parametrize("rewrite", [3, "recorded", "nothing"])
def test_what_cannot_rewrite_is_refused(rewrite):
    with pytest.raises(sayso.InputError):
        checked(rewrite)


def test_the_command_rewrites_through_the_endpoint(server):
    def judge(data):
        ref = next(piece["id"] for piece in data["evidence"] if piece["kind"] == "document")
        quotes = {claim["claim_id"]: None if "gift" in claim["text"] else "81" for claim in data["claims"]}
        return checks(*(check(name, ref=ref, excerpt=quote) for name, quote in quotes.items()))

    server.script = [judge, says(SMOOTH), judge]
    arguments = ["check", "-", "--json", "--verifier", "llm", "--model", "m", "--rewrite", "llm"]
    result = CliRunner().invoke(app, arguments, input=json.dumps(ROW))
    report = json.loads(result.stdout)
    assert (result.exit_code, report["answer"]) == (1, SMOOTH + NOTICE)
    assert (server.data[1], server.bodies[1]["model"]) == ({"draft": DRAFT}, "m")
    assert report["trace"][-1]["detail"]["usage"]["completion_tokens"] == 20


def test_a_cut_off_rewrite_is_dropped(server):
    server.script = [says("Order 81 has shipped.", "length")]
    assert "cut off" in checked("llm").trace[-1].detail["reason"]
