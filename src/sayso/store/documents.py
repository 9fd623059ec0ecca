"""The part of `Store` that works a document at a time."""

from collections.abc import Iterator, Mapping

from sayso.fields import Decision
from sayso.fields.document import DocumentRow
from sayso.store import cells, document_reads, field_reads, field_writes
from sayso.store.database import Database
from sayso.store.errors import NotFoundError
from sayso.store.paging import DEFAULT_LIMIT, Page, Window
from sayso.store.results import DocumentSummary, StoredDocument


class Documents:
    """A document is the fields of one subject or, where they have none, those with the same sources."""

    _database: Database

    def documents(
        self,
        *,
        status: str | None = None,
        flagged_first: bool = False,
        limit: int = DEFAULT_LIMIT,
        after: str | None = None,
        before: str | None = None,
    ) -> Page[DocumentSummary]:
        """Return a page of documents in input order. `status` is `pending` or `done`.

        With `flagged_first`, those with an undecided field that is unsupported or conflicting come first.
        """
        with self._database.read() as connection:
            return document_reads.search(connection, Window(limit, after, before), status, flagged_first)

    def document(self, key: str, part: slice = slice(None)) -> StoredDocument:
        """Return a document with its fields, or with `part` of them. Raises `NotFoundError`."""
        with self._database.read() as connection:
            keys = (
                document_reads.current_keys(connection, key).get(key, []) if cells.KEY.fullmatch(key) else []
            )
            if not (raws := field_reads.load_raw(connection, keys[part])):
                raise NotFoundError("there is no document with this key")
            fields = field_reads.open_all(connection, raws)
        return StoredDocument(key, fields[0].document, fields, len(keys))

    def decide_all(self, decisions: Mapping[str, tuple[Decision, int]]) -> None:
        """`decide` for several fields, each with its decision and its `seen`: all of them or none."""
        with self._database.write("fields") as connection:
            for key, (decision, seen) in decisions.items():
                field = field_reads.load_one(connection, key).without_sources()
                field_writes.decide(connection, key, field, decision, seen)

    def document_rows(self) -> Iterator[DocumentRow]:
        """Yield what people made of every document, in input order, as it was at one moment."""
        with self._database.read() as connection:
            yield from document_reads.rows(connection)
