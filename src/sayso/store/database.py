"""Transactions, and everything in which SQLite and PostgreSQL differ."""

import os
import re
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Literal

from sqlalchemy import URL, Connection, Engine, QueuePool, create_engine, exc, make_url

from sayso.records import InputError
from sayso.records.errors import how_to_install
from sayso.store.errors import StoreError, StoreUnavailableError

WAIT_SECONDS = 10
"""The longest wait for a lock or a connection."""

Scope = Literal["runs", "fields", "labels", "everything"]
"""What a write touches. Writes of runs may overlap; `everything` works alone; others take turns."""

_POSTGRES_SCHEMES = ("postgres", "postgresql", "postgresql+psycopg", "postgresql+psycopg2")
_POSTGRES_DEFAULTS = {
    "connect_timeout": "5",
    "tcp_user_timeout": str(WAIT_SECONDS * 1000),
    "keepalives_idle": str(WAIT_SECONDS),
    "client_encoding": "utf8",
    "application_name": "sayso",
}
# "host=db dbname=sayso", "postgresql:/sayso" or "user@db/sayso", but not a drive letter.
_CONNECTION_STRING = re.compile(r"[\w ]+=|[\w+.-]{2,}:|[^/\\]*@[^/\\]*[:/]")
_FORMS = "a store is a file's path, sqlite:///PATH or postgresql://USER@HOST/DATABASE"
_LOCK = int.from_bytes(b"sayso")
_LOCKS: dict[Scope, str] = {
    "runs": f"pg_advisory_xact_lock_shared({_LOCK})",
    "fields": f"pg_advisory_xact_lock_shared({_LOCK}), pg_advisory_xact_lock({_LOCK + 1})",
    "labels": f"pg_advisory_xact_lock_shared({_LOCK}), pg_advisory_xact_lock({_LOCK + 2})",
    "everything": f"pg_advisory_xact_lock({_LOCK})",
}


class Database:
    """A source of transactions. The driver's failures leave it as `StoreError`s."""

    def __init__(self, engine: Engine, name: str) -> None:
        self.engine = engine
        self.name = name

    def read(self) -> AbstractContextManager[Connection]:
        """Open a transaction that sees one moment's state."""
        raise NotImplementedError

    def write(self, scope: Scope) -> AbstractContextManager[Connection]:
        """Open a transaction that is on disk when the block ends, or undone if it raises."""
        raise NotImplementedError

    def adopt(self) -> None:
        """Apply lasting settings, once the database is known to be ours."""

    def scrub(self) -> bool:
        """Remove what deleted rows left in our own files. Return whether that is complete."""
        return True

    @contextmanager
    def _transaction(self, *opening: str) -> Iterator[Connection]:
        try:
            with self.engine.begin() as connection:
                for statement in opening:
                    connection.exec_driver_sql(statement)
                yield connection
        except exc.TimeoutError:
            raise self._unavailable("every connection is busy") from None
        except exc.DBAPIError as error:
            # Later lines of a message can quote a row.
            cause = str(error.orig).partition("\n")[0]
            if isinstance(error, exc.OperationalError | exc.InterfaceError) or error.connection_invalidated:
                raise self._unavailable(cause) from None
            raise StoreError(f"{self.name} is not a usable Sayso store: {cause}") from None

    def _unavailable(self, cause: str) -> StoreUnavailableError:
        return StoreUnavailableError(f"the store {self.name} is unavailable: {cause}")


class Postgres(Database):
    def __init__(self, url: URL) -> None:
        name = URL.create("postgresql", url.username, None, url.host, url.port, url.database)
        url = url.set(drivername="postgresql+psycopg", query={**_POSTGRES_DEFAULTS, **url.query})
        try:
            engine = create_engine(url, pool_pre_ping=True, pool_timeout=WAIT_SECONDS, hide_parameters=True)
        except ImportError:
            raise StoreError(f"PostgreSQL needs its driver: {how_to_install('postgres')}") from None
        super().__init__(engine, str(name))

    def read(self) -> AbstractContextManager[Connection]:
        return self._transaction("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")

    def write(self, scope: Scope) -> AbstractContextManager[Connection]:
        return self._transaction(f"SET LOCAL lock_timeout = '{WAIT_SECONDS}s'; SELECT {_LOCKS[scope]}")


