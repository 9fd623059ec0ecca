"""The numbers that the combiner weighs: what the model said, and what the rules saw."""

import math
from itertools import groupby, pairwise

from sayso_verifiers.local.premise import Premise
from sayso_verifiers.nli import Judgement
from sayso_verifiers.reading.lexicon import ABSOLUTES, CARRIERS, HEDGES
from sayso_verifiers.reading.words import FUNCTION_WORDS, NEGATIONS, Word, stems, word_set
from sayso_verifiers.rules.analysis import Analysis
from sayso_verifiers.rules.wording import find_overstatement

Signals = dict[str, float]

_SURE = 6.0
_SHORT_CLAIM = 8
# Words with which an answer talks about its sources or joins its sentences. No evidence has to have them.
_DISCOURSE = word_set(
    """passage article text document source author mention describe discuss explain highlight summary overall
    additionally finally first next addition example instance important customer reviewer user one another
    various several many however despite regarding related aspect way like need help known also"""
)
_UNTELLING = CARRIERS | _DISCOURSE
_TENTATIVE = HEDGES | word_set("can should would if")


def rule_signals(analysis: Analysis, close: Premise, wide: Premise) -> Signals:
    """What is known before the model is asked."""
    inquiry = analysis.inquiry
    statement = inquiry.statement
    settled = _settled(analysis)
    words = _telling_words(analysis)
    new = new_words(analysis)
    near, nearest = (frozenset(stems(premise.text)) for premise in (wide, close))
    far = [w for w in words if w not in settled and near.isdisjoint([w.stem, *inquiry.kin(w.stem)])]
    apart = [w for w in words if w not in settled and nearest.isdisjoint([w.stem, *inquiry.kin(w.stem)])]
    pairs = list(pairwise(word.stem for word in statement.words))
    seen_pairs = set(pairwise(stems(wide.text)))
    size = max(len(words), 1)
    from_fields = sum(fact.is_field for fact in close.facts) / max(len(close.facts), 1)
    best_sentence = next((fact.words for fact in close.facts if not fact.is_field), ())
    return {
        "length": math.log(len(statement.words) + 1),
        "short": min(1.0, _SHORT_CLAIM / size) ** 2,
        "evidence_size": math.log(min(inquiry.index.size, 300) + 1),
        "from_fields": from_fields,
        "from_calls": float(
            any(fact.source.tool_words for fact in close.facts) or any(s.tool_words for s in inquiry.sources)
        ),
        "new_share": len(new) / size,
        "new_words": math.log(len(new) + 1),
        "new_run": math.log(
            max((len(list(run)) for is_new, run in groupby(words, new.__contains__) if is_new), default=0) + 1
        ),
        "new_names": float(min(sum(_is_name(statement.text, word) for word in new), 2)),
        "far_share": len(far) / size,
        "apart_share": len(apart) / size,
        "shared_pairs": sum(pair in seen_pairs for pair in pairs) / max(len(pairs), 1),
        "settled_share": len(settled.intersection(words)) / size,
        "supports": float(min(len(analysis.supports), 3)),
        "outcome_shown": float(any(finding.supports for finding in analysis.outcomes)),
        "objections": float(bool(analysis.objections)),
        "loose_numbers": float(
            any(g.status == "loose" and not g.mention.is_vague for g in analysis.groundings)
        ),
        "overstates": float(find_overstatement(inquiry) is not None),
        "added_absolute": float(bool(statement.stems & ABSOLUTES - near)),
        "negation_differs": float(
            bool(statement.stems & NEGATIONS) != bool(NEGATIONS.intersection(best_sentence))
        ),
        "tentative": float(bool(statement.stems & _TENTATIVE)),
        "addresses_user": float(bool(statement.stems & {"you", "your"})),
        "fragment": float(statement.claim.form != "sentence"),
        "whole": float(wide.is_whole),
        "size": float(size),
        "nwords": float(len(statement.words)),
        "from_results": sum(f.source.evidence.kind not in ("system", "user") for f in close.facts) / max(len(close.facts), 1),
        "user_first": float(bool(close.facts) and close.facts[0].source.evidence.kind == "user"),
        "unexplained": math.log(len(analysis.unexplained) + 1),
        "worked_out": float(any(g.status == "found" and g.fact is None for g in analysis.groundings)),
        "negative": float(statement.is_negative),
        "quantifies": float(bool(statement.stems & ABSOLUTES)),
        "asked": float(bool(statement.question)),
        "swapped": float(min(_swaps([w.stem for w in statement.words], far, stems(wide.text)), 2)),
        "far_names": float(min(sum(_is_name(statement.text, word) for word in far), 2)),
        "far_words": math.log(len(far) + 1),
        "long_new": math.log(sum(word.end - word.start > 7 for word in new) + 1),
        "from_passages": float(bool(close.facts) and not close.facts[0].is_field and close.facts[0].source.evidence.kind in ("invocation", "document") and from_fields < 0.5),
        "spread": math.log(len(close.facts) + 1),
        "best_cover": sum(w.stem in best_sentence for w in words) / size,
        "added_negation": float(bool(statement.stems & NEGATIONS) and not near & NEGATIONS),
        "values": math.log(len(statement.values) + 1),
        "commas": math.log(statement.text.count(",") + statement.text.count(" and ") + 1),
        "discourse": sum(w.stem in _DISCOURSE for w in statement.content) / max(len(statement.content), 1),
        "refers_back": float(statement.refers_back),
        "short_answer": float(statement.is_short_answer or statement.text != statement.claim.text),
    }


