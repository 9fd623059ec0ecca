"""Two runs of `eval`, row by row."""

import hashlib
import json
from collections import Counter
from collections.abc import Mapping
from typing import Any

from sayso.evaluation.cases import Case
from sayso.evaluation.figures import LabelledRow
from sayso.evaluation.outcomes import Action
from sayso.evaluation.truth import judged_text
from sayso.formats import Row
from sayso.gate.gatekeeper import shorten
from sayso.gate.shapes import Shape, read_shape

_LABELS = ("label", "expect", "spans", "span", "note", "claim_labels", "by", "at", "queue")


class Result(Shape):
    """One line of `--results`."""

    id: str
    """The row's own or, without one, a digest of all but its labels."""
    place: str
    text: str
    action: Action
    right: bool


class Results:
    """Rows that share an id are paired in order."""

    def __init__(self) -> None:
        self.rows: dict[tuple[str, int], Result] = {}
        self._uses: Counter[str] = Counter()

    def add(self, row: Row, scored: LabelledRow | Case) -> None:
        text = shorten(judged_text(row.value) or "")
        action, right = scored.outcome.action, scored.right
        self._keep(Result(id=_id_of(row.value), place=row.place, text=text, action=action, right=right))

    def add_stored(self, line: object) -> None:
        """Raises `InputError` for a line that `--results` did not write."""
        self._keep(read_shape(Result, line, "result"))

    def _keep(self, result: Result) -> None:
        self._uses[result.id] += 1
        self.rows[result.id, self._uses[result.id]] = result


def compare(before: Results, now: Results) -> dict[str, Any]:
    """List the rows that came right and those that went wrong, and count the others."""
    pairs = [(before.rows[key], result) for key, result in now.rows.items() if key in before.rows]
    changed = [(old, new) for old, new in pairs if old.right != new.right]
    return {
        "rows": len(pairs),
        "only_before": len(before.rows) - len(pairs),
        "only_now": len(now.rows) - len(pairs),
        "fixed": [_change(old, new) for old, new in changed if new.right],
        "broken": [_change(old, new) for old, new in changed if old.right],
    }


def _change(old: Result, new: Result) -> dict[str, str]:
    return {"id": new.id, "place": new.place, "text": new.text, "before": old.action, "now": new.action}


def _id_of(row: Mapping[str, Any]) -> str:
    if row.get("id") is not None:
        return str(row["id"])
    content = json.dumps({key: value for key, value in row.items() if key not in _LABELS}, sort_keys=True)
    return "row-" + hashlib.sha256(content.encode()).hexdigest()[:16]
