"""Tells OpenTelemetry of each check, in the GenAI convention for evaluations."""

import os
import sys
import time
from collections import Counter

from sayso.gate import Report
from sayso.gate.labels import SUPPORTED

_CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"


def trace_check(report: Report) -> None:
    """Add a span, under the current one, for a check that has just ended."""
    # A program that has not imported the API has no tracer, and should not wait for the import.
    if "opentelemetry.trace" not in sys.modules:
        return
    from opentelemetry import trace

    from sayso import __version__

    began = time.time_ns() - int(sum(step.duration_ms for step in report.trace) * 1e6)
    span = trace.get_tracer("sayso", __version__).start_span("sayso check", start_time=began)
    if span.is_recording():
        result = _result(report)
        span.set_attributes({**result, **_counts(report)})
        span.add_event("gen_ai.evaluation.result", result)
    span.end()


def _result(report: Report) -> dict[str, str | float]:
    result: dict[str, str | float] = {
        "gen_ai.evaluation.name": "sayso",
        "gen_ai.evaluation.score.label": report.verdict,
        "gen_ai.evaluation.score.value": float(report.verdict == "PASS"),
    }
    wants_text = os.environ.get(_CAPTURE, "").lower() in ("true", "span_only", "span_and_event")
    if wants_text and report.retry_context:
        problems = report.retry_context.problems
        lines = (f"{problem.claim_text or ''} ({problem.kind}): {problem.detail}" for problem in problems)
        result["gen_ai.evaluation.explanation"] = "\n".join(line.lstrip() for line in lines)
    return result


def _counts(report: Report) -> dict[str, str | int]:
    found = report.self_evaluation
    labels = Counter(check.verification for check in found.claim_checks)
    supported = sum(labels[label] for label in SUPPORTED)
    verifier = (
        {"sayso.verifier.id": found.verifier.id, "sayso.verifier.version": found.verifier.version}
        if found.verifier
        else {}
    )
    return {
        "sayso.report.id": report.id,
        **verifier,
        "sayso.claims.supported": supported,
        "sayso.claims.contradicted": labels["contradicted"],
        "sayso.claims.unsupported": labels.total() - supported - labels["contradicted"],
        "sayso.claims.unchecked": len(found.unchecked),
    }
