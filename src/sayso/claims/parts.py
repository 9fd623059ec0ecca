"""What an answer is divided into."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Protocol

NonClaimKind = Literal[
    "remark",
    "advice",
    "greeting",
    "courtesy",
    "question",
    "request",
    "offer",
    "refusal",
    "narration",
    "lead_in",
    "heading",
    "citation",
    "markup",
    "thinking",
]


class Seen(Protocol):
    """What the cutter needs to know of a piece of evidence."""

    @property
    def id(self) -> str: ...

    @property
    def kind(self) -> str: ...

    @property
    def text(self) -> str: ...

    @property
    def arguments(self) -> str | None: ...

    @property
    def status(self) -> str: ...


class Fields(Mapping[str, Any]):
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
class Span(Fields):
    """Character offsets into the original answer; `end` is exclusive."""

    start: int
    end: int


@dataclass(frozen=True)
class Citation(Fields):
    """A reference that a claim makes. It may name nothing in the run: the Gatekeeper checks that."""

    invocation_ref: str
    excerpt: str | None = None


@dataclass(frozen=True)
class Claim(Fields):
    """One statement to check."""

    id: str
    text: str
    """Plain text, without Markdown or citation markers."""
    evidence_ids: tuple[str, ...] = ()
    """The evidence that may support it: what it cites or, for uncited prose, all of it."""
    citations: tuple[Citation, ...] = ()
    span: Span | None = None
    headings: tuple[str, ...] = ()
    """The headings, lead-in, parent list items and table header that it stands under, outermost first."""
    preceding: tuple[str, ...] = ()
    """The claims just before it, nearest last: what "it" refers to, or the rest of its list."""
    form: Literal["sentence", "item", "row", "heading", "code"] = "sentence"
    siblings: int = 0
    """How many of the last `preceding` are items of the same list, or rows of the same table."""
    continues: bool = False
    """Whether it is the rest of a sentence or row, too long to read at once, that the claim before began."""
    may_need_no_evidence: bool = False
    """Whether a verifier may say so. Never if it is structured or cited, or has a value not in evidence."""


@dataclass(frozen=True)
class NonClaim:
    """A part of the answer that asserts nothing. A part of kind `thinking` is never shown."""

    span: Span
    kind: NonClaimKind


@dataclass(frozen=True)
class Derivation:
    """An answer's parts, each tuple in reading order.

    No two parts overlap, and every character that is not white space lies in one of them.
    """

    claims: tuple[Claim, ...]
    non_claims: tuple[NonClaim, ...]