class Sqlite(Database):
    def __init__(self, path: Path, *, create: bool) -> None:
        try:
            if create and not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch(0o600)
            if not path.is_file():
                raise StoreError(f"there is no store at {path}" + (": it is a folder" * path.is_dir()))
            self._path, self._file = path.resolve(), path.stat()
        except OSError as error:
            raise StoreError(f"the store {path} cannot be opened: {error.strerror}") from None
        # SQLite waits for its own lock by sleeping, which wastes time and is unfair.
        self._writing = threading.Lock()
        engine = create_engine(
            "sqlite://", creator=self._connect, poolclass=QueuePool, max_overflow=-1, hide_parameters=True
        )
        super().__init__(engine, str(path))

    def _connect(self) -> sqlite3.Connection:
        uri = f"{self._path.as_uri()}?mode=rw"
        made = sqlite3.connect(uri, WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True)
        try:
            for pragma in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = ON"):
                made.execute(f"PRAGMA {pragma}")
        except sqlite3.Error:
            made.close()
            raise
        return made

    def read(self) -> AbstractContextManager[Connection]:
        self._require_the_same_file()
        return self._transaction("BEGIN")

    @contextmanager
    def write(self, scope: Scope) -> Iterator[Connection]:
        if not self._writing.acquire(timeout=WAIT_SECONDS):
            raise self._unavailable("database is locked")
        try:
            self._require_the_same_file()
            with self._transaction("BEGIN IMMEDIATE") as connection:
                yield connection
        finally:
            self._writing.release()

    def adopt(self) -> None:
        # Changing the journal mode does not wait for a lock, and another process may be doing the same.
        deadline = time.monotonic() + WAIT_SECONDS
        while True:
            try:
                with self._transaction("PRAGMA journal_mode = WAL"):
                    return
            except StoreUnavailableError as error:
                if "is locked" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.02)

    def scrub(self) -> bool:
        # Zeroing misses the copies that page splits leave behind, and the log holds whole old pages.
        with suppress(StoreUnavailableError), self._writing, self._transaction("VACUUM") as connection:
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]
        return False

    def _require_the_same_file(self) -> None:
        """An open connection would go on committing to a deleted file, and all of that would be lost."""
        with suppress(OSError):
            if os.path.samestat(self._path.stat(), self._file):
                return
        raise self._unavailable("its file was moved, deleted or replaced")


def connect(location: str | os.PathLike[str], *, create: bool) -> Database:
    """Return the database at a path or URL. Raises `InputError` for a URL that is neither kind."""
    text = os.fspath(location)
    scheme, is_url, rest = text.partition("://")
    if is_url and scheme.lower() in _POSTGRES_SCHEMES:
        return Postgres(_postgres_url(text))
    if (is_url and (scheme != "sqlite" or not rest.startswith("/"))) or "password=" in text:
        raise InputError(_FORMS)
    if isinstance(location, str) and not is_url and _CONNECTION_STRING.match(text):
        raise InputError(f"{_FORMS}. This looks like a connection string; if it is a file, put ./ before it")
    path = rest[1:] if is_url else text
    if path.strip() in ("", ":memory:"):
        raise InputError("a store needs a file's path, such as sayso.db")
    return Sqlite(Path(path).expanduser(), create=create)


def _postgres_url(text: str) -> URL:
    # Where a stray @ or : splits a URL wrongly, part of the password would be reported as the host or port.
    with suppress(ValueError, exc.ArgumentError):
        url = make_url(text)
        if text.count("@") <= 1 or "@" in (url.username or ""):
            return url
    raise InputError("the store's URL cannot be read; in a password, write @ as %40")
