"""The envelope of OTLP JSON, as a collector or Tempo writes it."""

from collections.abc import Iterator

from sayso.formats.nodes import Node
from sayso.formats.traces import flat
from sayso.formats.traces.spans import Span, time_in


def recognises(record: Node) -> bool:
    batches = record.get("batches")
    is_tempo = isinstance(batches, list) and any(
        isinstance(each, dict) and "resource" in each for each in batches
    )
    return is_tempo or record.has("resource_spans", "resource_logs")


def read_spans(export: Node) -> Iterator[Span]:
    """A log record is read as an event of the span that it names."""
    for resource in export.children("resource_spans", "batches"):
        for scope in resource.children("scope_spans", "instrumentation_library_spans"):
            for record in scope.children("spans"):
                yield from flat.read_spans(record)
    for resource in export.children("resource_logs"):
        for scope in resource.children("scope_logs"):
            yield from map(_read_log, scope.children("log_records"))


def _read_log(record: Node) -> Span:
    body = flat.value_in(record, "body")
    said = flat.attributes_in(record, "attributes") | (body if isinstance(body, dict) else {})
    return Span(
        trace=record.text("trace_id"),
        id=record.text("span_id"),
        start=time_in(record, "time_unix_nano", "observed_time_unix_nano"),
        events=[(record.text("event_name") or str(said.get("event.name")), said)],
    )
