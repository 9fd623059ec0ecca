import pytest

from sayso.claims import derive
from sayso.gate.port import Evidence

EVIDENCE = (
    Evidence("a", "document", "The mill opened in 1890[7] and closed later[2]."),
    Evidence("b", "document", "It is red."),
    Evidence("c", "document", "Sign document 12 first."),
    Evidence("call_1", "invocation", "{}"),
)


def cited(answer, evidence=EVIDENCE):
    return [(c.text, [k.invocation_ref for k in c.citations]) for c in derive(answer, evidence).claims]


@pytest.mark.parametrize(
    ("answer", "refs"),
    [
        ("It is red [2].", "b"),
        ("It is red.[2]", "b"),
        ("It is red. [2]", "b"),
        ("[2] It is red.", "b"),
        ("It is red [1, 3].", "a c"),
        ("It is red [1], [3].", "a c"),
        ("It is red[1][3].", "a c"),
        ("It is red [1-3].", "a b c"),
        ("It is red[^2].", "b"),
        ("It is red [call_1].", "call_1"),
        ("It is red [b].", "b"),
        ("It is red【2】.", "b"),
        ("It is red [Source 2].", "b"),
        ("It is red (passage 2).", "b"),
        ("It is red (Passages 1 & 2).", "a b"),
        ("It is red (source: call_1).", "call_1"),
        ("According to passage 2, it is red.", "b"),
        ("According to [2], it is red.", "b"),
        ("It is red, as stated in document 2.", "b"),
        ("Passage 2 states that it is red.", "b"),
        ("It is red. Source: document 3", "c"),
        ("It is red.\n\nSources: [1], [3]", "a c"),
        ("It is red.\n\nSources:\n- [1] The mill\n- [3]", "a c"),
        ("Passage 2:\n- It is red.", "b"),
        ("It is red [9].", "9"),
        ("It is red (passage 9).", "9"),
        ("It is red [call_9].", "call_9"),
    ],
)
def test_a_citation_becomes_refs_and_leaves_the_sentence(answer, refs):
    assert cited(answer) == [("It is red.", refs.split())]


def test_a_marker_after_the_stop_belongs_to_the_sentence_before():
    assert cited("It is red. [2] It is old.[1] It is big.") == [
        ("It is red.", ["b"]),
        ("It is old.", ["a"]),
        ("It is big.", []),
    ]


@pytest.mark.parametrize(
    "answer",
    [
        "It opened in 1890[7].",
        "It closed later[2].",
        "It returns items[9] first.",
        "The range is [1, 10].",
        "It was built [1890] by hand [sic].",
        "Sign document 12 first.",
    ],
)
def test_brackets_and_words_that_cite_nothing_stay(answer):
    assert cited(answer) == [(answer, [])]


def test_brackets_in_code_cite_nothing():
    assert cited("Use `x [2]` here.") == [("Use x [2] here.", [])]


def test_saying_what_a_passage_lacks_is_checked_against_it():
    assert cited("Passage 2 does not give the colour.") == [("The source does not give the colour.", ["b"])]


def test_a_lead_in_cites_for_its_items():
    assert cited("According to passage 2, it is:\n- red") == [("It is:", ["b"]), ("red", ["b"])]


def test_an_entry_in_a_list_of_sources_is_a_claim_unless_it_is_copied():
    assert cited("Sources:\n- [2] It is free") == [("It is free", ["b"])]


@pytest.mark.parametrize("answer", ["Want to know more [9]?", "Sources: [9]", "Passage 9:\n- Thanks!"])
def test_an_invented_citation_cannot_hide_outside_a_claim(answer):
    assert [refs for _, refs in cited(answer)] == [["9"]]


def test_a_number_names_each_tool_result_with_such_a_passage():
    calls = [
        Evidence("x", "invocation", "[1] One.\n[2] Two.\n[3] Three.\n[4] It is red."),
        Evidence("y", "invocation", '{"hits": ["one", "two", "three"]}'),
    ]
    assert cited("It is red [4].", calls) == [("It is red.", ["x"])]
    assert cited("It is red [3].", calls) == [("It is red.", ["x", "y"])]
    assert cited("It is red [5].", calls) == [("It is red.", ["5"])]
