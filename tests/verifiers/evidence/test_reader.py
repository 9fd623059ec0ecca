import json
import warnings

import pytest

from sayso_verifiers.evidence.reader import read_tree
from tests.verifiers.evidence.texts import library, whole


def places(text):
    return [(node.text, node.locator) for node in read_tree(text).walk() if node.has_text]


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ('{"unit_price": 4.50, "gift": null, "note": ""}', '{unit price: 4.50, gift: null, note: ""}'),
        ("{'unit_price': 4.50, 'gift': None, 'paid': True}", "{unit price: 4.50, gift: null, paid: true}"),
        ('{"a": 1, "a": 2}', "{a: 1, a: 2}"),
        ("{'a': 1, 'a': -2e999}", "{a: 1, a: -2e999}"),
        ("[(812, 'Oban'), ...]", "2 items [2 items [812, Oban], ...]"),
        ('{"rate": NaN, "cap": -Infinity}', "{rate: NaN, cap: -Infinity}"),
        ('{"hits": [], "body": "{\\"ok\\": false}"}', "{hits: [] (empty), body: {ok: false}}"),
        ('{"a": 1}\n{"a": 2}', "{a: 1} {a: 2}"),
        ("spec:\n  replicas: 3\n  paused: no\nkind: Job", "spec: {replicas: 3; paused: no} kind: Job."),
        (
            "- fee: 4\n  day: '2031-03-04'\n- fee: 9\n  tags:\n  - late\n  note: a: b",
            "2 items [{fee: 4, day: 2031-03-04} {fee: 9; tags: {- late} note: a: b}]",
        ),
        ("- Fee: 4\n- Day: Monday", "- Fee: 4; - Day: Monday."),
        ("# Fees\nSome apply.\n## Bags\nFree.\n# Pets", "# Fees {Some apply. ## Bags {Free.}} # Pets."),
        ("retrying\nretrying\nretrying\ngave up", "retrying (3 times); gave up."),
    ],
)
def test_a_layout_keeps_its_shape_and_its_values_as_written(text, written):
    assert whole(text) == written


@pytest.mark.parametrize(
    "text",
    [
        "['a' 'b' 'c']",
        "[1] # and [2]",
        "[0x1F]",
        "[1 2 3]",
        r"['C:\data\new']",
        '{"a": 1, "b": ',
        "[INFO] up [ok]",
    ],
)
def test_what_only_looks_like_data_stays_as_it_came(text):
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        assert [line for line, _ in places(text)] == [text.strip()]
    assert not warned


def test_a_value_is_located_by_its_pointer_and_a_line_by_its_characters():
    assert places('{"a/b": [{"c~": 1}], "d": "{\\"e\\": 2}"}') == [("c~: 1", "/a~1b/0/c~0"), ("e: 2", "/d")]
    assert places("one\r\n  two") == [("one", "chars:0-3"), ("two", "chars:7-10")]


def test_a_long_line_is_read_by_sentence_and_a_wrapped_sentence_whole():
    sentence = "The ferry sails at nine on every day of the week but one, and it does\nnot take any cars."
    lines = [line for line, _ in places(f"{sentence} It is old. {sentence}")]
    assert lines == [sentence.replace("\n", " "), "It is old.", sentence.replace("\n", " ")]


def test_a_long_list_of_plain_values_keeps_its_length_and_order():
    listed = read_tree(json.dumps(list(range(100))))
    assert listed.length == 100 > len(listed.children)
    assert ", ".join(child.value for child in listed.children) == ", ".join(map(str, range(100)))


def test_data_that_is_too_deep_loses_only_its_shape():
    assert "k k 7329" in whole('{"k": ' * 300 + "7329" + "}" * 300)


def test_a_huge_key_is_not_copied_into_the_pointer_of_everything_under_it():
    assert {locator for _, locator in places(json.dumps({"k" * 5000: {"a": 1, "b": 2}}))} == {None}


def test_a_cell_is_quoted_by_its_row_and_an_argument_never():
    read = library("NAME   AGE\nweb    14", "invocation", tool="pods", arguments='{"name": "web"}')
    argument, cell = read.nodes_with["web"]
    assert read.quote(argument) is None
    assert read.quote(cell) == {"invocation_ref": "1", "excerpt": "web    14", "locator": "chars:11-20"}


def test_an_outline_counts_an_item_that_has_one_line_only():
    outline = read_tree("- name: web\n  state: up\n- name: db\n  state: up\n- name: cache")
    assert [node.length for node in outline.walk() if node.shape == "list"] == [3]
