"""The numbers that the combiner weighs: what the model said, and what the rules saw."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise

from sayso_verifiers.local.novelty import DISCOURSE, is_name, new_words, settled_words, telling_words
from sayso_verifiers.local.premise import Premise
from sayso_verifiers.model import Judgement
from sayso_verifiers.reading.lexicon import ABSOLUTES
from sayso_verifiers.reading.words import NEGATIONS, Word, stems
from sayso_verifiers.rules.analysis import Analysis
from sayso_verifiers.rules.wording import find_overstatement

Signals = dict[str, float]

_SHORT_CLAIM = 8
_LEAST_LOG_ODDS, _MOST_LOG_ODDS = -8.0, 6.0
_LEAST_CONTRADICTION = 1e-4


def rule_signals(analysis: Analysis, close: Premise, wide: Premise) -> Signals:
    """What is known before the model is asked."""
    return _shape(analysis, close) | _wording(analysis, close, wide) | _findings(analysis)


def with_judgements(signals: Signals, judgements: Sequence[Judgement]) -> Signals:
    """Add the model's word on each premise that it read, the closest first."""
    best = max(judgements, key=lambda judgement: judgement.entailment)
    entails, denies = _log_odds(best.entailment), max(judgement.contradiction for judgement in judgements)
    return signals | {
        "entailment": entails,
        "entailment_if_short": entails * signals["short"],
        "entailment_if_prose": entails * (1 - signals["from_fields"]),
        "first_entailment": _log_odds(judgements[0].entailment),
        "last_entailment": _log_odds(judgements[-1].entailment),
        "least_entailment": _log_odds(min(judgement.entailment for judgement in judgements)),
        "contradiction": math.log(best.contradiction + _LEAST_CONTRADICTION),
        "most_contradiction": math.log(denies + _LEAST_CONTRADICTION),
        "contradiction_if_near": denies * (1 - signals["far_share"]),
    }


def _shape(analysis: Analysis, close: Premise) -> Signals:
    """What kind of claim it is, against what kind of evidence."""
    statement, picked = analysis.inquiry.statement, max(len(close.facts), 1)
    return {
        "length": math.log(len(statement.words) + 1),
        "short": min(1.0, _SHORT_CLAIM / max(len(telling_words(analysis)), 1)) ** 2,
        "fragment": float(statement.claim.form != "sentence"),
        "values": math.log(len(statement.values) + 1),
        "discourse": sum(word.stem in DISCOURSE for word in statement.content)
        / max(len(statement.content), 1),
        "refers_back": float(statement.refers_back),
        "negative": float(statement.is_negative),
        "evidence_size": math.log(min(analysis.inquiry.index.size, 300) + 1),
        "from_fields": sum(fact.is_field for fact in close.facts) / picked,
        "from_records": sum(bool(fact.keys) for fact in close.facts) / picked,
        "from_asides": sum(fact.source.evidence.kind in ("system", "user") for fact in close.facts) / picked,
    }


def _wording(analysis: Analysis, close: Premise, wide: Premise) -> Signals:
    """A word is new if no evidence has it, and far if the wide premise does not."""
    inquiry, statement = analysis.inquiry, analysis.inquiry.statement
    words, settled, new = telling_words(analysis), settled_words(analysis), new_words(analysis)
    read = stems(wide.text)
    near, near_pairs = frozenset(read), set(pairwise(read))
    far = [w for w in words if w not in settled and near.isdisjoint([w.stem, *inquiry.kin(w.stem)])]
    pairs = list(pairwise(word.stem for word in statement.words))
    best_sentence = next((fact.words for fact in close.facts if not fact.is_field), ())
    is_negated, size = bool(statement.stems & NEGATIONS), max(len(words), 1)

    def names(among: list[Word]) -> float:
        return float(min(sum(is_name(statement.text, word) for word in among), 2))

    runs = (len(list(run)) for is_new, run in groupby(words, new.__contains__) if is_new)
    return {
        "new_share": len(new) / size,
        "new_words": math.log(len(new) + 1),
        "new_run": math.log(max(runs, default=0) + 1),
        "new_names": names(new),
        "far_share": len(far) / size,
        "far_words": math.log(len(far) + 1),
        "far_names": names(far),
        "shared_pairs": sum(pair in near_pairs for pair in pairs) / max(len(pairs), 1),
        "in_one_sentence": sum(word.stem in best_sentence for word in words) / size,
        "settled_share": len(settled.intersection(words)) / size,
        "added_absolute": float(bool(statement.stems & ABSOLUTES - near)),
        "added_negation": float(is_negated and not near & NEGATIONS),
        "negation_differs": float(is_negated != bool(NEGATIONS.intersection(best_sentence))),
    }


def _findings(analysis: Analysis) -> Signals:
    groundings = analysis.groundings
    return {
        "outcome_shown": float(any(finding.supports for finding in analysis.outcomes)),
        "worked_out": float(any(g.status == "found" and g.fact is None for g in groundings)),
        "unexplained": math.log(len(analysis.unexplained) + 1),
        "objections": float(bool(analysis.objections)),
        "loose_numbers": float(any(g.status == "loose" and not g.mention.is_vague for g in groundings)),
        "overstates": float(find_overstatement(analysis.inquiry) is not None),
    }


def _log_odds(probability: float) -> float:
    bounded = min(max(probability, 1e-6), 1 - 1e-6)
    return min(max(math.log(bounded / (1 - bounded)), _LEAST_LOG_ODDS), _MOST_LOG_ODDS)
