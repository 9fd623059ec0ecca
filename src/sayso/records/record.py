"""The immutable record of what one verifier said: building it, and checking it on reload."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, ClassVar

from sayso.records import wire
from sayso.records.digest import text_digest, utf16_order, value_digest
from sayso.records.errors import InputError
from sayso.records.port import (
    AbstainReason,
    Method,
    Result,
    SupportEvidence,
    SupportInput,
    SupportVerdict,
    VerifierIdentity,
    identify,
)

_KIND = "survey.candidate-verification"
_RECORD_DOMAIN = "survey.candidate-verification/v1"
_INPUT_DOMAIN = "survey.support-verification-input/v1"
_VERDICT_KEYS = ("result", "score", "abstainReason")
_REQUIRED_KEYS = (
    *("id", "kind", "schemaVersion", "candidateId", "evidenceIds", "valueDigest", "inputDigest"),
    *("verifier", "method", "result", "createdAt"),
)
_DIGEST = re.compile(r"sha256:[0-9a-f]{64}")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT(?:[01]\d|2[0-3]):\d\d:\d\d\.\d{3}Z", re.ASCII)


@dataclass(frozen=True, slots=True, kw_only=True)
class CandidateVerification:
    """What one identified verifier said about one value and its evidence. It is not a trust decision."""

    kind: ClassVar[str] = _KIND
    schema_version: ClassVar[int] = 1

    id: str
    candidate_id: str
    evidence_ids: tuple[str, ...]
    value_digest: str
    input_digest: str
    verifier: VerifierIdentity
    result: Result
    score: float | None = None
    abstain_reason: AbstainReason | None = None
    created_at: str

    @property
    def method(self) -> Method:
        return self.verifier.method

    def to_dict(self) -> dict[str, Any]:
        """Return a fresh copy of the wire form."""
        found = {
            "id": self.id,
            "kind": self.kind,
            "schemaVersion": self.schema_version,
            "candidateId": self.candidate_id,
            "evidenceIds": list(self.evidence_ids),
            "valueDigest": self.value_digest,
            "inputDigest": self.input_digest,
            "verifier": {"id": self.verifier.id, "version": self.verifier.version},
            "method": self.verifier.method,
            "result": self.result,
            "score": self.score,
            "abstainReason": self.abstain_reason,
            "createdAt": self.created_at,
        }
        return {key: member for key, member in found.items() if member is not None}


@dataclass(frozen=True, slots=True)
class Binding:
    """The part of a record that the input fixes."""

    candidate_id: str
    evidence_ids: tuple[str, ...]
    value_digest: str
    input_digest: str


def bind(input: SupportInput) -> Binding:
    """Digest an input. Raises `InputError` if canonical JSON cannot carry it."""
    return bind_parts(input.candidate_id, input.value, input.evidence, input.value_type, input.target)


def bind_parts(
    candidate_id: str,
    value: object,
    entries: Iterable[SupportEvidence],
    value_type: str | None = None,
    target: str | None = None,
) -> Binding:
    """`bind` for parts that are already checked."""
    evidence = sorted(entries, key=lambda entry: utf16_order(entry.id))
    digest = value_digest(value)
    payload = {
        "candidateId": candidate_id,
        "valueDigest": digest,
        "valueType": value_type,
        "target": target,
        "evidence": [entry.to_dict() for entry in evidence],
    }
    payload = {key: member for key, member in payload.items() if member is not None}
    input_digest = text_digest({"domain": _INPUT_DOMAIN, "payload": payload})
    return Binding(candidate_id, tuple(entry.id for entry in evidence), digest, input_digest)


def seal(
    binding: Binding, verifier: VerifierIdentity, verdict: SupportVerdict, created_at: str
) -> CandidateVerification:
    """Make the record of parts that are already checked, and give it its id."""
    record = CandidateVerification(
        id="",
        candidate_id=binding.candidate_id,
        evidence_ids=binding.evidence_ids,
        value_digest=binding.value_digest,
        input_digest=binding.input_digest,
        verifier=verifier,
        result=verdict.result,
        score=verdict.score,
        abstain_reason=verdict.abstain_reason,
        created_at=created_at,
    )
    payload = record.to_dict()
    del payload["id"]
    digest = text_digest if verdict.score is None else value_digest
    object.__setattr__(record, "id", digest({"domain": _RECORD_DOMAIN, "payload": payload}))
    return record


def canonical_time(moment: datetime | str) -> str:
    """Return UTC with three decimals and `Z`. A string must be so already; a datetime needs a zone."""
    if isinstance(moment, datetime):
        if moment.utcoffset() is None:
            raise InputError("the time has no zone; use datetime.now(UTC)")
        return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    if not _TIME.fullmatch(wire.text(moment, "the time")):
        raise InputError("the time must be UTC with three decimals, such as 2031-03-04T05:06:07.089Z")
    try:
        datetime.fromisoformat(moment)
    except ValueError:
        raise InputError(f"the time {moment} does not exist") from None
    return moment


def build_candidate_verification(
    input: object, verifier: object, verdict: object, created_at: datetime | str
) -> CandidateVerification:
    """Record a verdict that was reached elsewhere. Each part is a typed object or its wire form.

    Raises `InputError` if any part is off-contract.
    """
    return seal(
        bind(SupportInput.from_dict(input)),
        identify(verifier),
        SupportVerdict.from_dict(verdict),
        canonical_time(created_at),
    )


def validate_candidate_verification(stored: object) -> CandidateVerification:
    """Return the record that `stored` holds, or raise `InputError` with the reason.

    This catches edits. It does not show who wrote a record: the id is a digest, not a signature.
    """
    if isinstance(stored, CandidateVerification):
        stored = stored.to_dict()
    found = wire.members(stored, "the record", _REQUIRED_KEYS, _VERDICT_KEYS)
    wire.one_of(found["kind"], "kind", (_KIND,))
    if isinstance(found["schemaVersion"], bool) or found["schemaVersion"] != 1:
        raise InputError("schemaVersion must be 1")
    named = wire.members(found["verifier"], "verifier", ("id", "version"))
    record = seal(
        Binding(
            wire.label(found["candidateId"], "candidateId"),
            _read_evidence_ids(found["evidenceIds"]),
            _read_digest(found["valueDigest"], "valueDigest"),
            _read_digest(found["inputDigest"], "inputDigest"),
        ),
        VerifierIdentity(named["id"], named["version"], found["method"]),
        SupportVerdict.from_dict({key: found[key] for key in _VERDICT_KEYS if key in found}),
        canonical_time(wire.text(found["createdAt"], "createdAt")),
    )
    if record.id != _read_digest(found["id"], "id"):
        raise InputError("the id does not match the content: the record was changed")
    return record


def _read_digest(digest: object, name: str) -> str:
    if not isinstance(digest, str) or not _DIGEST.fullmatch(digest):
        raise InputError(f"{name} must be sha256: and 64 lower-case hex digits")
    return digest


def _read_evidence_ids(ids: object) -> tuple[str, ...]:
    if not isinstance(ids, list | tuple) or not ids:
        raise InputError("evidenceIds must be a list with at least one id")
    found = [wire.label(entry, "an evidence id") for entry in ids]
    if found != sorted(set(found), key=utf16_order):
        raise InputError("evidenceIds must be unique and sorted by UTF-16 code unit")
    return tuple(found)
