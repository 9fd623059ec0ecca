"""The gate's second half: from a verifier's replies to the report."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from sayso.claims import NonClaim
from sayso.gate.gatekeeper import without_failures_of
from sayso.gate.labels import SUPPORTED, project
from sayso.gate.plan import Plan, Stopwatch
from sayso.gate.port import Claim, ClaimRequest, Verdict
from sayso.gate.replies import Exempt, Findings, Opinion, Result, abstain, read_reply, unchecked
from sayso.gate.report import (
    ClaimCheck,
    NonClaimPart,
    Report,
    SelfEvaluation,
    TextSpan,
    TraceStep,
    UncheckedClaim,
    VerifierInfo,
)
from sayso.gate.retry import build_retry_context
from sayso.gate.verdict import effective_verdict, lowest
from sayso.records import Outcome, VerifierIdentity

_FAILURES = {
    "error": "the verifier failed; the log has the cause",
    "empty": "the verifier returned nothing",
    "timeout": "the verifier did not answer in time",
}


class Composer(Protocol):
    """Writes the answer to show. `allowed` maps each allowed claim's id to the ids of its evidence."""

    def __call__(
        self,
        *,
        verdict: Verdict,
        original: str | None,
        claims: Sequence[Claim],
        non_claims: Sequence[NonClaim],
        allowed: Mapping[str, Sequence[str]],
    ) -> str: ...


@dataclass(frozen=True)
class Assessment:
    """What the verifier's findings come to."""

    verdict: Verdict
    evaluation: SelfEvaluation
    claims: Sequence[Claim]
    """Those that the verifier did not exempt."""
    non_claims: Mapping[NonClaim, str | None]
    """The other parts in order, each with its id if it was a claim."""
    allowed: Mapping[str, Sequence[str]]


def assess(plan: Plan, findings: Sequence[Findings], verifier: VerifierIdentity) -> Assessment:
    """Decide the verdict, and which claims may be shown."""
    results = _by_claim(findings)
    verdict, evaluation = _evaluate(plan, findings, results, verifier)
    claims, non_claims = _divide(plan, results)
    return Assessment(verdict, evaluation, claims, non_claims, _allowed(claims, evaluation))


def _by_claim(findings: Sequence[Findings]) -> dict[str, Result]:
    return {result.claim_id: result for found in findings for result in found.results}


def conclude(
    plan: Plan,
    findings: Sequence[Findings],
    verifier: VerifierIdentity,
    composer: Composer,
    clock: Stopwatch,
) -> Report:
    """Decide the verdict and write the report. `clock` has been running since before the first call."""
    trace = [*plan.trace, _verifier_step(findings, clock)]

    assessment = assess(plan, findings, verifier)
    verdict, evaluation = assessment.verdict, assessment.evaluation
    retry = None if verdict == "PASS" else build_retry_context(evaluation, plan.missing_info)
    trace.append(clock.step("verdict", verdict, conditions=[row.condition for row in evaluation.downgrades]))

    claims, non_claims, allowed = assessment.claims, assessment.non_claims, assessment.allowed
    answer = composer(
        verdict=verdict, original=plan.original, claims=claims, non_claims=list(non_claims), allowed=allowed
    )
    trace.append(clock.step("composer", "ok", allowed=len(allowed)))

    results = _by_claim(findings)
    scores = {name: score for found in findings for name, score in found.scores.items()}
    opinions = {
        each.claim_id: found.opinions.get(each.claim_id, ()) for found in findings for each in found.results
    }
    records = tuple(
        plan.ledger.record(plan.id, claim, *said)
        for claim in plan.screening.askable
        for said in (Opinion(results[claim.id], verifier, scores.get(claim.id)), *opinions[claim.id])
    )
    trace.append(clock.step("records", "ok", records=len(records)))

    notes = plan.run.notes
    if verdict == "PASS" and not claims:
        notes += ("The answer asserts nothing, so no claim was checked.",)
    return Report(
        id=plan.id,
        verdict=verdict,
        answer=answer,
        retry_context=retry,
        self_evaluation=evaluation,
        verifications=records,
        trace=tuple(trace),
        notes=notes,
        question=plan.run.question,
        original_answer=plan.original,
        non_claims=tuple(
            NonClaimPart(
                kind=part.kind, span=TextSpan(**vars(part.span)), claim_id=name, said_by=name and verifier.id
            )
            for part, name in non_claims.items()
        ),
        doubts={name: doubt for name, score in scores.items() if (doubt := round(1 - abs(2 * score - 1), 2))},
    )


