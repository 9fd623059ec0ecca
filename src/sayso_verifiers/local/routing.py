"""Sends each claim to the model that can read both it and its evidence."""

from collections.abc import Callable
from dataclasses import dataclass

from sayso.gate.port import Claim, ClaimRequest
from sayso.records import VerifierUnavailableError
from sayso_verifiers.checks import Case, run_checks
from sayso_verifiers.checks.findings import LONGEST_CLAIM, abstention, settled
from sayso_verifiers.local.judging import Judge, Reply
from sayso_verifiers.model.turns import stop_if_abandoned, turn
from sayso_verifiers.rules import RulesVerifier


@dataclass(frozen=True)
class Router:
    rules: RulesVerifier
    english: Judge
    multilingual: Callable[[], Judge]
    """It may take minutes the first time, and raises `VerifierUnavailableError` without its model."""

    def check(self, request: ClaimRequest) -> list[Reply]:
        with turn():
            read = [self._read(claim, request) for claim in request.claims]
            cases = [each for each in read if isinstance(each, Case)]
            replies = [each for each in read if not isinstance(each, Case)]
            replies += self.english.check([case for case in cases if not case.is_multilingual])
        if others := [case for case in cases if case.is_multilingual]:
            replies += self._check_others(others, request)
        by_id = {reply["claim_id"]: reply for reply in replies}
        return [by_id[claim.id] for claim in request.claims]

    def _read(self, claim: Claim, request: ClaimRequest) -> Case | Reply:
        stop_if_abandoned()
        if len(claim.text) > LONGEST_CLAIM:
            return abstention(claim, "the claim is too long to read whole")
        case = Case(claim, request, self.rules.conventions)
        # An invented id or link is not worth a download.
        if case.is_multilingual and (found := settled(case, run_checks(case))):
            return {**found, "score": 0.0}
        return case

    def _check_others(self, cases: list[Case], request: ClaimRequest) -> list[Reply]:
        try:
            judge = self.multilingual()
        except VerifierUnavailableError as error:
            with turn():
                return [self._without_a_model(case.claim, request, str(error)) for case in cases]
        with turn():
            return judge.check(cases)

    def _without_a_model(self, claim: Claim, request: ClaimRequest, why: str) -> Reply:
        by_rule = self.rules.check(claim, request)
        if "verification" in by_rule:
            return by_rule
        return {"claim_id": claim.id, "abstain_reason": "error", "detail": why}
