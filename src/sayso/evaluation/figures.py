"""Pass and catch rates, with an interval resampled by document."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sayso.evaluation.outcomes import Outcome
from sayso.evaluation.truth import Label
from sayso.gate.port import Span

RESAMPLES = 2000


class LabelledRow(NamedTuple):
    document: bytes
    label: Label
    outcome: Outcome

    @property
    def right(self) -> bool:
        return self.outcome.action == ("flagged" if self.label.faulty else "passed")


@dataclass(frozen=True)
class Tally:
    """What became of the rows of one class."""

    rows: int
    passed: int
    flagged: int
    abstained: int
    rejected: int

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Tally":
        actions = Counter(outcome.action for outcome in outcomes)
        rejected = sum(outcome.rejected for outcome in outcomes)
        return cls(len(outcomes), actions["passed"], actions["flagged"], actions["abstained"], rejected)


def share(part: float, whole: float) -> float | None:
    """Return `part / whole`, or None where there is nothing to take a share of."""
    return part / whole if whole else None


def _balance(passed: float | None, caught: float | None) -> float | None:
    return None if passed is None or caught is None else (passed + caught) / 2


def _f1(caught: int, false_alarms: int, faulty_rows: int) -> float | None:
    return 2 * caught / (caught + false_alarms + faulty_rows) if faulty_rows else None


def label_figures(rows: Sequence[LabelledRow], resampled: NDArray[np.float64]) -> dict[str, Any]:
    """Return the figures for labelled rows. A figure that needs a class with no rows is None.

    An abstention stays in every denominator and is neither a pass nor a catch, so a verifier that is
    down scores 0. The two `balanced_accuracy_…` variants say how much of a score is owed to that.
    """
    true = Tally.of([row.outcome for row in rows if not row.label.faulty])
    faulty = Tally.of([row.outcome for row in rows if row.label.faulty])
    passed, caught = share(true.passed, true.rows), share(faulty.flagged, faulty.rows)
    return {
        "documents": len({row.document for row in rows}),
        "true": vars(true),
        "faulty": vars(faulty),
        "true_passed": passed,
        "faulty_caught": caught,
        "true_rejected": share(true.rejected, true.rows),
        "balanced_accuracy": _balance(passed, caught),
        "interval": interval(resampled),
        "balanced_accuracy_without_abstentions": _balance(
            share(true.passed, true.rows - true.abstained),
            share(faulty.flagged, faulty.rows - faulty.abstained),
        ),
        "balanced_accuracy_abstentions_as_flags": _balance(
            passed, share(faulty.rows - faulty.passed, faulty.rows)
        ),
        # An abstention on a true row is a false alarm here, or abstaining could raise precision.
        "f1": _f1(faulty.flagged, true.rows - true.passed, faulty.rows),
        "f1_flag_everything": _f1(faulty.rows, true.rows, faulty.rows),
        "spans": span_figures(rows),
    }


def resample(rows: Sequence[LabelledRow], seed: int) -> NDArray[np.float64]:
    """Return the balanced accuracy of each bootstrap draw of whole documents.

    The draws depend on the seed and the documents, not on the rows' order. A draw that lacks a class
    is NaN, and so is every draw where a class has one document, since that shows no spread.
    """
    counts: defaultdict[bytes, list[int]] = defaultdict(lambda: [0, 0, 0, 0])
    for row in rows:
        counts[row.document][row.label.faulty] += row.right
        counts[row.document][2 + row.label.faulty] += 1
    documents = sorted(counts)
    table = np.array([counts[document] for document in documents]).reshape(-1, 4)
    if np.count_nonzero(table[:, 2:], axis=0).min() < 2:
        return np.full(RESAMPLES, np.nan)
    # Documents with equal counts are interchangeable, so a draw costs the same however many there are.
    profiles, frequency = np.unique(table, axis=0, return_counts=True)
    stream = hashlib.sha256(b"%d" % seed + b"".join(documents)).digest()
    generator = np.random.default_rng(int.from_bytes(stream))
    totals = generator.multinomial(len(table), frequency / len(table), size=RESAMPLES) @ profiles
    with np.errstate(invalid="ignore"):
        return np.asarray((totals[:, :2] / totals[:, 2:]).mean(axis=1))


def interval(resampled: NDArray[np.float64]) -> list[float] | None:
    """Return the middle 95% of the draws."""
    usable = resampled[~np.isnan(resampled)]
    return [float(bound) for bound in np.percentile(usable, [2.5, 97.5])] if usable.size else None


def span_figures(rows: Sequence[LabelledRow]) -> dict[str, Any] | None:
    """Return precision and recall by character, or None where no faulty row marks its fault.

    Faulty rows without marks are left out, and so are reports that do not say where their claims are.
    """
    usable = [
        (row.label.spans, row.outcome.spans)
        for row in rows
        if row.outcome.spans is not None and (row.label.spans or not row.label.faulty)
    ]
    marked = sum(_covered(marks) for marks, _ in usable)
    if not marked:
        return None
    flagged = sum(_covered(flags) for _, flags in usable)
    both = marked + flagged - sum(_covered(marks + flags) for marks, flags in usable)
    return {"rows": len(usable), "precision": share(both, flagged), "recall": share(both, marked)}


def _covered(spans: Iterable[Span]) -> int:
    total = reached = 0
    for span in sorted(spans, key=lambda span: span.start):
        total += max(0, span.end - max(span.start, reached))
        reached = max(reached, span.end)
    return total
