"""Checks an answer while it is being written, and lets each part through once it has been cleared."""

import re
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Generator, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Self, Unpack

from sayso.api.check import Checkable
from sayso.api.keeping import keep, with_metadata
from sayso.api.options import CheckOptions, check_options
from sayso.api.registry import DEFAULT_VERIFIER, load_verifier
from sayso.api.tracing import trace_check
from sayso.compose import ComposeOptions, compose
from sayso.compose.release import Release
from sayso.formats.limits import Limits, check_answer, check_limits, check_runs
from sayso.formats.runs import read_run_so_far
from sayso.gate import ClaimRequest, Report, Run
from sayso.gate.calls import Calls, profile_of
from sayso.gate.plan import Plan, Stopwatch
from sayso.gate.progress import Progress
from sayso.gate.shapes import well_formed
from sayso.records import DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS, InputError, Outcome

_STOP = re.compile(r"[.!?…।؟۔。！？\r\n]")
_ENDS_A_WORD = re.compile(r"[\s\u3000-\u9fff]")
_LOOKS_AFTER_A_STOP = 4
# Each look cuts the whole text again. Past this length looks get rarer, which keeps their total cost linear.
_ALWAYS_LOOK_BELOW, _GROWTH_BETWEEN_LOOKS = 4000, 1 / 20


class AnswerStream:
    """One answer, fed in as it is written. Show the end user what `feed` and `finish` return, and no more.

    Give the run so far (a list of messages, or a run without its answer), or `evidence` and `question`. The
    options are those of `check`, but for `rewrite`. Make one call at a time. If the text breaks off, do not
    call `finish`: what was held back is then never released.
    """

    def __init__(
        self,
        run: Checkable | None = None,
        /,
        *,
        evidence: Sequence[Any] | None = None,
        question: str | None = None,
        format: str | None = None,
        **options: Unpack[CheckOptions],
    ) -> None:
        if options.get("rewrite") is not None:
            raise InputError("a stream cannot be rewritten: leave out rewrite")
        check_options(options)
        self._limits = check_limits(options.get("limits"))
        read = _read(run, evidence, question, format, options.get("structured", False), self._limits)
        verifier = load_verifier(
            options.get("verifier", DEFAULT_VERIFIER),
            model=options.get("model"),
            strict=options.get("strict") or None,
            calibration=options.get("calibration"),
            locale=options.get("locale"),
        )
        profile = profile_of(verifier)
        self._calls = Calls(verifier, profile, options.get("timeout_ms", DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS))
        self._progress, self._is_prose = Progress(read, profile), read.form == "prose"
        self._store, self._metadata = options.get("store"), options.get("metadata")
        self._wording = options.get("compose") or ComposeOptions()
        self._release, self._clock = Release(self._wording), Stopwatch()
        self._pieces: list[str] = []
        self._length = self._next_look = self._looks_left = 0
        self.report: Report | None = None
        """Once it is finished: the whole answer's report, with `released`."""

    @property
    def stopped(self) -> bool:
        """Whether the last text is out. After a `REJECT`, what is fed goes only into the report."""
        return self._release.is_over or self.report is not None

    def feed(self, text: str) -> str:
        """Take the next piece and return what has been cleared, often nothing. It waits for the verifier."""
        return self._step(is_whole=False) if self._take(text) else ""

    def finish(self) -> str:
        """Say that the answer is complete. Returns the last text, with any notice, and sets `report`."""
        self._take("")
        return self._step(is_whole=True)

    async def afeed(self, text: str) -> str:
        """`feed` without blocking the caller's event loop."""
        return await self._astep(is_whole=False) if self._take(text) else ""

    async def afinish(self) -> str:
        """`finish` without blocking the caller's event loop."""
        self._take("")
        return await self._astep(is_whole=True)

    def _take(self, text: str) -> bool:
        """Keep a piece, and say whether it may have settled something."""
        if not isinstance(text, str):
            raise InputError(f"a piece of a stream must be a string, not {type(text).__name__}")
        if self.report is not None:
            raise InputError("the stream has finished")
        self._pieces.append(well_formed(text))
        self._length += len(text)
        if self._length > self._limits.answer_chars:
            check_answer("".join(self._pieces), self._limits)
        if _STOP.search(text):
            self._looks_left = _LOOKS_AFTER_A_STOP
        is_due = self._looks_left > 0 and self._length >= self._next_look and _ENDS_A_WORD.search(text)
        return bool(is_due) and self._is_prose and not self.stopped

    def _step(self, *, is_whole: bool) -> str:
        plan, requests = self._plan(is_whole)
        return self._conclude(plan, requests, self._calls.make(requests), is_whole)

    async def _astep(self, *, is_whole: bool) -> str:
        from asyncio import to_thread

        plan, requests = await to_thread(self._plan, is_whole)
        return await to_thread(self._conclude, plan, requests, await self._calls.amake(requests), is_whole)

    def _plan(self, is_whole: bool) -> tuple[Plan, list[ClaimRequest]]:
        answer = "".join(self._pieces)
        if is_whole:
            check_answer(answer, self._limits)
        self._pieces = [answer]
        self._next_look = self._length + int((self._length - _ALWAYS_LOOK_BELOW) * _GROWTH_BETWEEN_LOOKS)
        plan, requests = self._progress.plan(answer, is_whole=is_whole)
        is_waiting = _STOP.search(answer[plan.settled :].lstrip())
        self._looks_left = self._looks_left - 1 if is_waiting else 0
        return plan, requests

    def _conclude(
        self, plan: Plan, requests: Sequence[ClaimRequest], outcomes: Sequence[Outcome], is_whole: bool
    ) -> str:
        self._progress.receive(plan, requests, outcomes)
        text = ""
        if self._is_prose and (is_whole or plan.settled > self._release.reach):
            text = self._release.more(plan.original or "", self._progress.assess(plan), is_whole=is_whole)
        if not is_whole:
            return text
        report = self._progress.conclude(plan, partial(compose, options=self._wording), self._clock)
        released = self._release.text if self._is_prose else report.answer
        self.report = report.model_copy(update={"released": released})
        trace_check(self.report)
        keep(self._store, self.report, with_metadata(plan.run, self._metadata))
        return text if self._is_prose else released


