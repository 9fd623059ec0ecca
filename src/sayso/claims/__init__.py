"""An answer, written as prose or Markdown, cut into claims and other parts."""

from sayso.claims.derivation import Cutter, derive, single_claim
from sayso.claims.parts import Derivation, NonClaim, NonClaimKind

__all__ = ["Cutter", "Derivation", "NonClaim", "NonClaimKind", "derive", "single_claim"]
