"""A field: its competing candidates, its derived content state, and the status that people gave it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

from sayso.fields.candidate import ReviewCandidate, list_member, present_members
from sayso.fields.decision import Action, Decision
from sayso.fields.paths import Path, check_path
from sayso.records import InputError, value_digest, wire

ContentState = Literal["value", "conflicting", "unsupported"]
FieldStatus = Literal["pending", "accepted", "rejected", "could_not_confirm"]

_STATUS_AFTER: dict[Action, FieldStatus] = {
    "accept": "accepted",
    "edit": "accepted",
    "reject": "rejected",
    "could_not_confirm": "could_not_confirm",
}


class AlreadyDecidedError(InputError):
    """The field has a decision that the person now deciding has not seen."""


@dataclass(frozen=True, kw_only=True)
class Field:
    """One thing to settle, such as an invoice's total. Immutable: `decide` returns a new field."""

    id: str
    name: str
    subject: str | None = None
    candidates: tuple[ReviewCandidate, ...]
    """As their producers proposed them, in input order. `current_candidates` has people's edits."""
    decisions: tuple[Decision, ...] = ()
    """Oldest first. The last one holds."""
    document: str | None = None
    """The name of what it was extracted from, where neither a subject nor a file's name gives one."""
    path: Path | None = None
    """Its place in the extracted object, where its name does not spell that."""

    def __post_init__(self) -> None:
        wire.label(self.id, "the field's id")
        wire.label(self.name, "the field's name")
        if self.subject is not None:
            wire.label(self.subject, "subject")
        if self.document is not None:
            wire.label(self.document, "document")
        if self.path is not None:
            object.__setattr__(self, "path", check_path(self.path))
        object.__setattr__(self, "candidates", tuple(self.candidates))
        object.__setattr__(self, "decisions", tuple(self.decisions))
        ids = {candidate.id for candidate in self.candidates}
        if not ids or len(ids) < len(self.candidates):
            raise InputError("a field needs one or more candidates, each with an id of its own")
        for decision in self.decisions:
            if decision.candidate_id is not None and decision.candidate_id not in ids:
                raise InputError(f"the field {self.name!r} has no candidate {decision.candidate_id!r}")

    @cached_property
    def current_candidates(self) -> tuple[ReviewCandidate, ...]:
        """The candidates with their latest edited values, to which earlier records no longer apply."""
        edits = {each.candidate_id: each.value for each in self.decisions if each.action == "edit"}
        return tuple(
            _edited(candidate, edits[candidate.id]) if candidate.id in edits else candidate
            for candidate in self.candidates
        )

    @property
    def content_state(self) -> ContentState:
        """A description for reviewers, and the one thing derived from records. It decides nothing."""
        if all(map(_is_unsupported, self.current_candidates)):
            return "unsupported"
        values = {value_digest(candidate.value) for candidate in self.current_candidates}
        return "conflicting" if len(values) > 1 else "value"

    @property
    def decision(self) -> Decision | None:
        """The decision that holds, if there is one."""
        return self.decisions[-1] if self.decisions else None

    @property
    def status(self) -> FieldStatus:
        """From people's decisions alone."""
        return _STATUS_AFTER[self.decision.action] if self.decision else "pending"

    @property
    def accepted(self) -> ReviewCandidate | None:
        """The candidate that a person accepted, with its current value."""
        chosen = self.decision.candidate_id if self.decision else None
        return next((candidate for candidate in self.current_candidates if candidate.id == chosen), None)

    def decide(self, decision: Decision, *, replaces: Decision | None = None) -> Self:
        """Return the field with one more decision. Earlier ones are kept.

        Raises `AlreadyDecidedError` unless `replaces` is the decision that holds now, so nobody overrules
        one unseen, and `InputError` for an unknown candidate.
        """
        if (held := self.decision) and replaces != held:
            raise AlreadyDecidedError(f"{held.by} already decided this field at {held.at}: {self.status}")
        return replace(self, decisions=(*self.decisions, decision))

    @classmethod
    def from_dict(cls, source: object) -> Self:
        """Read what `to_dict` wrote, or raise `InputError`."""
        optional = ("subject", "decisions", "document", "path")
        found = wire.members(source, "a field", ("id", "name", "candidates"), optional)
        return cls(
            id=found["id"],
            name=found["name"],
            subject=found.get("subject"),
            candidates=tuple(map(ReviewCandidate.from_dict, list_member(found, "candidates"))),
            decisions=tuple(map(Decision.from_dict, list_member(found, "decisions"))),
            document=found.get("document"),
            path=found.get("path"),
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the form to store. Content state and status are derived, so they are not in it."""
        return {
            **present_members(id=self.id, name=self.name, subject=self.subject),
            **present_members(document=self.document, path=self.path and list(self.path)),
            "candidates": [candidate.to_dict() for candidate in self.candidates],
            "decisions": [decision.to_dict() for decision in self.decisions],
        }


def _edited(candidate: ReviewCandidate, value: Any) -> ReviewCandidate:
    if value_digest(value) == value_digest(candidate.value):
        return candidate
    return replace(candidate, value=value, locations=())


def _is_unsupported(candidate: ReviewCandidate) -> bool:
    said = {record.result for record in candidate.fold().applicable}
    return "supported" not in said and bool(said & {"contradicted", "not-addressed"})
