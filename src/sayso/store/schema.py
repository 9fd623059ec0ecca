"""Recognises a store, and brings an empty or older one up to date."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect

from sayso.store.database import Database
from sayso.store.errors import StoreError
from sayso.store.tables import metadata

if TYPE_CHECKING:
    from alembic.config import Config

REVISIONS = ("sayso_0001", "sayso_0002", "sayso_0003")
"""Oldest first. Listed here so that opening a current store does not import Alembic."""


def bring_up_to_date(database: Database, *, create: bool) -> None:
    """Raise `StoreError`, having written nothing, unless this is our store or an empty database."""
    with database.read() as connection:
        revision = _revision(connection, database.name)
    if revision == REVISIONS[-1]:
        return
    if revision is None and not create:
        raise StoreError(f"there is no store at {database.name}: the database is empty")
    from alembic.command import upgrade

    database.adopt()
    with database.write("everything") as connection:
        # Another process may have done it while this one waited for the lock.
        if _revision(connection, database.name) != REVISIONS[-1]:
            upgrade(alembic_config(connection), "head")


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    return config


def _revision(connection: Connection, name: str) -> str | None:
    tables = set(inspect(connection).get_table_names())
    found: list[str] = []
    if "alembic_version" in tables:
        found += connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalars()
    if len(found) == 1 and found[0] in REVISIONS:
        return found[0]
    if found and (str(found[0]).startswith("sayso_") or "source_uses" in tables):
        raise StoreError(f"{name} was written by a newer version of Sayso, and is untouched: upgrade Sayso")
    # A server's database may hold others' tables, such as an extension's. A file that does is not ours.
    in_the_way = tables if connection.dialect.name == "sqlite" else tables & set(metadata.tables)
    if found or in_the_way:
        raise StoreError(f"{name} is not a Sayso store: it holds another program's tables, and is untouched")
    return None
