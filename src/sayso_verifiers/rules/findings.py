"""What a rule can conclude about a claim."""

from collections.abc import Iterable
from dataclasses import dataclass

from sayso.gate.port import ClaimFinding, Quote, Verification
from sayso_verifiers.reading.facts import Fact

_MOST_QUOTES = 4
_GRAVEST_FIRST = ("contradicted", "overstated", "unsupported", "external_unknown")


@dataclass(frozen=True)
class Finding:
    """A label with its reason and the facts behind it."""

    verification: Verification
    detail: str
    facts: tuple[Fact, ...] = ()
    explains: frozenset[str] = frozenset()
    """The claim's words that a supporting finding accounts for."""
    is_sure: bool = True
    """A fault that is not sure only blocks a proof and weighs against the claim."""
    covers: tuple[tuple[int, int], ...] = ()
    """The stretches of the claim whose values it has dealt with, which need no grounding of their own."""

    @property
    def supports(self) -> bool:
        return self.verification in ("direct_observation", "reasonable_inference")

    def for_claim(self, claim_id: str) -> ClaimFinding:
        quotable = [fact for fact in dict.fromkeys(self.facts) if fact.text and not fact.is_argument]
        return {
            "claim_id": claim_id,
            "verification": self.verification,
            "detail": self.detail,
            "evidence": [_quote(fact) for fact in quotable[:_MOST_QUOTES]],
        }


def gravest(faults: Iterable[Finding]) -> Finding | None:
    return min(faults, key=lambda fault: _GRAVEST_FIRST.index(fault.verification), default=None)


def _quote(fact: Fact) -> Quote:
    quote: Quote = {"invocation_ref": fact.source.id, "excerpt": fact.text}
    if fact.locator:
        quote["locator"] = fact.locator
    return quote
