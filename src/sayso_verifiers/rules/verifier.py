"""The `rules` verifier: no model and no download."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from sayso.gate.port import Claim, ClaimAbstention, ClaimFinding, ClaimRequest, VerifierOutput
from sayso.records import InputError, SupportInput
from sayso_verifiers.rules.analysis import analyse
from sayso_verifiers.rules.findings import gravest
from sayso_verifiers.values import UNSETTLED, Conventions

if TYPE_CHECKING:
    from sayso_verifiers.fields import RuleFieldJudge

RULES_VERSION = "4"
"""Raise this with any change to what the rules conclude about claims."""
FIELDS_VERSION = "1"
"""A copy of `fields.FIELD_RULES_VERSION`, whose package is slow to import. A test holds the two equal."""
LONGEST_CLAIM = 2_000


class RulesVerifier:
    """Confirms only what it can show, flags values that the evidence lacks or contradicts, else abstains."""

    id = "rules"
    method = "deterministic"

    def __init__(self, *, locale: str | None = None) -> None:
        self._locale = locale
        try:
            self.conventions = Conventions.for_locale(locale) if locale else UNSETTLED
        except ValueError as error:
            raise InputError(str(error)) from error
        self.version = f"{RULES_VERSION}.{FIELDS_VERSION}" + (f"+{locale}" if locale else "")

    def check_claims(self, request: ClaimRequest) -> VerifierOutput:
        return {"claim_checks": [_check(claim, request, self.conventions) for claim in request.claims]}

    def verify(self, input: SupportInput) -> dict[str, Any]:
        return self._fields.verify(input)

    def locate(self, input: SupportInput) -> list[dict[str, Any]]:
        return self._fields.locate(input)

    @cached_property
    def _fields(self) -> "RuleFieldJudge":
        from sayso_verifiers.fields import RuleFieldJudge

        return RuleFieldJudge(self._locale)


def abstention(claim: Claim, why: str) -> ClaimAbstention:
    return {"claim_id": claim.id, "abstain_reason": "unsupported", "detail": why}


def _check(claim: Claim, request: ClaimRequest, conventions: Conventions) -> ClaimFinding | ClaimAbstention:
    if len(claim.text) > LONGEST_CLAIM:
        return abstention(claim, "the claim is too long to read whole")
    analysis = analyse(claim, request, conventions)
    finding = analysis.proof or gravest(analysis.faults)
    return finding.for_claim(claim.id) if finding else abstention(claim, "no rule shows or refutes it")
