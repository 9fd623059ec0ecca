"""Holds the model's checks to the contract. A passing label stands only on a quote that is really there."""

import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel, ValidationError

from sayso.gate import Claim, Verdict, Verification, VerifierOutput
from sayso.gate.excerpts import Source, normalise
from sayso.gate.labels import LABELS, SUPPORTED
from sayso.gate.port import AbstainReason, ClaimAbstention, ClaimExemption, ClaimFinding, Quote
from sayso.text.questions import is_question
from sayso.text.sentences import sentence_spans
from sayso_verifiers.llm.completion import NoAnswerError
from sayso_verifiers.llm.packing import Prompt


class _Reply(BaseModel):
    claim_checks: list[object]
    verdict: Verdict | None = None


class _Quote(BaseModel, coerce_numbers_to_str=True):
    invocation_ref: str
    excerpt: str


class _Check(BaseModel):
    verification: Verification | Literal["remark", "advice"]
    detail: str | None = None
    evidence: list[_Quote] | None = None


def abstention(claim_id: str, reason: AbstainReason, detail: str) -> ClaimAbstention:
    return {"claim_id": claim_id, "abstain_reason": reason, "detail": detail}


def read_checks(text: str, prompt: Prompt, sources: Mapping[str, Source]) -> tuple[VerifierOutput, list[str]]:
    """Return an entry for each claim, and the ids of checks for no claim. Raises `NoAnswerError`."""
    unfenced = text.removeprefix("```json").strip("`")
    try:
        reply = _Reply.model_validate(json.loads(unfenced))
    except (ValueError, RecursionError):
        raise NoAnswerError("malformed", "the judge's reply is not the JSON that it was asked for") from None
    by_claim: defaultdict[str, list[object]] = defaultdict(list)
    for entry in reply.claim_checks:
        if isinstance(entry, dict) and "claim_id" in entry:
            by_claim[str(entry["claim_id"])].append(entry)
    checks = [_check(claim, by_claim.pop(claim.id, []), sources, prompt.note) for claim in prompt.claims]
    output: VerifierOutput = {"claim_checks": checks}
    if reply.verdict:
        output["verdict"] = reply.verdict
    return output, list(by_claim)


def _check(
    claim: Claim, entries: list[object], sources: Mapping[str, Source], note: str
) -> ClaimFinding | ClaimAbstention | ClaimExemption:
    if not entries:
        return abstention(claim.id, "empty", "the judge gave no check for it")
    if len(entries) > 1:
        return abstention(claim.id, "malformed", f"the judge gave {len(entries)} checks for it")
    try:
        check = _Check.model_validate(entries[0])
    except ValidationError:
        return abstention(claim.id, "malformed", "the judge's check does not follow the schema")

    label = check.verification
    if label == "remark" or label == "advice":
        if not claim.may_need_no_evidence:
            return abstention(claim.id, "malformed", f"the judge called it {label}, but it needs evidence")
        return {"claim_id": claim.id, "needs_no_evidence": label}

    said = [quote for quote in check.evidence or () if _says_something(quote, sources)]
    if not all(q.invocation_ref in sources and sources[q.invocation_ref].holds(q.excerpt) for q in said):
        return abstention(claim.id, "malformed", "the judge quoted text that is not in the evidence named")
    if label in SUPPORTED:
        said = [quote for quote in said if quote.invocation_ref in claim.evidence_ids]
        if not said:
            return abstention(claim.id, "malformed", "the judge passed it without quoting its own evidence")
        said = [quote for quote in said if not _is_only_asked(quote, sources[quote.invocation_ref])]
        if not said:
            return abstention(claim.id, "malformed", "the judge passed it on the user's question alone")
        if all(sources[quote.invocation_ref].evidence.kind == "user" for quote in said):
            label = "reasonable_inference"
    detail = check.detail or LABELS[label].meaning
    return {
        "claim_id": claim.id,
        "verification": label,
        "detail": f"{detail} ({note})" if note else detail,
        "evidence": [Quote(invocation_ref=quote.invocation_ref, excerpt=quote.excerpt) for quote in said],
    }


def _is_only_asked(quote: _Quote, source: Source) -> bool:
    """Whether the user wrote it in questions alone, which support nothing."""
    if source.evidence.kind != "user":
        return False
    excerpt = normalise(quote.excerpt)
    text = source.evidence.text
    said = (normalise(text[start:end]) for start, end in sentence_spans(text))
    touched = [sentence for sentence in said if excerpt in sentence or sentence in excerpt]
    return bool(touched) and all(map(is_question, touched))


def _says_something(quote: _Quote, sources: Mapping[str, Source]) -> bool:
    """Any text holds a blank or a comma, so a quote has a word, or is a whole result such as `[]`."""
    source, excerpt = sources.get(quote.invocation_ref), quote.excerpt.strip()
    is_whole = bool(source and excerpt and excerpt == source.evidence.text.strip())
    return is_whole or any(map(str.isalnum, normalise(excerpt)))
