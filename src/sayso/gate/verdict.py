"""The effective verdict: the lowest that any condition allows."""

from collections.abc import Iterable, Iterator, Sequence

from sayso.gate.labels import SUPPORTED
from sayso.gate.port import Verdict
from sayso.gate.report import ClaimCheck, Condition, Downgrade, Fact, GatekeeperFailure, UncheckedClaim

_ORDER: tuple[Verdict, ...] = ("REJECT", "LOW_CONFID", "PASS")


def lowest(verdicts: Iterable[Verdict]) -> Verdict:
    """Return the lowest verdict, or `PASS` if there is none."""
    return min(verdicts, key=_ORDER.index, default="PASS")


def effective_verdict(
    *,
    verifier_verdict: Verdict | None = None,
    failures: Sequence[GatekeeperFailure] = (),
    checks: Sequence[ClaimCheck] = (),
    unchecked: Sequence[UncheckedClaim] = (),
    legacy_facts: Sequence[Fact] = (),
) -> tuple[Verdict, tuple[Downgrade, ...]]:
    """Return the verdict and every condition that holds it below `PASS`. Pure, and without options."""
    downgrades = []
    if verifier_verdict not in (None, "PASS"):
        said = f"the verifier's own verdict is {verifier_verdict}"
        downgrades.append(Downgrade(condition="verifier_verdict", at_best=verifier_verdict, detail=said))

    dangling = [failure.claim_id for failure in failures if failure.rule == "evidence.invocation_ref"]
    others = [failure for failure in failures if failure.rule != "evidence.invocation_ref"]
    rules = ", ".join(dict.fromkeys(failure.rule for failure in others))
    contradicted: list[str | None] = [c.claim_id for c in checks if c.verification == "contradicted"]
    contradicted += [None for fact in legacy_facts if fact.verification == "contradicted"]
    weak: list[str | None] = [
        c.claim_id for c in checks if c.verification not in {*SUPPORTED, "contradicted"}
    ]
    weak += [None for fact in legacy_facts if fact.verification == "no_evidence"]

    downgrades += [
        *_row("unknown_reference", "REJECT", dangling, "a reference names nothing in this run"),
        *_row("gatekeeper_failure", "LOW_CONFID", [f.claim_id for f in others], f"the output fails {rules}"),
        *_row("contradicted", "REJECT", contradicted, "the evidence contradicts a claim"),
        *_row("not_supported", "LOW_CONFID", weak, "the evidence does not support a claim"),
        *_row("unchecked", "LOW_CONFID", [c.claim_id for c in unchecked], "a claim could not be checked"),
    ]
    return lowest(downgrade.at_best for downgrade in downgrades), tuple(downgrades)


def _row(
    condition: Condition, at_best: Verdict, cases: Sequence[str | None], detail: str
) -> Iterator[Downgrade]:
    """Yield the row if it has a case. A case is a claim's id, or `None` where there is no claim to name."""
    if cases:
        claim_ids = tuple(dict.fromkeys(case for case in cases if case is not None))
        yield Downgrade(condition=condition, at_best=at_best, detail=detail, claim_ids=claim_ids)
