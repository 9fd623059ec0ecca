from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from sayso import InputError
from sayso.fields import AlreadyDecidedError, Decision, group_fields, present_field
from sayso.store import NotFoundError, Store
from tests.store.samples import HOSTILE, count, field_row, proposals, sql

REJECT = Decision(action="reject", by="first")


def names(page):
    return [item.name for item in page]


def test_a_field_comes_back_whole(store):
    about = {"field": HOSTILE, "subject": HOSTILE, "evidence": f"41 {HOSTILE}"}
    made = proposals(field_row(id=HOSTILE, confidence="\ud83d", **about), field_row(value=HOSTILE, **about))
    first, second = store.add_proposals(made)
    [expected] = group_fields(made)
    assert first == second == expected.id
    assert store.field(first).field.to_dict() == expected.to_dict()
    assert all(candidate.locations for candidate in store.field(first).field.candidates)
    with pytest.raises(NotFoundError):
        store.field(HOSTILE)


def test_writing_a_record_twice_is_harmless_and_a_new_one_is_added(store):
    made = proposals(field_row())
    store.add_proposals(made * 2)
    store.add_proposals(made)
    assert [count(store, table) for table in ("fields", "candidates", "records")] == [1, 1, 1]
    store.add_proposals(proposals(field_row()))
    assert [count(store, table) for table in ("fields", "candidates", "records")] == [1, 1, 2]


def test_a_shared_document_is_stored_once(store):
    store.add_proposals(proposals(*(field_row(f"f{n}", evidence="41 " * 3000) for n in range(5))))
    assert (count(store, "fields"), count(store, "sources")) == (5, 1)


def test_a_changed_candidate_opens_a_new_version_and_inherits_no_decision(store):
    def send(value):
        return store.add_proposals(proposals(field_row(id="a", subject="s", value=value)))[0]

    old = send(41)
    store.add_proposals(proposals(field_row(id="b", subject="s")))
    store.decide(old, Decision(action="accept", by="first", candidate_id="a"))
    new = send(99)
    assert [(item.key, item.status, item.values) for item in store.fields()] == [
        (old, "accepted", (41, 41)),
        (new, "pending", (99, 41)),
    ]
    assert (send(41), send(99), count(store, "fields")) == (old, new, 2)


def test_the_queue_keeps_input_order_under_any_filter(store):
    rows = [field_row("z", 9), field_row("y"), field_row("x", 8), field_row("w", subject="s")]
    keys = store.add_proposals(proposals(*rows, field_row("w", 4, subject="s")))
    store.decide(keys[0], REJECT)
    assert names(store.fields()) == ["z", "y", "x", "w"]
    assert names(store.fields(content_state="unsupported")) == ["z", "x"]
    assert names(store.fields(content_state="conflicting")) == ["w"]
    assert names(store.fields(status="pending", content_state="unsupported")) == ["x"]
    assert names(store.fields(status="pending", after=store.field(keys[1]).cursor, limit=1)) == ["x"]
    assert names(store.fields(before=store.field(keys[2]).cursor)) == ["z", "y"]
    assert store.count_fields() == {"pending": 3, "accepted": 0, "rejected": 1, "could_not_confirm": 0}


def test_an_edited_record_no_longer_makes_a_field_unsupported(store):
    [key] = store.add_proposals(proposals(field_row(value=9)))
    sql(store, "UPDATE records SET body = replace(body, 'contradicted', 'not-addressed')")
    assert names(store.fields(content_state="unsupported")) == []
    assert names(store.fields(content_state="value")) == ["total"]
    [shown] = present_field(store.field(key).field).candidates
    assert (shown.statements, shown.invalid_count) == ((), 1)


def test_decisions_are_appended_and_need_the_last_one_seen(store):
    [key, _] = store.add_proposals(proposals(field_row(id="a", value=9), field_row("undecided")))
    edit = Decision(action="edit", by="second", candidate_id="a", value=41, reason=HOSTILE)
    store.decide(key, REJECT)
    assert "value" not in next(store.decided_values())
    for stale in (0, 2):
        with pytest.raises(AlreadyDecidedError):
            store.decide(key, edit, seen=stale)
    with pytest.raises(InputError, match="no candidate"):
        store.decide(key, Decision(action="accept", by="second", candidate_id="b"), seen=1)
    store.decide(key, edit, seen=1)
    assert store.field(key).field.decisions == (REJECT, edit)
    assert names(store.fields(status="accepted", content_state="value")) == ["total"]
    assert list(store.decided_values()) == [
        {
            "key": key,
            "fieldId": key,
            "document": store.field(key).document,
            "field": "total",
            "status": "accepted",
            **edit.to_dict(),
        }
    ]


def test_of_several_who_decide_at_once_one_wins_and_the_others_are_told(store, location):
    [key], together = store.add_proposals(proposals(field_row())), Barrier(4)

    def decide(name):
        with Store(location) as own:
            together.wait(10)
            try:
                return own.decide(key, Decision(action="reject", by=name)) and name
            except AlreadyDecidedError as error:
                return str(error).split()[0]

    with ThreadPoolExecutor(4) as pool:
        winners = set(pool.map(decide, "abcd"))
    [decision] = store.field(key).field.decisions
    assert winners == {decision.by}
