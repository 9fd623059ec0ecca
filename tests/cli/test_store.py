import csv
import io
import json

import pytest
from typer.testing import CliRunner

from sayso.cli.app import app
from sayso.fields import Decision
from sayso.store import Store
from tests.store.samples import HOSTILE, LEGACY, answer_row, checked, count, field_row, proposals, sql

LITERAL = ("--verifier", "tests.store.samples:Literal")
DOCUMENT = "Total: 41. " * 500


def sayso(*arguments, rows=()):
    lines = "".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in rows)
    return CliRunner().invoke(app, list(map(str, arguments)), input=lines, catch_exceptions=False)


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture
def exported(tmp_path):
    with Store(tmp_path / "origin.db") as origin:
        origin.add_reports([checked(HOSTILE), checked(evidence=DOCUMENT)])
        origin.import_lines([LEGACY])
        rows = [field_row(id="a", evidence=DOCUMENT), field_row("tax", 9, DOCUMENT)]
        key, _ = origin.add_proposals(proposals(*rows))
        origin.decide(key, Decision(action="edit", by="=first", candidate_id="a", value=HOSTILE))
    return lines(sayso("records", "export", "--store", tmp_path / "origin.db"))


def test_check_and_fields_store_what_they_print(store, location):
    [report] = lines(sayso("check", "-", "--json", "--store", location, *LITERAL, rows=[answer_row()]))
    [row, bad] = lines(sayso("fields", "-", "--json", "--store", location, *LITERAL, rows=[field_row(), {}]))
    assert [store.report(item.key).as_json for item in store.reports()] == [report]
    [candidate] = store.field(row["fieldId"]).field.candidates
    assert (list(candidate.verifications), bad["line"]) == (row["verifications"], 2)


def test_export_and_import_round_trip_and_a_repeat_changes_nothing(exported, location):
    def load():
        result = sayso("records", "import", "-", "--store", location, rows=exported)
        return result.exit_code, result.stdout

    assert load() == (0, "Imported 5 lines; 0 already there, 0 refused.\n")
    assert load() == (0, "Imported 0 lines; 5 already there, 0 refused.\n")
    assert lines(sayso("records", "export", "--store", location)) == exported
    assert json.dumps(exported).count(DOCUMENT) == 1


def test_an_export_can_be_validated(exported):
    current = [line for line in exported if line["id"] != "old"]
    assert "4 valid, 0 failed" in sayso("records", "validate", "-", rows=current).stdout


def test_each_line_that_cannot_be_imported_is_named_and_leaves_nothing(exported, store, location):
    cut, needs_an_earlier_line = json.dumps(exported[0])[:-9], exported[3]
    newer = {**exported[0], "stored": {"format": 2}}
    rows = [exported[2], cut, needs_an_earlier_line, newer, {**exported[2], "verdict": "PASS"}, [1]]
    result = sayso("records", "import", "-", "--json", "--store", location, rows=rows)
    *errors, counts = lines(result)
    causes = ["not valid JSON", "earlier line", "newer version", "another report", "expected a line"]
    assert [cause in error["error"] for cause, error in zip(causes, errors, strict=True)] == [True] * 5
    assert (result.exit_code, counts["imported"], counts["refused"]) == (2, 1, 5)
    assert [count(store, table) for table in ("runs", "fields", "sources")] == [1, 0, 0]


def test_an_import_adds_decisions_and_never_replaces_one(exported, store):
    decided = exported[3]
    store.import_lines([exported[1], {**decided, "decisions": []}])
    rival = {**decided, "decisions": [Decision(action="reject", by="second").to_dict()]}
    added, refused = store.import_lines([decided, rival])
    assert added.changed and "other decisions" in refused.error
    assert [item.status for item in store.fields()] == ["accepted"]


def test_an_edited_record_is_reported_on_import_and_stays_failed(exported, store, location):
    exported[1]["verifications"][0]["result"] = "supported"
    result = sayso("records", "import", "-", "--store", location, rows=exported[1:2])
    assert (result.exit_code, "1 record failed validation" in result.stderr) == (2, True)
    assert store.report(exported[1]["stored"]["key"]).invalid_records == 1


def test_decided_values_are_safe_in_a_spreadsheet(exported, tmp_path):
    command = ("records", "decided", "--store", tmp_path / "origin.db")
    assert [each["value"] for each in lines(sayso(*command))] == [HOSTILE]
    [row] = csv.DictReader(io.StringIO(sayso(*command, "--csv").stdout))
    assert (row["by"], row["status"]) == ("'=first", "accepted")


def test_deletion_by_id_subject_and_age(store, location):
    def delete(*arguments):
        result = sayso("records", "delete", "--store", location, *arguments)
        return result.exit_code, result.stdout.strip()

    store.add_reports([checked("chat#1"), checked("chat#3"), checked("chatter", evidence="Total: 41")])
    keys = store.add_proposals(proposals(field_row(id="a"), field_row("tax", subject="s")))
    store.decide(keys[0], Decision(action="reject", by="first"))
    assert delete()[0] == delete("--older-than", "30")[0] == delete("--id", "absent")[0] == 2
    assert delete("--id", "chat", "--dry-run") == (0, "Would delete 2 runs, 0 fields and 1 source.")
    assert delete("--id", "chat", "--id", "a") == (0, "Deleted 2 runs, 1 field and 1 source.")
    assert delete("--subject", "s") == (0, "Deleted 0 runs, 1 field and 0 sources.")
    assert delete("--older-than", "30d") == (0, "Deleted 0 runs, 0 fields and 0 sources.")
    sql(store, "UPDATE runs SET stored_at = 0")
    assert delete("--older-than", "30d", "--only", "fields")[1].startswith("Deleted 0 runs")
    assert delete("--older-than", "2001-02-03") == (0, "Deleted 1 run, 0 fields and 1 source.")
    names = ("runs", "reports", "fields", "candidates", "records", "decisions", "sources", "source_uses")
    assert [count(store, table) for table in names] == [0] * 8


def test_deleted_text_is_in_no_file_even_while_the_store_is_open(tmp_path):
    def files():
        return b"".join(path.read_bytes() for path in tmp_path.iterdir())

    with Store(tmp_path / "store.db") as store:
        for number in range(30):
            store.add_report(
                *checked("private", f"A private claim {number}.", "private " * 40 * number + ".")
            )
            store.add_report(*checked("kept"))
        store.add_proposals(proposals(field_row("private", "private", "private", subject="private")))
        assert b"private" in files()
        result = sayso("records", "delete", "--store", store.name, "--id", "private", "--subject", "private")
        assert (result.exit_code, b"private" in files(), count(store, "runs")) == (0, False, 30)


def test_a_mistyped_store_is_not_created_by_reading_it(tmp_path):
    result = sayso("records", "export", "--store", tmp_path / "typo.db")
    assert (result.exit_code, "there is no store" in result.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_validate_passes_over_a_report_that_never_had_records(exported):
    result = sayso("records", "validate", "-", rows=exported)
    assert (result.exit_code, result.stdout) == (0, "4 records: 4 valid, 0 failed validation.\n")
    assert "1 report has no `verifications`" in result.stderr
    alone = sayso("records", "validate", "-", rows=[LEGACY])
    assert (alone.exit_code, alone.stdout, "there is no record" in alone.stderr) == (2, "", True)
    assert "1 failed" in sayso("records", "validate", "-", rows=[{"verifications": [LEGACY]}]).stdout
