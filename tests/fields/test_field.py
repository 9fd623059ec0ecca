import io
import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from sayso.cli.fields_csv import write_csv
from sayso.cli.fields_view import draw_fields
from sayso.fields import (
    VERIFIER_NOTICE,
    AlreadyDecidedError,
    Decision,
    Field,
    Location,
    Proposal,
    ReviewCandidate,
    group_fields,
    present_field,
)
from sayso.records import InputError, build_candidate_verification

TIME = "2031-03-04T05:06:07.089Z"
EVIDENCE = [{"id": "1", "excerpt": "Lease\nRent: 900 a month", "locator": "chars:0-23"}]
RESULTS = ["supported", "contradicted", "not-addressed", "abstain"]


def record(candidate_id, value, result, score=None):
    verdict = {"result": result, "abstainReason": "timeout" if result == "abstain" else None}
    verdict["score"] = None if result == "abstain" else score
    return build_candidate_verification(
        {"candidateId": candidate_id, "value": value, "evidence": EVIDENCE},
        {"id": "sample", "version": "7", "method": "model"},
        {key: member for key, member in verdict.items() if member is not None},
        TIME,
    )


def candidate(name, value, *results, **members):
    records = [record(name, value, result) for result in results]
    return ReviewCandidate(id=name, value=value, evidence=EVIDENCE, **{"verifications": records, **members})


def field(*candidates):
    return Field(id="f", name="rent", candidates=candidates)


def decision(action, **members):
    return Decision(action=action, by="reviewer", at=TIME, **members)


def surfaces(*fields):
    views = list(map(present_field, fields))
    terminal, sheet = io.StringIO(), io.StringIO()
    Console(file=terminal).print(draw_fields(views), soft_wrap=True)
    write_csv(views, sheet)
    return terminal.getvalue(), sheet.getvalue(), json.dumps([view.to_dict() for view in views])


@pytest.mark.parametrize(
    ("candidates", "state"),
    [
        ([(900,)], "value"),
        ([(900, "abstain")], "value"),
        ([(900, "contradicted")], "unsupported"),
        ([(900, "not-addressed", "abstain")], "unsupported"),
        ([(900, "contradicted", "supported")], "value"),
        ([(900,), (900.0,)], "value"),
        ([(1,), (True,)], "conflicting"),
        ([(900, "supported"), (950, "contradicted")], "conflicting"),
        ([(900, "abstain"), (950, "contradicted")], "conflicting"),
        ([(900, "not-addressed"), (950, "contradicted")], "unsupported"),
    ],
)
def test_content_state(candidates, state):
    built = field(*(candidate(f"c{number}", *each) for number, each in enumerate(candidates)))
    assert (built.content_state, built.status) == (state, "pending")


@pytest.mark.parametrize(
    ("made", "status", "value"),
    [
        (decision("accept", candidate_id="b"), "accepted", 950),
        (decision("edit", candidate_id="b", value=905, reason="typo"), "accepted", 905),
        (decision("edit", candidate_id="b", value=None), "accepted", None),
        (decision("reject"), "rejected", None),
        (decision("could_not_confirm", reason="page is torn"), "could_not_confirm", None),
    ],
)
def test_decisions_set_the_status_and_survive_storage(made, status, value):
    before = field(candidate("a", 900, "supported", confidence=0.25), candidate("b", 950, "contradicted"))
    after = before.decide(made)
    assert (before.status, after.status, after.accepted and after.accepted.value) == (
        "pending",
        status,
        value,
    )
    reloaded = Field.from_dict(json.loads(json.dumps(after.to_dict())))
    assert (reloaded.decisions, present_field(reloaded)) == ((made,), present_field(after))


@pytest.mark.parametrize(
    "members",
    [
        {"action": "approve"},
        {"action": "accept"},
        {"action": "accept", "candidateId": "a", "value": 1},
        {"action": "edit", "candidateId": "a"},
        {"action": "edit", "candidateId": "a", "value": float("nan")},
        {"action": "reject", "candidateId": "a"},
        {"action": "reject", "by": " "},
        {"action": "reject", "at": "yesterday"},
        {"action": "could_not_confirm"},
        {"action": "could_not_confirm", "reason": " "},
        {"action": "accept", "candidateId": "unknown"},
    ],
)
def test_a_decision_that_does_not_fit_is_refused(members):
    with pytest.raises(InputError):
        field(candidate("a", 900)).decide(Decision.from_dict({"by": "reviewer", "at": TIME, **members}))


