"""Assertions for users' own test suites. They need no test framework."""

from collections.abc import Iterator, Sequence
from typing import Any, Unpack

from sayso.api.check import Checkable, check, read_run
from sayso.api.options import CheckOptions
from sayso.api.retry import rewriting_only_a_pass
from sayso.gate import Report, Run
from sayso.gate.gatekeeper import shorten
from sayso.gate.report import Problem

__all__ = ["assert_supported"]

_EVIDENCE_SHOWN = 5


def assert_supported(
    run: Checkable | None = None,
    /,
    *,
    answer: str | None = None,
    evidence: Sequence[Any] | None = None,
    question: str | None = None,
    format: str | None = None,
    **options: Unpack[CheckOptions],
) -> Report:
    """Return the report if the verdict is `PASS`. It takes what `sayso.check` takes.

    Otherwise raises `AssertionError` with each claim at fault and its evidence. A claim that the verifier
    could not check fails too, and the message says that it was not checked.
    """
    __tracebackhide__ = True
    structured = options.get("structured", False)
    to_check = read_run(run, answer, evidence, question, structured=structured, format=format)
    report = check(to_check, **rewriting_only_a_pass(options, to_check))
    if report.verdict != "PASS":
        raise AssertionError("\n".join(_explained(report, to_check)))
    return report


def _explained(report: Report, run: Run) -> Iterator[str]:
    """Users' text is shown as `repr` shows it, so that it cannot act on a terminal."""
    problems = report.retry_context.problems if report.retry_context else ()
    yield f"the answer's verdict is {report.verdict}, not PASS"
    for problem in problems:
        yield from _problem(problem)
    if not all(problem.evidence for problem in problems):
        yield "\nThe evidence was:" if run.evidence else "\nThere was no evidence."
        for piece in run.evidence[-_EVIDENCE_SHOWN:]:
            yield f"  {_shown(piece.id)}: {shorten(piece.text)!r}"
        if (more := len(run.evidence) - _EVIDENCE_SHOWN) > 0:
            yield f"  and {more} earlier"
    yield from (f"\nNote: {_shown(note)}" for note in report.notes)


def _problem(problem: Problem) -> Iterator[str]:
    yield f"\nClaim: {problem.claim_text!r}" if problem.claim_text else ""
    yield f"  {problem.kind}: {_shown(problem.detail)}"
    for quote in problem.evidence:
        place = _shown(f"{quote.invocation_ref} {quote.locator or ''}".strip())
        yield f"  evidence {place}: {quote.excerpt!r}"


def _shown(text: str) -> str:
    return text if text.isprintable() else repr(text)