def _divide(plan: Plan, results: Mapping[str, Result]) -> tuple[list[Claim], dict[NonClaim, str | None]]:
    claims: list[Claim] = []
    others: dict[NonClaim, str | None] = dict.fromkeys(plan.non_claims)
    for claim in plan.screening.claims:
        result = results.get(claim.id)
        if isinstance(result, Exempt) and claim.span:
            others[NonClaim(claim.span, result.kind)] = claim.id
        else:
            claims.append(claim)
    return claims, dict(sorted(others.items(), key=lambda other: other[0].span.start))


def read_outcome(request: ClaimRequest, outcome: Outcome, plan: Plan) -> Findings:
    """What one call established."""
    if outcome.failure:
        return abstain(request.claims, outcome.failure, _FAILURES[outcome.failure])
    return read_reply(outcome.reply, request.claims, plan.sources)


def _verifier_step(findings: Sequence[Findings], clock: Stopwatch) -> TraceStep:
    results = [result for found in findings for result in found.results]
    abstentions = Counter(result.reason for result in results if isinstance(result, UncheckedClaim))
    labels: Counter[str] = Counter(
        result.verification for result in results if isinstance(result, ClaimCheck)
    )
    labels.update("needs_no_evidence" for result in results if isinstance(result, Exempt))
    usage: Counter[str] = Counter()
    for found in findings:
        usage.update(found.usage)
    detail = {
        "calls": len(findings),
        "labels": dict(labels or Counter(f.verification for found in findings for f in found.legacy_facts)),
        "abstentions": dict(abstentions),
        "dropped_checks": [name for found in findings for name in found.dropped],
        "usage": dict(usage),
    }
    outcome = ("partial" if labels else "abstained") if abstentions else ("ok" if labels else "skipped")
    return clock.step("verifier", outcome, **{key: value for key, value in detail.items() if value})


def _evaluate(
    plan: Plan,
    findings: Sequence[Findings],
    results: Mapping[str, Result],
    verifier: VerifierIdentity,
) -> tuple[Verdict, SelfEvaluation]:
    exempt = {name for name, result in results.items() if isinstance(result, Exempt)}
    gatekeeper = without_failures_of(plan.screening.result, exempt)
    why_not_asked = {failure.claim_id: failure.detail for failure in gatekeeper.failures}
    # Such a claim has no evidence, and was asked about only in case it needed none.
    lacking = {c.id for c in plan.screening.claims if c.may_need_no_evidence and c.id in why_not_asked}
    everything = [
        results[claim.id]
        if claim.id in results and claim.id not in lacking
        else unchecked(claim, "gatekeeper", why_not_asked.get(claim.id, "the output is malformed"))
        for claim in plan.screening.claims
    ]
    checks = tuple(result for result in everything if isinstance(result, ClaimCheck))
    without_check = tuple(result for result in everything if isinstance(result, UncheckedClaim))
    legacy_facts = [fact for found in findings for fact in found.legacy_facts]
    given = [found.verdict for found in findings if found.verdict]
    verifier_verdict = lowest(given) if given else None

    verdict, downgrades = effective_verdict(
        verifier_verdict=verifier_verdict,
        failures=gatekeeper.failures,
        checks=checks,
        unchecked=without_check,
        legacy_facts=legacy_facts,
    )
    return verdict, SelfEvaluation(
        verifier=VerifierInfo(id=verifier.id, version=verifier.version, method=verifier.method),
        verifier_verdict=verifier_verdict,
        downgrades=downgrades,
        gatekeeper_result=gatekeeper,
        claim_checks=checks,
        unchecked=without_check,
        facts_checked=(*map(project, checks), *legacy_facts),
    )


def _allowed(claims: Sequence[Claim], evaluation: SelfEvaluation) -> dict[str, tuple[str, ...]]:
    """Map each claim that may be shown to what the verifier quoted for it, or else to what it cites."""
    failed = {failure.claim_id for failure in evaluation.gatekeeper_result.failures}
    cited = {claim.id: claim.evidence_ids for claim in claims if claim.citations}
    return {
        check.claim_id: tuple(dict.fromkeys(quote.invocation_ref for quote in check.evidence))
        or cited.get(check.claim_id, ())
        for check in evaluation.claim_checks
        if check.verification in SUPPORTED and check.claim_id not in failed
    }
