"""Langfuse: a trace as its page or its API gives it, an observation, and its SDKs' attributes."""

from collections.abc import Iterator, Mapping

from sayso.formats.nodes import Node
from sayso.formats.traces.spans import Attributes, Span, Step, StepKind, decoded, time_in

_KINDS: dict[str, StepKind] = {"generation": "model", "tool": "tool", "retriever": "retrieval"}
_FRAMES = ("span", "agent", "chain")
_TYPES = (*_KINDS, *_FRAMES, "event", "embedding", "evaluator", "guardrail")


def recognises(record: Node) -> bool:
    if isinstance(record.get("observations"), list):
        return record.has("trace", "timestamp", "project_id")
    is_typed = record.text("type").lower() in _TYPES and not record.has("span_id")
    return is_typed and record.has("trace_id") and record.has("start_time")


def read_spans(record: Node) -> Iterator[Span]:
    if not record.has("observations"):
        yield _read_observation(record)
        return
    trace = record.object("trace") or record
    name = trace.text("id")
    yield Span(name, name, None, trace.text("name"), attributes=_as_attributes(trace, "span"))
    if any(isinstance(each, str) for each in record.items("observations")):
        raise record.fault("observations", "holds only ids: export each trace with its observations")
    for observation in record.children("observations"):
        span = _read_observation(observation)
        span.trace, span.parent = name, span.parent or name
        yield span


def read_step(span: Span) -> Step | None:
    said = Attributes(span.attributes)
    kind = (said.name("langfuse.observation.type") or "").lower()
    # Before embeddings had a type of their own they were generations.
    if kind not in (*_KINDS, *_FRAMES) or (kind == "generation" and "embedding" in span.name.lower()):
        return None
    given, gave = said.get("langfuse.observation.input"), said.get("langfuse.observation.output")
    return Step(_KINDS.get(kind, "other"), given, gave)


def _read_observation(record: Node) -> Span:
    metadata = decoded(record.get("metadata"))
    # A span that came over OpenTelemetry keeps here whatever Langfuse did not map.
    kept = decoded(metadata.get("attributes")) if isinstance(metadata, Mapping) else None
    return Span(
        trace=record.text("trace_id"),
        id=record.name("id"),
        parent=record.name("parent_observation_id"),
        name=record.text("name"),
        start=time_in(record, "start_time"),
        end=time_in(record, "end_time"),
        error=record.text("status_message") if record.get("level") == "ERROR" else None,
        attributes=(kept if isinstance(kept, dict) else {}) | _as_attributes(record, record.text("type")),
    )


def _as_attributes(record: Node, kind: str) -> dict[str, object]:
    said = {"type": kind, "input": record.get("input"), "output": record.get("output")}
    return {f"langfuse.observation.{key}": value for key, value in said.items()}
