"""Chooses a threshold from people's labels and a fresh run of the verifier. It never reads a record."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sayso.calibration import KIND, SCHEMA_VERSION
from sayso.evaluation.bounds import CONFIDENCE, faulty_needed, least_share, most_lenient_threshold
from sayso.evaluation.examples import Example
from sayso.gate import Run
from sayso.gate.calls import Calls, make_requests, profile_of
from sayso.gate.conclusion import assess, read_outcome
from sayso.gate.labels import SUPPORTED
from sayso.gate.plan import make_plan
from sayso.records import InputError, identify
from sayso.records.record import canonical_time


@dataclass(frozen=True)
class Measured:
    """An answer is flagged by any threshold above its `level`."""

    level: float
    has_abstention: bool
    passes_now: bool
    is_flagged_now: bool

    def passes_at(self, threshold: float) -> bool:
        return self.level >= threshold and not self.has_abstention


def measure(run: Run, verifier: object, timeout_ms: float) -> Measured:
    """The level is the lowest score of any claim, and 0 where the answer is flagged without a score."""
    profile, plan = profile_of(verifier), make_plan(run)
    requests = make_requests(run, plan.screening.askable, profile)
    outcomes = Calls(verifier, profile, timeout_ms).make(requests)
    findings = [read_outcome(*each, plan) for each in zip(requests, outcomes, strict=True)]
    scores = {name: score for found in findings for name, score in found.scores.items()}
    assessment = assess(plan, findings, profile.identity)
    found = assessment.evaluation
    # A claim that lacks evidence is let off once it scores enough as a remark, so its score decides too.
    flagged = [
        each.claim_id if each.rule == "evidence.required" else None
        for each in found.gatekeeper_result.failures
    ]
    flagged += [each.claim_id for each in found.claim_checks if each.verification not in SUPPORTED]
    flagged += [None] * (found.verifier_verdict not in (None, "PASS"))
    return Measured(
        level=0.0 if set(flagged) - scores.keys() else min(scores.values(), default=1.0),
        has_abstention=any(each.reason != "gatekeeper" for each in found.unchecked),
        passes_now=assessment.verdict == "PASS",
        is_flagged_now=bool(flagged),
    )


def is_faulty(example: Example) -> bool:
    return bool(example.answer and example.answer.faulty)


def require_enough(examples: Sequence[Example], catch: float) -> None:
    """Raise `InputError`, saying how many are needed, before any verifier has been run."""
    faulty, needed = sum(map(is_faulty, examples)), faulty_needed(catch)
    if faulty < needed:
        at_this_rate = (
            f" At this rate that is about {needed * len(examples) // faulty:,} rows." if faulty else ""
        )
        raise InputError(
            f"too few rows: --catch {catch:g} needs at least {needed:,} faulty answers, and these rows have "
            f"{faulty:,}. Label {needed - faulty:,} more, or lower --catch.{at_this_rate}"
        )


def calibration_of(
    examples: Sequence[Example], measured: Sequence[Measured], verifier: object, catch: float
) -> dict[str, Any]:
    """Return the content of a calibration file. Raises `InputError` if no threshold catches enough."""
    pairs = list(zip(examples, measured, strict=True))
    faulty = [found for example, found in pairs if is_faulty(example)]
    true = [found for example, found in pairs if not is_faulty(example)]
    threshold = most_lenient_threshold([each.level for each in faulty], catch)
    if threshold is None:
        beyond = [each for each in faulty if each.level >= 1]
        raise InputError(
            f"no threshold can be shown to catch {catch:g}: {len(beyond):,} of {len(faulty):,} faulty "
            f"answers pass or go unchecked at any threshold ({sum(each.has_abstention for each in beyond):,} "
            "with an abstention). Label more, or lower --catch"
        )
    caught, identity = sum(each.level < threshold for each in faulty), identify(verifier)
    return {
        "kind": KIND,
        "schema_version": SCHEMA_VERSION,
        "verifier": {"id": identity.id, "version": identity.version, "method": identity.method},
        "threshold": threshold,
        "catch": catch,
        "confidence": CONFIDENCE,
        "caught_at_least": least_share(caught, len(faulty)),
        "faulty": {
            "rows": len(faulty),
            "documents": len({each.document for each in examples if is_faulty(each)}),
            "picked_out": sum(each.queue == "none" for each in examples if is_faulty(each)),
            "caught": caught,
            "caught_before": sum(each.is_flagged_now for each in faulty),
        },
        "true": {
            "rows": len(true),
            "passed": sum(each.passes_at(threshold) for each in true),
            "passed_before": sum(each.passes_now for each in true),
        },
        "rows_with_abstentions": sum(each.has_abstention for each in measured),
        "created_at": canonical_time(datetime.now(UTC)),
    }
