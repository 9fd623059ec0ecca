"""What each verification label means, in words and in the two older vocabularies."""

from typing import NamedTuple

from sayso.gate.port import Verification
from sayso.gate.report import ClaimCheck, Fact
from sayso.records.port import Result


class Label(NamedTuple):
    meaning: str
    legacy: str
    record_result: Result


LABELS: dict[Verification, Label] = {
    "direct_observation": Label("the evidence says it", "direct_evidence", "supported"),
    "reasonable_inference": Label("it follows from the evidence", "indirect_support", "supported"),
    "overstated": Label("the evidence supports only a weaker form", "indirect_support", "not-addressed"),
    "unsupported": Label("the evidence does not say it", "no_evidence", "not-addressed"),
    "external_unknown": Label("no evidence touches the subject", "no_evidence", "not-addressed"),
    "contradicted": Label("the evidence says otherwise", "contradicted", "contradicted"),
}
SUPPORTED = frozenset(name for name, label in LABELS.items() if label.record_result == "supported")


def project(check: ClaimCheck) -> Fact:
    """Restate a check as a V1 fact, with its detail if that says more than the label."""
    label = LABELS[check.verification]
    detail = None if check.detail == label.meaning else check.detail
    return Fact(fact=check.claim_text, verification=label.legacy, detail=detail)
