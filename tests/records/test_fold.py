import pytest

from sayso.records import fold_candidate_verifications
from tests.records.samples import EVIDENCE, a_record

ABSTAIN = {"result": "abstain", "abstainReason": "timeout"}


def fold(records, **options):
    return fold_candidate_verifications("deposit", 900.0, records, **options)


@pytest.mark.parametrize(
    ("verdicts", "status"),
    [
        ([], "not-evaluated"),
        ([ABSTAIN], "abstained"),
        ([ABSTAIN, {"result": "supported"}], "evaluated"),
        ([{"result": "contradicted"}], "evaluated"),
        ([{"result": "not-addressed"}], "evaluated"),
    ],
)
def test_status(verdicts, status):
    assert fold([a_record(value=1), *map(a_record, verdicts)]).status == status


def test_applicable_records_come_once_each_in_id_order():
    records = [a_record(), a_record(ABSTAIN), a_record({"result": "contradicted"})]
    folded = fold([*records, *(record.to_dict() for record in records)])
    assert list(folded.applicable) == sorted(records, key=lambda record: record.id)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"candidateId": "rent", "value": 1}, "other-candidate"),
        ({"value": "900"}, "value-changed"),
        ({"evidence": EVIDENCE[:1]}, "input-changed"),
        ({"target": "deposit"}, "input-changed"),
        ({"valueType": "number"}, "input-changed"),
    ],
)
def test_inapplicable_reasons(change, reason):
    record = a_record(**change)
    folded = fold([record], evidence=EVIDENCE)
    assert [(entry.record, entry.reason) for entry in folded.inapplicable] == [(record, reason)]
    assert bool(fold([record]).applicable) == (reason == "input-changed")


def test_the_whole_input_can_be_checked():
    record = a_record(target="deposit", valueType="number")
    assert fold([record], evidence=EVIDENCE[::-1], target="deposit", value_type="number").applicable == (
        record,
    )


def test_bad_entries_are_listed_and_never_raise():
    class Unreadable(dict):
        def __iter__(self):
            raise RuntimeError

    edited = {**a_record().to_dict(), "result": "contradicted"}
    folded = fold([None, a_record(), edited, "text", Unreadable(), {1: 2}])
    assert [entry.index for entry in folded.rejected] == [0, 2, 3, 4, 5]
    assert "does not match" in folded.rejected[1].reason
    assert folded.applicable == (a_record(),)
