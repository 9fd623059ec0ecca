"""Scoring of cases, the rows that list their right results under `expect`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sayso.evaluation.figures import share
from sayso.evaluation.outcomes import SEVERITY, Outcome
from sayso.evaluation.truth import Expectation
from sayso.gate.labels import LABELS


class Case(NamedTuple):
    expectation: Expectation
    outcome: Outcome

    @property
    def right(self) -> bool:
        """An answer got an expected verdict on its merits, or every verifier that judged a field did."""
        if self.outcome.action == "abstained":
            return "abstain" in self.expectation.results
        results = self.outcome.labels if self.outcome.verdict is None else (self.outcome.verdict,)
        return all(result in self.expectation.results for result in results)

    @property
    def matched_by_abstaining(self) -> bool:
        """The verdict is an expected `LOW_CONFID`, but only because a claim went unchecked."""
        return self.outcome.action == "abstained" and self.outcome.verdict in self.expectation.results

    @property
    def label_right(self) -> bool | None:
        """An expected label is the answer's worst. None where the case expects no label."""
        expected, labels = self.expectation.verifications, self.outcome.labels
        if not expected:
            return None
        if self.outcome.facts_only:
            expected = tuple(label.legacy for name, label in LABELS.items() if name in expected)
        elif self.outcome.action == "abstained":
            return False
        worst = max((SEVERITY[label] for label in labels), default=0)
        return any(label in expected and SEVERITY[label] == worst for label in labels)

    @property
    def false_pass(self) -> bool:
        return self.outcome.action == "passed" and not self.expectation.may_pass


def case_figures(cases: Sequence[Case]) -> dict[str, Any]:
    """Return the shares of results and labels that are right, and the false rows that passed."""
    right = sum(case.right for case in cases)
    labels = [case.label_right for case in cases if case.label_right is not None]
    return {
        "rows": len(cases),
        "field_rows": sum(case.outcome.verdict is None for case in cases),
        "right": right,
        "share_right": share(right, len(cases)),
        "matched_by_abstaining": sum(case.matched_by_abstaining for case in cases),
        "labels": len(labels),
        "labels_right": sum(labels),
        "share_labels_right": share(sum(labels), len(labels)),
        "false_rows": sum(not case.expectation.may_pass for case in cases),
        "false_passed": sum(case.false_pass for case in cases),
    }
