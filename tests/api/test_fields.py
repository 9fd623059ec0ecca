import json
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum
from types import SimpleNamespace

import pytest
from pydantic import BaseModel

from sayso import InputError, VerifierUnavailableError, verify_fields
from tests.fields.verifiers import Broken, Unready, Verbatim


def row(**members):
    return {"field": "rent", "value": 900, "evidence": ["Rent: 900"], **members}


def inputs(values, source=None):
    verifier = Verbatim()
    assert not verify_fields(values, source, verifiers=verifier).errors
    return verifier.inputs


def test_each_verifier_leaves_its_own_record():
    (candidate,) = verify_fields(row(), verifiers=[Verbatim, Broken])["rent"].candidates
    said = [(each.verifier.id, each.result, each.abstain_reason) for each in candidate.verifications]
    assert said == [("verbatim", "supported", None), ("broken", "abstain", "error")]


def test_rows_compete_only_when_they_share_a_subject_and_a_field():
    rows = [
        row(id="a", subject="flat"),
        row(id="b"),
        row(id="c", subject="shop"),
        row(id="d", subject="flat", value=950),
        row(id="e"),
        row(id="f", subject="flat", field="deposit"),
    ]
    report = verify_fields(iter(rows), verifiers=Verbatim)
    assert ["".join(each.id for each in field.candidates) for field in report] == ["ad", "b", "c", "e", "f"]
    assert [line["id"] for line in report.to_dicts()] == list("abcdef")
    assert report[0].content_state == "conflicting"
    with pytest.raises(KeyError, match="4 fields"):
        report["rent"]


def test_rows_without_ids_get_stable_ones_and_rivals_cannot_share_one():
    rows = [row(subject="flat"), row(subject="flat", value=950)]
    first, again = (verify_fields(each, verifiers=Verbatim)[0] for each in (rows, rows[::-1]))
    assert [each.id for each in first.candidates] == [each.id for each in again.candidates][::-1]
    (error,) = verify_fields([{**each, "id": 7} for each in rows], verifiers=Verbatim).errors
    assert (error.line, "'7' is taken" in error.error) == (2, True)


def test_a_producer_cannot_bring_records_and_its_confidence_passes_through():
    earlier = verify_fields(row(id="a"), verifiers=Verbatim).to_dicts()[0]["verifications"]
    (line,) = verify_fields(row(id="a", verifications=earlier, confidence=87.5), verifiers=Broken).to_dicts()
    assert (line["status"], len(line["verifications"]), line["confidence"]) == ("abstained", 1, 87.5)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (row(evidence=[]), "no evidence"),
        (row(evidence=None), "no evidence"),
        (row(evidence=" "), "no evidence"),
        (row(evidence=[None]), r"evidence\[0\]"),
        (row(evidence=[{"id": "p", "text": "a"}] * 2), "repeated"),
        (row(evidence=["\ud800"], id="a"), "surrogate"),
        (row(field=" "), "field is empty"),
        (row(subject=["x"]), "subject must be a string"),
        (row(value=2**53), "as a string"),
        (row(value=float("nan")), "as a string"),
        (row(value=object()), "not a JSON value"),
        ({"field": "rent", "evidence": "x"}, "value is missing"),
        ({"total": 52}, "give its source"),
        (5, "expected a field row"),
    ],
)
def test_a_bad_row_gets_an_error_and_no_record_and_the_others_go_on(bad, message):
    verifier = Verbatim()
    report = verify_fields([row(id="a"), bad, row(id="b")], verifiers=verifier)
    assert [set(line) == {"line", "error"} for line in report.to_dicts()] == [False, True, False]
    assert (report.errors[0].line, len(verifier.inputs)) == (2, 2)
    with pytest.raises(InputError, match=message):
        verify_fields(bad, verifiers=verifier)


def test_what_a_verifier_is_told_about_a_row():
    evidence = ["plain", {"id": "p2", "text": "named", "context": "annex"}, {"rent": 900}]
    (given,) = inputs(row(subject="Flat 4", evidence=evidence, value_type="Integer", confidence=float("nan")))
    assert (given.target, given.value_type) == ("rent", "number")
    assert [(each.id, each.excerpt, json.loads(each.context)) for each in given.evidence] == [
        ("1", "plain", {"subject": "Flat 4"}),
        ("p2", "named", {"subject": "Flat 4", "context": "annex"}),
        ("3", '{"rent": 900}', {"subject": "Flat 4"}),
    ]


