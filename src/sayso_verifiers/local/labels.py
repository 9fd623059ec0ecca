"""Names what is wrong with a claim, or how it is supported, once that much has been decided."""

from dataclasses import replace

from sayso_verifiers.local.premise import Premise
from sayso_verifiers.local.signals import Signals, new_words
from sayso_verifiers.nli import Judgement
from sayso_verifiers.reading.lexicon import CARRIERS
from sayso_verifiers.rules.analysis import Analysis
from sayso_verifiers.rules.findings import Finding, gravest
from sayso_verifiers.rules.wording import find_overstatement

_SURE_CONTRADICTION = 0.95
_MOST_WORDS_APART = 2
_LONGEST_CONTRADICTED = 20
_OFF_THE_SUBJECT = 0.75
_IN_ONE_PASSAGE = 0.8
_MOST_NAMED_WORDS = 6


def label_supported(analysis: Analysis, premise: Premise) -> Finding:
    facts = tuple(dict.fromkeys([*analysis.facts, *premise.facts[:2]]))
    inferred = [
        finding.detail for finding in analysis.supports if finding.verification == "reasonable_inference"
    ]
    shown = [fact for fact in premise.facts if not fact.is_argument]
    if inferred:
        return Finding("reasonable_inference", "; ".join(dict.fromkeys(inferred[:3])), facts)
    first = shown[0]
    if first.source.evidence.kind == "user":
        return Finding("reasonable_inference", "it restates what the user said", (first,))
    if first.is_field and analysis.supports:
        return Finding("direct_observation", analysis.detail, tuple(analysis.facts))
    words = [word.stem for word in analysis.inquiry.statement.content if word.stem not in CARRIERS]

    def held_by(count: int) -> int:
        terms = {term for fact in shown[:count] for term in (*fact.words, *fact.label)}
        return sum(not terms.isdisjoint(analysis.inquiry.kin(word)) for word in words)

    if held_by(1) >= _IN_ONE_PASSAGE * held_by(3) or all(
        f.source is first.source and f.is_field for f in shown[:3]
    ):
        return Finding("direct_observation", f"{first.source.id} says so", (first,))
    sources = " and ".join(dict.fromkeys(fact.source.id for fact in shown[:3]))
    return Finding("reasonable_inference", f"it follows from several passages of {sources}", tuple(shown[:3]))


def could_contradict(analysis: Analysis, signals: Signals) -> bool:
    """Whether the claim is plain enough, and the evidence near enough, to trust the model's "contradiction"."""
    statement = analysis.inquiry.statement
    size = max(len(statement.content), 1)
    is_near = signals["far_share"] * size <= _MOST_WORDS_APART and signals["far_share"] < _OFF_THE_SUBJECT
    return is_near and len(statement.words) <= _LONGEST_CONTRADICTED


def label_unsupported(
    analysis: Analysis, premise: Premise, signals: Signals, judgement: Judgement | None
) -> Finding:
    nearest = premise.facts[:2]
    objection = gravest(analysis.faults) or gravest(analysis.objections)
    weaker = find_overstatement(analysis.inquiry)
    if weaker and weaker.explains and not analysis.faults:
        return weaker
    if judgement and judgement.contradiction >= _SURE_CONTRADICTION and could_contradict(analysis, signals):
        is_unknown = any(fact.kind == "null" for finding in analysis.objections for fact in finding.facts)
        if nearest and not is_unknown:
            return Finding("contradicted", f"the evidence says otherwise: {nearest[0].describe()}", nearest)
    if not nearest or (
        signals["new_share"] >= _OFF_THE_SUBJECT and not analysis.supports and not analysis.outcomes
    ):
        return Finding("external_unknown", "no evidence touches the subject")
    if objection:
        return replace(objection, verification="unsupported", facts=objection.facts or nearest[:1])
    text = analysis.inquiry.statement.text
    unseen = list(dict.fromkeys(text[word.start : word.end] for word in new_words(analysis)))
    if weaker and len(unseen) <= _MOST_WORDS_APART:
        return weaker
    remark = f'; nothing in it has "{", ".join(unseen[:_MOST_NAMED_WORDS])}"' if unseen else ""
    return Finding("unsupported", f"the evidence is on the subject but does not say this{remark}", nearest)
