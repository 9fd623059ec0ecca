"""Chooses what to show for a verdict."""

from collections.abc import Mapping, Sequence

from sayso.compose.options import ComposeOptions
from sayso.gate.port import Claim, Verdict
from sayso.gate.prose import NonClaim


def compose(
    *,
    verdict: Verdict,
    original: str | None,
    claims: Sequence[Claim],
    non_claims: Sequence[NonClaim],
    allowed: Mapping[str, Sequence[str]],
    options: ComposeOptions | None = None,
) -> str:
    """Write the answer that is safe to show an end user."""
    options = options or ComposeOptions()
    if verdict == "REJECT":
        return options.rejected_notice
    body = " ".join(claim.text for claim in claims if claim.id in allowed)
    if verdict == "PASS":
        return body if original is None else original
    return f"{body}\n\n{options.withheld_notice}" if body else options.unverified_notice
