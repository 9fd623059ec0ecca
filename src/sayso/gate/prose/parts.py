"""What an answer is divided into."""

from dataclasses import dataclass
from typing import Literal

from sayso.gate.port import Claim, Span

NonClaimKind = Literal[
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
