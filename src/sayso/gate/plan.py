"""The gate's first half, which is pure: from a run to the requests that a verifier will get."""

from collections.abc import Mapping
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from sayso.claims import NonClaim, derive, single_claim
from sayso.gate.audit import Ledger
from sayso.gate.cited_spans import with_citations
from sayso.gate.excerpts import Source
from sayso.gate.executor import Reading, read_executor_output
from sayso.gate.gatekeeper import Screening, screen
from sayso.gate.port import Claim
from sayso.gate.report import TraceStep
from sayso.gate.run import Run
from sayso.records import value_digest

_NO_ANSWER = Reading(faults=("the output is missing: there is no answer",))


@dataclass(frozen=True)
class Plan:
    """All that is known about a run before any verifier is asked."""

    run: Run
    id: str
    original: str | None
    non_claims: tuple[NonClaim, ...]
    missing_info: tuple[str, ...]
    sources: Mapping[str, Source]
    screening: Screening
    ledger: Ledger
    trace: tuple[TraceStep, ...]


class Stopwatch:
    """Times stages that follow one another."""

    def __init__(self) -> None:
        self._last = perf_counter()

    def step(self, stage: str, outcome: str, **detail: Any) -> TraceStep:
        """End the stage that began when the one before it ended."""
        began, self._last = self._last, perf_counter()
        elapsed = round((self._last - began) * 1000, 3)
        return TraceStep(stage=stage, outcome=outcome, duration_ms=elapsed, detail=detail)


def make_plan(run: Run) -> Plan:
    """Find the run's claims and put them through the Gatekeeper."""
    clock = Stopwatch()
    original = run.output if run.form != "structured" and isinstance(run.output, str) else None
    reading, non_claims = _read_claims(run, original)
    outcome = "unusable" if reading.faults else "ok"
    claims_step = clock.step("claims", outcome, form=run.form, claims=len(reading.claims))

    sources = {piece.id: Source(piece) for piece in run.evidence}
    screening = screen(reading.claims, sources, reading.faults, must_cite=run.form == "structured")
    ledger = Ledger(run.question, run.evidence)
    gatekeeper_step = clock.step("gatekeeper", screening.result.status, evidence=len(sources))

    run_id = run.id or _name_by_content(ledger, original, reading)
    trace = (claims_step, gatekeeper_step)
    return Plan(run, run_id, original, non_claims, reading.missing_info, sources, screening, ledger, trace)


def claims_of(run: Run) -> tuple[Claim, ...]:
    """Return a run's claims exactly as a verifier would get them."""
    return make_plan(run).screening.claims


def _read_claims(run: Run, original: str | None) -> tuple[Reading, tuple[NonClaim, ...]]:
    if run.form == "structured":
        return read_executor_output(run.output), ()
    if original is None or not original.strip():
        return _NO_ANSWER, ()
    if run.form == "claim":
        return Reading((single_claim(original),)), ()
    parts = derive(original, run.evidence, question=run.question)
    only_thought = not parts.claims and all(part.kind == "thinking" for part in parts.non_claims)
    claims = with_citations(parts.claims, run.citations, original) if run.citations else parts.claims
    return _NO_ANSWER if only_thought else Reading(claims), parts.non_claims


def _name_by_content(ledger: Ledger, original: str | None, reading: Reading) -> str:
    said = [[claim.id, claim.text, [[*c.values()] for c in claim.citations]] for claim in reading.claims]
    return "run-" + value_digest([ledger.digest, original or said]).removeprefix("sha256:")[:16]
