"""Divides an answer into claims and parts that assert nothing."""

from collections.abc import Sequence

from sentencex import get_sentence_boundaries

from sayso.gate.port import Claim, Evidence, Span
from sayso.gate.prose.parts import Derivation, NonClaim


def derive(answer: str, evidence: Sequence[Evidence]) -> Derivation:
    """Divide `answer` into claims and non-claims."""
    claims: list[Claim] = []
    non_claims: list[NonClaim] = []
    for found in get_sentence_boundaries("en", answer):
        text = found["text"].strip()
        start = answer.find(text, found["start_index"])
        span = Span(start, start + len(text))
        if text.endswith("?"):
            non_claims.append(NonClaim(span, "question"))
        elif text:
            preceding = tuple(claim.text for claim in claims[-12:])
            claims.append(Claim(f"c{len(claims) + 1}", text, span=span, preceding=preceding))
    return Derivation(tuple(claims), tuple(non_claims))


def single_claim(text: str) -> Claim:
    """Make exactly one claim of `text`, whatever its mood or length."""
    return Claim("c1", text.strip(), span=Span(len(text) - len(text.lstrip()), len(text.rstrip())))
