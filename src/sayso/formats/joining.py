"""Gathers the rows that are only parts of an input: a trace's spans, and a session's lines."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace

from sayso.formats.files.row import Row
from sayso.formats.kinds import kind_of
from sayso.formats.limits import Limits, row_bytes, row_too_large
from sayso.formats.nodes import Node
from sayso.formats.sessions.registry import LineFormat, session_format_of
from sayso.formats.traces.joining import TraceSpool
from sayso.formats.traces.registry import envelope_of


def join_rows(rows: Iterable[Row], limits: Limits, format: str | None = None) -> Iterator[Row]:
    """Yield one row for each trace and each session. Other rows pass through."""
    return _join_traces(_join_sessions(rows, limits, format), limits, format)


def _node(row: Row) -> Node:
    return Node(row.value if isinstance(row.value, dict) else {})


def _join_traces(rows: Iterable[Row], limits: Limits, format: str | None) -> Iterator[Row]:
    """A series of exports goes on from file to file, and ends at the next row of another known kind."""
    with ExitStack() as stack:
        spool = None
        for row in rows:
            node = _node(row)
            kind = kind_of(node, format)
            if kind == "export" and not _is_whole(node):
                spool = spool or stack.enter_context(closing(TraceSpool(row, limits)))
                yield from spool.add(row)
                continue
            if kind is None and node.has("resource_metrics"):
                continue
            if spool and (kind or isinstance(row.value, list)):
                yield from spool.rows()
                stack.close()
                spool = None
            yield row
        if spool:
            yield from spool.rows()


def _is_whole(export: Node) -> bool:
    """An export that comes with a reply, an option or a name is a whole row by its writer's word."""
    is_named = export.has("id") and (export.has("resource_spans", "resource_logs") or not envelope_of(export))
    return is_named or export.has("verifier_output", "structured")


def _join_sessions(rows: Iterable[Row], limits: Limits, format: str | None) -> Iterator[Row]:
    """A session ends with its file, where another begins, or at a row of another known kind."""
    session = None
    for row in rows:
        node = _node(row)
        kind = kind_of(node, format)
        found = session_format_of(node) if kind == "session" else None
        if session and session.ends_before(row, node, found or kind):
            yield from session.rows()
            session = None
        if found and not session and isinstance(found, LineFormat):
            session = _Session(row, found, limits)
        if session and not row.error:
            session.add(row, node)
        else:
            yield row
    yield from session.rows() if session else ()


class _Session:
    def __init__(self, first: Row, format: LineFormat, limits: Limits) -> None:
        self._first, self._format, self._limits = first, format, limits
        self._records: list[object] = []
        self._name: str | None = None
        self._size = 0

    def ends_before(self, row: Row, node: Node, kind: object) -> bool:
        if row.source != self._first.source or isinstance(row.value, list):
            return True
        if kind is not self._format:
            return kind is not None
        # A fork's first two lines name it and the session that it came from.
        is_under_way = bool(self._name) and len(self._records) > 1
        return is_under_way and self._format.session_begun_by(node) not in (None, self._name)

    def add(self, row: Row, node: Node) -> None:
        self._name = self._name or self._format.session_begun_by(node)
        self._size += row.size
        if self._size <= row_bytes(self._limits):
            self._records.append(row.value)

    def rows(self) -> Iterator[Row]:
        row = replace(self._first, value=self._records, size=self._size)
        yield (
            row
            if self._size <= row_bytes(self._limits)
            else row.refused(row_too_large(self._limits, "the session"))
        )
