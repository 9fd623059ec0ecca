"""A candidate on its way in: the field that it is for, its verification, and grouping into fields."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from sayso.fields.candidate import ReviewCandidate, present_members
from sayso.fields.field import Field
from sayso.fields.locate import locate
from sayso.fields.paths import Path
from sayso.records import (
    DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS,
    run_support_verifier,
    value_digest,
    wire,
)
from sayso.records.record import bind


@dataclass(frozen=True)
class Proposal:
    """One candidate for a named field. Proposals that share a subject and a name compete."""

    name: str
    candidate: ReviewCandidate
    subject: str | None = None
    document: str | None = None
    path: Path | None = None
    """These two are as in a `Field`."""

    def __post_init__(self) -> None:
        wire.label(self.name, "field")
        if self.document is not None:
            wire.label(self.document, "document")

    @cached_property
    def field_id(self) -> str:
        """The same on every run: from the subject and name or, without a subject, from the whole input."""
        if self.subject is None:
            digest = bind(self.candidate.to_input(self.name)).input_digest
            # Two documents may have the same text. An id that names its own has kept them apart already.
            if self.document and not self.candidate.id.startswith(f"{self.document}:"):
                digest = value_digest([self.document, digest])
        else:
            digest = value_digest([self.subject, self.name])
        return "field-" + digest.removeprefix("sha256:")[:24]

    def to_field(self, candidates: Iterable[ReviewCandidate]) -> Field:
        """Return its field, with these candidates."""
        return Field(
            id=self.field_id,
            name=self.name,
            subject=self.subject,
            candidates=tuple(candidates),
            document=self.document,
            path=self.path,
        )

    def verified(
        self, verifiers: Sequence[object], *, timeout_ms: float = DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS
    ) -> Self:
        """Return it with one more record from each verifier, and with where to look. Nothing merges them."""
        candidate = self.candidate
        given = candidate.to_input(self.name)
        records = [run_support_verifier(verifier, given, timeout_ms=timeout_ms) for verifier in verifiers]
        locations = candidate.locations or locate(given, verifiers, timeout_ms=timeout_ms)
        verifications = (*candidate.verifications, *records)
        return replace(self, candidate=replace(candidate, locations=locations, verifications=verifications))

    def to_dict(self) -> dict[str, Any]:
        """Return the row that the command line prints as JSON. `status` is the fold's."""
        candidate = self.candidate.to_dict()
        del candidate["evidence"]
        return {
            "id": candidate.pop("id"),
            "status": self.candidate.fold().status,
            "verifications": candidate.pop("verifications"),
            **present_members(field=self.name, fieldId=self.field_id, subject=self.subject),
            **candidate,
        }


def group_fields(proposals: Iterable[Proposal]) -> tuple[Field, ...]:
    """Gather proposals into fields, both in input order. A repeat of the same candidate counts once."""
    first: dict[str, Proposal] = {}
    candidates: dict[str, dict[str, ReviewCandidate]] = {}
    for proposal in proposals:
        first.setdefault(proposal.field_id, proposal)
        candidates.setdefault(proposal.field_id, {}).setdefault(proposal.candidate.id, proposal.candidate)
    return tuple(each.to_field(candidates[key].values()) for key, each in first.items())
