"""What a support verifier is given, what it returns and how it names itself."""

import copy
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Protocol, Self, get_args

from sayso.records import wire
from sayso.records.errors import InputError

Method = Literal["deterministic", "model", "human"]
Result = Literal["supported", "contradicted", "not-addressed", "abstain"]
AbstainReason = Literal["error", "empty", "malformed", "timeout", "unsupported"]

_METHODS, _RESULTS, _REASONS = get_args(Method), get_args(Result), get_args(AbstainReason)


class _WireMapping(Mapping[str, Any]):
    """Lets a typed object be read in the wire spelling too. An absent member has no key."""

    _ATTRIBUTES: ClassVar[dict[str, str]]

    def __getitem__(self, key: str) -> Any:
        found = getattr(self, self._ATTRIBUTES[key])
        if found is None and key != "value":
            raise KeyError(key)
        return found

    def __iter__(self) -> Iterator[str]:
        return (key for key in self._ATTRIBUTES if key in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


@dataclass(frozen=True)
class SupportEvidence(_WireMapping):
    """One piece of evidence. The excerpt may be empty; the id and locator may not be blank."""

    _ATTRIBUTES: ClassVar[dict[str, str]] = {key: key for key in ("id", "excerpt", "locator", "context")}

    id: str
    excerpt: str
    locator: str
    context: str | None = None

    def __post_init__(self) -> None:
        wire.label(self.id, "evidence id")
        wire.text(self.excerpt, "evidence excerpt")
        wire.label(self.locator, "evidence locator")
        if self.context is not None:
            wire.text(self.context, "evidence context")

    @classmethod
    def from_dict(cls, source: object) -> Self:
        """Read the wire form, or raise `InputError`."""
        if type(source) is cls:
            return cls(source.id, source.excerpt, source.locator, source.context)
        return cls(**wire.members(source, "evidence", ("id", "excerpt", "locator"), ("context",)))

    def to_dict(self) -> dict[str, str]:
        """Return the wire form."""
        found = {"id": self.id, "excerpt": self.excerpt, "locator": self.locator}
        return found if self.context is None else {**found, "context": self.context}


@dataclass(frozen=True, kw_only=True)
class SupportInput(_WireMapping):
    """One candidate's value and its evidence. It holds its own copy of both.

    Raises `InputError` without evidence, or with a repeated evidence id.
    """

    _ATTRIBUTES: ClassVar[dict[str, str]] = {
        "candidateId": "candidate_id",
        "value": "value",
        "valueType": "value_type",
        "target": "target",
        "evidence": "evidence",
    }

    candidate_id: str
    value: Any
    value_type: str | None = None
    target: str | None = None
    """The field's name, such as `total` or `items[2].price`."""
    evidence: tuple[SupportEvidence, ...]

    def __post_init__(self) -> None:
        wire.label(self.candidate_id, "candidateId")
        if self.value_type is not None:
            wire.label(self.value_type, "valueType")
        if self.target is not None:
            wire.label(self.target, "target")
        object.__setattr__(self, "evidence", _read_evidence(self.evidence))
        try:
            object.__setattr__(self, "value", copy.deepcopy(self.value))
        except (RecursionError, TypeError) as error:
            raise InputError("the value is nested too deeply, or is not JSON") from error

    @classmethod
    def from_dict(cls, source: object) -> Self:
        """Read the wire form, or copy a typed input. Raises `InputError`."""
        if isinstance(source, SupportInput):
            return cls(**{name: getattr(source, name) for name in cls._ATTRIBUTES.values()})
        found = wire.members(
            source, "the input", ("candidateId", "value", "evidence"), ("valueType", "target")
        )
        return cls(**{cls._ATTRIBUTES[key]: member for key, member in found.items()})

    def to_dict(self) -> dict[str, Any]:
        """Return the wire form."""
        evidence = [entry.to_dict() for entry in self.evidence]
        return {**self, "value": copy.deepcopy(self.value), "evidence": evidence}


def _read_evidence(entries: object) -> tuple[SupportEvidence, ...]:
    if not isinstance(entries, list | tuple) or not entries:
        raise InputError("there is no evidence: give a list with at least one entry")
    evidence = tuple(map(SupportEvidence.from_dict, entries))
    seen = set()
    for entry in evidence:
        if entry.id in seen:
            raise InputError(f"the evidence id {entry.id!r} is repeated")
        seen.add(entry.id)
    return evidence


@dataclass(frozen=True)
class SupportVerdict:
    """What a verifier says. Raises `InputError` if the members do not go together."""

    result: Result
    score: float | None = None
    """Uncalibrated, never defaulted and never shown to a reviewer."""
    abstain_reason: AbstainReason | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "result", wire.one_of(self.result, "result", _RESULTS))
        if self.result == "abstain":
            reason = wire.one_of(self.abstain_reason, "abstainReason", _REASONS)
            object.__setattr__(self, "abstain_reason", reason)
            if self.score is not None:
                raise InputError("an abstention has no score")
        elif self.abstain_reason is not None:
            raise InputError("only an abstention has an abstainReason")
        if self.score is not None:
            object.__setattr__(self, "score", _read_score(self.score))

    @classmethod
    def from_dict(cls, source: object) -> Self:
        """Read the wire form, or copy a typed verdict. Raises `InputError`."""
        if isinstance(source, SupportVerdict):
            return cls(source.result, source.score, source.abstain_reason)
        found = wire.members(source, "the verdict", ("result",), ("score", "abstainReason"))
        for key, member in found.items():
            if member is None:
                raise InputError(f"{key} is null; an absent key is left out")
        return cls(found["result"], found.get("score"), found.get("abstainReason"))

    def to_dict(self) -> dict[str, Any]:
        """Return the wire form."""
        found = {"result": self.result, "score": self.score, "abstainReason": self.abstain_reason}
        return {key: member for key, member in found.items() if member is not None}


def _read_score(score: object) -> float:
    if isinstance(score, bool) or not isinstance(score, int | float) or not 0 <= score <= 1:
        raise InputError("score must be a number from 0 to 1")
    return int(score) if isinstance(score, int) else float(score)


@dataclass(frozen=True)
class VerifierIdentity:
    """Who a verifier says it is. Raises `InputError` if that is not usable."""

    id: str
    version: str
    method: Method

    def __post_init__(self) -> None:
        for name in ("id", "version"):
            if not wire.label(getattr(self, name), f"the verifier's {name}").isascii():
                _require_unicode(getattr(self, name), f"the verifier's {name}")
        object.__setattr__(self, "method", wire.one_of(self.method, "the verifier's method", _METHODS))


def _require_unicode(text: str, name: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(f"{name} holds a lone surrogate") from None


class SupportVerifier(Protocol):
    """Says whether evidence supports a value. It may also have a `prepare()` for downloading and loading."""

    @property
    def id(self) -> str: ...

    @property
    def version(self) -> str: ...

    @property
    def method(self) -> str: ...

    def verify(self, input: SupportInput, /) -> Any:
        """Return a `SupportVerdict` or its wire form. It may be `async`."""


def member_of(verifier: object, name: str) -> Any:
    """Return a verifier's attribute, or its item if it is a dict; `None` if it has neither."""
    return verifier.get(name) if isinstance(verifier, Mapping) else getattr(verifier, name, None)


def identify(verifier: object) -> VerifierIdentity:
    """Read `id`, `version` and `method` from an object or a dict, or raise `InputError`."""
    try:
        declared = [member_of(verifier, name) for name in ("id", "version", "method")]
    except Exception as error:
        raise InputError(f"the verifier's identity cannot be read: {error!r}") from error
    return VerifierIdentity(*declared)
