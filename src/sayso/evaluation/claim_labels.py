"""Labels on single claims: read from a row, set against a report, or spread over an answer's claims."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sayso.evaluation.outcomes import Action, findings_of
from sayso.evaluation.truth import Label
from sayso.gate import Claim
from sayso.gate.labels import SUPPORTED
from sayso.gate.port import Span
from sayso.gate.report import SelfEvaluation, TextSpan
from sayso.gate.shapes import Shape, read_shape
from sayso.labels import Mark
from sayso.records import InputError


class ClaimLabel(Shape):
    """It goes by its span where it has one, so that it outlives a change in how answers are cut."""

    label: Mark
    claim_id: str | None = None
    span: TextSpan | None = None

    @property
    def faulty(self) -> bool:
        return self.label == "unsupported"

    def is_about(self, claim_id: str | None, span: Span | TextSpan | None) -> bool:
        return _overlap(self.span, span) if self.span and span else claim_id == self.claim_id


class _Row(Shape):
    claim_labels: tuple[ClaimLabel, ...] | None = None


class ClaimResult(NamedTuple):
    faulty: bool
    action: Action

    @property
    def right(self) -> bool:
        return self.action == ("flagged" if self.faulty else "passed")


def read_claim_labels(row: Mapping[str, Any]) -> tuple[ClaimLabel, ...]:
    """Raises `InputError`, which names the key at fault."""
    labels = read_shape(_Row, row).claim_labels or ()
    for index, each in enumerate(labels):
        if each.claim_id is None and each.span is None:
            raise InputError(f"claim_labels[{index}] needs a span or a claim_id")
    return labels


def claim_results(labels: Sequence[ClaimLabel], report: Mapping[str, Any]) -> list[ClaimResult]:
    """What became of each labelled claim. Text that was taken to assert nothing has passed."""
    if not labels:
        return []
    found = read_shape(SelfEvaluation, findings_of(report), "report.self_evaluation")
    failed = {failure.claim_id for failure in found.gatekeeper_result.failures}

    def action(label: ClaimLabel) -> Action:
        checks = [each for each in found.claim_checks if label.is_about(each.claim_id, each.span)]
        unchecked = [each for each in found.unchecked if label.is_about(each.claim_id, each.span)]
        if any(each.verification not in SUPPORTED or each.claim_id in failed for each in checks):
            return "flagged"
        if any(each.reason == "gatekeeper" for each in unchecked):
            return "flagged"
        return "abstained" if unchecked else "passed"

    return [ClaimResult(each.faulty, action(each)) for each in labels]


def claim_figures(results: Sequence[ClaimResult]) -> dict[str, dict[str, int]]:
    """For true and for faulty claims, how many there are and what became of them."""
    counts = Counter(results)
    actions: tuple[Action, ...] = ("passed", "flagged", "abstained")
    figures: dict[str, dict[str, int]] = {}
    for name, faulty in (("true", False), ("faulty", True)):
        found = {str(action): counts[ClaimResult(faulty, action)] for action in actions}
        figures[name] = {"claims": sum(found.values()), **found}
    return figures


def label_each(
    claims: Sequence[Claim], answer: Label | None, labels: Sequence[ClaimLabel]
) -> Iterator[tuple[Claim, Mark]]:
    """Yield the claims whose label is known.

    Every claim of a true answer is true. Of a faulty answer with `spans`, so is each that has none. A fault
    that lies in one of several claims, and nothing says which, labels none of them.
    """
    if answer and answer.faulty and not labels:
        marked = (TextSpan(start=span.start, end=span.end) for span in answer.spans)
        labels = [ClaimLabel(label="unsupported", span=span) for span in marked]
        if not labels and len(claims) == 1:
            labels = [ClaimLabel(label="unsupported", claim_id=claims[0].id)]
    is_rest_true = answer is not None and (not answer.faulty or bool(answer.spans))
    for claim in claims:
        about = [each for each in labels if each.is_about(claim.id, claim.span)]
        faults = [each for each in about if each.faulty]
        if any(sum(each.is_about(other.id, other.span) for other in claims) == 1 for each in faults):
            yield claim, "unsupported"
        elif not faults and (about or is_rest_true):
            yield claim, about[-1].label if about else "supported"


def _overlap(one: Span | TextSpan, other: Span | TextSpan) -> bool:
    return one.start < max(other.end, other.start + 1) and other.start < max(one.end, one.start + 1)
