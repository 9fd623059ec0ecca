import asyncio
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sayso
from sayso.compose import ComposeOptions
from sayso.formats import Limits
from tests.gate.scripted import Scripted, finding

CALLS = {"invocations": [{"id": "call_1", "tool": "get", "result": "Order 81 has shipped."}]}
DOCUMENTS = {"evidence": ["Order 81 has shipped.", "It is red."]}
WORDING = ComposeOptions(withheld_notice="SOME", unverified_notice="ALL", rejected_notice="NO")


def judge(request):
    """Goes by the claim's own words, and by whether it cites the second document."""

    def check(claim):
        if "false" in claim.text:
            return finding(claim.id, "contradicted")
        if "unshown" in claim.text or claim.evidence_ids == ("2",):
            return finding(claim.id, "unsupported")
        if claim.text.endswith(("?", ":", "!")) or claim.form == "heading":
            return {"claim_id": claim.id, "needs_no_evidence": "remark"}
        return finding(claim.id)

    return {"claim_checks": [check(claim) for claim in request.claims]}


def opened(run=CALLS, script=judge, **options):
    return sayso.AnswerStream(run, verifier=Scripted(script), compose=WORDING, **options)


def streamed(pieces, run=CALLS):
    stream = sayso.check_stream(pieces, run, verifier=Scripted(judge), compose=WORDING)
    return list(stream), stream.report


def comparable(report):
    records = [{**record, "id": None, "createdAt": None} for record in report.verifications]
    return {**report.to_dict(), "trace": None, "released": None, "verifications": records}


def test_a_sentence_is_released_as_soon_as_it_has_ended():
    stream = opened()
    assert [stream.feed(piece) for piece in ["Dr. ", "Li paid $3.", "50.", " It", " left"]] == [
        *("", "", "", "Dr. Li paid $3.50.", "")
    ]
    assert (stream.report, stream.stopped) == (None, False)
    assert stream.finish() == " It left"
    assert (stream.report.verdict, stream.report.released) == ("PASS", "Dr. Li paid $3.50. It left")


def test_with_documents_a_sentence_waits_to_see_whether_it_is_cited():
    stream = opened(DOCUMENTS)
    pieces = ["It left. ", "[2] ", "Boxes ", "are big. ", "Lids "]
    assert "".join(map(stream.feed, pieces)) == "Boxes are big."


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (
            "Hello! It left. Gifts are unshown. Boxes are big.",
            ["Hello!", " It left.", " Boxes are big.", "\n\nSOME"],
        ),
        ("Items:\n- lamp\n- unshown\n- desk\n", ["Items:\n- lamp", "\n- desk\n\nSOME"]),
        ("It left.\n\n## Gifts\n- unshown\n\nThanks!", ["It left.", "\n\nThanks!\n\nSOME"]),
        ("1. Open\n2. unshown\n3. Close", ["1. Open", "\n2. (withheld)\n3. Close\n\nSOME"]),
        ("| a |\n|-|\n| unshown |\n| b |\n| c |\n", ["| a |\n|-|\n| b |", "\n| c |", "\n\nSOME"]),
        ("It left. A warranty is unshown. Enjoy your warranty! ", ["It left.", "\n\nSOME"]),
        ("<think>It is false. Hm. </think>\nIt left. Thanks!", ["It left.", " Thanks!"]),
        ("It left. Fees are false. Boxes are big.", ["It left.", "\n\nNO"]),
        ("订单已发货。盒子很大。", ["订单已发货。", "盒子很大。"]),
        ("Gifts are unshown.", ["ALL"]),
        ("", ["ALL"]),
    ],
)
def test_what_is_released_and_when(answer, expected):
    released, report = streamed(list(answer))
    assert "".join(released) == "".join(expected) == report.released
    assert released[0] == expected[0]


def test_after_a_rejection_the_rest_goes_only_into_the_report():
    stream = opened()
    assert stream.feed("It left. Fees are false. ") == "It left.\n\nNO"
    assert stream.stopped
    assert stream.feed("Boxes are big. ") + stream.finish() == ""
    assert len(stream.report.self_evaluation.claim_checks) == 3


def test_a_sentence_too_long_to_read_at_once_is_not_released_in_part():
    stream = opened()
    assert stream.feed(f"A {'long, ' * 200}box (see it. Or ") == ""
    assert stream.feed("not) is unshown. ") + stream.finish() == "ALL"


def test_each_claim_is_asked_about_once():
    verifier, answer = Scripted(judge), "It left. Items:\n- a lamp\n- a desk\n\n| a |\n|-|\n| b |\n\nBye now."
    assert "".join(sayso.check_stream(answer, CALLS, verifier=verifier)) == answer
    assert [claim.id for request in verifier.requests for claim in request.claims] == [
        f"c{number}" for number in range(1, 7)
    ]


def test_a_failing_verifier_releases_no_claim():
    stream = opened(script=lambda _: 1 / 0)
    assert stream.feed("It left. It is big. ") + stream.finish() == "ALL"


def test_a_verifiers_own_rejection_ends_the_stream():
    stream = opened(script=lambda request: {**judge(request), "verdict": "REJECT"})
    assert stream.feed("It left. ") == "NO"


def test_a_stream_that_breaks_releases_nothing_more():
    def pieces():
        yield "It left. Refunds are"
        raise ConnectionError

    stream = sayso.check_stream(pieces(), CALLS, verifier=Scripted(judge))
    assert next(stream) == "It left."
    with pytest.raises(ConnectionError):
        next(stream)
    assert (list(stream), stream.report) == ([], None)


