"""The whole gate. The plain and async forms differ only in how they wait."""

from collections.abc import Sequence

from sayso.gate.calls import Calls, OnProgress, make_requests, profile_of
from sayso.gate.conclusion import Composer, conclude, read_outcome
from sayso.gate.plan import Plan, Stopwatch, make_plan
from sayso.gate.port import ClaimRequest
from sayso.gate.replies import Findings
from sayso.gate.report import Report
from sayso.gate.run import Run
from sayso.records import Outcome, check_timeout


def run_gate(
    run: Run,
    verifier: object,
    composer: Composer,
    *,
    timeout_ms: float,
    on_progress: OnProgress | None = None,
) -> Report:
    """Check one run. A verifier's failure leaves claims unchecked and is never raised.

    Raises `InputError` for an unusable verifier or timeout, and `VerifierUnavailableError` if the verifier's
    `prepare()` does.
    """
    check_timeout(timeout_ms)
    profile, plan = profile_of(verifier), make_plan(run)
    requests, clock = make_requests(run, plan.screening.askable, profile), Stopwatch()
    outcomes = Calls(verifier, profile, timeout_ms).make(requests, on_progress)
    return conclude(plan, _read(plan, requests, outcomes), profile.identity, composer, clock)


async def arun_gate(run: Run, verifier: object, composer: Composer, *, timeout_ms: float) -> Report:
    """`run_gate` without blocking the caller's loop, even on a long answer or large evidence."""
    from asyncio import to_thread

    check_timeout(timeout_ms)
    profile, plan = profile_of(verifier), await to_thread(make_plan, run)
    requests, clock = make_requests(run, plan.screening.askable, profile), Stopwatch()
    outcomes = await Calls(verifier, profile, timeout_ms).amake(requests)
    findings = await to_thread(_read, plan, requests, outcomes)
    return await to_thread(conclude, plan, findings, profile.identity, composer, clock)


def _read(plan: Plan, requests: Sequence[ClaimRequest], outcomes: Sequence[Outcome]) -> list[Findings]:
    return [read_outcome(request, outcome, plan) for request, outcome in zip(requests, outcomes, strict=True)]
