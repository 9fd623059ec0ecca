"""Evidence and documents, each kept once however many runs and fields use it."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, bindparam, select, text

from sayso.store import tables
from sayso.store.cells import digest_of, rows_by, to_bytes

LONG_TEXT = 4096
"""From this length on, it pays to avoid sending or writing a text again."""

Entries = list[dict[str, Any]]
"""Evidence in which a `source`, the digest of a text, stands in for that text."""

_INSERT = text("INSERT INTO sources (digest, content) VALUES (:digest, :content) ON CONFLICT DO NOTHING")
_INSERT = _INSERT.bindparams(bindparam("content", type_=tables.sources.c.content.type))


def detach(evidence: Iterable[Mapping[str, Any]], member: str, texts: dict[str, str]) -> Entries:
    """Move each entry's text, its `member`, into `texts`."""
    entries = [dict(entry) for entry in evidence]
    for entry in entries:
        content = entry.pop(member)
        entry["source"] = digest_of(content)
        texts[entry["source"]] = content
    return entries


def attach(entries: Entries, member: str, texts: Mapping[str, str]) -> Entries:
    """Undo `detach`."""
    return [
        {**{key: value for key, value in entry.items() if key != "source"}, member: texts[entry["source"]]}
        for entry in entries
    ]


def digests_in(entries: Entries) -> set[str]:
    return {entry["source"] for entry in entries}


def save(connection: Connection, texts: Mapping[str, str]) -> None:
    long = [digest for digest, content in texts.items() if len(content) >= LONG_TEXT]
    present = rows_by(connection, select(), tables.sources.c.digest, long)
    # In one order, so that two writers never wait for each other.
    if missing := sorted(texts.keys() - present.keys()):
        connection.execute(_INSERT, [{"digest": each, "content": to_bytes(texts[each])} for each in missing])


def load(connection: Connection, digests: Iterable[str]) -> dict[str, str]:
    found = rows_by(connection, select(tables.sources.c.content), tables.sources.c.digest, digests)
    return {digest: rows[0].content.decode("utf-8", "surrogatepass") for digest, rows in found.items()}
