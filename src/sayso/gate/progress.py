"""The gate's work on an answer that is still being written. It does no waiting."""

from collections.abc import Sequence
from dataclasses import replace

from sayso.gate.calls import Profile, make_requests
from sayso.gate.conclusion import Assessment, Composer, assess, conclude, read_outcome
from sayso.gate.plan import Plan, Planner, Stopwatch
from sayso.gate.port import Claim, ClaimRequest
from sayso.gate.replies import Findings
from sayso.gate.report import Report
from sayso.gate.run import Run
from sayso.records import Outcome


class Progress:
    """Keeps what the verifier has said, for as long as each claim stays exactly as it was asked."""

    def __init__(self, run: Run, profile: Profile) -> None:
        self._planner, self._profile = Planner(run), profile
        self._calls: list[tuple[Sequence[Claim], Findings]] = []

    def plan(self, answer: str, *, is_whole: bool) -> tuple[Plan, list[ClaimRequest]]:
        """Return the plan for what is settled of `answer`, and the calls that it still needs."""
        plan = self._planner.plan(answer) if is_whole else self._planner.plan_so_far(answer)
        if is_whole and self._profile.replays:
            self._calls = []  # A replayed reply is about the whole answer.
        self._forget_changed(plan.screening.askable, is_whole)
        asked = {claim.id for claims, _ in self._calls for claim in claims}
        new = tuple(claim for claim in plan.screening.askable if claim.id not in asked)
        return plan, make_requests(plan.run, new, self._profile)

    def receive(self, plan: Plan, requests: Sequence[ClaimRequest], outcomes: Sequence[Outcome]) -> None:
        for request, outcome in zip(requests, outcomes, strict=True):
            self._calls.append((request.claims, read_outcome(request, outcome, plan)))

    def assess(self, plan: Plan) -> Assessment:
        return assess(plan, [found for _, found in self._calls], self._profile.identity)

    def conclude(self, plan: Plan, composer: Composer, clock: Stopwatch) -> Report:
        return conclude(plan, [found for _, found in self._calls], self._profile.identity, composer, clock)

    def _forget_changed(self, askable: Sequence[Claim], is_whole: bool) -> None:
        now = {claim.id: claim for claim in askable}
        calls, self._calls = self._calls, []
        for claims, found in calls:
            same = {claim.id: claim for claim in claims if now.get(claim.id, is_whole or claim) == claim}
            # A verdict is about all the claims of its call, so it cannot outlive one of them.
            if len(same) == len(claims) or (same and not found.verdict and not found.legacy_facts):
                results = [result for result in found.results if result.claim_id in same]
                scores = {name: score for name, score in found.scores.items() if name in same}
                self._calls.append((list(same.values()), replace(found, results=results, scores=scores)))
