"""The Gatekeeper: binds claims to evidence and applies the rules that need no verifier."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from sayso.gate.excerpts import Source
from sayso.gate.port import Claim
from sayso.gate.report import GatekeeperFailure, GatekeeperResult, Rule

_SHOWN_CHARACTERS = 200


@dataclass(frozen=True)
class Screening:
    """Every claim with its `evidence_ids`, those that the verifier is asked about, and the failures."""

    claims: tuple[Claim, ...]
    askable: tuple[Claim, ...]
    result: GatekeeperResult


def screen(
    claims: Sequence[Claim], sources: Mapping[str, Source], faults: Sequence[str], *, must_cite: bool
) -> Screening:
    """Apply every rule. `faults` say how the output is missing or malformed; then no claim is askable.

    A claim that cites nothing has no evidence if `must_cite`, and otherwise all of it. One that may need none
    is asked about even so, since only the verifier can tell; its failure stands unless that is the answer.
    """
    failures = [GatekeeperFailure(rule="schema.executor_output", detail=fault) for fault in faults]
    everything = () if must_cite else tuple(sources)
    # Results come last, and are quicker to ask than the user's words.
    something_to_go_on = any(sources[name].states_something for name in reversed(everything))
    bound, askable = [], []
    for claim in claims:
        cited = dict.fromkeys(citation.invocation_ref for citation in claim.citations)
        ids = tuple(name for name in cited if name in sources) if cited else everything
        has_evidence = any(not sources[name].is_blank for name in ids) if cited else something_to_go_on
        bound.append(replace(claim, evidence_ids=ids))
        broken = dict.fromkeys(_broken_rules(bound[-1], sources, has_evidence))
        failures += [GatekeeperFailure(rule=rule, claim_id=claim.id, detail=why) for rule, why in broken]
        if (has_evidence or claim.may_need_no_evidence) and not faults:
            askable.append(bound[-1])
    result = GatekeeperResult(status="fail" if failures else "pass", failures=tuple(failures))
    return Screening(tuple(bound), tuple(askable), result)


def without_failures_of(result: GatekeeperResult, claim_ids: Container[str | None]) -> GatekeeperResult:
    """The result once these have turned out not to be claims."""
    failures = tuple(failure for failure in result.failures if failure.claim_id not in claim_ids)
    return GatekeeperResult(status="fail" if failures else "pass", failures=failures)


def _broken_rules(
    claim: Claim, sources: Mapping[str, Source], has_evidence: bool
) -> Iterator[tuple[Rule, str]]:
    if not has_evidence and not claim.citations:
        yield "evidence.required", "the claim has no evidence"
    elif not has_evidence and claim.evidence_ids:
        yield "evidence.required", f"its evidence ({', '.join(claim.evidence_ids)}) is blank"
    for citation in claim.citations:
        name, excerpt = citation.invocation_ref, citation.excerpt
        if name not in sources:
            yield "evidence.invocation_ref", f'it cites "{shorten(name)}", which names nothing in this run'
        elif excerpt and not sources[name].holds(excerpt):
            yield "evidence.excerpt", f'it quotes "{shorten(excerpt)}", which is not in {name}'


def shorten(text: str) -> str:
    """Cut text that a message repeats, and show that it was cut."""
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "…"
