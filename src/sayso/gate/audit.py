"""The record of what a verifier said about each claim. The gate writes records and never reads them."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from sayso.gate.labels import LABELS
from sayso.gate.port import Claim, Evidence
from sayso.gate.report import ClaimCheck, UncheckedClaim
from sayso.records import VerifierIdentity, build_candidate_verification
from sayso.records.digest import text_digest


class Ledger:
    """Binds a run's claims to its question and evidence, which it hashes once."""

    def __init__(self, question: str | None, evidence: Sequence[Evidence]) -> None:
        self._digests = {piece.id: text_digest(vars(piece)) for piece in evidence}
        self.digest = text_digest({"question": question, "evidence": list(self._digests.values())})

    def record(
        self,
        run_id: str,
        claim: Claim,
        result: ClaimCheck | UncheckedClaim,
        verifier: VerifierIdentity,
        score: float | None = None,
    ) -> dict[str, Any]:
        """Return the record of one result, in its wire form."""
        verdict: dict[str, Any]
        if isinstance(result, ClaimCheck):
            verdict = {"result": LABELS[result.verification].record_result}
            if score is not None:
                verdict["score"] = score
        else:
            verdict = {"result": "abstain", "abstainReason": result.reason}
        now = datetime.now(UTC)
        return build_candidate_verification(self._input(run_id, claim), verifier, verdict, now).to_dict()

    def _input(self, run_id: str, claim: Claim) -> dict[str, Any]:
        # A verifier gets all the evidence, cited or not, so the context binds all of it.
        citations = [vars(citation) for citation in claim.citations]
        whole = {**vars(claim), "citations": citations, "span": claim.span and vars(claim.span)}
        context = text_digest({"claim": whole, "run": self.digest})
        return {
            "candidateId": f"{run_id}/{claim.id}",
            "value": claim.text,
            "evidence": [
                {"id": name, "excerpt": self._digests[name], "locator": "digest", "context": context}
                for name in claim.evidence_ids
            ],
        }
