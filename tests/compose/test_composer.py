import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.claims import NonClaim, derive, single_claim
from sayso.compose import ComposeOptions, compose
from sayso.gate.port import Claim, Evidence

EVIDENCE = (Evidence("1", "document", "Order 81."),)
REMARK = re.compile(r".*\?|(Please|Enjoy) .*|Fees|Items")
QUIET = ComposeOptions(withheld_notice="", unverified_notice="")


def composed(answer, verdict="LOW_CONFID", options=QUIET):
    """The answer with every claim that says "wrong" withheld."""
    parts = derive(answer, EVIDENCE)
    remarks = [claim for claim in parts.claims if REMARK.fullmatch(claim.text)]
    claims = [claim for claim in parts.claims if claim not in remarks]
    allowed = {claim.id: ["1"] for claim in claims if "wrong" not in claim.text.lower()}
    return compose(
        verdict=verdict,
        original=answer,
        claims=claims,
        non_claims=[*parts.non_claims, *(NonClaim(claim.span, "remark") for claim in remarks)],
        allowed=allowed,
        options=options,
    )


def test_pass_gives_the_text_back_less_its_thinking():
    answer = " # Hi\r\n\r\n*  It  shipped [1].<answer>Yes</answer> \n"
    assert composed(answer, "PASS") == answer
    assert composed("<think>Hmm.</think>\n\nIt shipped.", "PASS") == "It shipped."


def test_the_notices_are_the_users():
    options = ComposeOptions(withheld_notice="Some.", unverified_notice="All.", rejected_notice="No.")
    assert composed("It shipped. That is wrong.", options=options) == "It shipped.\n\nSome."
    assert composed("That is wrong.", options=options) == "All."
    assert composed("It shipped.", "REJECT", options) == "No."


def test_even_pass_shows_only_allowed_claims():
    assert composed("It shipped. That is wrong.", "PASS") == "It shipped."


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("It shipped. The date is wrong. Shall I go ahead?", "It shipped. Shall I go ahead?"),
        ("<think>Hmm.</think>It shipped.\n\n<answer>wrong</answer>", "It shipped."),
        ("**The box left. The date is wrong.**", "The box left."),
        ("The date is wrong. Source: [1]\n\nThe box left.", "The box left."),
        ("I can't give advice, but the fee is wrong. Thanks!", "Thanks!"),
        (f"It left. A {'long, ' * 200}wrong box left.", "It left."),
        # References
        ("It shipped. The wrong fee is $4. Shall I charge this amount? Please confirm.", "It shipped."),
        (
            "It shipped. The wrong fee is $4. Shall I go on? Please confirm.",
            "It shipped. Shall I go on? Please confirm.",
        ),
        ("The wrong box left at 9. The fee is $4. Is this fee fine?", "The fee is $4. Is this fee fine?"),
        ("The wrong lamp shipped. It is red. It is big. The desk is blue.", "The desk is blue."),
        ("The lamp shipped. It is wrong. It is big.", "The lamp shipped. It is big."),
        ("The lamp shipped. The lamp is wrong. It is big.", "The lamp shipped. It is big."),
        ("The fee is wrong. This means a refund. The box left.", "The box left."),
        ("A wrong fee applies. This fee is final.", ""),
        ("The fee is wrong. Therefore, the total is low.", "The total is low."),
        ("The fee is wrong. It is easy to return a lamp.", "It is easy to return a lamp."),
        # Lists and headings
        ("Items:\n- lamp\n- wrong\n- desk", "Items:\n- lamp\n- desk"),
        ("1. Open\n2. wrong\n3. Close\n4. wrong", "1. Open\n2. (withheld)\n3. Close"),
        ("1. Open\n2. wrong\n\nNext:\n1. Close", "1. Open\n\nNext:\n1. Close"),
        ("It left. Here are the items:\n\n- wrong\n\nAnything else?", "It left.\n\nAnything else?"),
        ("## Fees\n- Extras:\n  - wrong\n\n## Items\n- lamp", "## Items\n- lamp"),
        ("Fees\n====\nIt is wrong.\n\nItems\n=====\nA lamp.", "Items\n=====\nA lamp."),
        ("It was updated with the following changes:\n- wrong", ""),
        ("- Box: red\n  - big\n- Box: wrong\n  - small", "- Box: red\n  - big\n- (withheld)\n  - small"),
        ("It left.\n\nYou have the wrong items in it:\n- lamp", "It left.\n\nDetails:\n- lamp"),
        ("- **Basic**: wrong. Includes support.\n- **Pro**: fast.", "- **Pro**: fast."),
        ("It left.\n\n---\n\nThe fee is wrong.", "It left."),
        ("Items:\r\n- wrong\r\n- desk", "Items:\r\n- desk"),
        # Tables and code
        (
            "| Item | Size | Tone |\n|-|-|-|\n| lamp | wrong | red |\n| desk | big | blue |",
            "| Item | Size | Tone |\n|-|-|-|\n| desk | big | blue |",
        ),
        ("It left.\n\nSizes:\n\n| Item | Size |\n|-|-|\n| wrong | wrong |", "It left."),
        ("It left. Here is the code:\n```sh\nwrong\n```", "It left."),
        ("That is wrong.\n```sh\nls", "```sh\nls\n```"),
    ],
)
def test_what_is_left_reads_well(answer, expected):
    assert composed(answer) == expected


