"""Claims derived from an answer written as prose or Markdown."""

from sayso.gate.prose.derivation import derive, single_claim
from sayso.gate.prose.parts import Derivation, NonClaim, NonClaimKind

__all__ = ["Derivation", "NonClaim", "NonClaimKind", "derive", "single_claim"]
