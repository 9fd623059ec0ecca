import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.text.json_places import JsonPlaces

AWKWARD = st.text('a0/~"\\é ,:[{', max_size=3)
VALUES = st.recursive(
    st.none() | st.integers() | AWKWARD,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(AWKWARD, inner, max_size=3),
    max_leaves=8,
)


def members(value, pointer=""):
    pairs = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for name, member in pairs:
        below = f"{pointer}/{str(name).replace('~', '~0').replace('/', '~1')}"
        yield below, member
        yield from members(member, below)


@given(VALUES, st.sampled_from([None, 1]))
def test_a_pointer_and_its_characters_lead_to_each_other(value, indent):
    text = json.dumps({"all": value}, indent=indent)
    places = JsonPlaces(text)
    for pointer, member in members({"all": value}):
        start, end = places.span_of(pointer)
        found = text[start:end]
        has_key = found.startswith('"') and json.JSONDecoder().raw_decode(found)[1] < len(found)
        assert list(json.loads(f"{{{found}}}").values() if has_key else [json.loads(found)]) == [member]
        if not isinstance(member, dict | list):
            assert places.pointer_to(start, end) == JsonPlaces(text).pointer_to(end - 1, end) == pointer


@pytest.mark.parametrize(
    ("text", "pointer"),
    [('{"a": 1}', "/b"), ('{"a": 1}', "/a/0"), ("[1]", "/1"), ("[1, oops]", "/1"), ("[1", "/1"), ("", "/a")],
)
def test_a_pointer_to_nothing_has_no_place(text, pointer):
    assert JsonPlaces(text).span_of(pointer) is None


@pytest.mark.parametrize("text", ["[7] is a citation", '"7"', "[" * 200 + "7" + "]" * 200])
def test_there_is_no_pointer_outside_json_or_very_deep_in_it(text):
    at = text.index("7")
    assert JsonPlaces(text).pointer_to(at, at + 1) is None
