import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.gate import Evidence
from sayso.gate.excerpts import Source


def source(text):
    return Source(Evidence("1", "document", text))


@pytest.mark.parametrize(
    ("text", "excerpt", "locator"),
    [
        ("It ships\n  in two days.", "ships in two", "chars:3-17"),
        ("At the cafe\u0301 now", "café", "chars:7-12"),
        ("Total 5\u00a0kg", "5 kg", "chars:6-10"),
        ("“" * 45 + " cafe\u0301", "“" * 10 + " café", "chars:0-51"),
        ('{"a": {"state": "shipped"}}', '"state":"shipped"', "/a/state"),
        ('{"city":"Z\\u00fcrich"}', "Zürich", "/city"),
        ('{"city":"Zürich"}', "Z\\u00fcrich", "/city"),
        ('{"n": 1, "mood": "\\ud83d\\ude00"}', "😀", "/mood"),
        ('{"n": 1, "note": "say \\"hi\\"\\nnow"}', 'say "hi" now', "/note"),
        (json.dumps({"body": json.dumps({"q": 'a "b"'})}), 'a "b"', "/body"),
        ('{"id": "A410", "seats": [7, 41]}', "41", "/seats/1"),
        ('{"a/b": {"": [{}, {"x~": true}]}}', "true", "/a~1b//1/x~0"),
        ('[{"a": 1, "b": 2}, 3]', '"a": 1, "b": 2', "/0"),
        ('{"a": 1, "b": 2}', '1, "b"', "chars:6-12"),
    ],
)
def test_an_excerpt_is_found_and_located(text, excerpt, locator):
    assert source(text).holds(excerpt)
    assert source(text).locate(excerpt) == locator


@pytest.mark.parametrize(
    ("text", "excerpt"),
    [
        ("not able", "notable"),
        ("rooms 1, 200", "1,200"),
        ("4 1", "41"),
        ("Shipped", "shipped"),
        ("ab", "a b"),
    ],
)
def test_a_difference_of_substance_is_not_allowed_for(text, excerpt):
    assert not source(text).holds(excerpt)


@given(
    st.dictionaries(st.text('ab/~"é', max_size=3), st.lists(st.text("xy \\\n,:{", max_size=4)), min_size=1)
)
def test_a_pointer_leads_to_its_excerpt(record):
    key = next(iter(record))
    record[key].append("needle")
    escaped = key.replace("~", "~0").replace("/", "~1")
    assert source(json.dumps(record)).locate("needle") == f"/{escaped}/{len(record[key]) - 1}"
