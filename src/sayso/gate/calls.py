"""Splits a run's claims across calls and makes them, plain or async."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from sayso.gate.port import Claim, ClaimRequest, ReplayRequest
from sayso.gate.run import Run
from sayso.records import (
    InputError,
    Outcome,
    VerifierIdentity,
    acall_verifier,
    aprepare_verifier,
    call_verifier,
    identify,
    prepare_verifier,
)
from sayso.records.errors import PreparationFailedError
from sayso.records.port import member_of

DEFAULT_CLAIMS_PER_CALL = 8
TIMEOUTS_BEFORE_GIVING_UP = 3

OnProgress = Callable[[float], None]
"""Is told, after each call, what share of a run's calls is done."""

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Profile:
    """What a claim verifier declares about itself."""

    identity: VerifierIdentity
    claims_per_call: int
    max_concurrency: int
    replays: bool


def profile_of(verifier: object) -> Profile:
    """Read a verifier's declarations. Raises `InputError` if it is not a usable claim verifier."""
    identity = identify(verifier)
    if not callable(member_of(verifier, "check_claims")):
        raise InputError(
            f"the verifier {identity.id!r} cannot check answers: it has no check_claims() method"
        )
    return Profile(
        identity,
        _count(verifier, "claims_per_call", DEFAULT_CLAIMS_PER_CALL),
        _count(verifier, "max_concurrency", 1),
        member_of(verifier, "replays") is True,
    )


def _count(verifier: object, name: str, default: int) -> int:
    declared = member_of(verifier, name)
    if declared is None:
        return default
    if type(declared) is not int or declared < 1:
        raise InputError(f"a verifier's {name} must be a whole number, 1 or more")
    return declared


def make_requests(run: Run, claims: tuple[Claim, ...], profile: Profile) -> list[ClaimRequest]:
    """Divide the claims that passed the Gatekeeper among calls."""
    size = profile.claims_per_call
    if profile.replays and claims:
        return [ReplayRequest(run.question, claims, run.evidence, run.verifier_output)]
    return [
        ClaimRequest(run.question, claims[i : i + size], run.evidence) for i in range(0, len(claims), size)
    ]


def _collect(outcomes: Iterable[Outcome], expected: int, on_progress: OnProgress | None) -> list[Outcome]:
    collected = []
    for outcome in outcomes:
        collected.append(outcome)
        if on_progress:
            on_progress(len(collected) / expected)
    return collected


class Calls:
    """One run's calls. After a few timeouts in a row, those not yet made time out without a wait."""

    def __init__(self, verifier: object, profile: Profile, timeout_ms: float) -> None:
        self._verifier = verifier
        self._profile = profile
        self._timeout_ms = timeout_ms
        self._timeouts_in_a_row = 0

    def make(self, requests: Sequence[ClaimRequest], on_progress: OnProgress | None = None) -> list[Outcome]:
        """Return an outcome for each request. Raises only the verifier's own `VerifierUnavailableError`."""
        if not requests:
            return []
        try:
            prepare_verifier(self._verifier)
        except PreparationFailedError as error:
            return self._unprepared(error, requests)
        workers = min(self._profile.max_concurrency, len(requests))
        if workers == 1:
            return _collect(map(self._call, requests), len(requests), on_progress)

        from concurrent.futures import ThreadPoolExecutor
        from contextvars import copy_context

        pool, context = ThreadPoolExecutor(workers), copy_context()
        try:
            outcomes = pool.map(lambda request: context.copy().run(self._call, request), requests)
            return _collect(outcomes, len(requests), on_progress)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    async def amake(self, requests: Sequence[ClaimRequest]) -> list[Outcome]:
        """`make` without blocking the caller's loop."""
        import asyncio

        if not requests:
            return []
        try:
            await aprepare_verifier(self._verifier)
        except PreparationFailedError as error:
            return self._unprepared(error, requests)
        places = asyncio.Semaphore(self._profile.max_concurrency)

        async def in_turn(request: ClaimRequest) -> Outcome:
            async with places:
                return await self._acall(request)

        return await asyncio.gather(*map(in_turn, requests))

    def _call(self, request: ClaimRequest) -> Outcome:
        if self._has_given_up():
            return Outcome(failure="timeout")
        return self._note(call_verifier(self._verifier, "check_claims", request, timeout_ms=self._timeout_ms))

    async def _acall(self, request: ClaimRequest) -> Outcome:
        if self._has_given_up():
            return Outcome(failure="timeout")
        outcome = await acall_verifier(self._verifier, "check_claims", request, timeout_ms=self._timeout_ms)
        return self._note(outcome)

    def _has_given_up(self) -> bool:
        return self._timeouts_in_a_row >= TIMEOUTS_BEFORE_GIVING_UP

    def _note(self, outcome: Outcome) -> Outcome:
        self._timeouts_in_a_row = self._timeouts_in_a_row + 1 if outcome.failure == "timeout" else 0
        return outcome

    def _unprepared(self, error: PreparationFailedError, requests: Sequence[ClaimRequest]) -> list[Outcome]:
        """Only a verifier that says it is unavailable stops the check. This failure is an abstention."""
        logger.warning("%s", error)
        return [Outcome(failure="error" if error.__cause__ else "timeout")] * len(requests)
