from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.claims import derive
from sayso.gate.port import Evidence

EVIDENCE = (Evidence("1", "document", "It is red [3]."), Evidence("call_1", "invocation", '{"a": [1, 2]}'))
FRAGMENTS = [
    *'\n\r\t\x00\x0b\u2028\xa0\ud800*_`|#>\\[]():,.?！。—"',
    *["\r\n", "**", "```", "~~~", "|---|---|"],
    *[" ", " ", "\n\n", "\n- ", "\n  - ", "\n1. ", "\n## ", "\n---\n", "\n===\n", "\n> ", ". ", ", ", ": "],
    *["<think>", "</think>", "<answer>", "</answer>", "<br>", "<b>", "</b>", "&amp;", "[x](http://a.b)"],
    *["[1]", "[9]", "【1】", "(passage 1)", "Passage 1", "Source: ", "according to passage 1", "İ", "²", "¿"],
    *[
        "It is red",
        "Thanks",
        "I can help",
        " but ",
        "since ",
        "Shall I",
        "Here are",
        "which ",
        "Yes",
        "if so",
    ],
    *["订单已发货", "👩‍👩‍👧", "é", "42", "$5", "\n| a | b |\n|-|-|\n| c | d |\n"],
]
answers = st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join) | st.text(max_size=60)


@given(answers)
@settings(max_examples=300, derandomize=True)
def test_parts_cover_the_answer_and_never_overlap(answer):
    derived = derive(answer, EVIDENCE)
    spans = sorted((part.span.start, part.span.end) for part in (*derived.claims, *derived.non_claims))
    assert all(0 <= start < end <= len(answer) for start, end in spans)
    assert all(first[1] <= second[0] for first, second in pairwise(spans))
    covered = {offset for start, end in spans for offset in range(start, end)}
    assert all(offset in covered or character.isspace() for offset, character in enumerate(answer))
    assert all(claim.text.strip() for claim in derived.claims)


@given(answers, answers)
@settings(max_examples=200, derandomize=True)
def test_a_number_that_the_evidence_lacks_is_in_a_claim_or_hidden(before, after):
    answer = f"{before} 73519 {after}"
    derived = derive(answer, EVIDENCE)
    offset = len(before) + 1
    hidden = any(p.kind == "thinking" and p.span.start <= offset < p.span.end for p in derived.non_claims)
    assert hidden or any(c.span.start <= offset < c.span.end and "73519" in c.text for c in derived.claims)
