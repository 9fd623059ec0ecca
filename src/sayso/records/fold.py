"""Sort stored things into the records that apply to a candidate's current value, and the rest."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sayso.records.digest import value_digest
from sayso.records.errors import InputError
from sayso.records.port import SupportInput
from sayso.records.record import CandidateVerification, bind, validate_candidate_verification

FoldStatus = Literal["not-evaluated", "abstained", "evaluated"]
InapplicableReason = Literal["other-candidate", "value-changed", "input-changed"]


@dataclass(frozen=True)
class InapplicableRecord:
    """A valid record about something else."""

    record: CandidateVerification
    reason: InapplicableReason


@dataclass(frozen=True)
class RejectedEntry:
    """An entry that failed validation, by its place in the list."""

    index: int
    reason: str


@dataclass(frozen=True)
class VerificationFold:
    """What verifiers said about one value. There is no aggregate verdict."""

    applicable: tuple[CandidateVerification, ...]
    inapplicable: tuple[InapplicableRecord, ...]
    rejected: tuple[RejectedEntry, ...]

    @property
    def status(self) -> FoldStatus:
        if not self.applicable:
            return "not-evaluated"
        return "abstained" if all(record.result == "abstain" for record in self.applicable) else "evaluated"


def fold_candidate_verifications(
    candidate_id: str,
    value: Any,
    records: Iterable[object],
    *,
    evidence: Sequence[Mapping[str, Any]] | None = None,
    value_type: str | None = None,
    target: str | None = None,
) -> VerificationFold:
    """Fold any stored things. Valid records appear once each, ordered by id; a bad entry never raises.

    `inputDigest` is checked only when `evidence` is given, together with `value_type` and `target`.
    Raises `InputError` if the caller's own `value` or `evidence` is off-contract.
    """
    current_value, current_input = value_digest(value), None
    if evidence is not None:
        given = {"value": value, "valueType": value_type, "target": target, "evidence": evidence}
        current_input = bind(SupportInput.from_dict({"candidateId": candidate_id, **given})).input_digest
    valid, rejected = _validate_each(records)
    applicable, inapplicable = [], []
    for record in valid:
        if record.candidate_id != candidate_id:
            inapplicable.append(InapplicableRecord(record, "other-candidate"))
        elif record.value_digest != current_value:
            inapplicable.append(InapplicableRecord(record, "value-changed"))
        elif current_input not in (None, record.input_digest):
            inapplicable.append(InapplicableRecord(record, "input-changed"))
        else:
            applicable.append(record)
    return VerificationFold(tuple(applicable), tuple(inapplicable), tuple(rejected))


def _validate_each(entries: Iterable[object]) -> tuple[list[CandidateVerification], list[RejectedEntry]]:
    valid, rejected = {}, []
    for index, entry in enumerate(entries):
        try:
            record = validate_candidate_verification(entry)
        except InputError as error:
            rejected.append(RejectedEntry(index, str(error)))
        except Exception as error:  # An entry may be any object, with any behaviour.
            rejected.append(RejectedEntry(index, f"the entry cannot be read ({type(error).__name__})"))
        else:
            valid[record.id] = record
    return [valid[key] for key in sorted(valid)], rejected
