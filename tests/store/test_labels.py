import asyncio

import pytest

import sayso
from sayso.labels import Label, Standing
from sayso.store import NotFoundError, Store
from tests.store.samples import HOSTILE, Literal, count, keep_answer, sql


def label(store, key, mark, claim_id=None, **more):
    return store.add_label(key, Label(label=mark, by="a", claim_id=claim_id, **more))


def ids(store, **filters):
    return [each.id for each in store.reports(**filters)]


@pytest.mark.parametrize(
    ("marks", "answer"),
    [
        ([("supported", "c1")], None),
        ([("supported", "c1"), ("needs_no_evidence", "c2")], "supported"),
        ([("unsupported", "c2")], "unsupported"),
        ([("unsupported", "c2"), ("supported", "c2")], None),
        ([("unsupported", "c2"), ("supported", None)], "supported"),
        ([("supported", None), ("unsupported", "c2")], "unsupported"),
        ([("supported", None), ("unsupported", "c2"), ("supported", "c2")], "supported"),
        ([("unsupported", None), ("needs_no_evidence", None)], "supported"),
    ],
)
def test_the_latest_label_holds_and_one_false_claim_makes_the_answer_false(marks, answer):
    report = sayso.check(answer="It is red. It is big.", evidence=["x"], verifier=Literal())
    labels = [Label(label=mark, by="a", claim_id=name) for mark, name in marks]
    assert Standing(report, labels).answer == answer


def test_labels_are_appended_exported_and_deleted_and_change_no_report(store, tmp_path):
    key = keep_answer(store, "It is at 40. Thanks for asking about it!", agent=HOSTILE)
    before = store.report(key).as_json
    label(store, key, "supported", "c1", note=HOSTILE)
    given = label(store, key, "unsupported", "c2")
    stored = store.report(key)
    assert (stored.as_json, stored.labels, given[0].note) == (before, given, HOSTILE)
    assert len(ids(store, agent=HOSTILE, label="unsupported", agrees=True)) == 1
    with pytest.raises(sayso.InputError, match="claim_id"):
        label(store, key, "supported", "c9")
    with pytest.raises(NotFoundError):
        label(store, "nothing", "supported")

    [line] = store.export_lines()
    with Store(tmp_path / "copy.db") as copy:
        earlier = {**line, "stored": {**line["stored"], "labels": line["stored"]["labels"][:1]}}
        stray = {**line, "stored": {**line["stored"], "labels": [given[0].to_dict() | {"claim_id": "c9"}]}}
        results = copy.import_lines([stray, earlier, line, line])
        assert [(each.changed, bool(each.error)) for each in results] == [
            (False, True), (True, False), (True, False), (False, False)
        ]  # fmt: skip
        assert list(copy.labelled_rows()) == list(store.labelled_rows())
        assert copy.overview() == store.overview()
    store.delete(ids=[key])
    assert (count(store, "labels"), count(store, "facets")) == (0, 0)


def test_the_unsure_queue_goes_by_doubt_and_never_reads_a_record(store):
    keys = [keep_answer(store, f"It is at {n}. It was at 70.", str(n)) for n in (2, 55, 40)]
    keep_answer(store, "It is at 100.")
    sql(store, "DELETE FROM records")
    assert ids(store, queue="unsure") == ["55", "40", "2"]
    assert store.following(keys[1], "unsure") == keys[2]
    label(store, keys[1], "supported", "c1", queue="unsure")
    label(store, keys[0], "unsupported")
    assert ids(store, queue="unsure") == ["40", "55"]


def test_the_random_queue_also_draws_what_was_labelled_elsewhere(store):
    for number in range(12):
        keep_answer(store, "It is at 90.", str(number))
    order = [each.key for each in store.reports(queue="random")]
    assert ids(store, queue="random") not in (ids(store), ids(store)[::-1])
    label(store, order[0], "supported", queue="unsure")
    label(store, order[1], "supported", queue="random")
    assert [each.key for each in store.reports(queue="random")] == [order[0], *order[2:]]
    assert [row["key"] for row in store.labelled_rows(sampled=True)] == [order[1]]


def test_each_count_of_the_overview_is_the_length_of_a_list(store):
    first = keep_answer(store, "It is at 10. It was at 20.", agent="shop", version=2)
    keep_answer(store, "It is at 90.", agent="shop", version=2, environment="live")
    keep_answer(store, "It is warm.")
    label(store, first, "supported", queue="random")
    overview = store.overview()
    assert overview.facets == {
        "finding": {"unsupported": 1}, "tool": {"gauge": 1}, "abstention": {"unsupported": 1}
    }  # fmt: skip
    assert [each[1:] for each in overview.days] == [
        ("-", "-", "LOW_CONFID", 1), ("shop", "2", "LOW_CONFID", 1), ("shop", "2", "PASS", 1)
    ]  # fmt: skip
    assert overview.labels == ((True, "supported", "LOW_CONFID", 1),)
    assert ids(store, tool="gauge") == ids(store, agrees=False) == ["It is at 10. It was at 20."]
    assert ids(store, abstention="unsupported") == ids(store, agent="-") == ["It is warm."]
    assert store.overview(environment="live").facets["finding"] == {}


def test_a_check_keeps_its_report_with_the_metadata(tmp_path):
    path, options = tmp_path / "store.db", {"verifier": Literal(), "metadata": {"version": 3, "team": "x"}}
    row = {"answer": "It is red.", "evidence": ["It is red."], "metadata": {"agent": "shop", "user": "u1"}}
    report = sayso.check(row, store=path, **options)
    with Store(path) as store:
        asyncio.run(sayso.acheck(row, store=store, **options))
        list(sayso.check_stream(["It is red."], row, store=store, **options))
        kept = [store.report(each.key) for each in store.reports(agent="shop", version="3")]
    assert [each.run.metadata for each in kept] == [{"agent": "shop", "version": "3", "team": "x"}] * 3
    assert kept[-1].report == report
    for wrong in ({"store": 3}, {"metadata": "shop"}, {"metadata": {"agent": ["shop"]}}):
        with pytest.raises(sayso.InputError, match=next(iter(wrong))):
            sayso.check(row, verifier=Literal(), **wrong)
