"""Turns whatever a verifier returned into a check or an abstention for each claim that it was asked about."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from pydantic import Field, ValidationError

from sayso.claims import NonClaimKind
from sayso.gate.excerpts import Source
from sayso.gate.gatekeeper import shorten
from sayso.gate.labels import LABELS
from sayso.gate.port import AbstainReason, Claim, Verdict, Verification
from sayso.gate.report import ClaimCheck, Fact, QuotedEvidence, TextSpan, UncheckedClaim
from sayso.gate.shapes import Shape, describe, to_json, well_formed
from sayso.records import InputError, VerifierIdentity, identify

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Exempt:
    """A claim that needs no evidence, on a verifier's word, and so is no claim after all."""

    claim_id: str
    kind: NonClaimKind


Result = ClaimCheck | UncheckedClaim | Exempt


class Opinion(NamedTuple):
    """What another verifier said, by the word of the one that asked it. It is only recorded."""

    result: Result
    verifier: VerifierIdentity
    score: float | None


@dataclass(frozen=True)
class Findings:
    """What one call established."""

    results: Sequence[Result]
    """One for each claim of the call, in order."""
    verdict: Verdict | None = None
    legacy_facts: Sequence[Fact] = ()
    dropped: Sequence[str | None] = ()
    """The claim ids of checks that were not for any claim of the call."""
    usage: Mapping[str, int] = field(default_factory=dict)
    scores: Mapping[str, float] = field(default_factory=dict)
    """By claim id. They are kept apart from the checks, so that no view of a check can show one."""
    opinions: Mapping[str, Sequence[Opinion]] = field(default_factory=dict)


class _Reply(Shape):
    verdict: Verdict | None = None
    claim_checks: list[Any] | None = None
    usage: Any = None


class _LegacyReply(Shape):
    facts_checked: list[Fact] | None = None


class _Finding(Shape):
    verification: Verification
    detail: str | None = None
    evidence: list[QuotedEvidence] | None = None
    score: float | None = Field(default=None, strict=True, ge=0, le=1)
    abstain_reason: None = None
    needs_no_evidence: None = None


class _Exemption(Shape):
    # `thinking`, `markup` and `citation` say how a part is written, which is not a verifier's to judge.
    needs_no_evidence: Literal[
        "remark",
        "advice",
        "greeting",
        "courtesy",
        "question",
        "request",
        "offer",
        "refusal",
        "narration",
        "lead_in",
        "heading",
    ]
    score: float | None = Field(default=None, strict=True, ge=0, le=1)
    abstain_reason: None = None


class _Abstention(Shape):
    abstain_reason: AbstainReason
    detail: str | None = None


def unchecked(
    claim: Claim, reason: AbstainReason | Literal["gatekeeper"], detail: str | None
) -> UncheckedClaim:
    """Report a claim as having no usable check."""
    return UncheckedClaim(
        claim_id=claim.id, claim_text=claim.text, reason=reason, detail=detail, span=_span(claim)
    )


def abstain(claims: Sequence[Claim], reason: AbstainReason, detail: str) -> Findings:
    """Leave every claim of a call unchecked."""
    return Findings([unchecked(claim, reason, detail) for claim in claims])


