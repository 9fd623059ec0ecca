"""What a person decided about a field: who, when and why."""

import copy
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal, Self, get_args

from sayso.fields.candidate import present_members
from sayso.records import InputError, value_digest, wire
from sayso.records.record import canonical_time

Action = Literal["accept", "edit", "reject", "could_not_confirm"]


@dataclass(frozen=True, kw_only=True)
class Decision:
    """One person's decision. Raises `InputError` if its members do not fit its action.

    `accept` names a candidate. `edit` names one and accepts it with another `value`. `reject` and
    `could_not_confirm` are about the whole field, and the second needs a `reason`.
    """

    action: Action
    by: str
    at: str = field(default_factory=lambda: canonical_time(datetime.now(UTC)))
    """UTC with three decimals and `Z`, as in a record."""
    reason: str | None = None
    candidate_id: str | None = None
    value: Any = None
    """The edited value. For an `edit`, `None` is JSON's null."""

    def __post_init__(self) -> None:
        wire.one_of(self.action, "action", get_args(Action))
        wire.label(self.by, "by (who decided)")
        object.__setattr__(self, "at", canonical_time(self.at))
        if self.action == "could_not_confirm" and self.reason is None:
            raise InputError("could_not_confirm needs a reason")
        if self.reason is not None:
            wire.label(self.reason, "reason")
        if self.action in ("accept", "edit"):
            if self.candidate_id is None:
                raise InputError(
                    f"{self.action} needs a candidateId: the id of the candidate that it is about"
                )
            wire.label(self.candidate_id, "candidateId")
        elif self.candidate_id is not None:
            raise InputError(f"{self.action} is about the whole field and names no candidate")
        if self.action != "edit" and self.value is not None:
            raise InputError("only an edit has a value")
        value_digest(self.value)
        object.__setattr__(self, "value", copy.deepcopy(self.value))

    @classmethod
    def from_dict(cls, source: object) -> Self:
        """Read the wire form, or raise `InputError`."""
        found = wire.members(source, "a decision", ("action", "by", "at"), ("reason", "candidateId", "value"))
        if found["action"] == "edit" and "value" not in found:
            raise InputError("an edit needs a value")
        return cls(
            action=found["action"],
            by=found["by"],
            at=found["at"],
            reason=found.get("reason"),
            candidate_id=found.get("candidateId"),
            value=found.get("value"),
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the wire form."""
        found = present_members(
            action=self.action, by=self.by, at=self.at, reason=self.reason, candidateId=self.candidate_id
        )
        return {**found, "value": copy.deepcopy(self.value)} if self.action == "edit" else found
