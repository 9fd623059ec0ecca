"""What a claim verifier is given and what it returns."""

from collections.abc import Awaitable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NotRequired, Protocol, TypedDict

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


class _Fields(Mapping[str, Any]):
    """Lets a frozen dataclass be read as `claim["id"]` as well as `claim.id`."""

    def __getitem__(self, key: str) -> Any:
        if key not in self._names():
            raise KeyError(key)
        return getattr(self, key)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names())

    def __len__(self) -> int:
        return len(self._names())

    def _names(self) -> Mapping[str, Any]:
        names: Mapping[str, Any] = vars(type(self))["__dataclass_fields__"]
        return names


@dataclass(frozen=True)
class Span(_Fields):
    """Character offsets into the original answer; `end` is exclusive."""

    start: int
    end: int


@dataclass(frozen=True)
class Evidence(_Fields):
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
class Citation(_Fields):
    """A reference that a claim makes. It may name nothing in the run: the Gatekeeper checks that."""

    invocation_ref: str
    excerpt: str | None = None


@dataclass(frozen=True)
class Claim(_Fields):
    """One statement to check."""

    id: str
    text: str
    """Plain text, without Markdown or citation markers."""
    evidence_ids: tuple[str, ...] = ()
    """The evidence that may support it: what it cites or, for uncited prose, all of it."""
    citations: tuple[Citation, ...] = ()
    span: Span | None = None
    headings: tuple[str, ...] = ()
    """The headings, lead-in and parent list items that it stands under, outermost first."""
    preceding: tuple[str, ...] = ()
    """The claims just before it, nearest last: what "it" refers to, or the rest of its list."""
    form: Literal["sentence", "item", "cell", "heading", "code"] = "sentence"
    siblings: int = 0
    """How many of the last `preceding` are items of the same list, or cells of the same row."""


@dataclass(frozen=True)
class ClaimRequest(_Fields):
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
    """Uncalibrated support, from 0 to 1. It goes into the claim's record and nowhere else."""


class ClaimAbstention(TypedDict):
    """A verifier's word that it cannot judge one claim, which then counts as unchecked."""

    claim_id: str
    abstain_reason: AbstainReason
    detail: NotRequired[str]


class VerifierOutput(TypedDict):
    """The reply to one request."""

    claim_checks: list[ClaimFinding | ClaimAbstention]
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