def test_a_second_person_is_told_and_nothing_is_overwritten():
    decided = field(candidate("a", 900)).decide(decision("reject"))
    with pytest.raises(AlreadyDecidedError, match="reviewer already decided"):
        decided.decide(decision("accept", candidate_id="a"))
    changed = decided.decide(decision("accept", candidate_id="a"), replaces=decided.decision)
    assert [each.action for each in changed.decisions] == ["reject", "accept"]


def test_an_edit_makes_earlier_records_inapplicable():
    proposed = candidate("a", 90, "contradicted", confidence="high", locations=[Location("1", 12, 14)])
    edited = field(proposed).decide(decision("edit", candidate_id="a", value=900))
    assert [entry.reason for entry in edited.accepted.fold().inapplicable] == ["value-changed"]
    assert (edited.content_state, edited.candidates) == ("value", (proposed,))
    (view,) = present_field(edited).candidates
    assert (view.value, view.edited_from, view.confidence) == (900, "90", "high")
    assert not view.statements and not view.places


def test_the_presenter_says_who_said_what_then_counts_the_rest():
    damaged = {**record("a", 900, "contradicted").to_dict(), "result": "supported"}
    stored = [
        record("a", 900, "abstain"),
        record("a", 1, "supported"),
        record("b", 900, "supported"),
        damaged,
    ]
    built = field(candidate("a", 900, verifications=stored, locations=[Location("1", 12, 15)]))
    (place,) = present_field(Field.from_dict(built.to_dict())).candidates[0].places
    assert (place.label, place.before, place.match, place.after) == (
        "evidence 1, line 2",
        "Rent: ",
        "900",
        " a month",
    )
    for shown in surfaces(built)[:2]:
        parts = [
            "sample 7 (model): abstained (timeout)",
            "2 records do not apply",
            "1 record failed validation",
        ]
        assert list(map(shown.index, parts)) == sorted(map(shown.index, parts))
        assert VERIFIER_NOTICE in shown and "supported" not in shown


def test_a_padded_column_keeps_its_label_in_view():
    evidence = [{"id": "1", "excerpt": "Subtotal" + " " * 92 + "50 " + "x" * 60, "locator": "l"}]
    built = field(ReviewCandidate(id="a", value=50, evidence=evidence, locations=[Location("1", 100, 102)]))
    (place,) = present_field(built).candidates[0].places
    assert (place.before, place.match, place.after) == ("Subtotal ", "50", " " + "x" * 39 + "…")


def test_a_location_must_lie_in_the_evidence():
    with pytest.raises(InputError, match="outside"):
        candidate("a", 900, locations=[Location("1", 20, 99)])


VALUES = st.sampled_from([900, 950, "900"])
RECORDS = st.builds(
    record, st.sampled_from("abc"), VALUES, st.sampled_from(RESULTS), st.none() | st.floats(0, 1)
)
STORED = st.lists(RECORDS | st.none() | st.dictionaries(st.text(max_size=2), st.integers()), max_size=4)
ACTIONS = st.sampled_from(
    [
        None,
        decision("reject"),
        decision("could_not_confirm", reason="blurred"),
        decision("accept", candidate_id="a"),
        decision("edit", candidate_id="a", value=950),
    ]
)


@given(data=st.data(), made=ACTIONS)
def test_records_change_no_status_decision_confidence_or_order(data, made):
    proposed = [
        (
            data.draw(st.sampled_from([None, "flat", "shop"])),
            name,
            data.draw(VALUES),
            data.draw(st.floats(0, 1)),
        )
        for name in "abc"
    ]

    def outcome(stored):
        fields = group_fields(
            Proposal("rent", candidate(name, value, confidence=confidence, verifications=stored()), subject)
            for subject, name, value, confidence in proposed
        )
        fields = [fields[0].decide(made) if made else fields[0], *fields[1:]]
        return [
            (
                view.id,
                view.status,
                view.decision,
                each.accepted and each.accepted.value,
                *tuple((shown.id, shown.value, shown.confidence) for shown in view.candidates),
            )
            for each, view in zip(fields, map(present_field, fields), strict=True)
        ]

    assert outcome(lambda: data.draw(STORED)) == outcome(list)


@settings(max_examples=40)
@given(
    said=st.lists(
        st.tuples(st.sampled_from(RESULTS[:3]), st.floats(0, 1)), min_size=1, unique_by=lambda x: x[0]
    )
)
def test_no_review_surface_shows_a_score_in_any_form(said):
    bare = candidate("a", 900, *(result for result, _ in said))
    scored = replace(bare, verifications=[record("a", 900, result, score) for result, score in said])
    assert surfaces(field(scored)) == surfaces(field(bare))
    assert not any("score" in shown for shown in surfaces(field(scored)))
