"""One claim on its way to a decision: what the rules found, and what the model has read."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sayso_verifiers.local.combiner import Setting
from sayso_verifiers.local.language import is_english
from sayso_verifiers.local.novelty import drops_hedge
from sayso_verifiers.local.premise import CLOSE, WIDE, Premise, build_premise
from sayso_verifiers.local.signals import Signals, rule_signals
from sayso_verifiers.model import Judgement, NliModel
from sayso_verifiers.reading.once import once
from sayso_verifiers.rules.analysis import Analysis

_ENTAILED = 0.9
_DENIED = 0.9
_LIKELY = 0.5
_NOT_ENTAILED = 0.1
_LONGEST_PLAIN_CLAIM = 16
_MOSTLY_NEW = 0.5
OFF_THE_SUBJECT = 0.75


@dataclass
class Case:
    analysis: Analysis
    readings: list[tuple[Premise, Judgement]] = field(default_factory=list)

    @once
    def premises(self) -> tuple[Premise, Premise]:
        """The closest evidence, then more of it."""
        return build_premise(self.analysis, CLOSE), build_premise(self.analysis, WIDE)

    @once
    def signals(self) -> Signals:
        return rule_signals(self.analysis, *self.premises)

    @once
    def has_calls(self) -> bool:
        return any(source.evidence.kind == "invocation" for source in self.analysis.inquiry.sources)

    @property
    def sees_all(self) -> bool:
        return self.premises[1].is_whole

    @property
    def setting(self) -> Setting:
        if self.has_calls:
            return "short_results" if self.sees_all else "long_results"
        return "short_documents" if self.sees_all else "long_documents"

    @once
    def is_readable(self) -> bool:
        return is_english(self.analysis.inquiry.statement)

    @property
    def is_settled_by_rule(self) -> bool:
        return bool(self.analysis.proof or self.analysis.faults)

    @property
    def judgements(self) -> list[Judgement]:
        return [judgement for _, judgement in self.readings]

    @property
    def best(self) -> tuple[Premise, Judgement] | None:
        return max(self.readings, key=lambda reading: reading[1].entailment, default=None)

    @property
    def best_premise(self) -> Premise:
        return self.best[0] if self.best else self.premises[0]

    @property
    def is_read_enough(self) -> bool:
        """One passage that entails a claim will do. One field will not: its neighbour may be meant."""
        return not self.has_calls and any(j.entailment > _ENTAILED for j in self.judgements)

    @property
    def is_barred(self) -> bool:
        """Whether it may not pass, whatever the combiner makes of it.

        The combiner learns to overrule the model, which is too strict with long sentences and picked
        evidence. With a plain claim and all of the evidence in view, the model is the better judge.
        """
        if self.best is None or self.analysis.faults:
            return True
        if self._is_off_the_subject and self.best[1].entailment < _LIKELY:
            return True
        inquiry = self.analysis.inquiry
        if len(inquiry.statement.words) > _LONGEST_PLAIN_CLAIM or not self.sees_all:
            return False
        is_denied = all(judgement.contradiction > _DENIED for judgement in self.judgements)
        return is_denied or self._is_invented(self.best[1].entailment) or drops_hedge(inquiry)

    @property
    def _is_off_the_subject(self) -> bool:
        """Words taken from the question are not new, but they are no evidence either."""
        return self.signals["far_share"] >= OFF_THE_SUBJECT and not self.analysis.supports

    def _is_invented(self, entailment: float) -> bool:
        """The model knows that Lisbon is in Portugal, and finds it entailed by any mention of Lisbon."""
        new_share, has_values = self.signals["new_share"], bool(self.analysis.inquiry.statement.values)
        is_all_new = new_share == 1 and not (self.analysis.supports or has_values)
        if is_all_new or self.signals["new_names"]:
            return entailment < _ENTAILED
        # A figure that the rules have checked ties a reworded claim to its evidence. A name alone does not.
        return new_share >= _MOSTLY_NEW and entailment < (_NOT_ENTAILED if has_values else _LIKELY)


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
