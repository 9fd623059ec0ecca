"""What every hook does with a draft, whichever framework it came from."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sayso.api.check import acheck, check
from sayso.api.options import CheckOptions, check_options
from sayso.formats.runs import read_draft
from sayso.gate import Report, Run
from sayso.gate.shapes import json_text
from sayso.records import SaysoError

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
        raise ModuleNotFoundError(f"{error}: install 'sayso[{extra}]'", name=error.name) from error


@dataclass(frozen=True)
class Draft:
    """An output, and the messages that led to it."""

    messages: Sequence[object]
    output: object
    system: str = ""


@dataclass(frozen=True)
class Hook:
    """Checks drafts. A report of `None` means that there is nothing to act on: the hook only observes."""

    format: str
    observe: bool
    on_report: OnReport | None
    options: CheckOptions

    def __post_init__(self) -> None:
        check_options(self.options)

    def check(self, draft: Draft) -> Report | None:
        with self.harmless_if_observing():
            return self._reported(check(self._read(draft), **self.options))
        return None

    async def acheck(self, draft: Draft) -> Report | None:
        from asyncio import to_thread

        with self.harmless_if_observing():
            return self._reported(await acheck(await to_thread(self._read, draft), **self.options))
        return None

    @contextmanager
    def harmless_if_observing(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            if not self.observe:
                raise
            _log.exception("an answer could not be observed")

    def _read(self, draft: Draft) -> Run:
        structured = self.options.get("structured", False)
        text = json_text(draft.output)
        return read_draft(
            draft.messages, text, format=self.format, system=draft.system, structured=structured
        )

    def _reported(self, report: Report) -> Report | None:
        if self.on_report:
            self.on_report(report)
        elif self.observe:
            causes = "; ".join(row.detail for row in report.self_evaluation.downgrades)
            level = logging.INFO if report.verdict == "PASS" else logging.WARNING
            _log.log(level, "answer %s: %s %s", report.id, report.verdict, causes)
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
