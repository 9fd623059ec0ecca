"""Reads OTLP JSON into the GenAI spans of each trace."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from sayso.formats.json_values import check_depth
from sayso.formats.nodes import Node

SPANS = ("resource_spans", "scope_spans", "spans")
LOGS = ("resource_logs", "scope_logs", "log_records")


@dataclass
class Span:
    """A span, with the events that were recorded on it or logged under its id."""

    parent: str | None = None
    start: int = 0
    end: int = 0
    failed: bool = False
    attributes: dict[str, Any] = field(default_factory=dict)
    events: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    """Each event's name, and its attributes and body together."""

    @property
    def operation(self) -> object:
        return self.attributes.get("gen_ai.operation.name")

    @property
    def is_tool(self) -> bool:
        return self.operation == "execute_tool" or (
            not self.operation and "gen_ai.tool.name" in self.attributes
        )


def read_traces(export: Node) -> Iterator[tuple[str, list[Span]]]:
    """Yield each trace's id and its GenAI spans, both in order of their start.

    Spans under a tool's span are left out: the agent saw only what the tool returned.
    """
    traces: defaultdict[str, defaultdict[str, Span]] = defaultdict(lambda: defaultdict(Span))
    for place, node in enumerate(records_in(export, SPANS)):
        span = traces[node.text("trace_id")][node.name("span_id") or f"#{place}"]
        span.parent, span.attributes = node.name("parent_span_id"), _members(node, "attributes")
        span.start = node.number("start_time_unix_nano") or 0
        span.end = node.number("end_time_unix_nano") or span.start
        status = node.child("status").get("code")
        span.failed = status in (2, "STATUS_CODE_ERROR") or "error.type" in span.attributes
        span.attributes.setdefault("error.message", node.child("status").get("message"))
        for event in node.children("events"):
            _add_event(span, event.text("name"), _members(event, "attributes"))
    for node in records_in(export, LOGS):
        span, body = traces[node.text("trace_id")][node.text("span_id")], _value(node.child("body"))
        said = _members(node, "attributes") | (body if isinstance(body, dict) else {})
        span.start = span.start or node.number("time_unix_nano", "observed_time_unix_nano") or 0
        _add_event(span, node.text("event_name") or str(said.get("event.name")), said)

    found = [(name, spans) for name, by_id in traces.items() if (spans := _agents_own(by_id))]
    yield from sorted(found, key=lambda trace: trace[1][0].start)


def records_in(export: Node, path: tuple[str, str, str]) -> Iterator[Node]:
    """Yield an export's `SPANS` or `LOGS`."""
    resources, scopes, records = path
    for resource in export.children(resources):
        for scope in resource.children(scopes):
            yield from scope.children(records)


def _add_event(span: Span, name: str, said: dict[str, Any]) -> None:
    if name == "gen_ai.client.inference.operation.details":
        span.attributes = said | span.attributes
    elif name.startswith("gen_ai.") and name.endswith((".message", ".choice")):
        span.events.append((name, said))


def _agents_own(spans: dict[str, Span]) -> list[Span]:
    children = defaultdict(list)
    for name, span in spans.items():
        children[span.parent].append(name)
    pending = [child for name, span in spans.items() if span.is_tool for child in children[name]]
    inside_tools = set()
    while pending:
        if (name := pending.pop()) not in inside_tools:
            inside_tools.add(name)
            pending += children[name]
    own = [
        span
        for name, span in spans.items()
        if name not in inside_tools
        and (span.events or any(key.startswith("gen_ai.") for key in span.attributes))
    ]
    return sorted(own, key=lambda span: span.start)


def _members(holder: Node, key: str, depth: int = 0) -> dict[str, Any]:
    return {pair.text("key"): _value(pair.child("value"), depth + 1) for pair in holder.children(key)}


def _value(value: Node, depth: int = 0) -> Any:
    check_depth(depth)
    if value.has("kvlist_value"):
        return _members(value.child("kvlist_value"), "values", depth)
    if value.has("array_value"):
        return [_value(item, depth + 1) for item in value.child("array_value").children("values")]
    if isinstance(digits := value.get("int_value"), str) and len(digits) <= 20:
        return int(digits) if digits.removeprefix("-").isdecimal() else digits
    return value.get("string_value", "int_value", "double_value", "bool_value")
