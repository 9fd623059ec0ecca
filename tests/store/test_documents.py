import csv
import io
import json
from pathlib import Path

import pytest
from openpyxl import load_workbook

from sayso import verify_fields
from sayso.fields import AlreadyDecidedError, Decision
from sayso.store import Store, document_reads
from tests.cli.test_store import LITERAL, lines, sayso
from tests.store.samples import Literal, field_row, proposals

EXAMPLES = Path(__file__).parents[2] / "examples" / "fields"
INVOICE = {
    "vendor": {"name": "=Acme", "tags": ["a", "b"]},
    "Inv. No": "0054",
    "a.b": None,
    "document": "_x0041_",
    "items": [{"qty": 2, "paid": True}, {"qty": 3.5}],
    "notes": [],
}


def load(store, values, source="Invoice\nTotal: 41", **options):
    return store.add_proposals(verify_fields(values, source, verifiers=[Literal()], **options).proposals)


def accept(store, *keys):
    for key in keys:
        [candidate] = store.field(key).field.candidates
        store.decide(key, Decision(action="accept", by="first", candidate_id=candidate.id))


def exported(store):
    return [row.to_dict()["values"] for row in store.document_rows()]


@pytest.fixture
def file(tmp_path):
    with Store(tmp_path / "a.db") as opened:
        yield opened


def test_every_export_names_each_rows_document(file, tmp_path):
    for number in range(3):
        (tmp_path / f"inv{number}.txt").write_text("Total: 41")
        given = ("-", "--source", tmp_path / f"inv{number}.txt", "--store", file.name, *LITERAL)
        assert sayso("fields", *given, rows=[{"total": 41}]).exit_code == 0
    accept(file, *(line.key for line in file.fields()))
    names = ["inv0.txt", "inv1.txt", "inv2.txt"]
    assert [line.document for line in file.fields()] == [line.name for line in file.documents()] == names
    for command in ("decided", "documents"):
        table = sayso("records", command, "--csv", "--store", file.name).stdout.removeprefix("\ufeff")
        for rows in (
            lines(sayso("records", command, "--store", file.name)),
            csv.DictReader(io.StringIO(table)),
        ):
            assert [row["document"] for row in rows] == names


def test_text_without_a_name_goes_by_its_first_line_unless_it_is_given_one(store):
    for options in ({}, {"document": "A-1"}, {"document": "A-2"}):
        load(store, {"total": 41}, **options)
    unnamed, *named = store.documents()
    assert [unnamed.name, *(each.name for each in named)] == [f"Invoice ({unnamed.key[:6]})", "A-1", "A-2"]


@pytest.mark.parametrize("row", [{"id": "a", "subject": "s"}, {"id": "a"}, None], ids=str)
def test_the_version_that_was_loaded_last_holds(store, row):
    def send(value):
        return load(store, field_row(value=value, **row) if row else {"total": value})[0]

    accept(store, old := send(41))
    new = send(99)
    assert exported(store) == [{"total": {"$status": "pending"}}]
    accept(store, new)
    decided = [
        (each["status"], each.get("value"), each.get("supersededBy")) for each in store.decided_values()
    ]
    assert decided == [("superseded", None, new), ("accepted", 99, None)]
    assert (exported(store), [line.fields for line in store.documents()]) == ([{"total": 99}], [1])
    assert (send(41), exported(store)) == (old, [{"total": 41}])
    assert store.delete(ids=[store.documents().items[0].key]).fields == 2


@pytest.mark.parametrize("values", [INVOICE, [{"a": 1}, {"a": [[2, 3], [4]]}], {"": 1, "x[0]": {" y": 2}}])
def test_json_has_the_shape_that_was_extracted_even_after_a_move(file, tmp_path, values):
    accept(file, *load(file, values))
    with Store(tmp_path / "moved.db") as moved:
        moved.import_lines(json.loads(json.dumps(list(file.export_lines()))))
        assert exported(file) == exported(moved) == [values]


