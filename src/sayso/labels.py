"""What people say about a checked answer. A label never changes a report or its records."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal, NamedTuple, Self, get_args

from sayso.gate import Report
from sayso.gate.report import TextSpan
from sayso.records import InputError, wire
from sayso.records.record import canonical_time

__all__ = ["Label"]

Mark = Literal["supported", "unsupported", "needs_no_evidence"]
Queue = Literal["unsure", "random"]
_LONGEST = {"by": 200, "note": 10_000}


@dataclass(frozen=True, kw_only=True)
class Label:
    """One person's word on a claim or, without `claim_id`, on the whole answer. Raises `InputError`."""

    label: Mark
    by: str
    at: str = field(default_factory=lambda: canonical_time(datetime.now(UTC)))
    claim_id: str | None = None
    note: str | None = None
    queue: Queue | None = None
    """The queue that put the answer before the person, which says what a rate over such labels is worth."""

    def __post_init__(self) -> None:
        wire.one_of(self.label, "label", get_args(Mark))
        wire.label(self.by, "by (who labelled)")
        object.__setattr__(self, "at", canonical_time(self.at))
        for name in ("claim_id", "note"):
            if getattr(self, name) is not None:
                wire.label(getattr(self, name), name)
        if self.queue is not None:
            wire.one_of(self.queue, "queue", get_args(Queue))
        for name, longest in _LONGEST.items():
            if len(getattr(self, name) or "") > longest:
                raise InputError(f"{name} can have at most {longest:,} characters")

    @classmethod
    def from_dict(cls, source: object) -> Self:
        return cls(**wire.members(source, "a label", ("label", "by", "at"), ("claim_id", "note", "queue")))

    def to_dict(self) -> dict[str, str]:
        return {name: value for name, value in vars(self).items() if value is not None}


class Target(NamedTuple):
    """A claim that can be labelled."""

    text: str
    span: TextSpan | None


def targets_in(report: Report) -> dict[str, Target]:
    """Every claim by its id, with those that the verifier took to need no evidence."""
    found, original = report.self_evaluation, report.original_answer or ""
    return {
        **{each.claim_id: Target(each.claim_text, each.span) for each in found.claim_checks},
        **{each.claim_id: Target(each.claim_text, each.span) for each in found.unchecked},
        **{
            part.claim_id: Target(original[part.span.start : part.span.end], part.span)
            for part in report.non_claims
            if part.claim_id
        },
    }


def require_targets(report: Report, labels: Iterable[Label]) -> None:
    """Raise `InputError` if a label names a claim that the report does not have."""
    targets = targets_in(report)
    if any(each.claim_id is not None and each.claim_id not in targets for each in labels):
        raise InputError("claim_id must be the id of one of this report's claims")


class Standing:
    """What a report's labels come to. The latest label of a claim, or of the whole answer, holds."""

    def __init__(self, report: Report, labels: Iterable[Label]) -> None:
        self.history = sorted(labels, key=lambda each: each.at)
        self.targets, self._doubts = targets_in(report), report.doubts
        self.whole: Label | None = None
        self.claims: dict[str, Label] = {}
        for each in self.history:
            if each.claim_id is not None:
                self.claims[each.claim_id] = each
                continue
            self.whole = each
            if each.label != "unsupported":
                self.claims = {
                    name: kept for name, kept in self.claims.items() if kept.label != "unsupported"
                }

    @property
    def is_finished(self) -> bool:
        """Whether the whole answer has a label, or each of its claims does."""
        return bool(self.whole or (self.claims and self.claims.keys() >= self.targets.keys()))

    @property
    def answer(self) -> Literal["supported", "unsupported"] | None:
        """One unsupported claim decides it. Supported claims do so only once none is left."""
        if any(each and each.label == "unsupported" for each in (self.whole, *self.claims.values())):
            return "unsupported"
        return "supported" if self.is_finished else None

    @property
    def queue(self) -> Queue | None:
        """An answer that was drawn at random is part of the sample, however else it was come upon."""
        queues = {each.queue for each in self.history}
        return "random" if "random" in queues and self.answer else "unsure" if "unsure" in queues else None

    @property
    def least_sure(self) -> str | None:
        """The claim without a label that the verifier had most doubt about."""
        unlabelled = [name for name in self._doubts if name in self.targets and name not in self.claims]
        return None if self.whole else max(unlabelled, key=self._doubts.__getitem__, default=None)
