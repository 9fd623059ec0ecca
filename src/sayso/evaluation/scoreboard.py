"""One file's scored rows, and the figures that follow from them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from sayso.evaluation.cases import Case, case_figures
from sayso.evaluation.claim_labels import ClaimResult, claim_figures, claim_results, read_claim_labels
from sayso.evaluation.figures import LabelledRow, interval, label_figures, resample, share
from sayso.evaluation.mistakes import describe_mistake, name_mistake
from sayso.evaluation.outcomes import answer_outcome, field_outcome, findings_of
from sayso.evaluation.split import document_digest, stored_run
from sayso.evaluation.tradeoff import trade_off
from sayso.evaluation.truth import Expectation, Label, is_field_row
from sayso.gate.usage import second_opinions

_AVERAGED = ("true_passed", "faulty_caught", "true_rejected", "balanced_accuracy", "f1", "f1_flag_everything")


class Scoreboard:
    """Collects a file's results. It keeps a few numbers a row, and none of the text."""

    def __init__(self, file: str, seed: int = 0) -> None:
        self.file = file
        self.seed = seed
        self.bad_rows = 0
        self.labelled: list[LabelledRow] = []
        self._cases: list[Case] = []
        self.last: LabelledRow | Case | None = None
        """The row that was added last, unless only its claims have labels."""
        self._claims: list[ClaimResult] = []
        self._counts: Counter[str] = Counter()
        self._sent: Counter[str] = Counter()
        self._kinds: dict[str, Counter[str]] = {}
        self._verifiers: dict[str, None] = {}
        self._seconds: list[float] = []

    def add(
        self,
        row: Mapping[str, Any],
        truth: Label | Expectation | None,
        report: Mapping[str, Any],
        seconds: float | None = None,
    ) -> dict[str, Any] | None:
        """Score a row, and describe the mistake if there is one. A stored report has no `seconds`.

        Raises `InputError`, and adds nothing, where the report cannot be read.
        """
        outcome = field_outcome(report) if is_field_row(row) else answer_outcome(report)
        self._claims += [] if is_field_row(row) else claim_results(read_claim_labels(row), report)
        scored: LabelledRow | Case | None = None
        if isinstance(truth, Label):
            self.labelled.append(scored := LabelledRow(document_digest(row), truth, outcome))
        elif truth:
            self._cases.append(scored := Case(truth, outcome))
        self.last = scored
        self._sent.update(second_opinions(report))
        self._counts["partly_labelled"] += scored is None
        self._counts["not_sampled"] += bool(stored_run(row)) and row.get("queue") != "random"
        if scored and isinstance(row.get("kind"), str):
            self._kinds.setdefault(row["kind"], Counter()).update(rows=1, right=int(scored.right))
        if seconds is not None:
            self._seconds.append(seconds)
        for said in report["verifications"] if is_field_row(row) else [findings_of(report)]:
            if isinstance(named := said.get("verifier"), Mapping):
                self._verifiers[f"{named.get('id')} {named.get('version')}"] = None
        if scored and (mistake := name_mistake(scored)):
            return {"id": row.get("id"), "mistake": mistake, **describe_mistake(row, scored, report)}
        return None

    def figures(self) -> dict[str, Any]:
        """Return the file's figures as JSON data. A section that has no rows is None."""
        outcomes = [row.outcome for row in self.labelled] + [case.outcome for case in self._cases]
        labelled, rows = self.labelled, len(outcomes) + self._counts["partly_labelled"]
        return {
            "file": self.file,
            "verifiers": list(self._verifiers),
            "rows": rows,
            "partly_labelled": self._counts["partly_labelled"],
            "not_sampled": self._counts["not_sampled"],
            "bad_rows": self.bad_rows,
            "stored_reports": rows - len(self._seconds),
            "facts_only": sum(outcome.facts_only for outcome in outcomes),
            "rows_per_second": share(len(self._seconds), sum(self._seconds)),
            "abstentions": {
                "rows": sum(outcome.action == "abstained" for outcome in outcomes),
                "partly_judged_rows": sum(o.action != "abstained" and bool(o.abstentions) for o in outcomes),
                "reasons": dict(Counter(reason for outcome in outcomes for reason in outcome.abstentions)),
            },
            "labelled": label_figures(labelled, resample(labelled, self.seed)) if labelled else None,
            "cases": case_figures(self._cases) if self._cases else None,
            "claims": claim_figures(self._claims) if self._claims else None,
            "second_opinions": dict(self._sent) if +self._sent else None,
            "by_kind": {kind: dict(counts) for kind, counts in sorted(self._kinds.items())},
            "trade_off": trade_off(labelled),
        }


def mean_over_files(boards: Sequence[Scoreboard]) -> dict[str, Any] | None:
    """Return the unweighted mean over the files that have both classes, or None for fewer than two."""
    usable = [board for board in boards if len({row.label.faulty for row in board.labelled}) == 2]
    if len(usable) < 2:
        return None
    draws = [resample(board.labelled, board.seed) for board in usable]
    figures = [label_figures(board.labelled, draw) for board, draw in zip(usable, draws, strict=True)]
    return {
        "files": [board.file for board in usable],
        **{name: fmean(file[name] for file in figures) for name in _AVERAGED},
        "interval": interval(np.mean(draws, axis=0)),
    }