def _read(
    run: object, evidence: object, question: object, format: str | None, structured: bool, limits: Limits
) -> Run:
    if (run is None) == (evidence is None and question is None):
        raise InputError("give either the run so far or a list of messages, or evidence=")
    if isinstance(run, Run):
        check_runs([run], limits)
        return replace(run, citations=(), form="structured" if structured else run.form)
    row = {"evidence": evidence, "question": question} if run is None else run
    return read_run_so_far(row, format=format, structured=structured, limits=limits)


class CheckedStream:
    """The text that is safe to show, a piece at a time. `report` is set once the last has been taken."""

    def __init__(self, pieces: Iterable[str], stream: AnswerStream) -> None:
        self._stream = stream
        self._cleared = self._clear(pieces)

    @property
    def report(self) -> Report | None:
        return self._stream.report

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        return next(self._cleared)

    def close(self) -> None:
        """Stop early. Nothing more is read, checked or released."""
        self._cleared.close()

    def _clear(self, pieces: Iterable[str]) -> Generator[str, None, None]:
        yield from filter(None, map(self._stream.feed, pieces))
        if text := self._stream.finish():
            yield text


class AsyncCheckedStream:
    """`CheckedStream` for `async for`."""

    def __init__(self, pieces: AsyncIterable[str], begin: Callable[[], AnswerStream]) -> None:
        self.report: Report | None = None
        self._cleared = self._clear(pieces, begin)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> str:
        return await anext(self._cleared)

    async def aclose(self) -> None:
        """Stop early. Nothing more is read, checked or released."""
        await self._cleared.aclose()

    async def _clear(
        self, pieces: AsyncIterable[str], begin: Callable[[], AnswerStream]
    ) -> AsyncGenerator[str, None]:
        from asyncio import to_thread

        stream = await to_thread(begin)
        async for piece in pieces:
            if text := await stream.afeed(piece):
                yield text
        text = await stream.afinish()
        self.report = stream.report
        if text:
            yield text


def check_stream(
    pieces: Iterable[str],
    run: Checkable | None = None,
    /,
    *,
    evidence: Sequence[Any] | None = None,
    question: str | None = None,
    format: str | None = None,
    **options: Unpack[CheckOptions],
) -> CheckedStream:
    """Check an answer that arrives as `pieces` of text. The other arguments are those of `AnswerStream`.

    An exception from `pieces` propagates, with nothing more released and no report.
    """
    if not isinstance(pieces, Iterable):
        raise InputError("give the answer's pieces first, as an iterable; acheck_stream takes an async one")
    stream = AnswerStream(run, evidence=evidence, question=question, format=format, **options)
    return CheckedStream(pieces, stream)


def acheck_stream(
    pieces: AsyncIterable[str],
    run: Checkable | None = None,
    /,
    *,
    evidence: Sequence[Any] | None = None,
    question: str | None = None,
    format: str | None = None,
    **options: Unpack[CheckOptions],
) -> AsyncCheckedStream:
    """`check_stream` for `async for`. The run is read, and its faults are raised, when iteration begins."""
    if not isinstance(pieces, AsyncIterable):
        raise InputError(
            "give the answer's pieces first, as an async iterable; check_stream takes a plain one"
        )
    begin = partial(AnswerStream, run, evidence=evidence, question=question, format=format, **options)
    return AsyncCheckedStream(pieces, begin)
