"""The browsers that are signed in, so that signing out holds for every process that shares the store.

A session is a row of `sources` that nothing uses: the digest of its cookie, and the time at which it ends.
"""

from sqlalchemy import Connection, select

from sayso.store import cells
from sayso.store.tables import sources

_PREFIX = "session-"
IS_SESSION = sources.c.digest.startswith(_PREFIX)


def begin(connection: Connection, secret: str, seconds: int) -> None:
    now = cells.now()
    held = connection.execute(select(sources).where(IS_SESSION))
    for ended in cells.in_chunks(row.digest for row in held if int(row.content) <= now):
        connection.execute(sources.delete().where(sources.c.digest.in_(ended)))
    connection.execute(sources.insert(), {"digest": _name(secret), "content": b"%d" % (now + seconds * 1000)})


def is_open(connection: Connection, secret: str) -> bool:
    ends = connection.scalar(select(sources.c.content).where(sources.c.digest == _name(secret)))
    return ends is not None and int(ends) > cells.now()


def end(connection: Connection, secret: str) -> None:
    connection.execute(sources.delete().where(sources.c.digest == _name(secret)))


def _name(secret: str) -> str:
    return _PREFIX + cells.digest_of(secret)