def with_judgement(signals: Signals, judgement: Judgement) -> Signals:
    """Add the model's word. It counts for more on a short claim, and for less on fields than on prose."""
    entails, denies = _log_odds(judgement.entailment), max(_log_odds(judgement.contradiction), -2.0)
    return signals | {
        "entailment": entails,
        "entailment_probability": judgement.entailment,
        "entailment_if_short": entails * signals["short"],
        "entailment_if_prose": entails * (1 - signals["from_fields"]),
        "entailment_if_close": entails * (1 - signals["far_share"]),
        "entailment_if_documents": entails * (1 - signals["from_calls"]),
        "contradiction": denies,
        "contradiction_if_close": denies * (1 - signals["far_share"]),
    }


def new_words(analysis: Analysis) -> list[Word]:
    """The claim's words that neither the evidence nor the question has in any form."""
    settled, asked = _settled(analysis), frozenset(stems(analysis.inquiry.statement.question))
    words = (word for word in _telling_words(analysis) if word not in settled and word.stem not in asked)
    return [word for word in words if not _in_evidence(analysis, word)]


def _swaps(said: list[str], far: list[Word], read: tuple[str, ...]) -> int:
    """How often the evidence has a word's neighbours around another word."""
    frames = set(zip(read, read[2:], strict=False))
    absent = {word.stem for word in far}
    triples = zip(said, said[1:], said[2:], strict=False)
    return sum(
        word in absent and (before, after) in frames and not {before, after} <= FUNCTION_WORDS
        for before, word, after in triples
    )


def _telling_words(analysis: Analysis) -> list[Word]:
    return [word for word in analysis.inquiry.statement.content if word.stem not in _UNTELLING]


def _log_odds(probability: float) -> float:
    bounded = min(max(probability, 1e-6), 1 - 1e-6)
    return min(max(math.log(bounded / (1 - bounded)), -_SURE - 2), _SURE)


def _settled(analysis: Analysis) -> set[Word]:
    """The claim's words that a rule has accounted for."""
    content = analysis.inquiry.statement.content
    return set(content) - set(analysis.unexplained) if analysis.supports else set()


def _in_evidence(analysis: Analysis, word: Word) -> bool:
    inquiry = analysis.inquiry
    for kin in inquiry.kin(word.stem):
        facts = (*inquiry.index.by_word.get(kin, ())[:50], *inquiry.index.by_label.get(kin, ())[:50])
        if kin in inquiry.index.tool_words or any(fact.source in inquiry.sources for fact in facts):
            return True
    return False


def _is_name(text: str, word: Word) -> bool:
    return text[word.start].isupper() and word.start > 0 and text[word.start - 2] not in ':."“'
