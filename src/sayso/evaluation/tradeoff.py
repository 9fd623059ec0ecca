"""How many more faults a stricter setting would catch, and how many true rows that would cost."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

from sayso.evaluation.figures import LabelledRow
from sayso.evaluation.outcomes import SEVERITY, Outcome

_FLAG_FROM = {
    SEVERITY["reasonable_inference"]: "flag inferences too",
    SEVERITY["overstated"]: "flag overstated and worse",
    SEVERITY["unsupported"]: "flag unsupported and worse",
    SEVERITY["contradicted"]: "flag only contradicted",
}


def trade_off(rows: Sequence[LabelledRow]) -> dict[str, Any] | None:
    """Return the operating points, from the most lenient to the strictest. None without both classes.

    With scores, a point flags the rows that score `flag_up_to` or less. Without, it flags the rows whose
    worst label is as bad as its `rule` says. An abstention is never passed or caught, at any point.
    """
    if len({row.label.faulty for row in rows}) < 2:
        return None
    if any(row.outcome.score is not None for row in rows):
        return {"by": "score", "points": [{"flag_up_to": at, **point} for at, point in _sweep(rows, _score)]}
    points = [
        {"rule": _FLAG_FROM[-int(at)], **point} for at, point in _sweep(rows, _mildness) if at and at < 0
    ]
    return {"by": "label", "points": points}


def _score(outcome: Outcome) -> float:
    return float(outcome.action == "passed") if outcome.score is None else outcome.score


def _mildness(outcome: Outcome) -> float:
    return -(outcome.severity or 0)


def _would_pass(row: LabelledRow) -> bool:
    """An unchecked claim holds an answer back however lenient the setting. A field needs one verifier."""
    return not row.label.faulty and not (row.outcome.verdict and row.outcome.abstentions)


def _sweep(
    rows: Sequence[LabelledRow], support: Callable[[Outcome], float]
) -> Iterator[tuple[float | None, dict[str, float]]]:
    faulty_rows = sum(row.label.faulty for row in rows)
    movable = [row for row in rows if row.outcome.severity is not None]
    passed = sum(_would_pass(row) for row in movable)
    caught = sum(row.right for row in rows if row.outcome.severity is None)

    def point() -> dict[str, float]:
        return {"true_passed": passed / (len(rows) - faulty_rows), "faulty_caught": caught / faulty_rows}

    yield None, point()
    movable.sort(key=lambda row: support(row.outcome))
    for level, tied in groupby(movable, key=lambda row: support(row.outcome)):
        for row in tied:
            passed -= _would_pass(row)
            caught += row.label.faulty
        yield level, point()
