"""The whole gate. The plain and async forms differ only in how they wait."""

from sayso.gate.calls import Calls, OnProgress, make_requests, profile_of
from sayso.gate.conclusion import Composer, conclude
from sayso.gate.plan import Stopwatch, make_plan
from sayso.gate.report import Report
from sayso.gate.run import Run
from sayso.records import check_timeout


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
    requests, clock = make_requests(plan, profile), Stopwatch()
    outcomes = Calls(verifier, profile, timeout_ms).make(requests, on_progress)
    return conclude(plan, list(zip(requests, outcomes, strict=True)), profile.identity, composer, clock)


async def arun_gate(run: Run, verifier: object, composer: Composer, *, timeout_ms: float) -> Report:
    """`run_gate` without blocking the caller's loop, even on a long answer or large evidence."""
    from asyncio import to_thread

    check_timeout(timeout_ms)
    profile, plan = profile_of(verifier), await to_thread(make_plan, run)
    requests, clock = make_requests(plan, profile), Stopwatch()
    outcomes = await Calls(verifier, profile, timeout_ms).amake(requests)
    calls = list(zip(requests, outcomes, strict=True))
    return await to_thread(conclude, plan, calls, profile.identity, composer, clock)
