"""MLflow Tracing: a trace as `to_json` writes it, and its attributes, which are all JSON text."""

from collections.abc import Iterator
from dataclasses import replace

from sayso.formats.nodes import Node
from sayso.formats.traces import flat
from sayso.formats.traces.spans import Attributes, Span, Step, StepKind, unquoted

_KINDS: dict[str, StepKind] = {
    "LLM": "model",
    "CHAT_MODEL": "model",
    "TOOL": "tool",
    "RETRIEVER": "retrieval",
}


def recognises(record: Node) -> bool:
    return record.has("info") and record.object("data").has("spans")


def read_spans(trace: Node) -> Iterator[Span]:
    name = trace.object("info").name("trace_id", "request_id")
    for record in trace.child("data").children("spans"):
        yield from (replace(span, trace=name or span.trace) for span in flat.read_spans(record))


def read_step(span: Span) -> Step | None:
    said = Attributes(span.attributes)
    kind = unquoted(said.name("mlflow.spanType"))
    if kind in (None, "EMBEDDING"):
        return None
    given, gave = said.get("mlflow.spanInputs"), said.get("mlflow.spanOutputs")
    return Step(_KINDS.get(kind, "other"), given, None if gave == "null" else gave)
