"""The envelope of Jaeger's JSON."""

from collections.abc import Iterator

from sayso.formats.nodes import Node
from sayso.formats.traces.flat import attributes_in
from sayso.formats.traces.spans import Span, time_in


def recognises(record: Node) -> bool:
    return record.has("spanID") and record.has("operation_name")


def read_spans(record: Node) -> Iterator[Span]:
    tags, start = attributes_in(record, "tags"), time_in(record, "start_time")
    logs = [attributes_in(log, "fields") for log in record.children("logs")]
    has_failed = tags.get("error") in (True, "true") or tags.get("otel.status_code") == "ERROR"
    yield Span(
        trace=record.text("traceID"),
        id=record.name("spanID"),
        parent=next(
            (each.name("spanID") for each in record.children("references")), record.name("parentSpanID")
        ),
        name=record.text("operation_name"),
        start=start * 1000,
        end=(start + time_in(record, "duration")) * 1000,
        error=Node(tags).text("otel.status_description") if has_failed else None,
        attributes=tags,
        events=[(str(log.get("event")), log) for log in logs],
    )
