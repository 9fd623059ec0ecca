"""One proposed value, with its evidence, where to look in it, and the records about it."""

import copy
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from sayso.records import (
    CandidateVerification,
    InputError,
    SupportEvidence,
    SupportInput,
    VerificationFold,
    fold_candidate_verifications,
    value_digest,
    wire,
)


@dataclass(frozen=True)
class Location:
    """Character offsets into one evidence excerpt; `end` is exclusive. For display, and in no record."""

    evidence_id: str
    start: int
    end: int

    def __post_init__(self) -> None:
        wire.label(self.evidence_id, "evidenceId")
        if type(self.start) is not int or type(self.end) is not int or not 0 <= self.start < self.end:
            raise InputError("a location needs whole numbers with 0 <= start < end")

    @classmethod
    def from_dict(cls, source: object) -> Self:
        """Read the wire form, or raise `InputError`."""
        found = wire.members(source, "a location", ("evidenceId", "start", "end"))
        return cls(found["evidenceId"], found["start"], found["end"])

    def to_dict(self) -> dict[str, Any]:
        """Return the wire form."""
        return {"evidenceId": self.evidence_id, "start": self.start, "end": self.end}


@dataclass(frozen=True, kw_only=True)
class ReviewCandidate:
    """A value for a person to review. Raises `InputError` if no verifier could be asked about it."""

    id: str
    value: Any
    evidence: tuple[SupportEvidence, ...]
    value_type: str | None = None
    confidence: Any = None
    """The producer's own, as it gave it. Nothing reads or changes it."""
    locations: tuple[Location, ...] = ()
    verifications: tuple[object, ...] = ()
    """Records, typed or as stored. They are validated when read, so a damaged one is counted, not lost."""

    def __post_init__(self) -> None:
        checked = self.to_input()
        value_digest(checked.value)
        try:
            json.dumps(self.confidence, allow_nan=False)
        except (TypeError, ValueError, RecursionError):
            raise InputError("confidence must be a JSON value, such as a finite number") from None
        object.__setattr__(self, "value", checked.value)
        object.__setattr__(self, "evidence", checked.evidence)
        object.__setattr__(self, "locations", tuple(self.locations))
        object.__setattr__(self, "verifications", tuple(self.verifications))
        lengths = {entry.id: len(entry.excerpt) for entry in self.evidence}
        if any(place.end > lengths.get(place.evidence_id, 0) for place in self.locations):
            raise InputError("a location lies outside the evidence")

    def to_input(self, target: str | None = None) -> SupportInput:
        """Return what a verifier is given for this candidate of the field `target`."""
        return SupportInput(
            candidate_id=self.id,
            value=self.value,
            value_type=self.value_type,
            target=target,
            evidence=self.evidence,
        )

    def fold(self) -> VerificationFold:
        """Sort the records by whether they are about this candidate and its value."""
        return fold_candidate_verifications(self.id, self.value, self.verifications)

    @classmethod
    def from_dict(cls, source: object) -> Self:
        """Read what `to_dict` wrote, or raise `InputError`. A bad record is kept, and raises nothing."""
        optional = ("valueType", "confidence", "locations", "verifications")
        found = wire.members(source, "a candidate", ("id", "value", "evidence"), optional)
        return cls(
            id=found["id"],
            value=found["value"],
            evidence=found["evidence"],
            value_type=found.get("valueType"),
            confidence=found.get("confidence"),
            locations=tuple(map(Location.from_dict, list_member(found, "locations"))),
            verifications=list_member(found, "verifications"),
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the wire form, with the records as they are. To show it to a reviewer, use the presenter."""
        return {
            "id": self.id,
            "value": copy.deepcopy(self.value),
            **present_members(valueType=self.value_type, confidence=self.confidence),
            "evidence": [entry.to_dict() for entry in self.evidence],
            "locations": [place.to_dict() for place in self.locations],
            "verifications": [
                entry.to_dict() if isinstance(entry, CandidateVerification) else entry
                for entry in self.verifications
            ],
        }


def list_member(found: Mapping[str, Any], key: str) -> tuple[Any, ...]:
    """Return a member that must be a list, if it is there at all."""
    entries = found.get(key, ())
    if not isinstance(entries, list | tuple):
        raise InputError(f"{key} must be a list")
    return tuple(entries)


def present_members(**members: Any) -> dict[str, Any]:
    """Return the members that are not `None`: the wire forms leave an absent key out."""
    return {key: member for key, member in members.items() if member is not None}
