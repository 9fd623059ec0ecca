"""The gate's first half, which is pure: from a run to the requests that a verifier will get."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from time import perf_counter
from typing import Any

from sayso.claims import Cutter, NonClaim, single_claim
from sayso.claims.settling import whole_words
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
    settled: int
    """How much of `original` the claims and other parts cover."""


class Stopwatch:
    """Times stages that follow one another."""

    def __init__(self) -> None:
        self._last = perf_counter()

    def step(self, stage: str, outcome: str, **detail: Any) -> TraceStep:
        """End the stage that began when the one before it ended."""
        began, self._last = self._last, perf_counter()
        elapsed = round((self._last - began) * 1000, 3)
        return TraceStep(stage=stage, outcome=outcome, duration_ms=elapsed, detail=detail)


class Planner:
    """Plans for one run's evidence, which it reads once however often the output changes."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._cutter = Cutter(run.evidence, run.question)
        self._sources = {piece.id: Source(piece) for piece in run.evidence}

    def plan(self, output: object) -> Plan:
        """Find the output's claims and put them through the Gatekeeper."""
        clock, run = Stopwatch(), replace(self._run, output=output)
        original = output if run.form != "structured" and isinstance(output, str) else None
        return self._screen(run, original, *self._read_claims(run, original), len(original or ""), clock)

    def plan_so_far(self, prose: str) -> Plan:
        """The plan for as much of an unfinished answer as is settled."""
        clock, original = Stopwatch(), whole_words(prose)
        parts, settled = self._cutter.cut_so_far(original)
        return self._screen(self._run, original, Reading(parts.claims), parts.non_claims, settled, clock)

    @cached_property
    def _ledger(self) -> Ledger:
        return Ledger(self._run.question, self._run.evidence)

    def _read_claims(self, run: Run, original: str | None) -> tuple[Reading, tuple[NonClaim, ...]]:
        if run.form == "structured":
            return read_executor_output(run.output), ()
        if original is None or not original.strip():
            return _NO_ANSWER, ()
        if run.form == "claim":
            return Reading((single_claim(original),)), ()
        parts = self._cutter.cut(original)
        only_thought = not parts.claims and all(part.kind == "thinking" for part in parts.non_claims)
        claims = with_citations(parts.claims, run.citations, original) if run.citations else parts.claims
        return _NO_ANSWER if only_thought else Reading(claims), parts.non_claims

    def _screen(
        self,
        run: Run,
        original: str | None,
        reading: Reading,
        others: tuple[NonClaim, ...],
        settled: int,
        clock: Stopwatch,
    ) -> Plan:
        outcome = "unusable" if reading.faults else "ok"
        claims_step = clock.step("claims", outcome, form=run.form, claims=len(reading.claims))
        sources, ledger = self._sources, self._ledger
        screening = screen(reading.claims, sources, reading.faults, must_cite=run.form == "structured")
        trace = (claims_step, clock.step("gatekeeper", screening.result.status, evidence=len(sources)))
        run_id = run.id or _name_by_content(ledger, original, reading)
        missing = reading.missing_info
        return Plan(run, run_id, original, others, missing, sources, screening, ledger, trace, settled)


def make_plan(run: Run) -> Plan:
    """Find the run's claims and put them through the Gatekeeper."""
    return Planner(run).plan(run.output)


def claims_of(run: Run) -> tuple[Claim, ...]:
    """Return a run's claims exactly as a verifier would get them."""
    return make_plan(run).screening.claims


def _name_by_content(ledger: Ledger, original: str | None, reading: Reading) -> str:
    said = [[claim.id, claim.text, [[*c.values()] for c in claim.citations]] for claim in reading.claims]
    return "run-" + value_digest([ledger.digest, original or said]).removeprefix("sha256:")[:16]
