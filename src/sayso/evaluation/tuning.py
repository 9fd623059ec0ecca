"""What `tune` does around a verifier's own training: holds rows out, and judges the result on them."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sayso.api.check import check
from sayso.evaluation.claim_labels import ClaimLabel, ClaimResult, claim_figures, claim_results, label_each
from sayso.evaluation.examples import Example
from sayso.formats.limits import WIDEST
from sayso.gate import Claim, ClaimRequest, Run
from sayso.gate.plan import make_plan
from sayso.labels import Mark
from sayso.records import InputError

NOTES = "tuning.json"
FEWEST_CLAIMS, FEWEST_OF_EACH = 20, 3
HELD_OUT_SHARE = 0.25


@dataclass(frozen=True)
class Lesson:
    """One answer's claims that have a label."""

    run: Run
    document: str
    claims: tuple[Claim, ...]
    marks: tuple[Mark, ...]

    @classmethod
    def of(cls, example: Example) -> "Lesson":
        screening = make_plan(example.run).screening
        askable = {claim.id for claim in screening.askable}
        known = [
            each
            for each in label_each(screening.claims, example.answer, example.claims)
            if each[0].id in askable
        ]
        claims, marks = tuple(claim for claim, _ in known), tuple(mark for _, mark in known)
        return cls(example.run, example.document, claims, marks)

    def for_verifier(self) -> tuple[ClaimRequest, tuple[Mark, ...]]:
        return ClaimRequest(self.run.question, self.claims, self.run.evidence), self.marks

    def results(self, verifier: Any, timeout_ms: float) -> list[ClaimResult]:
        report = check(self.run, verifier=verifier, timeout_ms=timeout_ms, limits=WIDEST)
        pairs = zip(self.claims, self.marks, strict=True)
        return claim_results(
            [ClaimLabel(label=mark, claim_id=claim.id) for claim, mark in pairs], report.to_dict()
        )


def hold_out(lessons: Sequence[Lesson], seen: frozenset[str]) -> tuple[list[Lesson], list[Lesson]]:
    """Return those to train on and those to judge by. A conversation is whole in one or the other.

    Those with a fault are divided apart from the rest, so that both sides have some. `seen` are those that
    the model has been tuned on before. Raises `InputError` if there is too little to learn from.
    """
    with_fault = {each.document for each in lessons if "unsupported" in each.marks} - seen
    without = {each.document for each in lessons} - with_fault - seen
    # A document is a digest, so this order has nothing to do with its content.
    held = {
        document
        for group in (with_fault, without)
        for document in sorted(group)[: int(len(group) * HELD_OUT_SHARE + 0.5)]
    }
    training = [each for each in lessons if each.document not in held]
    marks = Counter(mark == "unsupported" for each in training for mark in each.marks)
    if not held:
        raise InputError(
            "too few rows: there must be several new conversations, so that some can be held out"
        )
    if marks.total() < FEWEST_CLAIMS or min(marks[True], marks[False]) < FEWEST_OF_EACH:
        raise InputError(
            f"too few rows: {marks[False]:,} true and {marks[True]:,} faulty claims are left to train on "
            f"once a quarter is held out. It takes {FEWEST_CLAIMS}, with {FEWEST_OF_EACH} of each, and a few "
            "hundred to do much good"
        )
    return training, [each for each in lessons if each.document in held]


def judge(
    lessons: Sequence[Lesson], before: Sequence[list[ClaimResult]], after: Sequence[list[ClaimResult]]
) -> dict[str, Any]:
    """Compare by conversation, since the claims of one come right or go wrong together."""
    from sayso.evaluation.bounds import is_clear_lead

    gains: Counter[str] = Counter()
    for lesson, old, new in zip(lessons, before, after, strict=True):
        gains[lesson.document] += sum(each.right for each in new) - sum(each.right for each in old)
    wins, losses = sum(gain > 0 for gain in gains.values()), sum(gain < 0 for gain in gains.values())
    was, now = (_figures([each for results in side for each in results]) for side in (before, after))
    # Where faults are rare, passing everything makes fewer errors too.
    is_balanced = now["balanced_accuracy"] is not None and now["balanced_accuracy"] > was["balanced_accuracy"]
    if now["errors"] < was["errors"] and is_balanced and is_clear_lead(wins, losses):
        outcome = "better"
    else:
        outcome = "worse" if now["errors"] > was["errors"] and not is_balanced else "not shown to be better"
    conversations = {"held_out": len(gains), "better": wins, "worse": losses}
    return {"outcome": outcome, "before": was, "after": now, "conversations": conversations}


def _figures(results: Sequence[ClaimResult]) -> dict[str, Any]:
    figures = claim_figures(results)
    true, faulty = figures["true"], figures["faulty"]
    balanced = None
    if true["claims"] and faulty["claims"]:
        balanced = (true["passed"] / true["claims"] + faulty["flagged"] / faulty["claims"]) / 2
    return {**figures, "errors": sum(not each.right for each in results), "balanced_accuracy": balanced}


def read_notes(folder: str | Path) -> dict[str, Any]:
    """What `tune` wrote beside a model, if it did. Raises `InputError` if that is damaged."""
    file = Path(folder).expanduser() / NOTES
    if not os.path.isfile(file):
        return {}
    try:
        notes = json.loads(file.read_bytes())
        return {**notes, "tuned_on": frozenset(notes["tuned_on"])}
    except (OSError, ValueError, TypeError, KeyError):
        raise InputError(f"{file} is damaged, so it is unknown which rows the model has seen") from None


def tuned_on(model: str | None) -> frozenset[str]:
    """The documents that this model has learned from, on which it can no longer be measured."""
    folder = model or os.environ.get("SAYSO_MODEL")
    return frozenset(read_notes(folder).get("tuned_on", ()) if folder else ())
