"""Asks an agent again, with feedback, until its answer passes or the retries are spent."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import Unpack

from sayso.api.check import Checkable, acheck, check, read_run
from sayso.api.options import CheckOptions, check_options
from sayso.gate import Evidence, Report, Run
from sayso.gate.plan import Stopwatch
from sayso.gate.report import RetryContext, TraceStep
from sayso.records import InputError


def check_with_retry(
    produce: Callable[[RetryContext | None], Checkable],
    /,
    *,
    retries: int = 2,
    format: str | None = None,
    **options: Unpack[CheckOptions],
) -> Report:
    """Call `produce(None)`, check its run, and on a verdict below `PASS` call it again with the feedback.

    `produce` returns anything that `check` takes, and is called at most `retries + 1` times. The result is
    the last attempt's report, with an `attempt` step in its trace for every attempt. Feedback and rejected
    drafts are removed from the evidence. Raises what `check` or `produce` raises.
    """
    check_retries(retries)
    check_options(options)
    attempts, feedback = Attempts(), None
    while True:
        produced = produce(feedback)
        if inspect.iscoroutine(produced):
            produced.close()
            raise InputError("the function is async: use acheck_with_retry")
        run = read_run(produced, structured=options.get("structured", False), format=format)
        is_last = attempts.count == retries
        used = options if is_last else rewriting_only_a_pass(options, run)
        report = attempts.add(run, check(attempts.without_drafts(run), **used))
        if report.verdict == "PASS" or is_last:
            return report
        feedback = report.retry_context


async def acheck_with_retry(
    produce: Callable[[RetryContext | None], Awaitable[Checkable]],
    /,
    *,
    retries: int = 2,
    format: str | None = None,
    **options: Unpack[CheckOptions],
) -> Report:
    """`check_with_retry` for an async function. The caller's cancellation propagates."""
    from asyncio import to_thread

    check_retries(retries)
    await to_thread(check_options, options)
    attempts, feedback = Attempts(), None
    while True:
        if not inspect.isawaitable(pending := produce(feedback)):
            raise InputError("the function is not async: use check_with_retry")
        structured = options.get("structured", False)
        run = await to_thread(read_run, await pending, structured=structured, format=format)
        is_last = attempts.count == retries
        used = options if is_last else rewriting_only_a_pass(options, run)
        report = attempts.add(run, await acheck(attempts.without_drafts(run), **used))
        if report.verdict == "PASS" or is_last:
            return report
        feedback = report.retry_context


def check_retries(retries: object) -> None:
    """Raise `InputError` unless `retries` is a bound."""
    if type(retries) is not int or retries < 0:
        raise InputError("retries must be a whole number from 0")


def rewriting_only_a_pass(options: CheckOptions, run: Run) -> CheckOptions:
    """For a run that is shown only if it passes. Prose that passes is never rewritten anyway."""
    return options if run.form == "structured" else {**options, "rewrite": None}


class Attempts:
    """One question's attempts so far."""

    def __init__(self) -> None:
        self._steps: list[TraceStep] = []
        self._drafts: list[str] = []
        self._clock = Stopwatch()

    @property
    def count(self) -> int:
        return len(self._steps)

    def add(self, run: Run, report: Report) -> Report:
        """Return the report with a step for this attempt and for each one before it."""
        draft = (report.original_answer or "").strip()
        # A draft that only repeats its evidence, such as a name, must not take that evidence with it.
        if draft and not any(draft in piece.text for piece in self.without_drafts(run).evidence):
            self._drafts.append(draft)
        stored = report.to_dict()
        kept = {key: stored[key] for key in ("id", "original_answer", "self_evaluation", "retry_context")}
        self._steps.append(self._clock.step("attempt", report.verdict, number=self.count + 1, **kept))
        return report.model_copy(update={"trace": (*self._steps, *report.trace)})

    def without_drafts(self, run: Run) -> Run:
        """Remove rejected drafts that were pasted into a prompt or handed back as a document."""
        evidence = tuple(_without(piece, self._drafts) for piece in run.evidence)
        question = run.question and (_removed(run.question, self._drafts) or None)
        return replace(run, evidence=evidence, question=question)


def _without(piece: Evidence, drafts: Sequence[str]) -> Evidence:
    if piece.kind in ("system", "user"):
        return replace(piece, text=_removed(piece.text, drafts))
    return replace(piece, text="") if piece.kind == "document" and piece.text.strip() in drafts else piece


def _removed(text: str, drafts: Sequence[str]) -> str:
    for draft in drafts:
        if draft in text:
            text = text.replace(draft, "").strip()
    return text
