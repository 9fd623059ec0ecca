"""From the model's probabilities and the checks' working to a label, a reason and a quote."""

from sayso.gate.port import ClaimExemption, ClaimFinding, Verification
from sayso_verifiers.checks.case import Case, Working
from sayso_verifiers.checks.findings import as_sentence, finding, reason_of, what_it_says
from sayso_verifiers.evidence.nodes import Node
from sayso_verifiers.model import Judgement

THRESHOLD = 0.2
"""A claim passes at this score or above. It is low since few real claims are false, unlike training rows."""
STRICT_THRESHOLD = 0.7
MULTILINGUAL_THRESHOLD = 0.5
MULTILINGUAL_STRICT_THRESHOLD = 0.8
CONTRADICTION = 0.94
"""`contradicted` rejects the whole answer, so the model must be this sure, also from one line alone."""
_ON_WEAK_GROUND = 3
"""The power that the chance of support is raised to there, so that the model has to be surer."""

Workings = list[tuple[str, Working]]


def score_of(case: Case, workings: Workings, judgement: Judgement, *, strict: bool) -> float:
    """The model's chance that the claim is supported or, where that is open to it, needs no evidence."""
    supported = judgement.entailment ** (_ON_WEAK_GROUND if _is_on_weak_ground(case, workings) else 1)
    if not case.claim.may_need_no_evidence:
        return supported
    return min(supported + judgement.remark + (0 if strict else judgement.advice), 1.0)


def _is_on_weak_ground(case: Case, workings: Workings) -> bool:
    """Whether it is about one page of several, or no result but a failed one has any of its words."""
    if any(name == "pages" for name, _ in workings):
        return True
    if case.is_multilingual:
        sources = (case.library.sources[number] for number in case.sources)
        return all(each.outcome == "failed" or each.evidence.kind == "user" for each in sources)
    return not any(
        case.is_shown(node) and case.source(node).outcome != "failed" for node in case.ranking.core
    )


def passed(
    case: Case, workings: Workings, judgement: Judgement, *, strict: bool
) -> ClaimFinding | ClaimExemption:
    advice = 0 if strict else judgement.advice
    if case.claim.may_need_no_evidence and (
        judgement.remark + advice > judgement.entailment or not case.sources
    ):
        return {
            "claim_id": case.claim.id,
            "needs_no_evidence": "advice" if advice > judgement.remark else "remark",
        }
    lines = [found.node for found in case.found.values() if found] + case.ranking.core
    lines = sorted(_quotable(case, lines) or closest(case)[:1], key=lambda node: not case.is_shown(node))
    if not lines:
        calls = [case.library.sources[number] for number in sorted(case.sources)]
        return finding(
            case, "reasonable_inference", f"It follows from {calls[-1].name}." if calls else "", []
        )
    for name, working in workings:
        if working.derives and not working.is_against:
            return finding(
                case, "reasonable_inference", reason_of(case, name, working), [working.node, *lines]
            )
    is_direct = len({node.source for node in lines}) == 1 and case.is_shown(lines[0]) and not case.unfound()
    # A record's first field says which one it is. What is said of it comes after.
    lines.sort(key=lambda node: not case.is_shown(node) or (node.shape == "field" and node.place == 0))
    detail = as_sentence(what_it_says(case, lines[0]))
    return finding(case, "direct_observation" if is_direct else "reasonable_inference", detail, lines)


def failed(case: Case, workings: Workings, judgement: Judgement, against: Node | None) -> ClaimFinding:
    """`against` is a line that the model finds to say otherwise by itself."""
    doubts = {name: working for name, working in reversed(workings) if _explains(working)}
    near = closest(case)[:1]
    if against and "pages" not in doubts:
        if stale := doubts.get("stale"):
            return finding(case, "contradicted", reason_of(case, "stale", stale), [stale.node])
        return finding(case, "contradicted", as_sentence(what_it_says(case, against)), [against])
    said = what_it_says(case, near[0]) if near else ""
    if near and judgement.overstated > max(judgement.neutral, judgement.contradiction):
        return finding(case, "overstated", as_sentence(f"It says more than the evidence: {said}"), near)
    verification: Verification = "unsupported" if case.ranking.core else "external_unknown"
    if doubts:
        name, working = doubts.popitem()
        return finding(case, verification, reason_of(case, name, working), [working.node, *near])
    if near and (case.ranking.core or case.source(near[0]).is_call):
        return finding(case, verification, as_sentence(f"Nothing shows this. The closest: {said}"), near)
    names = list(dict.fromkeys(source.name for source in case.library.sources if not source.is_context))
    return finding(
        case, verification, f"Nothing in {' or '.join(names[-3:]) or 'the evidence'} shows this.", []
    )


def _explains(working: Working) -> bool:
    """That a record's own id belongs to another record is true of any wrong field, and explains nothing."""
    node = working.node
    is_id = working.misplaces is not None and node is not None and node.shape == "field" and node.place == 0
    return working.is_against and not is_id


def closest(case: Case) -> list[Node]:
    """The lines that might decide a claim. A field that the claim only repeats comes after the rest."""
    lines = [node for node in _quotable(case, case.nodes) if case.is_shown(node)]
    return sorted(lines[:12], key=lambda node: node.shape == "field" and case.repeats(node))


def _quotable(case: Case, nodes: list[Node]) -> list[Node]:
    return [node for node in dict.fromkeys(nodes) if node.has_text and not case.library.is_argument(node)]
