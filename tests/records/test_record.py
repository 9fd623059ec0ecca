import dataclasses
import hashlib
import json
import pickle
from datetime import datetime, timedelta, timezone

import pytest
import rfc8785
from hypothesis import assume, given
from hypothesis import strategies as st

from sayso.records import (
    InputError,
    SupportInput,
    SupportVerdict,
    build_candidate_verification,
    validate_candidate_verification,
    value_digest,
)
from tests.records.samples import EVIDENCE, IDENTITY, SUPPORTED, TIME, a_record, an_input

JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-5, 5) | st.floats(0, 1) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


def reference_digest(thing):
    return "sha256:" + hashlib.sha256(rfc8785.dumps(thing)).hexdigest()


def with_new_id(stored):
    payload = {key: member for key, member in stored.items() if key != "id"}
    return {
        **stored,
        "id": reference_digest({"domain": "survey.candidate-verification/v1", "payload": payload}),
    }


def test_value_digest_vectors(shared):
    cases = json.loads((shared / "vectors/surface-value-digests.json").read_bytes())["cases"]
    assert [value_digest(case["value"]) for case in cases] == [case["valueDigest"] for case in cases]


def test_record_vectors(shared):
    for case in json.loads((shared / "vectors/records.json").read_bytes()):
        built = build_candidate_verification(
            case["input"], case["verifier"], case["verdict"], case["createdAt"]
        )
        assert json.dumps(built.to_dict()) == json.dumps(case["record"])
        assert validate_candidate_verification(case["record"]) == built


def test_one_and_one_point_zero_are_one_value():
    assert value_digest(1) == value_digest(1.0)
    assert len({value_digest(1), value_digest("1"), value_digest(True)}) == 3


@pytest.mark.parametrize("value", [float("nan"), float("inf"), 2**53, -(2**53), {"a": [2**60]}, {1, 2}])
def test_a_value_that_json_cannot_carry_must_be_a_string(value):
    with pytest.raises(InputError, match="as a string"):
        value_digest(value)


def test_other_values_without_a_canonical_form():
    endless = []
    endless.append(endless)
    for value in (endless, "\ud800", ["\ud800"], {"\ud800": 1}, {1: 2}):
        with pytest.raises(InputError):
            value_digest(value)


@given(text=st.text(), value=JSON)
def test_digests_follow_their_definition(text, value):
    evidence = [{"id": "a", "excerpt": text + "\x7f\u2028\x00", "locator": "l", "context": text}]
    record = a_record(value=value, evidence=evidence, target="é", valueType="string")
    payload = {"candidateId": "deposit", "target": "é", "valueType": "string", "evidence": evidence}
    payload["valueDigest"] = reference_digest(value)
    assert record.value_digest == payload["valueDigest"]
    assert record.input_digest == reference_digest(
        {"domain": "survey.support-verification-input/v1", "payload": payload}
    )
    assert record.id == with_new_id(record.to_dict())["id"]


def test_evidence_ids_sort_by_utf16_and_their_order_does_not_matter():
    evidence = [{"id": name, "excerpt": "", "locator": "l"} for name in ("\uffee", "😀", "a", "B")]
    assert a_record(evidence=evidence).evidence_ids == ("B", "a", "😀", "\uffee")
    assert a_record(evidence=evidence[::-1]) == a_record(evidence=evidence)


def test_absent_keys_are_left_out_and_the_score_is_not_defaulted():
    assert not {"score", "abstainReason"} & set(a_record().to_dict())
    assert a_record({"result": "supported", "score": 0}).to_dict()["score"] == 0


def test_the_record_is_immutable_all_the_way_down():
    record = a_record()
    for owner, name in ((record, "result"), (record.verifier, "id")):
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(owner, name, "other")
    record.to_dict()["evidenceIds"].append("other")
    assert {record} == {a_record(), pickle.loads(pickle.dumps(record))}


