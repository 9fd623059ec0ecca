"""Puts traces back together. A collector writes spans as they end, so one trace is spread over lines."""

import json
import sqlite3
from collections.abc import Iterator

from sayso.formats.files.row import Row
from sayso.formats.limits import Limits, row_bytes, row_too_large, too_deep
from sayso.formats.traces.reading import NO_GEN_AI
from sayso.formats.traces.registry import spans_in, step_of
from sayso.formats.traces.spans import Span
from sayso.records import InputError


class TraceSpool:
    """Spans by trace, in a temporary file."""

    def __init__(self, first: Row, limits: Limits) -> None:
        self._first, self._limits = first.refused(NO_GEN_AI), limits
        self._size = 0
        self._database = sqlite3.connect("")
        self._database.executescript(
            "CREATE TABLE spans (trace, step_start, size, place, body);"
            "CREATE INDEX by_trace ON spans (trace, step_start, size)"
        )

    def close(self) -> None:
        self._database.close()

    def add(self, row: Row) -> Iterator[Row]:
        """Keep all of an export, or none of it and yield why."""
        place = json.dumps([row.source, row.line, row.item])
        try:
            spans = [_columns(span, row, place) for span in spans_in(row.value)]
        except (InputError, RecursionError) as error:
            yield row.refused(too_deep(self._limits) if isinstance(error, RecursionError) else error)
            return
        try:
            self._database.executemany("INSERT INTO spans VALUES (?, ?, ?, ?, ?)", spans)
        except sqlite3.OperationalError as error:
            raise InputError(f"spans cannot be kept in the temporary folder (TMPDIR): {error}") from error
        self._size += max(row.size, 1)

    def rows(self) -> Iterator[Row]:
        """Yield a row for each trace, in order of start. Its value is a list of `Span`."""
        query = "SELECT trace, sum(size) FROM spans GROUP BY trace HAVING count(step_start)"
        [(count, total)] = self._database.execute(
            f"WITH traces (trace, size) AS ({query}) SELECT count(*), sum(size) FROM traces"
        )
        if not count and self._size:
            yield self._first
        for trace, size in self._database.execute(f"{query} ORDER BY min(step_start), min(rowid)"):
            found = self._database.execute(
                "SELECT place, body FROM spans WHERE trace = ? ORDER BY rowid", (trace,)
            )
            first = found.fetchone()
            source, line, item = json.loads(first[0])
            if size > row_bytes(self._limits):
                yield Row(source, line, error=row_too_large(self._limits, f"the trace {trace}"), item=item)
            else:
                spans = [Span(**json.loads(body)) for _, body in [first, *found]]
                yield Row(source, line, spans, item=item, size=self._size * size // total)


def _columns(span: Span, row: Row, place: str) -> tuple[object, ...]:
    body = json.dumps(vars(span), default=str)
    # Spans with no trace id belong together only within their row or, in an array, their file.
    trace = span.trace or json.dumps([row.source, None if row.item else row.line])
    return trace, float(span.start or "inf") if step_of(span) else None, len(body), place, body
