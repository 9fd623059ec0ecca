"""Decides one call's claims: by rule where that is conclusive, else by the model and the combiner."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from sayso.gate.port import Claim, ClaimAbstention, ClaimFinding, ClaimRequest
from sayso_verifiers.local.combiner import Combiner, as_score
from sayso_verifiers.local.labels import could_contradict, label_supported, label_unsupported
from sayso_verifiers.local.language import is_english
from sayso_verifiers.local.premise import CLOSE, WIDE, Premise, build_premise
from sayso_verifiers.local.signals import Signals, rule_signals, with_judgement
from sayso_verifiers.nli import Judgement, NliModel
from sayso_verifiers.rules.analysis import Analysis, analyse
from sayso_verifiers.rules.findings import Finding, gravest
from sayso_verifiers.rules.verifier import LONGEST_CLAIM, abstention

_ENTAILED = Judgement(0.998, 0.0019, 0.0001)
_ENTAILED_ENOUGH = 0.9


@dataclass
class Case:
    """One claim on its way to a decision."""

    analysis: Analysis
    readings: list[tuple[Premise, Judgement]] = field(default_factory=list)

    @cached_property
    def premises(self) -> tuple[Premise, Premise]:
        """The closest evidence, then more of it."""
        return build_premise(self.analysis, CLOSE), build_premise(self.analysis, WIDE)

    @cached_property
    def signals(self) -> Signals:
        return rule_signals(self.analysis, *self.premises)

    @property
    def is_settled_by_rule(self) -> bool:
        return bool(self.analysis.proof or self.analysis.faults)

    @property
    def best(self) -> tuple[Premise, Judgement] | None:
        return max(self.readings, key=lambda reading: reading[1].entailment, default=None)

    @property
    def is_entailed(self) -> bool:
        return self.best is not None and self.best[1].entailment > _ENTAILED_ENOUGH


def read_premises(model: NliModel, cases: Sequence[Case], stage: int) -> None:
    """Have the model read each case's premise of this stage, unless it has, or the pair is too long."""
    pairs = []
    for case in cases:
        premise, hypothesis = case.premises[stage], case.analysis.inquiry.statement.hypothesis
        is_new = premise.facts and all(premise.text != read.text for read, _ in case.readings)
        if is_new and model.count_tokens(premise.text) + model.count_tokens(hypothesis) <= model.max_tokens:
            pairs.append((case, premise, hypothesis))
    judgements = model.judge([(premise.text, hypothesis) for _, premise, hypothesis in pairs])
    for (case, premise, _), judgement in zip(pairs, judgements, strict=True):
        if case.analysis.inquiry.statement.denied:
            judgement = Judgement(judgement.contradiction, judgement.neutral, judgement.entailment)
        case.readings.append((premise, judgement))


@dataclass(frozen=True)
class Judge:
    """Nothing that it does for one claim depends on the others of the call."""

    model: NliModel
    combiner: Combiner
    threshold: float
    """The log odds that a claim needs to pass."""

    def check(self, request: ClaimRequest) -> list[ClaimFinding | ClaimAbstention]:
        cases = {c.id: Case(analyse(c, request)) for c in request.claims if len(c.text) <= LONGEST_CLAIM}
        asked = [case for case in cases.values() if self._needs_model(case)]
        read_premises(self.model, asked, stage=0)
        read_premises(self.model, [case for case in asked if self._needs_more(case)], stage=1)
        return [self._conclude(claim, cases.get(claim.id)) for claim in request.claims]

    def _needs_model(self, case: Case) -> bool:
        analysis = case.analysis
        fault = gravest(analysis.faults)
        if (
            analysis.proof
            or (fault and fault.verification == "contradicted")
            or not is_english(analysis.inquiry.statement)
        ):
            return False
        return could_contradict(analysis, case.signals) or (not fault and self._could_pass(case))

    def _needs_more(self, case: Case) -> bool:
        if case.is_settled_by_rule or case.is_entailed:
            return False
        return self._could_pass(case) and self._log_odds(case) <= self.threshold

    def _could_pass(self, case: Case) -> bool:
        return self.combiner.log_odds(with_judgement(case.signals, _ENTAILED)) > self.threshold

    def _log_odds(self, case: Case) -> float:
        """A claim that the model has not read never passes."""
        if case.best is None or case.analysis.faults:
            return float("-inf")
        return self.combiner.log_odds(with_judgement(case.signals, case.best[1]))

    def _conclude(self, claim: Claim, case: Case | None) -> ClaimFinding | ClaimAbstention:
        if case is None:
            return abstention(claim, "the claim is too long to read whole")
        analysis, fault = case.analysis, gravest(case.analysis.faults)
        if analysis.proof:
            return _scored(claim, analysis.proof, 1.0)
        is_readable = is_english(analysis.inquiry.statement)
        if fault and (fault.verification == "contradicted" or not is_readable):
            return _scored(claim, fault, 0.0)
        if not is_readable:
            return abstention(claim, "the model reads English only, and no rule shows or refutes the claim")
        if case.best is None and not fault and case.premises[0].facts and self._could_pass(case):
            return abstention(claim, "the claim and its evidence are too long for the model to read whole")
        premise, judgement = case.best or (case.premises[0], None)
        log_odds = self._log_odds(case)
        if log_odds > self.threshold:
            return _scored(claim, label_supported(analysis, premise), as_score(log_odds))
        return _scored(
            claim, label_unsupported(analysis, premise, case.signals, judgement), as_score(log_odds)
        )


def _scored(claim: Claim, finding: Finding, score: float) -> ClaimFinding:
    return {**finding.for_claim(claim.id), "score": score}
