"""Judges claims with one model: runs the exact checks, and asks the model about the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

from sayso.gate.port import ClaimAbstention, ClaimExemption, ClaimFinding
from sayso_verifiers.checks import Case, run_checks
from sayso_verifiers.checks.findings import abstention, settled
from sayso_verifiers.evidence.nodes import Node
from sayso_verifiers.evidence.picking import pick, pick_line
from sayso_verifiers.evidence.writing import write_premise
from sayso_verifiers.local import labels
from sayso_verifiers.model import Judgement, NliModel, Pair
from sayso_verifiers.model.turns import stop_if_abandoned
from sayso_verifiers.reading.crossing import pick_across
from sayso_verifiers.reading.pairs import pair_for

_SCALES = (0.75, 0.5, 0.3)
"""Ids and other scripts take more tokens than was estimated, so a premise may have to be picked again."""
_LINES_TRIED = 4

Reply = ClaimFinding | ClaimExemption | ClaimAbstention


@dataclass(frozen=True)
class Asked:
    case: Case
    workings: labels.Workings
    pair: Pair


@dataclass(frozen=True)
class Judge:
    model: NliModel
    threshold: float
    strict: bool

    def check(self, cases: Sequence[Case]) -> list[Reply]:
        prepared = [self.prepare(case) for case in cases]
        judgements = iter(self.model.judge([each.pair for each in prepared if isinstance(each, Asked)]))
        return [self.reply(each, next(judgements)) if isinstance(each, Asked) else each for each in prepared]

    def prepare(self, case: Case) -> Asked | Reply:
        """What to ask the model, or the reply where it is not asked."""
        stop_if_abandoned()
        if case.is_multilingual:
            pick_across(case, self.model.glossary)
        workings = run_checks(case)
        if found := settled(case, workings):
            return {**found, "score": 0.0}
        read, picked = pair_for(case, workings), case.picked
        for scale in (*_SCALES, None):
            pair = read._replace(premise=write_premise(picked, case.question))
            if self._fits(pair):
                return Asked(case, workings, pair)
            if scale:
                picked = pick(case.library, case.sources, [case.ranking], scale=scale, wider=case.wider)
        return abstention(case.claim, "the claim and its closest evidence are too long to read whole")

    def reply(self, asked: Asked, judgement: Judgement) -> ClaimFinding | ClaimExemption:
        score = labels.score_of(asked.case, asked.workings, judgement, strict=self.strict)
        if score >= self.threshold:
            reply = labels.passed(asked.case, asked.workings, judgement, strict=self.strict)
        else:
            against = self._line_against(asked) if judgement.contradiction >= labels.CONTRADICTION else None
            reply = labels.failed(asked.case, asked.workings, judgement, against)
        reply["score"] = score
        return reply

    def _line_against(self, asked: Asked) -> Node | None:
        """The line that, read alone, most contradicts the claim."""
        case = asked.case
        read = pair_for(case, asked.workings, focused=False)
        alone = {
            node: read._replace(premise=write_premise(pick_line(case.library, node), None))
            for node in labels.closest(case)[:_LINES_TRIED]
        }
        alone = {node: pair for node, pair in alone.items() if self._fits(pair)}
        chances = dict(
            zip(alone, (each.contradiction for each in self.model.judge([*alone.values()])), strict=True)
        )
        enough = max(max(chances.values(), default=0.0) - 0.02, labels.CONTRADICTION)
        # Of lines that do about as well, the closest is the one to quote.
        return next((node for node, chance in chances.items() if chance >= enough), None)

    def _fits(self, pair: Pair) -> bool:
        return sum(map(self.model.count_tokens, pair.texts)) <= self.model.max_tokens