def test_typed_objects_give_the_same_record():
    typed = SupportInput.from_dict(an_input())
    moment = datetime(2031, 3, 4, 7, 6, 7, 89999, timezone(timedelta(hours=2)))
    assert (
        build_candidate_verification(typed, a_record().verifier, SupportVerdict("supported"), moment)
        == a_record()
    )
    assert typed.to_dict() == an_input()
    assert typed["evidence"][0]["excerpt"] == typed.evidence[0].excerpt
    assert list(typed) == ["candidateId", "value", "evidence"]


@pytest.mark.parametrize("moment", [datetime(2031, 1, 1), "2031-03-04", None])
def test_a_time_must_be_unambiguous(moment):
    with pytest.raises(InputError):
        build_candidate_verification(an_input(), IDENTITY, SUPPORTED, moment)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"note": "x"}, "unknown key"),
        ({"verifier": IDENTITY}, "unknown key"),
        ({"kind": "other"}, "kind"),
        ({"schemaVersion": True}, "schemaVersion"),
        ({"schemaVersion": 2}, "schemaVersion"),
        ({"result": "abstain"}, "abstainReason"),
        ({"abstainReason": "error"}, "only an abstention"),
        ({"result": "abstain", "abstainReason": "error", "score": 0.5}, "no score"),
        ({"score": None}, "null"),
        ({"score": 2}, "score"),
        ({"method": "magic"}, "method"),
        ({"candidateId": " "}, "blank"),
        ({"valueDigest": "sha256:AB"}, "valueDigest"),
        ({"evidenceIds": ["b", "a"]}, "sorted"),
        ({"evidenceIds": ["a", "a"]}, "unique"),
        ({"evidenceIds": []}, "at least one"),
        ({"createdAt": "2031-03-04T05:06:07Z"}, "three decimals"),
        ({"createdAt": "2031-03-04T05:06:07.089+00:00"}, "three decimals"),
        ({"createdAt": TIME + "\n"}, "three decimals"),
        ({"createdAt": "2031-02-30T05:06:07.089Z"}, "does not exist"),
    ],
)
def test_reload_refuses_a_bad_shape_even_under_a_matching_id(change, reason):
    with pytest.raises(ValueError, match=reason):
        validate_candidate_verification(with_new_id({**a_record().to_dict(), **change}))


PLAUSIBLE = st.sampled_from(
    [
        "contradicted",
        "human",
        value_digest(1),
        ["page-1"],
        {"id": "sample", "version": "2"},
        "2032" + TIME[4:],
    ]
)


@given(data=st.data(), replacement=PLAUSIBLE | JSON, delete=st.booleans())
def test_no_edit_validates_under_the_old_id(data, replacement, delete):
    original = a_record({"result": "supported", "score": 0.5}).to_dict()
    assert validate_candidate_verification(original).to_dict() == original
    for key in [*original, "abstainReason", data.draw(st.text(min_size=1))]:
        edited = {name: member for name, member in original.items() if name != key}
        if not delete:
            edited[key] = replacement
        if rfc8785.dumps(edited) != rfc8785.dumps(original):
            with pytest.raises(InputError):
                validate_candidate_verification(edited)


@given(excerpt=st.text())
def test_the_input_digest_covers_the_evidence(excerpt):
    assume(excerpt != EVIDENCE[0]["excerpt"])
    changed = a_record(evidence=[{**EVIDENCE[0], "excerpt": excerpt}, EVIDENCE[1]])
    assert changed.input_digest != a_record().input_digest


def test_an_edited_typed_record_is_caught():
    with pytest.raises(InputError, match="does not match"):
        validate_candidate_verification(dataclasses.replace(a_record(), result="contradicted"))


def test_a_record_rebuilt_with_a_recomputed_id_validates():
    forged = with_new_id({**a_record({"result": "contradicted"}).to_dict(), "result": "supported"})
    assert validate_candidate_verification(forged).result == "supported"
