"""The browsers that are signed in, so that signing out holds for every process that shares the store."""

from sqlalchemy import Connection, select

from sayso.store import cells
from sayso.store.tables import sessions


def begin(connection: Connection, secret: str, seconds: int) -> None:
    now = cells.now()
    connection.execute(sessions.delete().where(sessions.c.ends_at <= now))
    connection.execute(
        sessions.insert(), {"digest": cells.digest_of(secret), "ends_at": now + seconds * 1000}
    )


def is_open(connection: Connection, secret: str) -> bool:
    ends = connection.scalar(select(sessions.c.ends_at).where(sessions.c.digest == cells.digest_of(secret)))
    return ends is not None and ends > cells.now()


def end(connection: Connection, secret: str) -> None:
    connection.execute(sessions.delete().where(sessions.c.digest == cells.digest_of(secret)))
