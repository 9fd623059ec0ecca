"""The `rules` verifier: no model and no download."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from sayso.gate.port import Claim, ClaimAbstention, ClaimFinding, ClaimRequest, VerifierOutput
from sayso.records import InputError, SupportInput
from sayso_verifiers.checks import Case, restated, run_checks
from sayso_verifiers.checks.findings import LONGEST_CLAIM, abstention, reason_of, settled
from sayso_verifiers.model.turns import stop_if_abandoned, turn
from sayso_verifiers.values import UNSETTLED, Conventions
from sayso_verifiers.versions import source_digest

if TYPE_CHECKING:
    from sayso_verifiers.fields import RuleFieldJudge

_SOURCES = (
    "checks/**/*.py",
    "evidence/*.py",
    "fields/*.py",
    "rules/*.py",
    "values/**/*.py",
    "values/**/*.toml",
    "../sayso/text/*.py",
)


class RulesVerifier:
    """Confirms a plain restatement, flags what an exact check is sure of, and abstains on the rest."""

    id = "rules"
    method = "deterministic"

    def __init__(self, *, locale: str | None = None) -> None:
        self._locale = locale
        try:
            self.conventions = Conventions.for_locale(locale) if locale else UNSETTLED
        except ValueError as error:
            raise InputError(str(error)) from error
        self.version = source_digest(*_SOURCES) + (f"+{locale}" if locale else "")

    def check_claims(self, request: ClaimRequest) -> VerifierOutput:
        with turn():
            return {"claim_checks": [self.check(claim, request) for claim in request.claims]}

    def check(self, claim: Claim, request: ClaimRequest) -> ClaimFinding | ClaimAbstention:
        stop_if_abandoned()
        if len(claim.text) > LONGEST_CLAIM:
            return abstention(claim, "the claim is too long to read whole")
        case = Case(claim, request, self.conventions)
        workings = run_checks(case)
        doubts = [reason_of(case, *each) for each in workings if each[1].is_against]
        is_outdated = any(name in ("stale", "pages") for name, _ in workings)
        restatements = [] if is_outdated else [("restated", working) for working in restated.check(case)]
        return settled(case, restatements + workings) or abstention(
            claim, [*doubts, "no exact check shows or refutes it"][0]
        )

    def verify(self, input: SupportInput) -> dict[str, Any]:
        return self._fields.verify(input)

    def locate(self, input: SupportInput) -> list[dict[str, Any]]:
        return self._fields.locate(input)

    @cached_property
    def _fields(self) -> "RuleFieldJudge":
        from sayso_verifiers.fields import RuleFieldJudge

        return RuleFieldJudge(self._locale)
