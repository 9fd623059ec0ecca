"""The formats of traces. To add one, write its module and give it a line in `TRACE_FORMATS`.

A module is an envelope, a convention or both. An envelope has `recognises(record)` and `read_spans(record)`:
it turns what a tool saves into spans. A convention has `read_step(span)`: it says what a span's attributes
mean. Every convention is read in every envelope.
"""

from collections.abc import Iterator
from dataclasses import fields
from types import ModuleType
from typing import Protocol, runtime_checkable

from sayso.formats.json_values import members_of
from sayso.formats.nodes import Node
from sayso.formats.traces import (
    flat,
    google_adk,
    jaeger,
    langfuse,
    langsmith,
    mlflow,
    openinference,
    openllmetry,
    otel,
    otlp,
    vercel,
)
from sayso.formats.traces.spans import Span, Step

# Where a span follows several conventions, the first that has a value gives it.
TRACE_FORMATS: dict[str, ModuleType] = {
    "otlp": otlp,
    "jaeger": jaeger,
    "langfuse": langfuse,
    "langsmith": langsmith,
    "mlflow": mlflow,
    "spans": flat,
    "google-adk": google_adk,
    "otel": otel,
    "openinference": openinference,
    "openllmetry": openllmetry,
    "vercel": vercel,
}


@runtime_checkable
class Envelope(Protocol):
    def recognises(self, record: Node) -> bool: ...

    def read_spans(self, record: Node) -> Iterator[Span]: ...


@runtime_checkable
class Convention(Protocol):
    def read_step(self, span: Span) -> Step | None: ...


_ENVELOPES: list[Envelope] = [each for each in TRACE_FORMATS.values() if isinstance(each, Envelope)]
_CONVENTIONS: list[Convention] = [each for each in TRACE_FORMATS.values() if isinstance(each, Convention)]
_DEEPEST_WRAPPING = 6


def envelope_of(record: Node) -> Envelope | None:
    return next((envelope for envelope in _ENVELOPES if envelope.recognises(record)), None)


def records_in(value: object, where: str = "", depth: int = 0) -> Iterator[tuple[Envelope, Node]]:
    """Find the records of any envelope, in whatever lists and objects wrap them, such as a session's."""
    if depth > _DEEPEST_WRAPPING:
        return
    if isinstance(value, list | tuple):
        for index, item in enumerate(value):
            yield from records_in(item, f"{where}[{index}]", depth + 1)
    elif (members := members_of(value)) is not None:
        if envelope := envelope_of(record := Node(members, where)):
            yield envelope, record
            return
        for key, member in members.items():
            yield from records_in(member, record.place(str(key)), depth + 1)


def spans_in(value: object) -> Iterator[Span]:
    """Yield the spans of an export. Raises `InputError`, naming the field at fault."""
    for envelope, record in records_in(value):
        yield from envelope.read_spans(record)


def step_of(span: Span) -> Step | None:
    """Return what a span stands for, unless it has nothing to do with a model."""
    steps = [step for convention in _CONVENTIONS if (step := convention.read_step(span))]
    if not steps:
        return None
    steps.sort(key=lambda step: step.kind == "other")
    for field in fields(Step):
        values = (getattr(step, field.name) for step in steps)
        setattr(steps[0], field.name, next((value for value in values if value is not None), None))
    return steps[0]
