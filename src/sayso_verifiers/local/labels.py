"""Names what is wrong with a claim, or how it is supported, once that much has been decided."""

from dataclasses import replace

from sayso.gate.port import Verification
from sayso_verifiers.local.case import OFF_THE_SUBJECT, Case
from sayso_verifiers.local.novelty import drops_hedge, new_words
from sayso_verifiers.reading.lexicon import CARRIERS
from sayso_verifiers.rules.findings import Finding, gravest
from sayso_verifiers.rules.wording import find_overstatement

_SURE_CONTRADICTION = 0.95
_MOST_WORDS_APART = 2
_LONGEST_CONTRADICTED = 20
_IN_ONE_PASSAGE = 0.8
_MOST_NAMED_WORDS = 6


def label_supported(case: Case) -> Finding:
    analysis, premise = case.analysis, case.best_premise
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


def could_contradict(case: Case) -> bool:
    """Whether the claim is plain enough, and the evidence near enough, to trust a "contradiction"."""
    statement, signals = case.analysis.inquiry.statement, case.signals
    size = max(len(statement.content), 1)
    is_near = signals["far_share"] * size <= _MOST_WORDS_APART and signals["far_share"] < OFF_THE_SUBJECT
    # In a few picked fields the model cannot see that a thing is absent, nor what a bare name answers.
    is_bare = statement.is_short_answer or statement.claim.form != "sentence" or bool(statement.label_end)
    is_unsafe = case.has_calls and (is_bare or statement.is_negative or signals["from_asides"] > 0.5)
    is_plain = len(statement.words) <= _LONGEST_CONTRADICTED and (case.sees_all or not is_unsafe)
    return is_near and is_plain


def is_denied(case: Case) -> bool:
    """Whether the model is sure, of each premise that it has read, that it says otherwise."""
    least = min((judgement.contradiction for judgement in case.judgements), default=0.0)
    # The model cannot count or convert, so where the rules have checked a figure its "no" means little.
    return least >= _SURE_CONTRADICTION and could_contradict(case) and not _has_checked_figure(case)


def _has_checked_figure(case: Case) -> bool:
    return any(finding.verification == "reasonable_inference" for finding in case.analysis.supports) and not (
        case.analysis.objections or case.signals["new_share"]
    )


def label_unsupported(case: Case) -> Finding:
    analysis, signals = case.analysis, case.signals
    nearest = tuple(fact for fact in case.best_premise.facts if not fact.is_argument)[:2]
    objection = gravest(analysis.faults) or gravest(analysis.objections)
    weaker = find_overstatement(analysis.inquiry)
    if weaker and (weaker.explains or drops_hedge(analysis.inquiry)) and not analysis.faults:
        return weaker
    if is_denied(case):
        is_unknown = any(fact.kind == "null" for finding in analysis.objections for fact in finding.facts)
        if nearest and not is_unknown:
            return _contradiction(case)
    if not nearest or (
        signals["new_share"] >= OFF_THE_SUBJECT and not analysis.supports and not analysis.outcomes
    ):
        return Finding("external_unknown", "no evidence touches the subject")
    if objection:
        label: Verification = "overstated" if objection.verification == "overstated" else "unsupported"
        return replace(objection, verification=label, facts=objection.facts or nearest[:1])
    text = analysis.inquiry.statement.text
    unseen = list(dict.fromkeys(text[word.start : word.end] for word in new_words(analysis)))
    if weaker and len(unseen) <= _MOST_WORDS_APART:
        return weaker
    remark = f'; nothing in it has "{", ".join(unseen[:_MOST_NAMED_WORDS])}"' if unseen else ""
    return Finding("unsupported", f"the evidence is on the subject but does not say this{remark}", nearest)


def _contradiction(case: Case) -> Finding:
    """The model does not say which fact it went by. It is not one that the claim merely repeats."""
    said = case.analysis.inquiry.statement.stems
    shown = [fact for fact in case.best_premise.facts if not fact.is_argument]
    differing = tuple(sorted(shown, key=lambda fact: said.issuperset(fact.words))[:2])
    return Finding("contradicted", f"the evidence says otherwise: {differing[0].describe()}", differing)
