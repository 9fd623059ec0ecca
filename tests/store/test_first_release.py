"""A store that 0.1.0 wrote, and its export. Never write them again: add newer ones beside them."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.command import upgrade

from sayso.labels import Label
from sayso.store import Store, schema
from sayso.store.database import connect
from tests.store.samples import checked

FIXTURES = Path(__file__).parent / "fixtures"
EXPORTED = [json.loads(line) for line in (FIXTURES / "0.1.0.jsonl").read_text("utf-8").splitlines()]


def copy_into_first_schema(file, url):
    """Make the PostgreSQL database that 0.1.0 would have, from the rows that it wrote to SQLite."""
    database = connect(url, create=True)
    with closing(sqlite3.connect(file)) as source, database.write("everything") as connection:
        upgrade(schema.alembic_config(connection), schema.REVISIONS[0])
        for table in "runs reports fields candidates records decisions sources source_uses".split():  # noqa: SIM905
            rows = source.execute(f"SELECT * FROM {table}")
            names = [each[0] for each in rows.description]
            insert = f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join(['%s'] * len(names))})"
            connection.exec_driver_sql(insert, rows.fetchall())
            if "seq" in names:
                connection.exec_driver_sql(f"SELECT setval('{table}_seq_seq', max(seq)) FROM {table}")
    database.engine.dispose()


@pytest.fixture
def old(location, tmp_path):
    file = shutil.copy(FIXTURES / "0.1.0.db", tmp_path / "store.db")
    if "://" in location:
        copy_into_first_schema(file, location)
    with Store(location, create=False) as opened:
        yield opened


def test_it_opens_whole(old):
    assert list(old.export_lines()) == EXPORTED

    reports = [old.report(each.key) for each in old.reports()]
    assert [(each.report.id, len(each.report.verifications), each.invalid_records) for each in reports] == [
        ("café", 1, 0),
        ("order-1042", 3, 0),
    ]
    assert reports[0].run.evidence[-1].text == "Order 81 has shipped. 已发货"

    fields = [old.field(each.key).field for each in old.fields()]
    assert [(each.name, each.status, len(each.candidates), len(each.decisions)) for each in fields] == [
        ("total", "accepted", 2, 2),
        ("vendor", "accepted", 1, 1),
        ("due_date", "could_not_confirm", 1, 1),
        ("invoice_number", "pending", 1, 0),
    ]
    assert [each.name for each in old.fields(content_state="unsupported")] == ["due_date"]
    assert [each.get("value") for each in old.decided_values()] == [54, "Café Müller", None]


def test_it_takes_new_reports(old):
    old.add_report(*checked("new"))
    assert {each.id for each in old.reports()} == {"new", "café", "order-1042"}


def test_its_reports_are_counted_drawn_and_labelled_like_new_ones(old, tmp_path):
    with Store(tmp_path / "imported.db") as new:
        new.import_lines(EXPORTED)
        assert old.overview() == new.overview()
        assert old.reports(queue="random").items == new.reports(queue="random").items
    [flagged] = old.reports(finding="contradicted")
    old.add_label(flagged.key, Label(label="supported", by="a", queue="random"))
    assert [row["id"] for row in old.labelled_rows()] == ["order-1042"]
    assert [each.id for each in old.reports(queue="random")] == ["café"]


def test_a_damaged_report_does_not_stop_the_migration(tmp_path):
    file = shutil.copy(FIXTURES / "0.1.0.db", tmp_path)
    with closing(sqlite3.connect(file)) as raw, raw:
        raw.execute("UPDATE reports SET self_evaluation = '{'")
    with Store(file) as opened:
        assert len(opened.reports(queue="random").items) == 2


def test_its_export_imports_with_every_record_valid(store):
    assert {(each.error, each.invalid_records) for each in store.import_lines(EXPORTED)} == {(None, 0)}
    assert list(store.export_lines()) == EXPORTED
