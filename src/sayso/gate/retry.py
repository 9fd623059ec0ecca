"""Explains a verdict below `PASS`, to a developer and to the agent."""

import json
from collections.abc import Iterator, Sequence

from sayso.gate.labels import SUPPORTED
from sayso.gate.report import Problem, RetryContext, SelfEvaluation

RETRY_OPENING = "Your answer did not pass a check against its evidence."
"""Begins every retry text, so that readers can keep it out of the evidence."""

_CLOSING = (
    "Answer again. Correct or leave out each claim above, state only what the tool results and documents "
    "show, and say so if something could not be found."
)
_LEGACY_PROBLEMS = {"contradicted": "the evidence says otherwise", "no_evidence": "no evidence says it"}


def find_problems(evaluation: SelfEvaluation) -> tuple[Problem, ...]:
    """List what kept an answer from passing, from `claim_checks` or, without them, `facts_checked`."""
    return tuple(_problems(evaluation))


def _problems(evaluation: SelfEvaluation) -> Iterator[Problem]:
    texts = {check.claim_id: check.claim_text for check in evaluation.claim_checks}
    texts |= {claim.claim_id: claim.claim_text for claim in evaluation.unchecked}
    for failure in evaluation.gatekeeper_result.failures:
        text = texts.get(failure.claim_id or "")
        yield Problem(kind=failure.rule, claim_id=failure.claim_id, claim_text=text, detail=failure.detail)
    for check in evaluation.claim_checks:
        if check.verification not in SUPPORTED:
            yield Problem(
                kind=check.verification,
                claim_id=check.claim_id,
                claim_text=check.claim_text,
                detail=check.detail,
                evidence=check.evidence,
            )
    for fact in evaluation.legacy_facts:
        if meaning := _LEGACY_PROBLEMS.get(fact.verification):
            yield Problem(kind=fact.verification, claim_text=fact.fact, detail=fact.detail or meaning)
    for claim in evaluation.unchecked:
        if claim.reason != "gatekeeper":
            detail = claim.detail or f"the verifier abstained ({claim.reason})"
            yield Problem(
                kind="unchecked", claim_id=claim.claim_id, claim_text=claim.claim_text, detail=detail
            )
    if evaluation.verifier_verdict not in (None, "PASS"):
        yield Problem(kind="verifier_verdict", detail=f"the verifier judged it {evaluation.verifier_verdict}")


def build_retry_context(evaluation: SelfEvaluation, missing_info: Sequence[str] = ()) -> RetryContext:
    """Say what failed and what the evidence says. Claims and evidence appear as quoted JSON strings."""
    problems = find_problems(evaluation)
    lines = [RETRY_OPENING, ""]
    for problem in problems:
        subject = f"{_quoted(problem.claim_text)} " if problem.claim_text else ""
        lines.append(f"- {subject}({problem.kind}): {' '.join(problem.detail.split())}")
        lines += [f"  {quote.invocation_ref} says: {_quoted(quote.excerpt)}" for quote in problem.evidence]
    if missing_info:
        lines += ["", f"You said that this was missing: {', '.join(map(_quoted, missing_info))}."]
    text = "\n".join([*lines, "", _CLOSING])
    return RetryContext(problems=problems, missing_info=tuple(missing_info), text=text)


def without_feedback(text: str) -> str:
    """Return `text` without any retry text in it, which repeats the agent's own rejected words."""
    before, opening, rest = text.partition(RETRY_OPENING)
    if not opening:
        return text
    _, closing, after = rest.rpartition(_CLOSING)
    return (before + after.partition(RETRY_OPENING)[0] if closing else before).strip()


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
