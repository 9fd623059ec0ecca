"""The report: what the gate found and what may be shown. Its dict form is also the stored JSON."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, field_validator

from sayso.gate.port import AbstainReason, Verdict, Verification
from sayso.gate.shapes import Shape, read_shape

Rule = Literal["schema.executor_output", "evidence.required", "evidence.invocation_ref", "evidence.excerpt"]
Condition = Literal[
    "verifier_verdict",
    "unknown_reference",
    "gatekeeper_failure",
    "contradicted",
    "not_supported",
    "unchecked",
]


def _optional() -> Any:
    """A field whose key is left out when it has no value."""
    return Field(None, exclude_if=lambda value: value is None)


class TextSpan(Shape):
    """Character offsets into `Report.original_answer`; `end` is exclusive."""

    start: int
    end: int


class QuotedEvidence(Shape):
    """Text that the gate has found in the evidence named."""

    invocation_ref: str
    excerpt: str
    locator: str | None = _optional()


class ClaimCheck(Shape):
    """What the verifier said about one claim."""

    claim_id: str
    claim_text: str
    verification: Verification
    detail: str = ""
    evidence: tuple[QuotedEvidence, ...] = ()
    span: TextSpan | None = _optional()


class UncheckedClaim(Shape):
    """A claim with no usable check. `gatekeeper` means that the verifier was not asked."""

    claim_id: str
    claim_text: str
    reason: AbstainReason | Literal["gatekeeper"]
    detail: str | None = _optional()
    span: TextSpan | None = _optional()


class Fact(Shape):
    """A check in the V1 vocabulary: projected from a claim check, or as a V1 verifier gave it."""

    model_config = ConfigDict(extra="allow")

    fact: str
    verification: str
    detail: str | None = _optional()


class GatekeeperFailure(Shape):
    """One rule that the output broke."""

    rule: Rule
    claim_id: str | None = _optional()
    detail: str


class GatekeeperResult(Shape):
    """Every failure of the rules that need no verifier."""

    status: Literal["pass", "fail"] = "pass"
    failures: tuple[GatekeeperFailure, ...] = ()


class Downgrade(Shape):
    """A condition that applied, and the best verdict that it allows."""

    condition: Condition
    at_best: Verdict
    detail: str
    claim_ids: tuple[str, ...] = ()


class VerifierInfo(Shape):
    """Who checked the claims."""

    id: str
    version: str
    method: str


class SelfEvaluation(Shape):
    """The findings behind the verdict. An old report may have nothing but `facts_checked`."""

    verifier: VerifierInfo | None = None
    verifier_verdict: Verdict | None = None
    downgrades: tuple[Downgrade, ...] = ()
    gatekeeper_result: GatekeeperResult = Field(default_factory=GatekeeperResult)
    claim_checks: tuple[ClaimCheck, ...] = ()
    unchecked: tuple[UncheckedClaim, ...] = ()
    facts_checked: tuple[Fact, ...] = ()

    @field_validator("claim_checks", "unchecked", "facts_checked", mode="before")
    @classmethod
    def _null_is_empty(cls, value: object) -> object:
        return () if value is None else value

    @property
    def legacy_facts(self) -> tuple[Fact, ...]:
        """The facts that a V1 verifier gave. They follow the projected ones, one for each claim check."""
        return self.facts_checked[len(self.claim_checks) :]


class Problem(Shape):
    """One thing that kept an answer from passing. `kind` is a rule, a label or `unchecked`."""

    kind: str
    claim_id: str | None = _optional()
    claim_text: str | None = _optional()
    detail: str
    evidence: tuple[QuotedEvidence, ...] = ()


class RetryContext(Shape):
    """What failed and what the evidence says, as data and as `text` to send back to the agent."""

    problems: tuple[Problem, ...] = ()
    missing_info: tuple[str, ...] = ()
    text: str = ""

    def __str__(self) -> str:
        return self.text


class TraceStep(Shape):
    """One stage of the gate."""

    stage: str
    outcome: str
    duration_ms: float
    detail: dict[str, Any] = Field(default_factory=dict)


class NonClaimPart(Shape):
    """A part of the original answer that asserts nothing."""

    kind: str
    span: TextSpan
    said_by: str | None = _optional()
    """The id of the verifier that said so. Without one, Sayso's own code did."""
    claim_id: str | None = _optional()
    """The id under which the verifier was asked, which its record has too."""


class Report(Shape):
    """The result of checking one answer. Only `answer` is safe to show an end user."""

    schema_version: Literal[1] = 1
    id: str
    verdict: Verdict
    answer: str
    retry_context: RetryContext | None = None
    self_evaluation: SelfEvaluation
    verifications: tuple[dict[str, Any], ...] = ()
    """One record, in its wire form, for each claim put to the verifier and each opinion behind it."""
    trace: tuple[TraceStep, ...] = ()
    notes: tuple[str, ...] = ()
    """What the verdict does not cover, such as other assistant text."""
    question: str | None = None
    original_answer: str | None = None
    """The prose that spans point into, withheld claims included. `None` for structured output."""
    non_claims: tuple[NonClaimPart, ...] = ()
    released: str | None = _optional()
    """For a stream, all the text that it gave out, notice included."""
    doubts: dict[str, Annotated[float, Field(ge=0, le=1)]] = Field(
        default_factory=dict, exclude_if=lambda value: not value
    )
    """By claim id, how near the verifier was to even odds. It orders a review queue, and is never shown."""

    def to_dict(self) -> dict[str, Any]:
        """Return the report as JSON values."""
        return self.model_dump(mode="json")

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        """Load a stored report, ignoring unknown keys. Raises `InputError` if it is not one."""
        return read_shape(cls, stored)