def test_the_async_form_reads_messages_and_reports_as_check_does():
    messages = [{"role": "system", "content": "It left."}, {"role": "user", "content": "Did it?"}]
    answer = "It left. Gifts are unshown."

    async def pieces():
        for piece in answer:
            yield piece

    async def consume():
        stream = sayso.acheck_stream(pieces(), messages, verifier=Scripted(judge))
        return [text async for text in stream], stream.report

    released, report = asyncio.run(consume())
    whole = sayso.check([*messages, {"role": "assistant", "content": answer}], verifier=Scripted(judge))
    assert (released[0], "".join(released)) == ("It left.", whole.answer)
    assert comparable(report) == comparable(whole)


def test_structured_output_is_held_until_it_is_whole():
    stream = opened(structured=True)
    output = '{"claims": [{"id": "a", "text": "It left. Yes.", "evidence": [{"invocation_ref": "call_1"}]}]} '
    assert (stream.feed(output), stream.finish()) == ("", "It left. Yes.")


def test_mistakes_are_named():
    with pytest.raises(sayso.InputError, match="must be a string"):
        opened().feed(b"It left.")
    with pytest.raises(sayso.InputError, match="over the limit"):
        opened(limits=Limits(answer_chars=5)).feed("It left.")
    with pytest.raises(sayso.InputError, match="rewrit"):
        opened(rewrite=str)
    with pytest.raises(sayso.InputError, match="run so far"):
        opened(None)
    stream = opened()
    stream.finish()
    with pytest.raises(sayso.InputError, match="finished"):
        stream.feed("More.")


# Each @ becomes a word of its own, which says what the verifier will make of its claim.
SHAPES = [
    *["Box @ left. ", "Box @ left. ", "Is @ fine? ", "Dr. @ paid $3.50! ", "Box @ left [1]. ", "Thanks! "],
    *['Note "@. Then @" came. ', "Lid (@. Or @) left. ", "**Box @ left. Lid @ too.** ", "Run `@. X @` now. "],
    *["\n- @\n", "\n- Box @:\n  - @\n", "\n1. Box @. Lid @.\n2. @\n", "\n\n## @\n", "\n\n**@**\n", "\n\n"],
    *[
        "\n\nHere are 2 @:\n- @\n- @\n\n",
        "\n\n| a | b |\n|-|-|\n| @ | x |\n| y | @ |\n\n",
        "\r\n",
        "\n\n---\n\n",
    ],
    *[
        "\n```\n@\n@.\n```\n",
        "<think>@. </think>",
        "<answer>Box @.</answer> ",
        "<b>Box @ left.</b> ",
        "盒@。",
    ],
]
LATE_CITATIONS = ["Box @ left. [2] ", "Box @ left. Source: [2]\n\n", "Box @ left.\n\nSources:\n- [2]\n\n"]
NOISE = [
    *'*_`|#>[]():.?"\n ',
    "```",
    "</think>",
    "<think>",
    "<i>",
    "</i>",
    "===",
    "|-|",
    "[9]",
    "@",
    "\ud800",
]


@st.composite
def cases(draw, shapes):
    random, numbers = draw(st.randoms(use_true_random=True)), iter(range(100, 999))
    kinds = ["true"] * 12 + ["unshown"] * random.choice([0, 4]) + ["false"] * random.choice([0, 0, 1])
    answer = "".join(random.choices(shapes, k=random.randint(1, 9)))
    answer = re.sub(
        "@",
        lambda _: random.choice(kinds) + "".join("abcdefghij"[int(d)] for d in str(next(numbers))),
        answer,
    )
    cuts = sorted(random.sample(range(len(answer)), len(answer) // random.choice([1, 4, 30])))
    return [answer[start:end] for start, end in zip([0, *cuts], [*cuts, len(answer)], strict=True)]


@given(
    st.tuples(cases(SHAPES), st.just(CALLS)) | st.tuples(cases(SHAPES + LATE_CITATIONS), st.just(DOCUMENTS))
)
@settings(max_examples=100, derandomize=True, deadline=None)
def test_however_it_is_cut_only_allowed_material_is_released(case):
    pieces, run = case
    released, report = streamed(pieces, run)
    answer, text = "".join(pieces), "".join(released)
    whole = sayso.check({**run, "answer": answer}, verifier=Scripted(judge), compose=WORDING)
    assert comparable(report) == comparable(whole)
    assert text == report.released
    if whole.verdict == "PASS":
        assert text.strip() == whole.answer.strip()
    else:
        assert text.endswith("NO" if whole.verdict == "REJECT" else ("SOME", "ALL"))
    evaluation = whole.self_evaluation
    spans = [c.span for c in evaluation.claim_checks if c.verification == "direct_observation"]
    spans += [part.span for part in whole.non_claims if part.kind != "thinking"]
    words, allowed = (
        re.findall(r"(?:true|unshown|false)[a-j]{3}", text),
        [answer[s.start : s.end] for s in spans],
    )
    assert all(any(word in part for part in allowed) for word in words)
    assert len(words) == len(set(words))
    if whole.verdict == "LOW_CONFID":
        claimed = re.findall(r"true[a-j]{3}", " ".join(c.claim_text for c in evaluation.claim_checks))
        assert set(words) >= {word for word in claimed if word in whole.answer}


@given(cases(SHAPES + NOISE))
@settings(max_examples=100, derandomize=True, deadline=None)
def test_broken_markup_changes_neither_the_report_nor_lets_a_failed_claim_out(pieces):
    released, report = streamed(pieces, DOCUMENTS)
    whole = sayso.check({**DOCUMENTS, "answer": "".join(pieces)}, verifier=Scripted(judge), compose=WORDING)
    assert comparable(report) == comparable(whole)
    assert not re.search("unshown|false", "".join(released))
