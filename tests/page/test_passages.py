import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.gate import Evidence
from sayso.gate.report import QuotedEvidence
from sayso.page.json_layout import Layout
from sayso.page.passages import choose_passages
from sayso.page.quotes import QuoteFinder

SCALARS = st.none() | st.integers() | st.text('a,:[]{}"\\/~ é😀\n', max_size=30)
JSON = st.recursive(
    SCALARS, lambda inner: st.lists(inner) | st.dictionaries(SCALARS.map(str), inner), max_leaves=12
)


@given(st.lists(JSON), st.booleans())
def test_laying_json_out_keeps_its_value(value, is_ascii):
    assert json.loads(Layout(json.dumps(value, ensure_ascii=is_ascii)).text) == value


def test_laying_json_out_keeps_numbers_and_repeated_keys_as_written():
    text = '{"total":41.50,"total":1e3,"city":"Z\\u00fcrich","tags":["a","b"]}'
    lines = ["{", '  "total": 41.50,', '  "total": 1e3,', '  "city": "Zürich",', '  "tags": ["a", "b"]', "}"]
    assert Layout(text).text.splitlines() == lines


@pytest.mark.parametrize(
    ("excerpt", "locator", "before", "found"),
    [
        ("late", "/1/late", '"Z\\u00fcrich", "late": "', "late"),
        ('"late":"late"', "/1/late", '"Z\\u00fcrich", ', '"late": "late"'),
        ("Zürich", None, "}, {", '"to": "Z\\u00fcrich"'),
        ("Leeds", "/1/to", '"to": "', "Leeds"),
        ("Leeds", "chars:900-999", '"to": "', "Leeds"),
        ("Leeds", "/0/to/deeper", '"to": "', "Leeds"),
    ],
)
def test_a_quote_is_marked_where_its_locator_says_if_it_is_there(excerpt, locator, before, found):
    text = json.dumps([{"to": "Leeds", "late": "late"}, {"to": "Zürich", "late": "late"}])
    quote = QuotedEvidence(invocation_ref="t", excerpt=excerpt, locator=locator)
    start, end = QuoteFinder(Evidence("t", "invocation", text)).find(quote)
    assert (text[:start][-len(before) :], text[start:end]) == (before, found)


@given(st.lists(st.tuples(st.integers(0, 30_000), st.integers(1, 5000)), max_size=5), st.integers(1, 900))
def test_a_long_source_accounts_for_every_character_and_shows_each_mark(places, width):
    text = ("x" * width + "\n") * (36_000 // width)
    spans = {(start, start + length) for start, length in places}
    [passage] = choose_passages([text], [spans])
    at = 0
    for piece in passage.pieces:
        assert text.startswith(piece.text, at)
        is_marked = bool(piece.text) and any(start <= at < end for start, end in spans)
        assert piece.marked_at == (at if is_marked else None)
        at += len(piece.text) + piece.left_out
    assert at == len(text) and passage.left_out > 20_000
    assert {start for start, _ in spans} <= {piece.marked_at for piece in passage.pieces}
