import pytest

from sayso.claims import derive, single_claim
from sayso.gate.port import Evidence

EVIDENCE = (Evidence("1", "document", "Order 81 holds a lamp."),)


def claims(answer):
    return derive(answer, EVIDENCE).claims


def placed(answer):
    return [(*claim.headings, claim.text) for claim in claims(answer)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_an_item_stands_under_its_heading_lead_in_and_parents(newline):
    answer = "## Orders\n\nHere is what I found:\n\n1. **Order 81**\n   - Items:\n     - a *lamp*\n\nThanks!"
    answer = answer.replace("\n", newline)
    *parents, claim = claims(answer)
    assert [parent.text for parent in parents] == ["Orders", "Order 81", "Items:"]
    assert claim.headings == ("Orders", "Here is what I found", "Order 81", "Items")
    assert (claim.text, claim.form) == ("a lamp", "item")
    assert answer[claim.span.start : claim.span.end] == "a *lamp*"


def test_a_bold_line_is_a_heading_until_its_list_ends():
    answer = "**Delivery**\n- By van\n\n**Payment**\n- By card\n\nAll is well."
    assert placed(answer) == [
        ("Delivery",),
        ("Delivery", "By van"),
        ("Payment",),
        ("Payment", "By card"),
        ("All is well.",),
    ]


def test_bullets_under_a_number_are_nested_however_indented():
    assert placed("1. Order 81:\n- lamp\n2. Returns:\n  - none") == [
        ("Order 81:",),
        ("Order 81", "lamp"),
        ("Returns:",),
        ("Returns", "none"),
    ]


@pytest.mark.parametrize(
    "parent", ["## Refund approved", "## Total: $5", "## Payment", "**Order 82**", "It has shipped:"]
)
def test_a_heading_or_lead_in_is_a_claim(parent):
    assert len(claims(f"{parent}\n- lamp")) == 2


def test_a_row_is_one_claim_under_its_header():
    answer = "| Item | Price | Note |\n|---|--:|---|\n| **Lamp** | $5 | - |\n| Desk | a \\| b | | extra |"
    assert placed(answer) == [
        ("Item | Price | Note", "Item: Lamp; Price: $5; Note: -"),
        ("Item | Price | Note", "Item: Desk; Price: a | b; extra"),
    ]
    assert [(claim.form, claim.siblings) for claim in claims(answer)] == [("row", 0), ("row", 1)]


@pytest.mark.parametrize("answer", ["| Refunded |\n|-|", "| Item | $45 refunded |\n|-|-|\n| lamp | |"])
def test_a_header_that_no_row_would_show_is_a_claim(answer):
    assert claims(answer)[0].form == "heading"


def test_code_is_checked_as_text():
    (claim,) = claims("```python\n# Ready?\nx = y[2] * 3\n```")
    assert (claim.text, claim.form, claim.citations) == ("# Ready?\nx = y[2] * 3", "code", ())


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("See [the guide](https://a.example/x_y_z).", ["See the guide (https://a.example/x_y_z)."]),
        (
            "It is `a_b*c` and 2 * 3 * 4 or snake_case_name.",
            ["It is a_b*c and 2 * 3 * 4 or snake_case_name."],
        ),
        ("It is ~~$5~~ $4.", ["It is ~~$5~~ $4."]),
        ("It returns List<String>.", ["It returns List<String>."]),
        ("It shipped <answer>Oslo</answer>", ["It shipped", "Oslo"]),
        ("**It shipped. It is red.**", ["It shipped.", "It is red."]),
        ("AT&amp;T owns it.", ["AT&T owns it."]),
        ("> It shipped on\n> time.", ["It shipped on time."]),
        (">5 kg is too heavy.", [">5 kg is too heavy."]),
        ("Colour: red\nSize: large", ["Colour: red", "Size: large"]),
        ("Dr. Li paid $3.50. It left.", ["Dr. Li paid $3.50.", "It left."]),
        ("It is plan A\xa0.", ["It is plan A."]),
        ("<!-- it is free -->", ["<!-- it is free -->"]),
        ("[a]: it is free", ["[a]: it is free"]),
    ],
)
def test_claim_text_is_plain_and_loses_no_words(answer, expected):
    assert [claim.text for claim in claims(answer)] == expected


@pytest.mark.parametrize(
    "answer",
    [
        "<think>It is lost.</think>It shipped.",
        "It is lost.\n</think>\nIt shipped.",
        "It shipped.\n<think>It is lost.",
        "<THINK>It is <think>so</think> lost.</THINK>\n\nIt shipped.",
    ],
)
def test_thinking_is_not_checked(answer):
    derived = derive(answer, EVIDENCE)
    assert [claim.text for claim in derived.claims] == ["It shipped."]
    (thought,) = (part.span for part in derived.non_claims if part.kind == "thinking")
    assert "lost" in answer[thought.start : thought.end]


def test_a_think_tag_in_backticks_is_text():
    assert placed("The `<think>` tag opens it.") == [("The <think> tag opens it.",)]


def test_preceding_holds_twelve_claims_nearest_last():
    last = claims(" ".join(f"Box {number} left." for number in range(20)))[-1]
    assert last.id == "c20"
    assert last.preceding == tuple(f"Box {number} left." for number in range(7, 19))


def test_a_single_claim_is_taken_as_written():
    claim = single_claim("  Hello. Is it [2]? ")
    assert (claim.text, claim.span.start, claim.span.end) == ("Hello. Is it [2]?", 2, 19)
