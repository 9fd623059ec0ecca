from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

import sayso
from sayso import InputError
from sayso.gate.audit import Ledger
from sayso.gate.run import CitedSpan
from sayso.store import NotFoundError, StoreError
from tests.store.samples import HOSTILE, LEGACY, answer_row, checked, count, sql


def ids(page):
    return [item.id for item in page]


def test_a_report_comes_back_with_its_run(store):
    report, run = checked()
    run = replace(run, citations=(CitedSpan(0, 5, "1", "Order"),), notes=("A note.",))
    stored = store.report(store.add_report(report, run))
    assert (stored.report, stored.run, stored.invalid_records) == (report, run, 0)
    assert list(stored.as_json.items()) == list(report.to_dict().items())
    assert Ledger(run.question, stored.run.evidence).digest == Ledger(run.question, run.evidence).digest
    assert sql(store, "SELECT self_evaluation -> 'verifier' ->> 'id' FROM reports") == [("literal",)]


def test_the_same_id_twice_replaces_nothing(store):
    keys = [store.add_report(*checked(evidence=text)) for text in ("Order 81 shipped.", "It is lost.")]
    assert [store.report(key).report.verdict for key in keys] == ["PASS", "REJECT"]
    assert [item.key for item in store.reports(id="run-1")] == keys[::-1]


def test_any_text_is_kept_exactly(store):
    report, run = checked(HOSTILE + "x" * 9000, HOSTILE, HOSTILE)
    run = replace(run, output={"half": "\ud83d"}, evidence=(replace(run.evidence[0], text="\ud83d\x00"),))
    stored = store.report(store.add_report(report, run))
    assert (stored.report, stored.run) == (report, run)
    assert len(store.reports(id_contains="NUL \x00 <B>").items) == 1
    assert not store.reports(id="\ud83d", id_contains="\ud83d").items
    for key in ("absent", HOSTILE, "\ud83d"):
        with pytest.raises(NotFoundError):
            store.report(key)


@pytest.mark.parametrize("edit", ["replace(body, 'contradicted', 'supported')", "'{oops'"])
def test_an_edited_record_is_counted_and_not_shown(store, edit):
    key = store.add_report(*checked(evidence="It is lost."))
    sql(store, f"UPDATE records SET body = {edit}")
    stored = store.report(key)
    assert (stored.report.verifications, stored.invalid_records) == ((), 1)
    assert (stored.as_json["verifications"], stored.as_json["invalid_records"]) == ([], 1)


def test_a_damaged_report_is_the_stores_fault(store):
    key = store.add_report(*checked())
    sql(store, "UPDATE reports SET body = '{}'")
    with pytest.raises(StoreError, match="is damaged"):
        store.report(key)


def test_a_report_with_only_facts_checked_opens(store):
    store.import_lines([LEGACY])
    [line] = store.reports()
    stored = store.report(line.key)
    assert (line.claims, line.supported, line.preview) == (1, 0, "It shipped.")
    assert (stored.as_json, stored.run) == (LEGACY, None)
    assert stored.report.self_evaluation.legacy_facts[0].verification == "no_evidence"


def test_whatever_a_verifier_adds_to_a_fact_can_be_stored(store):
    fact = {"fact": "\ud83d\x00", "verification": "no_evidence", "more": [float("nan"), "\ud83d"]}
    report = sayso.check(answer_row() | {"verifier_output": {"facts_checked": [fact]}}, verifier="recorded")
    assert report.self_evaluation.legacy_facts
    assert store.report(store.add_report(report)).as_json == report.to_dict()


def test_filters(store):
    store.add_reports([checked("A_1"), checked("ab1", evidence="No."), checked("Straße%")])
    soon = datetime.now(UTC) + timedelta(minutes=1)
    assert ids(store.reports(verdict="REJECT")) == ["ab1"]
    assert [ids(store.reports(id_contains=text)) for text in ("a_", "%", "STRASSE")] == [
        ["A_1"],
        ["Straße%"],
        ["Straße%"],
    ]
    assert (len(ids(store.reports(until=soon))), ids(store.reports(since=soon))) == (3, [])
    assert store.count_reports() == {"PASS": 2, "LOW_CONFID": 0, "REJECT": 1}


def test_pages_go_both_ways_and_new_reports_do_not_shift_them(store):
    store.add_reports(checked(str(number)) for number in range(5))
    first = store.reports(limit=2)
    store.add_report(*checked("new"))
    second = store.reports(limit=2, after=first.next)
    last = store.reports(limit=2, after=second.next)
    assert [ids(page) for page in (first, second, last)] == [["4", "3"], ["2", "1"], ["0"]]
    assert (first.previous, last.next) == (None, None)
    assert store.reports(limit=2, before=last.previous) == second


@pytest.mark.parametrize("bad", [{"after": "x"}, {"after": "1." + "9" * 30}, {"limit": 0}, {"verdict": "ok"}])
def test_a_bad_filter_is_named(store, bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        store.reports(**bad)


def test_writers_at_once_all_land_and_share_their_evidence(store):
    one = checked(evidence="long " * 2000)
    with ThreadPoolExecutor(8) as pool:
        keys = list(pool.map(lambda _: store.report(store.add_report(*one)).key, range(40)))
    assert (len(set(keys)), count(store, "records"), count(store, "sources")) == (40, 40, 1)
