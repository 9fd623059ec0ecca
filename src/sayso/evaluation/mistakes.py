"""A row that went wrong, described so that a person can see why without running it again."""

from collections.abc import Mapping
from typing import Any

from sayso.evaluation.cases import Case
from sayso.evaluation.figures import LabelledRow
from sayso.evaluation.outcomes import Outcome, findings_of
from sayso.evaluation.truth import is_field_row, judged_text

_ROW_KEYS = ("label", "expect", "kind", "note", "question")
_FINDING_KEYS = ("claim_checks", "unchecked", "downgrades")
_RECORD_KEYS = ("verifier", "result", "abstainReason")
_EVIDENCE_CHARACTERS = 2000


def name_mistake(scored: LabelledRow | Case) -> str | None:
    """Return the kind of mistake, or None where the row came out right."""
    if scored.right:
        return "wrong_label" if isinstance(scored, Case) and scored.label_right is False else None
    if scored.outcome.action == "abstained":
        return "abstained"
    may_pass = scored.expectation.may_pass if isinstance(scored, Case) else not scored.label.faulty
    if may_pass == (scored.outcome.action == "passed"):
        return "wrong_result"
    return "false_alarm" if may_pass else "missed_fault"


def describe_mistake(
    row: Mapping[str, Any], scored: LabelledRow | Case, report: Mapping[str, Any]
) -> dict[str, Any]:
    """Return what was judged, what was expected and what was said. It holds no score."""
    described = {key: row[key] for key in _ROW_KEYS if row.get(key) is not None}
    if is_field_row(row):
        return described | _field_part(row, report)
    text = judged_text(row)
    described["text"] = text
    if isinstance(scored, LabelledRow) and scored.label.spans and text:
        described["marked"] = [text[span.start : span.end] for span in scored.label.spans]
    return described | _answer_part(scored.outcome, findings_of(report))


def _answer_part(outcome: Outcome, findings: Mapping[str, Any]) -> dict[str, Any]:
    keys = ("facts_checked", *_FINDING_KEYS) if outcome.facts_only else _FINDING_KEYS
    part = {"verdict": outcome.verdict} | {key: findings[key] for key in keys if findings.get(key)}
    if failures := (findings.get("gatekeeper_result") or {}).get("failures"):
        part["gatekeeper_failures"] = failures
    return part


def _field_part(row: Mapping[str, Any], report: Mapping[str, Any]) -> dict[str, Any]:
    part = {key: row[key] for key in ("field", "value") if key in row}
    part["said"] = [
        {key: record[key] for key in _RECORD_KEYS if key in record} for record in report["verifications"]
    ]
    # Records quote nothing, so a short source is given whole; a long one is found by the row's line.
    if "evidence" in row and len(str(row["evidence"])) <= _EVIDENCE_CHARACTERS:
        part["evidence"] = row["evidence"]
    return part
