"""LangSmith: a run, with its children or as a post and a patch, and its SDKs' attributes."""

from collections.abc import Iterator

from sayso.formats.nodes import Node
from sayso.formats.traces.spans import Attributes, Span, Step, StepKind, time_in

_KINDS: dict[str, StepKind] = {"llm": "model", "tool": "tool", "retriever": "retrieval", "chain": "other"}


def recognises(record: Node) -> bool:
    return record.has("run_type", "dotted_order") or (
        record.get("operation") == "patch" and record.has("outputs")
    )


def read_spans(record: Node) -> Iterator[Span]:
    pending: list[tuple[Node, Span]] = [(record, Span())]
    while pending:
        run, above = pending.pop()
        span = Span(
            trace=run.text("trace_id") or above.trace or ("" if run.get("parent_run_id") else run.text("id")),
            id=run.name("id", "run_id"),
            parent=run.name("parent_run_id") or above.id,
            name=run.text("name"),
            start=time_in(run, "start_time"),
            end=time_in(run, "end_time"),
            error=run.text("error") if run.get("error") or run.get("status") == "error" else None,
            attributes={
                "langsmith.span.kind": run.get("run_type"),
                "gen_ai.prompt": run.get("inputs"),
                "gen_ai.completion": run.get("outputs"),
            },
        )
        yield span
        pending += [(child, span) for child in run.children("child_runs")][::-1]


def read_step(span: Span) -> Step | None:
    said = Attributes(span.attributes)
    kind = _KINDS.get((said.name("langsmith.span.kind") or "").lower())
    return Step(kind, said.get("gen_ai.prompt"), said.get("gen_ai.completion")) if kind else None
