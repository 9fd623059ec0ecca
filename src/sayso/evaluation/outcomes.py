"""What became of one row, read from its report or its records in their stored form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, Field, ValidationError

from sayso.gate.port import Span, Verdict, Verification
from sayso.records.errors import InputError

Action = Literal["passed", "flagged", "abstained"]
_Model = TypeVar("_Model", bound=BaseModel)

# How far each label is from plain support. Legacy facts and field results share the scale.
SEVERITY = {
    "direct_observation": 0,
    "direct_evidence": 0,
    "supported": 0,
    "reasonable_inference": 1,
    "indirect_support": 1,
    "overstated": 2,
    "external_unknown": 3,
    "unsupported": 3,
    "no_evidence": 3,
    "not-addressed": 3,
    "contradicted": 4,
}
WORST_THAT_PASSES = SEVERITY["reasonable_inference"]


@dataclass(frozen=True)
class Outcome:
    """One row's result. It is `abstained` when nothing was found wrong and something went unjudged."""

    action: Action
    verdict: Verdict | None = None
    """The effective verdict. A field has none."""
    labels: tuple[str, ...] = ()
    """Each checked claim's label, or the result of each verifier that judged a field."""
    severity: int | None = None
    """That of the deciding label. None where no label decided, as after a Gatekeeper failure."""
    score: float | None = None
    spans: tuple[Span, ...] | None = None
    """The flagged text. None where the report does not say where its claims are."""
    abstentions: tuple[str, ...] = ()
    """The reason for each unchecked claim or abstaining field verifier."""
    facts_only: bool = False

    @property
    def rejected(self) -> bool:
        """Whether an answer got `REJECT`, or a field that did not pass was called contradicted."""
        return self.verdict == "REJECT" or (self.action == "flagged" and "contradicted" in self.labels)


# Reports may come from other writers and older versions, so these models ask only for what is scored.
class _Check(BaseModel):
    verification: Verification
    span: Span | None = None


class _Fact(BaseModel):
    verification: Literal["direct_evidence", "indirect_support", "no_evidence", "contradicted"]


class _Unchecked(BaseModel):
    reason: str


class _Gatekeeper(BaseModel):
    status: Literal["pass", "fail"]


class _Findings(BaseModel):
    claim_checks: list[_Check] | None = None
    facts_checked: list[_Fact] | None = None
    unchecked: list[_Unchecked] | None = None
    gatekeeper_result: _Gatekeeper | None = None
    verdict: Verdict | None = None


class _Record(BaseModel):
    result: Literal["supported", "contradicted", "not-addressed", "abstain"]
    score: float | None = Field(default=None, ge=0, le=1)
    abstainReason: str = "unsupported"


class _Report(BaseModel):
    verdict: Verdict | None = None
    self_evaluation: _Findings
    verifications: list[_Record] | None = None


class _FieldReport(BaseModel):
    verifications: list[_Record]


def findings_of(report: Mapping[str, Any]) -> Any:
    """Return the report's `self_evaluation`. A bare verifier reply stands for its own."""
    return report.get("self_evaluation") or report


def answer_outcome(report: Mapping[str, Any]) -> Outcome:
    """Read a report. `claim_checks` is used when it has entries, and `facts_checked` otherwise.

    A stored verdict is lowered to what the labels allow and never raised. Raises `InputError`.
    """
    parsed = _validate(_Report, {**report, "self_evaluation": findings_of(report)})
    findings = parsed.self_evaluation
    checks, facts = findings.claim_checks or [], findings.facts_checked or []
    labels: tuple[str, ...] = tuple(c.verification for c in checks) or tuple(f.verification for f in facts)
    reasons = tuple(claim.reason for claim in findings.unchecked or [] if claim.reason != "gatekeeper")
    stored = {parsed.verdict, findings.verdict} - {None}
    if not stored and not labels and not reasons:
        if findings.claim_checks is None and findings.facts_checked is None:
            raise InputError("report: has no verdict, claim_checks or facts_checked")
        reasons = ("empty",)

    severity = max((SEVERITY[label] for label in labels), default=0)
    label_failed = severity > WORST_THAT_PASSES
    gatekeeper_failed = findings.gatekeeper_result is not None and findings.gatekeeper_result.status == "fail"
    verdict: Verdict = "PASS"
    if "REJECT" in stored or "contradicted" in labels:
        verdict = "REJECT"
    elif "LOW_CONFID" in stored or label_failed or gatekeeper_failed or findings.unchecked or reasons:
        verdict = "LOW_CONFID"

    action: Action = "passed" if verdict == "PASS" else "flagged"
    if verdict == "LOW_CONFID" and not label_failed and not gatekeeper_failed and (reasons or not labels):
        action, reasons = "abstained", reasons or ("empty",)
    by_labels = action == "passed" or (label_failed and not gatekeeper_failed)
    facts_only = bool(facts) and not checks
    return Outcome(
        action=action,
        verdict=verdict,
        labels=labels,
        severity=severity if by_labels else None,
        score=min(_scores(parsed.verifications or []), default=None) if by_labels else None,
        spans=None if facts_only else _flagged_spans(checks),
        abstentions=reasons,
        facts_only=facts_only,
    )


def field_outcome(report: Mapping[str, Any]) -> Outcome:
    """Read a field's `verifications`. It passes when any record says `supported`. Raises `InputError`."""
    records = _validate(_FieldReport, report).verifications
    results = tuple(record.result for record in records if record.result != "abstain")
    reasons = tuple(record.abstainReason for record in records if record.result == "abstain")
    if not results:
        return Outcome("abstained", abstentions=reasons or ("empty",))
    passed = "supported" in results
    return Outcome(
        action="passed" if passed else "flagged",
        labels=results,
        severity=0 if passed else max(SEVERITY[result] for result in results),
        score=max(_scores(records), default=None),
        abstentions=reasons,
    )


def _validate(model: type[_Model], report: Mapping[str, Any]) -> _Model:
    try:
        return model.model_validate(report)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"report.{'.'.join(map(str, first['loc']))}: {first['msg']}") from error


def _scores(records: Sequence[_Record]) -> list[float]:
    """Beside scored records, one without a score, such as a rule's, counts as certain."""
    if all(record.score is None for record in records):
        return []
    return [
        float(record.result == "supported") if record.score is None else record.score
        for record in records
        if record.result != "abstain"
    ]


def _flagged_spans(checks: Sequence[_Check]) -> tuple[Span, ...] | None:
    if any(check.span is None for check in checks):
        return None
    return tuple(c.span for c in checks if c.span and SEVERITY[c.verification] > WORST_THAT_PASSES)