def test_nested_values_are_named_by_path_and_line_items_know_their_line():
    item = {"product": {"name": "tile"}, "qty": 6, "note": None, "tags": ["blue"]}
    given = inputs({"vendor": {"name": "Oak"}, "items": [item], "extras": [], "paid": False}, "text")
    assert [
        (each.target, each.value_type, json.loads(each.evidence[0].context or "0")) for each in given
    ] == [
        ("vendor.name", "string", 0),
        ("items[0].product.name", "string", {"item": {"qty": 6}}),
        ("items[0].qty", "number", {"item": {"product.name": "tile"}}),
        ("items[0].note", None, {"item": {"product.name": "tile", "qty": 6}}),
        ("items[0].tags[0]", "string", {"item": {"product.name": "tile", "qty": 6}}),
        ("extras", "array", 0),
        ("paid", "boolean", 0),
    ]
    assert len({id(each.evidence[0].excerpt) for each in given}) == 1


def test_shapes_that_could_be_mistaken_for_each_other():
    def ids(values):
        return [each.candidate_id for each in inputs(values, "text")]

    assert ids([{"qty": 1}, {"qty": 2}]) == ["[0].qty", "[1].qty"]
    assert ids([{"id": "r", "field": "qty", "value": 1}]) == ["r"]
    assert ids({"field": "north", "value": 1, "crop": "rye"}) == ["field", "value", "crop"]
    assert ids({"a.b": 1, "a": {"b": 2}, "": 3}) == ["a.b", "a.b#2", '[""]']


def test_models_and_dataclasses_keep_their_types():
    class Currency(Enum):
        EURO = "EUR"

    @dataclass
    class Line:
        price: Decimal

    class Invoice(BaseModel):
        issued: date
        currency: Currency
        lines: list[Line]

    lines = [Line(Decimal("52.10")), Line(Decimal("0.12345678901234567890"))]
    given = inputs(Invoice(issued=date(2031, 3, 9), currency=Currency.EURO, lines=lines), "text")
    assert [(each.target, each.value, each.value_type) for each in given] == [
        ("issued", "2031-03-09", "date"),
        ("currency", "EUR", "enum"),
        ("lines[0].price", 52.1, "number"),
        ("lines[1].price", "0.12345678901234567890", "number"),
    ]
    assert inputs(lines[0], "text")[0].target == "price"


def test_one_bad_value_does_not_cost_the_rest_of_an_object():
    report = verify_fields({"iban": 10**20, "total": 5}, "Total 5", verifiers=Verbatim)
    assert ([field.name for field in report], report.errors[0].error[:5]) == (["total"], "iban:")


def test_endless_nesting_is_an_error():
    endless = {}
    endless["again"] = endless
    with pytest.raises(InputError, match="nested"):
        verify_fields(endless, "text", verifiers=Verbatim)


@pytest.mark.parametrize(
    ("interval", "status", "shown"),
    [
        ((12, 15), "match_exact", [12]),
        ((0, 3), "match_exact", [4, 12]),
        ((0, 3), "match_fuzzy", [0]),
        ((9, 99), None, [4, 12]),
    ],
)
def test_langextract_intervals_are_used_only_where_they_hold(interval, status, shown):
    extraction = SimpleNamespace(
        extraction_class="crop",
        extraction_text="rye",
        char_interval=SimpleNamespace(start_pos=interval[0], end_pos=interval[1]),
        alignment_status=status,
    )
    document = SimpleNamespace(text="Sow rye and rye", extractions=[extraction])
    (candidate,) = verify_fields(document, verifiers=Verbatim)["crop"].candidates
    assert [place.start for place in candidate.locations] == shown


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"verifiers": []}, "at least one"),
        ({"verifiers": {"id": "a", "version": "1", "method": "model"}}, "cannot verify fields"),
        ({"timeout_ms": 0}, "timeout_ms"),
        ({"locale": "nowhere"}, "no locale"),
        ({"source": "invoice.txt"}, "pass Path"),
        ({"source": " "}, "no evidence"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        verify_fields([row()], **{"verifiers": Verbatim, **options})


def test_a_verifier_that_cannot_be_set_up_is_never_dropped_silently():
    with pytest.raises(VerifierUnavailableError, match="no weights"):
        verify_fields(row(), verifiers=[Verbatim, Unready])
