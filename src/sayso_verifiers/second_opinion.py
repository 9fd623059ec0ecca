"""The `second-opinion` verifier: `local` first, and the `llm` judge for what it doubts."""

import os
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from sayso.gate.excerpts import Source
from sayso.gate.port import ClaimRequest
from sayso.gate.replies import Exempt, Findings, Result, abstain, read_reply
from sayso.gate.report import ClaimCheck
from sayso.gate.usage import SEEN, SENT
from sayso.records import call_verifier, identify, paused_clock, prepare_verifier
from sayso.records.runner import seconds_left
from sayso_verifiers.llm import LlmVerifier
from sayso_verifiers.local import LocalVerifier
from sayso_verifiers.versions import source_digest

DOUBT = (0.1, 0.9)
"""The scores that are sent on. What an exact check settled scores 0, and so never is."""
_LONGEST_WAIT_SECONDS = 300

Entry = Mapping[str, Any]


class SecondOpinionVerifier:
    """The judge's label holds for a claim that it is sent. If it fails, the first label stands.

    The options go to `local`, and the judge is set up by the SAYSO_LLM_ variables. With a calibration the
    judge is never sent a claim that was flagged, so that no fewer faults are caught than it states.
    """

    id = "second-opinion"
    method = "model"

    def __init__(
        self,
        *,
        model: str | os.PathLike[str] | None = None,
        strict: bool = False,
        calibration: str | os.PathLike[str] | None = None,
        locale: str | None = None,
    ) -> None:
        self._first = LocalVerifier(model=model, strict=strict, calibration=calibration, locale=locale)
        self._judge = LlmVerifier()
        self._strict = strict
        self._lowest_sent = self._first.threshold if calibration else min(DOUBT[0], self._first.threshold)
        self.version = f"{source_digest('second_opinion.py')}/{self._first.version}/{self._judge.version}"

    def prepare(self) -> None:
        prepare_verifier(self._judge)
        prepare_verifier(self._first)

    def prepare_languages(self) -> None:
        self._first.prepare_languages()

    def check_claims(self, request: ClaimRequest) -> dict[str, Any]:
        entries: dict[str, Entry] = {
            each["claim_id"]: each for each in self._first.check_claims(request)["claim_checks"]
        }
        doubted = tuple(claim for claim in request.claims if self._is_in_doubt(entries[claim.id]))
        found = self._ask_judge(replace(request, claims=doubted)) if doubted else Findings(())
        for result in found.results:
            entries[result.claim_id] = self._settled(entries[result.claim_id], _as_entry(result))
        return {
            "claim_checks": list(entries.values()),
            "verdict": found.verdict if any(isinstance(each, ClaimCheck) for each in found.results) else None,
            "usage": {**found.usage, SEEN: len(request.claims), SENT: len(doubted)},
        }

    def _is_in_doubt(self, entry: Entry) -> bool:
        return "abstain_reason" in entry or self._lowest_sent <= entry.get("score", 0) < DOUBT[1]

    def _ask_judge(self, request: ClaimRequest) -> Findings:
        """It gets the time that is left, off our clock: a timeout there would lose the first labels too."""
        seconds = min(seconds_left(), _LONGEST_WAIT_SECONDS)
        with paused_clock():
            outcome = call_verifier(self._judge, "check_claims", request, timeout_ms=max(1000 * seconds, 1))
            if outcome.failure:
                return abstain(request.claims, outcome.failure, "the judge gave no answer")
            return read_reply(
                outcome.reply, request.claims, {each.id: Source(each) for each in request.evidence}
            )

    def _settled(self, first: Entry, second: Entry) -> Entry:
        is_unusable = "abstain_reason" in second or (
            self._strict and second.get("needs_no_evidence") == "advice"
        )
        opinions = [
            {**entry, "verifier": asdict(identify(verifier))}
            for entry, verifier in ((first, self._first), (second, self._judge))
        ]
        return {**(first if is_unusable else second), "opinions": opinions}


def _as_entry(result: Result) -> Entry:
    if isinstance(result, Exempt):
        return {"claim_id": result.claim_id, "needs_no_evidence": result.kind}
    if isinstance(result, ClaimCheck):
        return result.model_dump(include={"claim_id", "verification", "detail", "evidence"})
    return {"claim_id": result.claim_id, "abstain_reason": result.reason}