def read_reply(raw: object, claims: Sequence[Claim], sources: Mapping[str, Source]) -> Findings:
    """Read a reply. Never raises: what is off the contract leaves the claims that it touches unchecked."""
    try:
        # A copy in plain JSON values, which the verifier can no longer change and the report can store.
        plain = json.loads(to_json(raw), parse_constant=str)
        reply = _Reply.model_validate(plain)
        facts = _LegacyReply.model_validate(plain).facts_checked if reply.claim_checks is None else None
        for fact in facts or ():
            fact.model_dump(mode="json")  # Its unknown keys are kept, so they must be storable.
    except ValidationError as error:
        return abstain(claims, "malformed", f"the verifier's reply is malformed: {describe(error)[0]}")
    except Exception:
        logger.warning("A verifier's reply could not be read", exc_info=True)
        return abstain(claims, "malformed", "the verifier's reply is not JSON data")
    if reply.claim_checks is None and facts is None and reply.verdict is None:
        return abstain(claims, "malformed", "the verifier's reply has no claim_checks")

    by_claim: defaultdict[str | None, list[dict[str, Any]]] = defaultdict(list)
    for entry in reply.claim_checks or ():
        name = entry.get("claim_id") if isinstance(entry, dict) else None
        by_claim[name if isinstance(name, str) else None].append(entry)
    entries = {claim.id: by_claim.pop(claim.id, []) for claim in claims}
    results = [_result(claim, entries[claim.id], sources) for claim in claims]
    checked = (entries[result.claim_id][0] for result in results if not isinstance(result, UncheckedClaim))
    scores = {entry["claim_id"]: entry["score"] for entry in checked if entry.get("score") is not None}
    counters = reply.usage if isinstance(reply.usage, dict) else {}
    usage = {name: count for name, count in counters.items() if type(count) is int}
    opinions = {claim.id: list(_opinions(claim, entries[claim.id], sources)) for claim in claims}
    return Findings(results, reply.verdict, facts or (), list(by_claim), usage, scores, opinions)


def _opinions(
    claim: Claim, entries: list[dict[str, Any]], sources: Mapping[str, Source]
) -> Iterator[Opinion]:
    given = entries[0].get("opinions") if len(entries) == 1 else None
    for entry in given if isinstance(given, list) else ():
        try:
            verifier = identify(entry.get("verifier") if isinstance(entry, dict) else None)
        except InputError as error:
            logger.warning("An opinion was not recorded: %s", error)
            continue
        result = _result(claim, [entry], sources)
        yield Opinion(result, verifier, None if isinstance(result, UncheckedClaim) else entry.get("score"))


def _result(claim: Claim, entries: list[dict[str, Any]], sources: Mapping[str, Source]) -> Result:
    if not entries:
        return unchecked(claim, "empty", "the verifier gave no check for it")
    if len(entries) > 1:
        return unchecked(claim, "malformed", f"the verifier gave {len(entries)} checks for it")
    entry = entries[0]
    try:
        if entry.get("needs_no_evidence") is not None and entry.get("verification") is None:
            return _exempt(claim, _Exemption.model_validate(entry).needs_no_evidence)
        if "abstain_reason" in entry and entry.get("verification") is None:
            abstention = _Abstention.model_validate(entry)
            return unchecked(claim, abstention.abstain_reason, abstention.detail)
        finding = _Finding.model_validate(entry)
    except ValidationError as error:
        return unchecked(claim, "malformed", f"the verifier's check is malformed: {describe(error)[0]}")

    quotes = finding.evidence or []
    for quote in quotes:
        name = quote.invocation_ref
        if name not in sources or not sources[name].holds(quote.excerpt):
            why = f'the verifier quoted "{shorten(quote.excerpt)}", which is not in {shorten(name)}'
            return unchecked(claim, "malformed", why)
    return ClaimCheck(
        claim_id=claim.id,
        claim_text=claim.text,
        verification=finding.verification,
        detail=finding.detail or LABELS[finding.verification].meaning,
        evidence=tuple(_located(quote, sources[quote.invocation_ref]) for quote in quotes),
        span=_span(claim),
    )


def _exempt(claim: Claim, kind: NonClaimKind) -> Exempt | UncheckedClaim:
    if claim.may_need_no_evidence:
        return Exempt(claim.id, kind)
    why = "it is structured or cited, or has a number, date, id or URL that the evidence lacks"
    return unchecked(claim, "malformed", f"the verifier said that it needs no evidence, but {why}")


def _located(quote: QuotedEvidence, source: Source) -> QuotedEvidence:
    if quote.locator:
        return quote
    locator = source.locate(quote.excerpt)
    return quote.model_copy(update={"locator": locator and well_formed(locator)})


def _span(claim: Claim) -> TextSpan | None:
    return None if claim.span is None else TextSpan(start=claim.span.start, end=claim.span.end)