def test_values_with_one_name_each_keep_a_place(file):
    rows = [field_row("party", "A"), field_row("party", "B"), field_row("party.x", 1), field_row("n[1]", 2)]
    accept(file, *file.add_proposals(proposals(*rows)))
    accept(file, *load(file, json.loads((EXAMPLES / "langextract.jsonl").read_text()), None))
    drugs = [{"extraction_text": "amoxicillin", "dose": "500 mg"}, {"extraction_text": "ibuprofen"}]
    assert exported(file) == [
        {"party": "A", "party (2)": "B", "party.x (2)": 1, "n": [{"$status": "missing"}, 2]},
        {"medication": drugs},
    ]


def test_a_table_has_a_column_for_each_field_and_marks_what_was_not_accepted(file, tmp_path):
    accept(file, *load(file, INVOICE, document="first"))
    keys = load(file, {"items": [{"qty": 7}, {"qty": 8}, {"qty": 9}]}, document="second")
    file.decide(keys[0], Decision(action="reject", by="first"))
    file.decide(keys[1], Decision(action="could_not_confirm", by="first", reason="torn"))
    command = ("records", "documents", "--store", file.name)
    text = sayso(*command, "--csv").stdout.removeprefix("\ufeff")
    assert [sayso(*command, "--xlsx", tmp_path / "a.xlsx").exit_code for _ in ("new", "again")] == [0, 2]
    assert (tmp_path / "a.xlsx").stat().st_mode & 0o077 == 0
    sheet = load_workbook(tmp_path / "a.xlsx").active
    in_csv, in_excel = (
        list(zip(*rows, strict=True))[:-1] for rows in (csv.reader(io.StringIO(text)), sheet.values)
    )
    assert in_excel == [
        ("document", "first", "second"),
        ("vendor.name", "=Acme", None),
        ("vendor.tags[0]", "a", None),
        ("vendor.tags[1]", "b", None),
        ("Inv. No", "0054", None),
        ('["a.b"]', "null", None),
        ('["document"]', "_x005F_x0041_", None),
        ("items[0].qty", 2, "[rejected]"),
        ("items[0].paid", True, None),
        ("items[1].qty", 3.5, "[could not confirm]"),
        ("items[2].qty", None, "[undecided]"),
        ("notes", "[]", None),
        ("not accepted", 0, 3),
    ]
    assert sheet["B2"].data_type == "s"
    assert [in_csv[at] for at in (1, 4, 7)] == [
        ("vendor.name", "'=Acme", ""),
        ("Inv. No", "'0054", ""),
        ("items[0].qty", "2", "[rejected]"),
    ]


def test_the_queue_pages_both_ways_under_every_filter_though_documents_interleave(store, monkeypatch):
    monkeypatch.setattr(document_reads, "_FIRST_REACH", 2)
    rows = [
        field_row(name, 9 if name + of in ("yc", "xe") else 41, subject=of)
        for name in "xy"
        for of in "abcdef"
    ]
    keys = store.add_proposals(proposals(*rows))
    accept(store, keys[1], keys[7], keys[0])

    def walk(**filters):
        pages = [store.documents(limit=2, **filters)]
        while pages[-1].next and (page := store.documents(limit=2, after=pages[-1].next, **filters)).items:
            assert store.documents(limit=2, before=page.previous, **filters).items == pages[-1].items
            pages.append(page)
        return "".join(line.name for page in pages for line in page)

    assert (walk(), walk(status="pending"), walk(status="done")) == ("abcdef", "cdefa", "b")
    assert (walk(flagged_first=True), walk(flagged_first=True, status="pending")) == ("ecabdf", "ecdfa")
    assert [(line.fields, line.pending, line.flagged) for line in store.documents(limit=3)] == [
        (2, 1, 0),
        (2, 0, 0),
        (2, 2, 1),
    ]


def test_several_decisions_are_saved_together_or_not_at_all(store):
    first, second = load(store, {"a": 1, "b": 2})
    accept(store, second)
    reject = Decision(action="reject", by="second")
    with pytest.raises(AlreadyDecidedError):
        store.decide_all({first: (reject, 0), second: (reject, 0)})
    assert [line.status for line in store.fields()] == ["pending", "accepted"]
