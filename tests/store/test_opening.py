import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from sayso import SaysoError
from sayso.store import Store, StoreError, StoreUnavailableError, schema, tables
from tests.store.samples import checked, sql


def test_the_migrations_build_the_tables_that_the_code_uses(store):
    with store._database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []
        scripts = ScriptDirectory.from_config(schema.alembic_config(connection))
    assert tuple(script.revision for script in scripts.walk_revisions())[::-1] == schema.REVISIONS


def test_processes_that_create_a_store_at_once_all_succeed(location):
    code = "import sys, alembic.command, sayso.store as s; print(flush=True); input(); s.Store(sys.argv[1])"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([sys.executable, "-c", code, location], **pipes) as first,
        subprocess.Popen([sys.executable, "-c", code, location], **pipes) as second,
    ):
        first.stdout.readline(), second.stdout.readline()
        for each in (first, second):
            print(file=each.stdin, flush=True)
        assert [(each.communicate(timeout=30)[1], each.returncode) for each in (first, second)] == [
            ("", 0)
        ] * 2


def test_a_newer_store_is_refused_untouched(store, location):
    sql(store, "UPDATE alembic_version SET version_num = 'sayso_9999'")
    store.close()
    before = "://" in location or Path(location).read_bytes()
    with pytest.raises(StoreError, match="newer version"):
        Store(location)
    assert before == ("://" in location or Path(location).read_bytes())
    assert sql(store, "SELECT version_num FROM alembic_version") == [("sayso_9999",)]


@pytest.mark.parametrize("kind", ["text", "other tables", "other migrations"])
def test_a_file_that_is_not_a_store_is_refused_untouched(tmp_path, kind):
    path = tmp_path / "file"
    if kind == "text":
        path.write_text('{"answer": "mistaken for a store"}\n')
    else:
        with closing(sqlite3.connect(path)) as other:
            name = "people" if kind == "other tables" else "alembic_version"
            other.execute(f"CREATE TABLE {name} AS SELECT 'abc123' AS version_num")
    before = path.read_bytes()
    with pytest.raises(StoreError, match=r"not a (usable )?Sayso store"):
        Store(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_a_new_file_is_private_and_may_have_any_name(tmp_path):
    path = tmp_path / "new folder" / "a?b#c%20.db"
    with pytest.raises(StoreError, match="there is no store"):
        Store(path, create=False)
    Store(path).close()
    Store(f"sqlite:///{path}", create=False).close()
    assert path.stat().st_mode & 0o077 == 0


def test_nothing_is_acknowledged_into_a_file_that_is_gone(tmp_path):
    path = tmp_path / "store.db"
    with Store(path) as store:
        path.rename(tmp_path / "elsewhere")
        with pytest.raises(StoreUnavailableError, match="moved, deleted or replaced"):
            store.add_report(*checked())
        (tmp_path / "elsewhere").rename(path)
        assert store.report(store.add_report(*checked()))


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://user:hunter2@/db?host={folder}",
        "postgres://user@/db?host={folder}&password=hunter2",
        "postgresql://user:a@hunter2@/db?host={folder}",
        "postgresql://user:hunter2/db?host={folder}",
        "mysql://user:hunter2@/db",
        "host={folder} password=hunter2",
    ],
)
def test_no_message_holds_a_password(url, tmp_path):
    with pytest.raises(SaysoError) as caught:
        Store(url.format(folder=tmp_path))
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    "given", ["host=db dbname=sayso", "Server=db;Database=s", "postgresql:/s", "me@db/s"]
)
def test_a_connection_string_is_never_taken_for_a_file(tmp_path, monkeypatch, given):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match="postgresql://"):
        Store(given)
    assert not list(tmp_path.iterdir())
    Store(f"./{given}").close()
    assert (tmp_path / given).is_file()


def test_a_session_is_open_until_it_is_ended_or_its_time_is_up(store):
    for secret, seconds in (("late", -1), ("kept", 60), ("ended", 60)):
        store._begin_session(secret, seconds)
    store._end_session("ended")
    assert [store._has_session(each) for each in ("late", "kept", "ended")] == [False, True, False]
    assert sql(store, "SELECT count(*) FROM sessions") == [(1,)]
