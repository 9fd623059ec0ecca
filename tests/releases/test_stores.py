"""The store and export that each release wrote with scripts/write_release_store.py."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.command import upgrade
from sqlalchemy import Boolean

from sayso.labels import Label
from sayso.store import Store, schema, tables
from sayso.store.database import connect
from tests.store.conftest import location, store
from tests.store.samples import checked

__all__ = ["location", "store"]

RELEASES = Path(__file__).parent
LABELS = {"0.1.0": [], "0.2.0": [("supported", "c1", "Tracked.")]}


@pytest.fixture(params=LABELS)
def release(request):
    return RELEASES / request.param


@pytest.fixture
def exported(release):
    return [json.loads(line) for line in (release / "export.jsonl").read_text("utf-8").splitlines()]


def copy_to_postgres(file, url):
    """Make the database that the release would have, from the rows that it wrote to SQLite."""
    database = connect(url, create=True)
    with closing(sqlite3.connect(file)) as source, database.write("everything") as connection:
        [[revision]] = source.execute("SELECT version_num FROM alembic_version")
        upgrade(schema.alembic_config(connection), revision)
        present = {name for [name] in source.execute("SELECT name FROM sqlite_master")}
        for table in (each for each in tables.metadata.sorted_tables if each.name in present):
            found = source.execute(f"SELECT * FROM {table.name}")
            names = [each[0] for each in found.description]
            slots = ["%s::int::bool" if isinstance(table.c[name].type, Boolean) else "%s" for name in names]
            insert = f"INSERT INTO {table.name} ({', '.join(names)}) VALUES ({', '.join(slots)})"
            if rows := found.fetchall():
                connection.exec_driver_sql(insert, rows)
            if rows and "seq" in names:
                connection.exec_driver_sql(f"SELECT setval('{table}_seq_seq', max(seq)) FROM {table}")
    database.engine.dispose()


@pytest.fixture
def old(release, location, tmp_path):
    file = shutil.copy(release / "store.db", tmp_path / "store.db")
    if "://" in location:
        copy_to_postgres(file, location)
    with Store(location, create=False) as opened:
        yield opened


def assert_whole(opened, release, exported):
    assert list(opened.export_lines()) == exported

    reports = [opened.report(each.key) for each in opened.reports()]
    assert [each.report.id for each in reports] == ["chat-81", "price", "order-1042"]
    assert all(each.report.verifications and not each.invalid_records for each in reports)
    assert reports[0].run.evidence[-1].text == "Order 81 has shipped. 已发货"
    assert [(each.label, each.claim_id, each.note) for each in reports[0].labels] == LABELS[release.name]

    fields = [opened.field(each.key).field for each in opened.fields()]
    assert [(each.name, each.status, len(each.candidates), len(each.decisions)) for each in fields] == [
        ("total", "accepted", 2, 2),
        ("vendor", "accepted", 1, 1),
        ("due_date", "could_not_confirm", 1, 1),
        ("invoice_number", "pending", 1, 0),
    ]
    assert all(each.fold().applicable for field in fields for each in field.candidates)
    assert [each.get("value") for each in opened.decided_values()] == [54, "Café Müller", None]

    documents = [opened.document(line.key) for line in opened.documents()]
    assert [each.field for document in documents for each in document.fields] == fields
    assert all(each.name for each in documents) and len(list(opened.document_rows())) == len(documents)


def test_the_store_opens_whole_and_takes_more(old, release, exported, tmp_path):
    assert_whole(old, release, exported)

    with Store(tmp_path / "imported.db") as new:
        new.import_lines(exported)
        assert old.overview() == new.overview()
        assert old.reports(queue="random").items == new.reports(queue="random").items
    [flagged] = old.reports(finding="contradicted", id="price")
    old.add_label(flagged.key, Label(label="supported", by="a", queue="random"))
    assert "price" in [row["id"] for row in old.labelled_rows()]
    assert "price" not in [each.id for each in old.reports(queue="random")]

    old.add_report(*checked("new"))
    assert len(old.reports().items) == 4


def test_the_export_imports_whole(store, release, exported):
    assert {(each.error, each.invalid_records) for each in store.import_lines(exported)} == {(None, 0)}
    assert_whole(store, release, exported)


def test_a_damaged_report_does_not_stop_the_migration(tmp_path):
    file = shutil.copy(RELEASES / "0.1.0" / "store.db", tmp_path)
    with closing(sqlite3.connect(file)) as raw, raw:
        raw.execute("UPDATE reports SET self_evaluation = '{'")
    with Store(file) as opened:
        assert len(opened.reports(queue="random").items) == 3
