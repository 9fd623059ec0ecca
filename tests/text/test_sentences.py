import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.text.sentences import cut, sentence_spans

WRAPPED = "The warranty covers the heating element and the\nswitch for two years."


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Li paid $3.50.", "It left!", "Did it?", "3 are late."],
        ["J. Smith of the U.S. Army came on Jan. 5.", "It is plan A.", "It works."],
        ["It takes approx. 5 days (e.g. Monday to Friday).", "npm failed."],
        ['It said "Failed. Try again."', "We did (twice. Really).", "No luck."],
        ['He asked "why?" and left.', "It is 5.", "Node.JS is at a.example/x."],
        ["It opened in 1890.[7]", "It closed."],
        ["Step 1. Open it.", "Wait... then close it."],
        ["订单已发货。", "还需要什么吗？"],
        [WRAPPED, "Limescale is not covered."],
    ],
)
def test_sentences_are_found(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


def test_a_line_that_is_not_wrapped_stands_alone():
    text = "error: disk full\r\nwarn: retrying\n\n  Size: L"
    assert [text[a:b] for a, b in sentence_spans(text)] == ["error: disk full", "warn: retrying", "Size: L"]


PIECES = [*'.?!"“”() \n\r\xa0\ud800。', "A", "Dr", "it", "İ", "é. ", "1", ", ", "x" * 30]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.none() | st.integers(1, 20))
@settings(max_examples=200, derandomize=True)
def test_spans_cover_all_but_white_space_in_order(text, longest):
    spans = [piece for span in sentence_spans(text) for piece in cut(text, *span, longest or len(text))]
    assert "".join("".join(text[start:end].split()) for start, end in spans) == "".join(text.split())
    assert all(0 < end - start <= (longest or len(text)) for start, end in spans)