def test_citations_are_added_where_a_claim_shows_none():
    options = ComposeOptions(cite=True, withheld_notice="")
    assert (
        composed("It left. It is red [1]. Thanks!", "PASS", options) == "It left [1]. It is red [1]. Thanks!"
    )
    assert composed("| a |\n|-|\n| b |\n| wrong |", options=options) == "| a |\n|-|\n| b [1] |"
    assert composed("- **Size:** big\n- wrong", options=options) == "- **Size:** big [1]"


def test_structured_output_is_built_from_its_claims():
    claims = [Claim("a", "The box left."), Claim("b", "A lamp is due."), Claim("c", "It is red.")]

    def build(verdict, allowed, **options):
        chosen = ComposeOptions(withheld_notice="Some.", **options)
        return compose(
            verdict=verdict, original=None, claims=claims, non_claims=(), allowed=allowed, options=chosen
        )

    assert build("PASS", dict.fromkeys("abc", ())) == "The box left. A lamp is due. It is red."
    assert build("LOW_CONFID", {"a": ["call_1"], "c": []}, cite=True) == "The box left [call_1].\n\nSome."


@pytest.mark.parametrize("allowed", [{}, {"c1": []}])
def test_a_single_claim_stays_or_goes_whole(allowed):
    text = "One line.\n\n- Another\n\n---"
    answer = compose(
        verdict="LOW_CONFID",
        original=text,
        claims=[single_claim(text)],
        non_claims=(),
        allowed=allowed,
        options=QUIET,
    )
    assert answer == (text if allowed else "")


SHAPES = [
    *["@ is here. ", "It has @. ", "I can't say, but @ is due. ", "Since @ left, shall I? ", "**@** ", "@: "],
    *[
        "\n- @",
        "\n  - @:",
        "\n1. @",
        "\n2. @: @. @.",
        "\n\n## @\n",
        "\n**@**\n",
        "\n> @",
        "\n```\n@\n```\n",
        "\n```@",
    ],
    *[
        "\n\n| a @ | b |\n|-|-|\n| @ | @ |\n",
        "\n| @ | @ | @",
        "<think>@</think>",
        "<answer>@</answer>",
        "</think>",
    ],
    *[
        "Shall I use the @, which is @? ",
        "[@](http://a.b/@) ",
        "Here it is:",
        "\n\n",
        "\r\n",
        "\n---\n",
        " [1]",
        "|",
    ],
]


@given(st.lists(st.sampled_from(SHAPES), max_size=12), st.randoms(use_true_random=False), st.booleans())
@settings(max_examples=200, derandomize=True)
def test_no_text_of_a_withheld_claim_reaches_the_answer(shapes, random, cite):
    numbers = iter(range(1000, 9999))
    answer = re.sub("@", lambda _: f"w{next(numbers)}", "".join(shapes))
    parts = derive(answer, EVIDENCE)
    allowed = [claim for claim in parts.claims if random.random() < 0.6]
    text = compose(
        verdict=random.choice(["PASS", "LOW_CONFID"]),
        original=answer,
        claims=parts.claims,
        non_claims=parts.non_claims,
        allowed={claim.id: ["1"] for claim in allowed},
        options=ComposeOptions(cite=cite),
    )
    headers = [claim.headings[-1] for claim in allowed if claim.form == "row" and claim.headings]
    permitted = " ".join([*headers, *(answer[claim.span.start : claim.span.end] for claim in allowed)])
    assert set(re.findall(r"w\d{4}", text)) <= set(re.findall(r"w\d{4}", permitted))


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("The box left. A lifetime warranty is wrong. Enjoy your lifetime warranty!", "The box left."),
        ("The box left. Shall I use your **free** return? Free returns are wrong.", "The box left."),
        ("The box left. Refunding is wrong. Is the refund fine?", "The box left."),
        ("The box left. The wrong site is down. Is it down?", "The box left."),
        ("The box left. The wrong limit is 5kg. Is 5 fine?", "The box left."),
        ("The box left. The wrong fee is $45. Is $45 fine?", "The box left."),
        (
            "Parking is free. Returns take a day. Wrong: free returns. Enjoy free returns!",
            "Parking is free. Returns take a day.",
        ),
        ("The box left. The box is wrong. Shall I track the box?", "The box left. Shall I track the box?"),
        (
            "The box left. You can go ahead, which is wrong. Shall I go ahead?",
            "The box left. Shall I go ahead?",
        ),
    ],
)
def test_a_remark_does_not_bring_back_what_was_withheld(answer, expected):
    assert composed(answer) == expected
