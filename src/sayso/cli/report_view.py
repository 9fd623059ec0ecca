"""A report as a terminal shows it. Marks and words carry the meaning; colour only repeats it."""

from collections.abc import Iterator

from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.text import Text

from sayso.cli.terminal import inert, one_line
from sayso.gate.report import ClaimCheck, Fact, GatekeeperFailure, Report, SelfEvaluation, UncheckedClaim

_GOOD, _DOUBTFUL, _BAD = ("✓", "green"), ("?", "yellow"), ("✗", "red")
_MARKS = {
    **dict.fromkeys(["direct_observation", "reasonable_inference", "direct_evidence", "PASS"], _GOOD),
    **dict.fromkeys(["contradicted", "REJECT"], _BAD),
}
_QUOTE_CHARACTERS = 300
_IDS_SHOWN = 12


class _Line:
    """Text that a terminal wraps under its own indent, and that stays whole in a pipe."""

    def __init__(self, lead: str | tuple[str, str], *parts: str | tuple[str, str]) -> None:
        self._lead, self._text = Text.assemble(lead), Text.assemble(*parts)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        indent = self._lead.cell_len
        width = max(options.max_width - indent, 20)
        for number, line in enumerate(
            self._text.wrap(console, width) if console.is_terminal else [self._text]
        ):
            line.rstrip()
            yield Text.assemble(" " * indent if number else self._lead, line)


def draw_report(report: Report, place: str | None = None) -> RenderableType:
    """Each claim with its label, reason and evidence, then the verdict, its causes and the safe answer."""
    evaluation = report.self_evaluation
    about = [place, f"verifier {evaluation.verifier.id}" if evaluation.verifier else None]
    title = _Line("", (one_line(report.id), "bold"), ("  " + one_line(", ".join(filter(None, about))), "dim"))
    answer = [_Line(("  │ ", "dim"), line) for line in inert(report.answer).split("\n")]
    heading = Text("Safe answer", "bold")
    return Group(title, "", *_claims(evaluation), *_verdict(report), "", heading, *answer, "")


def _claims(evaluation: SelfEvaluation) -> Iterator[RenderableType]:
    failures: dict[str | None, list[GatekeeperFailure]] = {}
    for failure in evaluation.gatekeeper_result.failures:
        failures.setdefault(failure.claim_id, []).append(failure)
    claims: list[ClaimCheck | UncheckedClaim] = [*evaluation.claim_checks, *evaluation.unchecked]
    for claim in sorted(claims, key=lambda claim: claim.span.start if claim.span else 0):
        yield from _claim(claim, failures.get(claim.claim_id, []))
        yield ""
    for fact in evaluation.legacy_facts:
        yield from _fact(fact)
        yield ""
    if None in failures:
        yield from (_Line(("? ", "yellow"), *_failure(failure)) for failure in failures[None])
        yield ""


def _claim(claim: ClaimCheck | UncheckedClaim, failures: list[GatekeeperFailure]) -> Iterator[_Line]:
    label = claim.verification if isinstance(claim, ClaimCheck) else f"unchecked ({claim.reason})"
    mark, colour = _MARKS.get(label, _DOUBTFUL)
    if failures and (mark, colour) == _GOOD:
        mark, colour = _DOUBTFUL
    yield _Line((f"{mark} ", colour), (one_line(claim.claim_id) + " ", "dim"), one_line(claim.claim_text))
    explained_below = any(failure.detail == claim.detail for failure in failures)
    reason = f": {one_line(claim.detail)}" if claim.detail and not explained_below else ""
    yield _Line("    ", (label, colour), reason)
    for quote in claim.evidence if isinstance(claim, ClaimCheck) else ():
        where = one_line(f"{quote.invocation_ref} {quote.locator or ''}")
        yield _Line("    ", (where, "cyan"), (f'  "{one_line(quote.excerpt, _QUOTE_CHARACTERS)}"', "dim"))
    yield from (_Line("    ", *_failure(failure)) for failure in failures)


def _failure(failure: GatekeeperFailure) -> tuple[tuple[str, str], str]:
    return (f"fails {failure.rule}", "yellow"), f": {one_line(failure.detail)}"


def _fact(fact: Fact) -> Iterator[_Line]:
    mark, colour = _MARKS.get(fact.verification, _DOUBTFUL)
    yield _Line((f"{mark} ", colour), one_line(fact.fact))
    reason = f": {one_line(fact.detail)}" if fact.detail else ""
    yield _Line("    ", (f"{one_line(fact.verification)} (V1 fact)", colour), reason)


def _verdict(report: Report) -> Iterator[_Line]:
    colour = _MARKS.get(report.verdict, _DOUBTFUL)[1]
    yield _Line("", ("Verdict: ", "bold"), (report.verdict, f"bold {colour}"))
    for row in report.self_evaluation.downgrades:
        ids = ", ".join(row.claim_ids[:_IDS_SHOWN]) + (", …" if len(row.claim_ids) > _IDS_SHOWN else "")
        yield _Line("  - ", one_line(f"at best {row.at_best}: {row.detail}" + (f" ({ids})" if ids else "")))
    yield from (_Line("  ", (f"Note: {one_line(note)}", "dim")) for note in report.notes)
