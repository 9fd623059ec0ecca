"""The envelope of one span on its own: as OTLP, the SDKs' exporters, Phoenix, MLflow and Zipkin write it."""

from collections.abc import Iterator, Mapping
from typing import Any

from sayso.formats.json_values import check_depth
from sayso.formats.nodes import Node
from sayso.formats.traces.spans import Span, decoded, time_in

_COLUMN = "attributes."  # A data frame has a column for each attribute.
_FAILED = (2, "2", "ERROR", "STATUS_CODE_ERROR", "STATUSCODE.ERROR")


def recognises(record: Node) -> bool:
    if record.has("trace_id") and record.has("id") and record.has("local_endpoint"):
        return True
    has_id = record.has("span_id", "context.span_id") or _context(record).has("span_id")
    return has_id and any(str(key).startswith("attributes") for key in record.members)


def read_spans(record: Node) -> Iterator[Span]:
    context = _context(record)
    attributes = attributes_in(record, "attributes", "tags") | {
        key.removeprefix(_COLUMN): value
        for key, value in record.members.items()
        if str(key).startswith(_COLUMN)
    }
    if record.has("span_kind"):  # Phoenix takes it out of the attributes.
        attributes.setdefault("openinference.span.kind", record.get("span_kind"))
    start = time_in(record, "start_time_unix_nano", "start_time", "timestamp")
    end = time_in(record, "end_time_unix_nano", "end_time") or start + time_in(record, "duration")
    events = [
        (event.text("name", "event_name"), attributes_in(event, "attributes"))
        for event in record.children("events", "span_events")
    ]
    yield Span(
        trace=context.text("trace_id") or record.text("trace_id", "context.trace_id"),
        id=context.name("span_id") or record.name("span_id", "context.span_id", "id"),
        parent=record.name("parent_span_id", "parent_id")
        or record.object("parent_span_context").name("span_id"),
        name=record.text("name"),
        start=start,
        end=end,
        error=_error(record),
        attributes=attributes,
        events=events,
    )


def attributes_in(holder: Node, *keys: str, depth: int = 0) -> dict[str, Any]:
    """Read attributes that are an object, or a list of keys and values."""
    if isinstance(members := decoded(holder.get(*keys)), Mapping):
        return dict(members)
    return {pair.text("key"): value_in(pair, "value", depth + 1) for pair in holder.children(*keys)}


def value_in(holder: Node, key: str, depth: int = 0) -> Any:
    """Read a plain value, or one that OTLP has wrapped in its type."""
    check_depth(depth)
    if not isinstance(holder.get(key), Mapping):
        return holder.get(key)
    value = holder.child(key)
    if value.has("kvlist_value"):
        return attributes_in(value.child("kvlist_value"), "values", depth=depth)
    if value.has("array_value"):
        items = value.child("array_value").items("values")
        return [value_in(Node({"value": item}), "value", depth + 1) for item in items]
    if isinstance(digits := value.get("int_value"), str) and len(digits) <= 20:
        return int(digits) if digits.removeprefix("-").isdecimal() else digits
    return value.get("string_value", "int_value", "double_value", "bool_value")


def _context(record: Node) -> Node:
    return record.object("context", "span_context")


def _error(record: Node) -> str | None:
    status = record.object("status")
    code = status.get("code", "status_code") or record.get("status_code", "status")
    if (code.upper() if isinstance(code, str) else code) in _FAILED:
        return status.text("message", "description") or record.text("status_message")
    return None
