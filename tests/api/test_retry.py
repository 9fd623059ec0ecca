import asyncio
import json

import pytest

import sayso
from sayso.gate.retry import RETRY_OPENING
from sayso.testing import assert_supported
from tests.gate.scripted import Scripted
from tests.integrations.shop import COMPOSED, FALSE, PRICE, QUESTION, REWRITTEN, SYSTEM, TRUE


def row(answer, **more):
    return {"question": QUESTION, "answer": answer, "evidence": [PRICE, SYSTEM], **more}


def attempts(report):
    return [
        (step.outcome, step.detail["original_answer"]) for step in report.trace if step.stage == "attempt"
    ]


@pytest.fixture(params=["plain", "async"])
def loop(request):
    def run_async(produce, **options):
        async def later(feedback):
            return produce(feedback)

        return asyncio.run(sayso.acheck_with_retry(later, **options))

    return sayso.check_with_retry if request.param == "plain" else run_async


def test_a_false_draft_gets_feedback_and_every_attempt_is_traced(loop, verifier):
    given = []

    def produce(feedback):
        given.append(feedback)
        return row(TRUE if feedback else FALSE)

    report = loop(produce, verifier=verifier)
    assert (report.verdict, report.answer) == ("PASS", TRUE)
    assert attempts(report) == [("LOW_CONFID", FALSE), ("PASS", TRUE)]
    assert given[0] is None
    assert "The lamp costs $45." in given[1].text
    assert sayso.Report.from_dict(json.loads(json.dumps(report.to_dict()))) == report


@pytest.mark.parametrize("retries", [0, 1, 3])
def test_the_loop_is_bounded_and_ends_in_the_composed_answer(loop, verifier, retries):
    report = loop(lambda feedback: row(FALSE), retries=retries, verifier=verifier)
    assert (report.answer, len(attempts(report))) == (COMPOSED, retries + 1)


def chat(*turns):
    said = [{"role": role, "content": text} for role, text in turns]
    return [{"role": "system", "content": SYSTEM}, {"role": "tool", "content": PRICE}, *said]


@pytest.mark.parametrize(
    "again",
    [
        lambda text: chat(("user", QUESTION), ("assistant", FALSE), ("user", text), ("assistant", FALSE)),
        lambda text: chat(("user", f"{QUESTION}\n\n{text}"), ("assistant", FALSE)),
        lambda text: chat(("system", text), ("user", QUESTION), ("assistant", FALSE)),
        lambda text: chat(("user", f"{text}\n{FALSE}\n{QUESTION}"), ("assistant", FALSE)),
        lambda text: row(FALSE, question=f"{QUESTION} {text}"),
        lambda text: row(FALSE, evidence=[PRICE, SYSTEM, text, FALSE]),
        lambda text: row(FALSE, context=[{"role": "user", "text": text[:-30]}]),
        lambda text: row(FALSE, invocations=[{"id": "a", "result": text}]),
    ],
)
def test_feedback_and_drafts_never_become_evidence(verifier, again):
    report = sayso.check_with_retry(lambda note: again(f"{note}") if note else row(FALSE), verifier=verifier)
    assert report.verdict == "LOW_CONFID"
    verifier.assert_saw_only_real_evidence()


def test_evidence_that_a_draft_only_repeated_stays(verifier):
    answers = iter([SYSTEM, SYSTEM])
    doubtful = Scripted(lambda request: None)
    sayso.check_with_retry(lambda feedback: row(next(answers)), retries=1, verifier=doubtful)
    assert doubtful.requests[0].evidence == doubtful.requests[1].evidence


@pytest.mark.parametrize(
    "options", [{"retries": -1}, {"retries": True}, {"verifier": "no"}, {"timeout_ms": 0}]
)
def test_bad_options_are_refused_before_the_agent_runs(loop, verifier, options):
    with pytest.raises(sayso.InputError):
        loop(lambda feedback: pytest.fail("the agent ran"), **{"verifier": verifier, **options})


def test_the_wrong_kind_of_function_is_named(verifier):
    async def produce(feedback):
        return row(TRUE)

    with pytest.raises(sayso.InputError, match="use acheck_with_retry"):
        sayso.check_with_retry(produce, verifier=verifier)
    with pytest.raises(sayso.InputError, match="use check_with_retry"):
        asyncio.run(sayso.acheck_with_retry(lambda feedback: row(TRUE), verifier=verifier))


def test_assert_supported_returns_the_report(verifier):
    assert assert_supported(row(TRUE), verifier=verifier).answer == TRUE


def test_assert_supported_fails_with_the_claim_and_its_evidence(verifier):
    with pytest.raises(AssertionError) as failure:
        assert_supported(answer=FALSE, evidence=[PRICE, SYSTEM + "\x1b[2J"], verifier=verifier)
    message = str(failure.value)
    assert "Claim: 'The lamp costs $45.'" in message
    assert '"price": "$40"' in message
    assert "\x1b" not in message
    assert RETRY_OPENING not in message


def test_assert_supported_fails_when_the_verifier_does():
    with pytest.raises(AssertionError, match="unchecked: the verifier failed"):
        assert_supported(row(TRUE), verifier=Scripted(lambda request: 1 / 0))


def test_only_the_answer_that_is_returned_is_rewritten(loop, verifier, rewriter):
    report = loop(lambda feedback: row(FALSE), verifier=verifier, rewrite=rewriter)
    assert (report.answer, rewriter.drafts) == (REWRITTEN, [SYSTEM])


def test_structured_output_that_passes_at_once_is_rewritten(loop, verifier, rewriter):
    claims = [{"id": "c1", "text": SYSTEM, "evidence": [{"invocation_ref": "2"}]}]
    run = row(None, executor_output={"claims": claims})
    assert loop(lambda feedback: run, verifier=verifier, rewrite=rewriter).answer.startswith("Your returns")


def test_a_failing_assertion_asks_for_no_rewrite(verifier, rewriter):
    with pytest.raises(AssertionError, match="LOW_CONFID"):
        assert_supported(row(FALSE), verifier=verifier, rewrite=rewriter)
    assert rewriter.drafts == []
