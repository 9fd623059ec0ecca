"""What a claim verifier is given and what it returns."""

from collections.abc import Awaitable
from dataclasses import dataclass
from typing import Any, Literal, NotRequired, Protocol, TypedDict

from sayso.claims.parts import Citation as Citation
from sayso.claims.parts import Claim as Claim
from sayso.claims.parts import Fields, NonClaimKind
from sayso.claims.parts import Span as Span

Verdict = Literal["PASS", "LOW_CONFID", "REJECT"]
Verification = Literal[
    "direct_observation",
    "reasonable_inference",
    "overstated",
    "unsupported",
    "external_unknown",
    "contradicted",
]
EvidenceKind = Literal["invocation", "document", "system", "user"]
AbstainReason = Literal["error", "empty", "malformed", "timeout", "unsupported"]


@dataclass(frozen=True)
class Evidence(Fields):
    """One thing that the agent had seen before it answered."""

    id: str
    """Unique in the run. Where a call id is reused, the latest call keeps it."""
    kind: EvidenceKind
    text: str
    """The content. A structured result is its JSON text."""
    tool: str | None = None
    arguments: str | None = None
    """The call's arguments as JSON text, or as the model wrote them if they are not JSON."""
    status: Literal["ok", "error"] = "ok"


@dataclass(frozen=True)
class ClaimRequest(Fields):
    """One call's work. Every call of a run carries the same `evidence` tuple."""

    question: str | None
    claims: tuple[Claim, ...]
    evidence: tuple[Evidence, ...]
    """The system prompt, the user's turns, the documents, then the calls in call order."""


@dataclass(frozen=True)
class ReplayRequest(ClaimRequest):
    """What a verifier that declares `replays = True` gets: every claim at once, and the run's own reply."""

    verifier_output: Any


class Quote(TypedDict):
    """Evidence behind a check. `excerpt` must be in that evidence's text."""

    invocation_ref: str
    excerpt: str
    locator: NotRequired[str]
    """A JSON Pointer or `chars:START-END`. The gate works it out when it is absent."""


class ClaimFinding(TypedDict):
    """What a verifier says about one claim."""

    claim_id: str
    verification: Verification
    detail: NotRequired[str]
    evidence: NotRequired[list[Quote]]
    score: NotRequired[float]
    """Uncalibrated support, from 0 to 1. It is kept in the claim's record, and changes no verdict."""


class ClaimAbstention(TypedDict):
    """A verifier's word that it cannot judge one claim, which then counts as unchecked."""

    claim_id: str
    abstain_reason: AbstainReason
    detail: NotRequired[str]


class ClaimExemption(TypedDict):
    """A verifier's word that a claim needs no evidence. It holds only if `Claim.may_need_no_evidence`."""

    claim_id: str
    needs_no_evidence: NonClaimKind
    """`remark` or `advice`, or a narrower kind such as `question`."""
    detail: NotRequired[str]
    score: NotRequired[float]


class VerifierOutput(TypedDict):
    """The reply to one request."""

    claim_checks: list[ClaimFinding | ClaimAbstention | ClaimExemption]
    verdict: NotRequired[Verdict]
    usage: NotRequired[dict[str, int]]
    """Counters, such as tokens, that are summed into the trace."""


class ClaimVerifier(Protocol):
    """Checks claims against evidence.

    It may also have a `prepare()` for downloading and loading, and declare `claims_per_call` (8 unless it
    does) and `max_concurrency`, the most calls that one run makes at once (1 unless it does).
    """

    @property
    def id(self) -> str: ...

    @property
    def version(self) -> str: ...

    @property
    def method(self) -> str: ...

    def check_claims(self, request: ClaimRequest, /) -> VerifierOutput | Awaitable[Any]: ...
