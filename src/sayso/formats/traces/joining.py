"""Puts traces back together. A collector writes spans as they end, so one trace is spread over lines."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from typing import Any

from sayso.formats.files.row import Row
from sayso.formats.limits import Limits, row_bytes, row_too_large, too_deep
from sayso.formats.nodes import Node
from sayso.formats.runs import NO_GEN_AI, kind_of
from sayso.formats.traces.otlp import LOGS, SPANS, records_in
from sayso.records import InputError

_PATHS = (SPANS, LOGS)
_TIMES = ("start_time_unix_nano", "time_unix_nano", "observed_time_unix_nano")


def join_traces(rows: Iterable[Row], limits: Limits, format: str | None = None) -> Iterator[Row]:
    """Turn each series of exports into one export a trace, in order of start. Other rows pass through.

    A series goes on from file to file, and ends at the next row of another known kind.
    """
    with ExitStack() as stack:
        spool = None
        for row in rows:
            node = Node(row.value if isinstance(row.value, dict) else {})
            kind = kind_of(node, format)
            # An export that comes with a reply, or with an option, is a whole row by its writer's word.
            if kind == "export" and not node.has("verifier_output", "structured"):
                spool = spool or stack.enter_context(closing(_Spool(row, limits)))
                yield from spool.add(row, node)
                continue
            if kind is None and node.has("resource_metrics"):
                continue
            if spool and (kind or isinstance(row.value, list)):
                yield from spool.traces()
                stack.close()
                spool = None
            yield row
        if spool:
            yield from spool.traces()


class _Spool:
    """Spans and log records by trace, in a temporary file."""

    def __init__(self, first: Row, limits: Limits) -> None:
        self._first, self._limits = first.refused(NO_GEN_AI), limits
        self._exports = self._size = 0
        self._database = sqlite3.connect("")
        self._database.executescript(
            "CREATE TABLE records (trace, path, gen_ai_start, size, place, body);"
            "CREATE INDEX by_trace ON records (trace, gen_ai_start, size)"
        )

    def close(self) -> None:
        self._database.close()

    def add(self, row: Row, export: Node) -> Iterator[Row]:
        """Keep all of an export, or none of it and yield why."""
        self._exports += 1
        place = json.dumps([row.source, row.line, row.item])
        try:
            records = [
                self._columns(record, index, place)
                for index, path in enumerate(_PATHS)
                for record in records_in(export, path)
            ]
        except (InputError, RecursionError) as error:
            yield row.refused(too_deep(self._limits) if isinstance(error, RecursionError) else error)
            return
        try:
            self._database.executemany("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?)", records)
        except sqlite3.OperationalError as error:
            raise InputError(f"spans cannot be kept in the temporary folder (TMPDIR): {error}") from error
        self._size += row.size

    def traces(self) -> Iterator[Row]:
        query = "SELECT trace, sum(size) FROM records GROUP BY trace HAVING count(gen_ai_start)"
        [(count, total)] = self._database.execute(
            f"WITH traces (trace, size) AS ({query}) SELECT count(*), sum(size) FROM traces"
        )
        if not count and self._size:
            yield self._first
        for trace, size in self._database.execute(f"{query} ORDER BY min(gen_ai_start), min(rowid)"):
            records = self._database.execute(
                "SELECT place, path, body FROM records WHERE trace = ? ORDER BY rowid", (trace,)
            )
            first = records.fetchone()
            source, line, item = json.loads(first[0])
            if size > row_bytes(self._limits):
                yield Row(source, line, error=row_too_large(self._limits, f"the trace {trace}"), item=item)
            else:
                yield Row(
                    source, line, _export([first, *records]), item=item, size=self._size * size // total
                )

    def _columns(self, record: Node, path: int, place: str) -> tuple[object, ...]:
        body = json.dumps(record.members)
        # Times go beyond SQLite's integers, so they are compared as text of one length.
        start = f"{record.number(*_TIMES) or 0:020}" if '"gen_ai.' in body else None
        return record.text("trace_id") or self._exports, path, start, len(body), place, body


def _export(records: list[tuple[str, int, str]]) -> dict[str, Any]:
    return {
        resources: [{scopes: [{name: [json.loads(body) for _, path, body in records if path == index]}]}]
        for index, (resources, scopes, name) in enumerate(_PATHS)
    }
