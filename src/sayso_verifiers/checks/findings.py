"""Turns what was found about a claim into a verifier's reply."""

from collections.abc import Iterable

from sayso.gate.port import Claim, ClaimAbstention, ClaimFinding, Verification
from sayso_verifiers.checks.case import Case, Working
from sayso_verifiers.evidence.nodes import Node
from sayso_verifiers.evidence.writing import spoken

LONGEST_CLAIM = 2_000
_MOST_QUOTES = 3
_LONGEST_SHOWN = 160


def finding(
    case: Case, verification: Verification, detail: str, nodes: Iterable[Node | None]
) -> ClaimFinding:
    quotes = [quote for node in nodes if node and (quote := case.library.quote(node))]
    distinct = [quote for at, quote in enumerate(quotes) if quote not in quotes[:at]]
    return {
        "claim_id": case.claim.id,
        "verification": verification,
        "detail": detail,
        "evidence": distinct[:_MOST_QUOTES],
    }


def settled(case: Case, workings: list[tuple[str, Working]]) -> ClaimFinding | None:
    """The finding of the first check that settles the claim alone."""
    for name, working in workings:
        if working.settles:
            return finding(case, working.settles, reason_of(case, name, working), [working.node])
    return None


def reason_of(case: Case, name: str, working: Working) -> str:
    """A working as a sentence, with the name of its check."""
    if working.reason.endswith(('."', ".")) or working.node is None:
        return f"{working.reason} [{name}]"
    return f"In {case.source(working.node).name}, {working.reason}. [{name}]"


def what_it_says(case: Case, node: Node) -> str:
    """Such as `get_order gives status: pending (id: 1042)`."""
    source = case.source(node)
    said = f"{spoken(node.key)}: {node.value}" if node.key else f'"{node.value}"'
    if len(said) > _LONGEST_SHOWN:
        said = said[:_LONGEST_SHOWN] + "…"
    first = node.parent.fields()[:1] if node.parent and node.parent.shape == "record" and node.key else []
    if first and first[0] is not node and node.parent and node.parent.parent and len(first[0].value) < 40:
        said += f" ({spoken(first[0].key)}: {first[0].value})"
    verb = "failed with" if source.outcome == "failed" else "gives" if source.is_call else "says"
    return f"{source.name} {verb} {said}"


def as_sentence(text: str) -> str:
    return text if text.endswith(('."', ".")) else f"{text}."


def abstention(claim: Claim, why: str) -> ClaimAbstention:
    return {"claim_id": claim.id, "abstain_reason": "unsupported", "detail": why}
