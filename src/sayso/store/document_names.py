"""What a document is called."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from sqlalchemy import Connection, func, select

from sayso.store import cells
from sayso.store.tables import sources

if TYPE_CHECKING:
    from sayso.store.field_reads import RawField

_FILE_NAME = re.compile(r".+\.[A-Za-z][A-Za-z0-9]{0,7}(-[0-9]+)?")
_OPENING_BYTES, _OPENING_CHARACTERS = 400, 60


def names_of(connection: Connection, raws: Sequence["RawField"]) -> list[str]:
    """Name each field's document: by its subject, its given name, its files, or else how its text opens."""
    with cells.undamaged("a field"):
        given = [_given_name(raw) for raw in raws]
        texts = [raw.field["candidates"][0]["evidence"][0]["source"] for raw in raws]
    unnamed = {digest for digest, name in zip(texts, given, strict=True) if not name}
    query = select(func.substr(sources.c.content, 1, _OPENING_BYTES))
    openings = cells.rows_by(connection, query, sources.c.digest, unnamed)
    return [
        name or f"{_first_line(b''.join(row[0] or b'' for row in openings[digest]))} ({raw.document[:6]})"
        for raw, name, digest in zip(raws, given, texts, strict=True)
    ]


def _given_name(raw: "RawField") -> str:
    files = (
        each["id"] for each in raw.field["candidates"][0]["evidence"] if _FILE_NAME.fullmatch(each["id"])
    )
    return raw.field.get("subject") or raw.field.get("document") or ", ".join(files)


def _first_line(opening: bytes) -> str:
    line = " ".join(opening.decode(errors="ignore").strip().partition("\n")[0].split()) or "Text"
    return line if len(line) <= _OPENING_CHARACTERS else line[:_OPENING_CHARACTERS] + "…"
