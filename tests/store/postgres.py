"""A real PostgreSQL for tests: the one that SAYSO_TEST_POSTGRES_URL names, or a throwaway one on loopback."""

import atexit
import importlib.util
import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import pytest
from sqlalchemy import make_url

PASSWORD = "s3cret-pw"


def unavailable(reason):
    (pytest.fail if os.environ.get("SAYSO_REQUIRE_SERVICES") == "1" else pytest.skip)(reason)


class Cluster:
    """A server of our own, which a test may stop and start."""

    def __init__(self):
        if not importlib.util.find_spec("psycopg"):
            unavailable("psycopg is not installed: install the postgres extra")
        found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        if not found:
            unavailable("PostgreSQL is not installed: apt-get install postgresql")
        self._programs, self._folder = found[-1].parent, Path(tempfile.mkdtemp(prefix="sayso-postgres-"))
        self._user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self._user:
            shutil.chown(self._folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self.url = f"postgres://sayso:{PASSWORD}@127.0.0.1:{self._port}/postgres"
        atexit.register(self._remove)
        (self._folder / "password").write_text(PASSWORD)
        self._run("initdb", "-U", "sayso", "-A", "password", "--pwfile=password", "-E", "UTF8", "--no-sync")
        self.start()

    def start(self):
        settings = f"-h 127.0.0.1 -p {self._port} -k '' -c fsync=off"
        self._run("pg_ctl", "-o", settings, "-l", "log", "-w", "start")

    def stop(self):
        self._run("pg_ctl", "-m", "immediate", "-w", "stop")

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", self._folder / "data", *arguments]
        subprocess.run(
            command, user=self._user, cwd=self._folder, check=True, capture_output=True, timeout=60
        )

    def _remove(self):
        with suppress(subprocess.CalledProcessError):
            self.stop()
        shutil.rmtree(self._folder)


own_cluster = cache(Cluster)


@contextmanager
def empty_database(server=None):
    """Yield the URL of a new schema, so that nothing else on the server is touched."""
    server = server or os.environ.get("SAYSO_TEST_POSTGRES_URL") or own_cluster().url
    import psycopg

    name = f"sayso_test_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {name}")
    try:
        url = make_url(server).update_query_dict({"options": f"-csearch_path={name}"})
        yield url.render_as_string(hide_password=False)
    finally:
        with psycopg.connect(server, autocommit=True) as connection:
            connection.execute(f"DROP SCHEMA {name} CASCADE")
