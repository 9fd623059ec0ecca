import asyncio

import pytest

pytest.importorskip("opentelemetry.sdk", reason="needs the extra dev")
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

import sayso
from tests.integrations.shop import FALSE, SYSTEM, Numbers

CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
GIVEN = {"evidence": [SYSTEM], "verifier": Numbers()}


@pytest.fixture
def spans(monkeypatch):
    for name in (CAPTURE, "OTEL_SDK_DISABLED"):
        monkeypatch.delenv(name, raising=False)
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "get_tracer_provider", lambda: provider)
    return exporter.get_finished_spans


@pytest.mark.parametrize(
    "check",
    [
        lambda: sayso.check(answer=FALSE, **GIVEN),
        lambda: asyncio.run(sayso.acheck(answer=FALSE, **GIVEN)),
        lambda: list(sayso.check_stream([FALSE], **GIVEN)),
    ],
    ids=["check", "acheck", "stream"],
)
def test_a_check_is_a_span_under_the_current_one_with_counts_and_no_text(spans, check):
    with trace.get_tracer("agent").start_as_current_span("turn"):
        check()
    span, turn = spans()
    assert (span.name, span.parent) == ("sayso check", turn.context)
    result = {
        "gen_ai.evaluation.name": "sayso",
        "gen_ai.evaluation.score.label": "LOW_CONFID",
        "gen_ai.evaluation.score.value": 0,
    }
    assert [(event.name, dict(event.attributes)) for event in span.events] == [
        ("gen_ai.evaluation.result", result)
    ]
    assert result.items() <= dict(span.attributes).items()
    counts = [
        span.attributes[f"sayso.claims.{kind}"]
        for kind in ("supported", "unsupported", "contradicted", "unchecked")
    ]
    assert counts == [1, 1, 0, 0]
    assert not any(word in span.to_json() for word in ("lamp", "Returns"))


def test_the_reasons_are_added_when_text_is_asked_for(spans, monkeypatch):
    monkeypatch.setenv(CAPTURE, "true")
    sayso.check(answer=FALSE, **GIVEN)
    assert (
        spans()[0].attributes["gen_ai.evaluation.explanation"].startswith("The lamp costs $45. (unsupported)")
    )
