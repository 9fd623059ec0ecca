"""What every hook does with a draft, whichever framework it came from."""

import inspect
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from sayso.api.check import acheck, check
from sayso.api.options import CheckOptions, check_options
from sayso.api.retry import rewriting_only_a_pass
from sayso.api.stream import AnswerStream
from sayso.formats.runs import read_draft
from sayso.gate import Report, Run
from sayso.gate.shapes import json_text
from sayso.integrations._observing import backlog
from sayso.integrations._options import Observing, split_options
from sayso.records import InputError, SaysoError
from sayso.records.errors import how_to_install

OnReport = Callable[[Report], object]
_log = logging.getLogger("sayso")


class AnswerWithheldError(SaysoError):
    """A typed output did not pass, and the composed answer, being text, cannot take its place."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        return f"the output was withheld: its verdict is {self.report.verdict}"


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Say how to install what an import inside lacks."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f"{error}: {how_to_install(extra)}", name=error.name) from error


@dataclass(frozen=True)
class Draft:
    """An output, and the messages that led to it."""

    messages: Sequence[object]
    output: object
    system: str = ""
    can_retry: bool = False
    is_typed: bool = False
    """Whether a text is JSON that a program will parse, so that no other text can take its place."""
    is_aside: bool = False
    """Whether it is text on the way to a tool call, and no answer."""


@dataclass
class Hook:
    """Checks drafts. A report of `None` means that there is nothing to act on: the hook only observes."""

    format: str
    observe: bool
    on_report: OnReport | None
    options: CheckOptions
    observing: Observing = field(init=False)

    def __post_init__(self) -> None:
        if inspect.iscoroutinefunction(self.on_report):
            raise InputError("on_report is not awaited: give a plain function")
        self.observing, self.options = split_options(self.options, observe=self.observe)
        check_options(self.options)

    def check(self, draft: Draft) -> Report | None:
        return None if self._is_set_aside(draft) else self._check_now(draft)

    def _is_set_aside(self, draft: Draft) -> bool:
        """Leave it out of the sample, or to the background."""
        if not self.observing.draws():
            backlog.count("skipped")
            return True
        if self.observing.background:
            with self.harmless_if_observing():
                # The caller is about to get the list and the output, and may change them.
                own = replace(draft, messages=list(draft.messages), output=json_text(draft.output))
                backlog.offer(partial(self._check_now, own), self.observing.queue)
        return self.observing.background

    def _check_now(self, draft: Draft) -> Report | None:
        with self.harmless_if_observing():
            run = self._read(draft)
            return self.reported(check(run, **self._options_for(draft, run)), draft)
        return None

    async def acheck(self, draft: Draft) -> Report | None:
        from asyncio import to_thread

        if self._is_set_aside(draft):
            return None
        with self.harmless_if_observing():
            run = await to_thread(self._read, draft)
            return self.reported(await acheck(run, **self._options_for(draft, run)), draft)
        return None

    def stream(self, draft: Draft) -> AnswerStream:
        """Begin to check a draft that is still being written. Give its report to `reported`."""
        options: CheckOptions = {**self.options, "rewrite": None}
        return AnswerStream(self._read(draft), **options)

    @contextmanager
    def harmless_if_observing(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            if not self.observe:
                raise
            backlog.count("failed")
            _log.exception("an answer could not be observed")

    def _read(self, draft: Draft) -> Run:
        structured = self.options.get("structured", False) and not draft.is_aside
        text = json_text(draft.output)
        return read_draft(
            draft.messages, text, format=self.format, system=draft.system, structured=structured
        )

    def _options_for(self, draft: Draft, run: Run) -> CheckOptions:
        """No rewrite is asked for an answer that nobody will see."""
        if self.observe or draft.is_typed or draft.is_aside or not isinstance(draft.output, str):
            return {**self.options, "rewrite": None}
        return rewriting_only_a_pass(self.options, run) if draft.can_retry else self.options

    def reported(self, report: Report, draft: Draft) -> Report | None:
        if draft.is_aside and report.verdict == "PASS":
            return report
        if self.on_report:
            self.on_report(report)
        elif self.observe:
            causes = "; ".join(row.detail for row in report.self_evaluation.downgrades)
            level = logging.INFO if report.verdict == "PASS" else logging.WARNING
            _log.log(level, "answer %s: %s %s", report.id, report.verdict, causes)
        if self.observe:
            backlog.count("checked")
        return None if self.observe else report


def feedback_in(report: Report) -> str:
    """The text to send back to the agent. It is blank for a report that passed."""
    return report.retry_context.text if report.retry_context else ""


def to_ship(output: Any, report: Report) -> Any:
    """The composed answer in place of text. Raises `AnswerWithheldError` for a typed output below `PASS`."""
    if isinstance(output, str):
        return report.answer
    if report.verdict != "PASS":
        raise AnswerWithheldError(report)
    return output
