import json
from string import ascii_letters

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.records import InputError
from sayso_verifiers.fields import RuleFieldJudge, source
from tests.verifiers.fields.inputs import field_input

TABLE = "Item  Qty  Price\nCup  2  3.00\nBowl  5  8.00"


def result(*args, locale=None, **options):
    return RuleFieldJudge(locale).verify(field_input(*args, **options))["result"]


def test_a_locale_settles_only_what_the_text_leaves_open():
    assert RuleFieldJudge().verify(field_input("due", "2031-04-03", "Due: 03/04/2031")) == {
        "result": "abstain",
        "abstainReason": "unsupported",
    }
    assert result("due", "2031-04-03", "Due: 03/04/2031", locale="en_GB") == "supported"
    assert result("due", "2031-04-03", "Due: 03/04/2031", locale="en_US") == "contradicted"
    assert result("due", "2031-04-03", "Sent: 28/03/2031\nDue: 03/04/2031", locale="en_US") == "supported"
    with pytest.raises(InputError, match="Unknown locale"):
        RuleFieldJudge("nowhere")


def test_an_items_values_come_from_its_own_line():
    cup = {"item": {"name": "Cup", "qty": 2}}
    assert result("items[0].price", 3, TABLE, context=cup) == "supported"
    assert result("items[0].price", 4, TABLE, context=cup) == "contradicted"
    assert result("items[0].price", 8, TABLE, context=cup) == "contradicted"


def test_one_wrong_member_does_not_fail_the_others():
    assert result("items[0].qty", 2, TABLE, context={"item": {"name": "Cup", "price": 8}}) == "supported"


def test_a_label_is_not_enough_where_something_could_overrule_it():
    assert result("fee", 5, "Fee: $5", context={"subject": "contract-17"}) == "supported"
    assert result("fee", 5, "Basic\nFee: $5\n\nPlus is dearer", context={"subject": "Plus"}) == "abstain"
    assert result("fee", 5, "Fee: $5", context={"description": "Before tax"}) == "abstain"
    for value in (5, 6):
        assert result("fee", value, "Fee: $5\nCorrection: that should be $6.") == "abstain"
        assert (
            result("late_fee", value, "Late fee: $5\nFrom May on we take a fee of $6 each time.") == "abstain"
        )


@pytest.mark.parametrize(
    ("text", "true", "as_printed"),
    [("Result  (3,150.00)", -3150, 3150), ("Given in thousands.\nResult | 412", 412_000, 412)],
)
def test_digits_without_their_sign_or_scale_are_not_supported(text, true, as_printed):
    assert result("result", true, text) == "supported"
    assert result("result", as_printed, text) == "abstain"


def test_plain_context_labels_a_value_but_does_not_supply_one():
    assert result("cash", 4000, "Cash  4", context="Amounts in thousands") == "supported"
    assert result("total", 9, "Thank you", context="Total: 9") == "abstain"


def test_without_a_name_the_value_need_only_be_there():
    assert result(None, 12, "There are 12 left.") == "supported"
    assert result(None, 13, "There are 12 left.") == "not-addressed"


@pytest.mark.parametrize(
    ("name", "value", "text"), [("who", "Bob", "Who: Ann\nWitness: Bob"), ("may", 70, "May: 50\nJune: 70")]
)
def test_a_name_of_function_words_is_still_a_name(name, value, text):
    assert result(name, value, text) == "abstain"


def test_a_long_blank_line_is_passed_over():
    assert result("total", 5, "Total: 5\n" + " " * 500_000 + "\nThank you") == "supported"


def test_a_header_of_very_many_words_is_not_shared_out():
    header, row = " ".join(f"word{letter}" for letter in ascii_letters), " ".join(["1.50"] * 12)
    assert result("total", 5, f"|{header}\n|{row}") == "not-addressed"


def test_locate_puts_the_labelled_place_first_and_finds_values_under_other_labels():
    texts = ("Soup 9.00", "Tax: 1.00\nTotal: $9.00")
    locate = RuleFieldJudge().locate
    assert locate(field_input("total", 9, *texts)) == [
        {"evidenceId": "e1", "start": 17, "end": 22},
        {"evidenceId": "e0", "start": 5, "end": 9},
    ]
    assert locate(field_input("total", 1, *texts)) == [{"evidenceId": "e1", "start": 5, "end": 9}]
    assert locate(field_input("total", 7, *texts)) == []


def test_a_source_is_read_once_and_the_cache_is_bounded(monkeypatch):
    reads = []
    read_layout = source.read_layout
    monkeypatch.setattr(source, "read_layout", lambda *args: reads.append(args[0]) or read_layout(*args))
    monkeypatch.setattr(source, "_MAX_CACHED_SOURCES", 2)
    for name in ("fee", "tip", "tax"):
        result(name, 1, "Read once. Fee: 1")
    assert len(reads) == 1
    for text in ("Another", "A third", "Read once. Fee: 1"):
        result("fee", 1, text)
    assert len(reads) == 4


PIECES = st.sampled_from(
    [
        *"\n\n  :|,.()-$5\t",
        "  ",
        "Total",
        "Qty",
        "Price",
        "2030",
        "12.50",
        "Ann",
        "not",
        "03/04/2031",
        " to ",
        "é",
    ]
)
TEXTS = st.lists(PIECES, max_size=20).map("".join)
VALUES = st.recursive(
    st.none() | st.booleans() | st.sampled_from([5, 12.5, 0, 1e300, "2031-04-03", "Ann"]) | TEXTS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["qty", "name", ""]), inner),
    max_leaves=4,
)


@settings(max_examples=400)
@given(
    st.sampled_from(["total", "a[0].price", "date", "last_name", "currency", "party", ".", None]),
    VALUES,
    TEXTS,
    TEXTS,
)
def test_any_input_gets_a_verdict_and_places_inside_the_evidence(target, value, first, second):
    asked = field_input(target, value, first, second)
    assert RuleFieldJudge().verify(asked)["result"] in (
        "supported",
        "contradicted",
        "not-addressed",
        "abstain",
    )
    lengths = {"e0": len(first), "e1": len(second)}
    for place in RuleFieldJudge().locate(asked):
        assert 0 <= place["start"] < place["end"] <= lengths[place["evidenceId"]]


@pytest.mark.parametrize("name", ["fields", "field-layouts"])
def test_the_shared_cases(shared, name):
    for line in (shared / "cases" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        said = result(case["field"], case["value"], *case["evidence"], value_type=case["valueType"])
        assert said in [*case["expect"]["result"], "abstain"], case
