"""What became of one row, read from its report or its records in their stored form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field

from sayso.gate.labels import LABELS
from sayso.gate.port import Span, Verdict
from sayso.gate.report import ClaimCheck, SelfEvaluation
from sayso.gate.shapes import Shape, read_shape
from sayso.gate.verdict import effective_verdict, lowest
from sayso.records.errors import InputError

Action = Literal["passed", "flagged", "abstained"]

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


class _Record(Shape):
    result: Literal["supported", "contradicted", "not-addressed", "abstain"]
    score: float | None = Field(default=None, ge=0, le=1)
    abstainReason: str = "unsupported"


class _FieldReport(Shape):
    verifications: tuple[_Record, ...]


class _AnswerReport(Shape):
    """What is scored of a report. One from an older writer may have nothing but its facts."""

    verdict: Verdict | None = None
    self_evaluation: SelfEvaluation
    verifications: tuple[_Record, ...] = ()


def findings_of(report: Mapping[str, Any]) -> Any:
    """Return the report's `self_evaluation`, or the report itself where its findings are not nested."""
    return report.get("self_evaluation") or report


def answer_outcome(report: Mapping[str, Any]) -> Outcome:
    """Read a report. `claim_checks` is used when it has entries, and `facts_checked` otherwise.

    A stored verdict is lowered to what the findings allow and never raised. Raises `InputError`.
    """
    parsed = _read_report(report)
    found = parsed.self_evaluation
    checks, facts = found.claim_checks, () if found.claim_checks else found.facts_checked
    labels = (*(check.verification for check in checks), *(fact.verification for fact in facts))
    verdict, _ = effective_verdict(
        verifier_verdict=lowest(filter(None, [parsed.verdict, found.verifier_verdict])),
        failures=found.gatekeeper_result.failures,
        checks=checks,
        unchecked=found.unchecked,
        legacy_facts=facts,
    )
    severity = max((SEVERITY[label] for label in labels), default=0)
    by_labels = verdict == "PASS" or severity > WORST_THAT_PASSES
    reasons = tuple(claim.reason for claim in found.unchecked if claim.reason != "gatekeeper")
    action: Action = "passed" if verdict == "PASS" else "flagged"
    if found.gatekeeper_result.failures:
        by_labels = False
    elif verdict == "LOW_CONFID" and not by_labels and (reasons or not labels):
        action, reasons = "abstained", reasons or ("empty",)
    return Outcome(
        action=action,
        verdict=verdict,
        labels=labels,
        severity=severity if by_labels else None,
        score=min(_scores(parsed.verifications), default=None) if by_labels else None,
        spans=None if facts else _flagged_spans(checks),
        abstentions=reasons,
        facts_only=bool(facts),
    )


def _read_report(report: Mapping[str, Any]) -> _AnswerReport:
    findings = findings_of(report)
    if isinstance(findings, Mapping):
        findings = {key: value for key, value in findings.items() if value is not None}
        if findings.get("claim_checks"):
            findings.pop("facts_checked", None)
    parsed = read_shape(_AnswerReport, {**report, "self_evaluation": findings}, "report")
    found = parsed.self_evaluation
    if not (parsed.verdict or found.claim_checks or found.facts_checked or found.unchecked):
        raise InputError("report has no verdict, and nothing in claim_checks or facts_checked")
    for index, fact in enumerate(found.facts_checked):
        if fact.verification not in SEVERITY:
            known = ", ".join(dict.fromkeys(label.legacy for label in LABELS.values()))
            raise InputError(
                f"report.self_evaluation.facts_checked[{index}].verification must be one of {known}"
            )
    return parsed


def field_outcome(report: Mapping[str, Any]) -> Outcome:
    """Read a field's `verifications`. It passes when any record says `supported`. Raises `InputError`."""
    records = read_shape(_FieldReport, report, "report").verifications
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


def _scores(records: Sequence[_Record]) -> list[float]:
    """Beside scored records, one without a score, such as a rule's, counts as certain."""
    if all(record.score is None for record in records):
        return []
    return [
        float(record.result == "supported") if record.score is None else record.score
        for record in records
        if record.result != "abstain"
    ]


def _flagged_spans(checks: Sequence[ClaimCheck]) -> tuple[Span, ...] | None:
    if any(check.span is None for check in checks):
        return None
    flagged = (check.span for check in checks if SEVERITY[check.verification] > WORST_THAT_PASSES)
    return tuple(Span(span.start, span.end) for span in flagged if span)
