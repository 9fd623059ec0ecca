"""The record of what a verifier said about each claim. The gate writes records and never reads them."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from sayso.gate.labels import LABELS
from sayso.gate.port import Claim, Evidence
from sayso.gate.replies import Exempt, Result
from sayso.gate.report import ClaimCheck
from sayso.records import VerifierIdentity
from sayso.records.digest import text_digest
from sayso.records.port import SupportEvidence, SupportVerdict
from sayso.records.record import bind_parts, canonical_time, seal


class Ledger:
    """Binds a run's claims to its question and evidence, which it hashes once."""

    def __init__(self, question: str | None, evidence: Sequence[Evidence]) -> None:
        self._digests = {piece.id: text_digest(vars(piece)) for piece in evidence}
        self.digest = text_digest({"question": question, "evidence": list(self._digests.values())})

    def record(
        self,
        run_id: str,
        claim: Claim,
        result: Result,
        verifier: VerifierIdentity,
        score: float | None = None,
    ) -> dict[str, Any]:
        """Return the record of one result, in its wire form."""
        if isinstance(result, ClaimCheck):
            said = SupportVerdict(LABELS[result.verification].record_result, score)
        elif isinstance(result, Exempt):
            said = SupportVerdict("not-addressed", score)
        else:
            said = SupportVerdict.from_dict({"result": "abstain", "abstainReason": result.reason})
        binding = bind_parts(f"{run_id}/{claim.id}", claim.text, self._evidence(claim))
        return seal(binding, verifier, said, canonical_time(datetime.now(UTC))).to_dict()

    def _evidence(self, claim: Claim) -> list[SupportEvidence]:
        # A verifier gets all the evidence, cited or not, so the context binds all of it.
        citations = [vars(citation) for citation in claim.citations]
        whole = {**vars(claim), "citations": citations, "span": claim.span and vars(claim.span)}
        context = text_digest({"claim": whole, "run": self.digest})
        # A record names at least one piece of evidence. In a run that has none, the run stands for it.
        digests = {name: self._digests[name] for name in claim.evidence_ids} or {"run": self.digest}
        return [SupportEvidence(name, digest, "digest", context) for name, digest in digests.items()]
