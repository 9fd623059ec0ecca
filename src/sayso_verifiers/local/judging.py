"""Decides one call's claims: by rule where that is conclusive, else by the model and the combiner."""

from dataclasses import dataclass

from sayso.gate.port import Claim, ClaimAbstention, ClaimFinding, ClaimRequest
from sayso_verifiers.local.case import Case, read_premises
from sayso_verifiers.local.combiner import Combiner, as_score
from sayso_verifiers.local.labels import could_contradict, is_denied, label_supported, label_unsupported
from sayso_verifiers.local.signals import with_judgements
from sayso_verifiers.model import Judgement, NliModel
from sayso_verifiers.rules.analysis import analyse
from sayso_verifiers.rules.findings import Finding, gravest
from sayso_verifiers.rules.verifier import LONGEST_CLAIM, abstention
from sayso_verifiers.values import Conventions

_CERTAIN = Judgement(1.0, 0.0, 0.0)
# This far above the threshold, the wide premise overturned 2 of 1,902 claims of the fitting rows.
_CLEAR_PASS = 0.5


@dataclass(frozen=True)
class Judge:
    """Nothing that it does for one claim depends on the others of the call."""

    model: NliModel
    combiner: Combiner
    threshold: float
    """The log odds that a claim needs to pass."""
    conventions: Conventions

    def check(self, request: ClaimRequest) -> list[ClaimFinding | ClaimAbstention]:
        cases = {
            claim.id: Case(analyse(claim, request, self.conventions))
            for claim in request.claims
            if len(claim.text) <= LONGEST_CLAIM
        }
        asked = [case for case in cases.values() if self._needs_model(case)]
        read_premises(self.model, asked, stage=0)
        read_premises(self.model, [case for case in asked if self._needs_more(case)], stage=1)
        return [self._conclude(claim, cases.get(claim.id)) for claim in request.claims]

    def _needs_model(self, case: Case) -> bool:
        fault = gravest(case.analysis.faults)
        if case.analysis.proof or (fault and fault.verification == "contradicted") or not case.is_readable:
            return False
        return could_contradict(case) or self._could_pass(case)

    def _needs_more(self, case: Case) -> bool:
        if is_denied(case):
            return True
        is_clear = self._log_odds(case) > self.threshold + _CLEAR_PASS
        return not (is_clear or case.is_read_enough) and self._could_pass(case)

    def _could_pass(self, case: Case) -> bool:
        """Whether it would pass if the model were certain of the next premise."""
        hoped = with_judgements(case.signals, [*case.judgements, _CERTAIN])
        return not case.analysis.faults and self.combiner.log_odds(case.setting, hoped) > self.threshold

    def _log_odds(self, case: Case) -> float:
        if case.is_barred:
            return float("-inf")
        return self.combiner.log_odds(case.setting, with_judgements(case.signals, case.judgements))

    def _conclude(self, claim: Claim, case: Case | None) -> ClaimFinding | ClaimAbstention:
        if case is None:
            return abstention(claim, "the claim is too long to read whole")
        analysis, fault = case.analysis, gravest(case.analysis.faults)
        if analysis.proof:
            return _scored(claim, analysis.proof, 1.0)
        if fault and (fault.verification == "contradicted" or not case.is_readable):
            return _scored(claim, fault, 0.0)
        if not case.is_readable:
            return abstention(claim, "the model reads English only, and no rule shows or refutes the claim")
        if case.best is None and case.premises[0].facts and self._could_pass(case):
            return abstention(claim, "the claim and its evidence are too long for the model to read whole")
        log_odds = self._log_odds(case)
        label = label_supported if log_odds > self.threshold else label_unsupported
        return _scored(claim, label(case), as_score(log_odds))


def _scored(claim: Claim, finding: Finding, score: float) -> ClaimFinding:
    return {**finding.for_claim(claim.id), "score": score}
