"""One reply of a model, streamed or whole: what may be shown of its texts, and whether it goes back."""

from asyncio import to_thread
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Generic, TypeVar

from sayso.api.stream import AnswerStream
from sayso.compose import ComposeOptions
from sayso.gate import Report
from sayso.integrations._hook import AnswerWithheldError, Draft, Hook, feedback_in

_Block = TypeVar("_Block")
Said = Sequence[object]
"""What the reply itself holds so far, as messages: a provider's own tools put their results there."""


class Turn:
    """Give it each text, either to `feed` and then `end`, or to `whole`. Then call `feedback`.

    An aside, which is text on the way to a tool call, loses what does not pass and gets no notice. While
    `may_go_back` holds, keep what it returns from the end user, since a second reply may replace this one.
    """

    def __init__(
        self,
        hook: Hook,
        messages: Sequence[object],
        *,
        system: str = "",
        can_retry: bool = False,
        is_typed: bool = False,
    ) -> None:
        self._hook, self._messages, self._system = hook, messages, system
        self.can_retry, self.is_typed = can_retry, is_typed
        self.calls_tools = False
        """Set it once the reply asks its caller to run a tool."""
        self.reports: list[Report] = []
        self.answer: Report | None = None
        """The report of the last text that was no aside."""
        self.draft = ""
        """That text, as it was written."""
        self.shown_for: dict[str, str] = {}
        """What may be shown of each text that has been checked."""
        self._has_shown = self._answer_is_typed = False
        self._stream: AnswerStream | None = None
        self._written: list[str] = []
        self._released: list[str] = []

    @property
    def may_go_back(self) -> bool:
        return self.can_retry and not self._has_shown and not self.calls_tools

    @property
    def goes_back(self) -> bool:
        return self.may_go_back and self.answer is not None and self.answer.verdict != "PASS"

    def feedback(self) -> str | None:
        """What to tell the model, if the reply goes back. Raises `AnswerWithheldError` for failed JSON."""
        if self.answer is None or self.answer.verdict == "PASS":
            return None
        if self.goes_back:
            return feedback_in(self.answer)
        if self._answer_is_typed:
            raise AnswerWithheldError(self.answer)
        return None

    def feed(self, text: str, said: Said = ()) -> str:
        """Take a piece of a text, and return what has been cleared."""
        if self._begins_with(text):
            self._stream, text = self._hook.stream(self._draft("…", said)), "".join(self._written)
        return self._note(self._stream.feed(text)) if self._stream else ""

    async def afeed(self, text: str, said: Said = ()) -> str:
        if self._begins_with(text):
            self._stream = await to_thread(self._hook.stream, self._draft("…", said))
            text = "".join(self._written)
        return self._note(await self._stream.afeed(text)) if self._stream else ""

    def end(self, said: Said = (), *, is_aside: bool = False) -> str:
        """Say that the text which was fed is complete, and return the rest of what may be shown."""
        stream, text = self._close()
        if stream is None:
            return self.whole(text, said, is_aside=is_aside) if text.strip() else text
        return self._ended(self._draft(text, said, is_aside), stream.finish(), stream)

    async def aend(self, said: Said = (), *, is_aside: bool = False) -> str:
        stream, text = self._close()
        if stream is None:
            return await self.awhole(text, said, is_aside=is_aside) if text.strip() else text
        return self._ended(self._draft(text, said, is_aside), await stream.afinish(), stream)

    def whole(
        self, text: str, said: Said = (), *, is_aside: bool = False, is_typed: bool | None = None
    ) -> str:
        """Return what may be shown of a complete text. One that was streamed is not checked again."""
        if text not in self.shown_for:
            draft = self._draft(text, said, is_aside, is_typed)
            self._keep(draft, self._hook.check(draft))
        return self.shown_for[text]

    async def awhole(
        self, text: str, said: Said = (), *, is_aside: bool = False, is_typed: bool | None = None
    ) -> str:
        if text not in self.shown_for:
            draft = self._draft(text, said, is_aside, is_typed)
            self._keep(draft, await self._hook.acheck(draft))
        return self.shown_for[text]

    def _draft(self, text: str, said: Said, is_aside: bool = False, is_typed: bool | None = None) -> Draft:
        is_aside = is_aside or self.calls_tools
        is_typed = (self.is_typed if is_typed is None else is_typed) and not is_aside
        return Draft([*self._messages, *said], text, self._system, self.may_go_back, is_typed, is_aside)

    def _begins_with(self, text: str) -> bool:
        """Reading the evidence waits for the first word, which a turn that only calls a tool never has."""
        self._written.append(text)
        return self._stream is None and not self.is_typed and bool(text.strip())

    def _note(self, cleared: str) -> str:
        self._released.append(cleared)
        if cleared and self._stream and not self._stream.stopped:
            self._has_shown = True
        return cleared

    def _close(self) -> tuple[AnswerStream | None, str]:
        closed = self._stream, "".join(self._written)
        self._stream, self._written = None, []
        return closed

    def _ended(self, draft: Draft, rest: str, stream: AnswerStream) -> str:
        rest = self._without_notice(rest) if draft.is_aside else rest
        released, self._released = "".join(self._released), []
        self._keep(draft, stream.report and self._hook.reported(stream.report, draft))
        self.shown_for[str(draft.output)] = released + rest
        return rest

    def _keep(self, draft: Draft, report: Report | None) -> None:
        text = shown = str(draft.output)
        if report is not None:
            self.reports.append(report)
            if draft.is_aside:
                shown = self._without_notice(report.answer)
            else:
                self.answer, self.draft, self._answer_is_typed = report, text, draft.is_typed
                shown = report.answer if not draft.is_typed else text if report.verdict == "PASS" else ""
        self.shown_for[text] = shown

    def _without_notice(self, text: str) -> str:
        for wording in (self._hook.options.get("compose") or ComposeOptions()).in_every_language():
            for notice in (wording.withheld_notice, wording.unverified_notice, wording.rejected_notice):
                if notice and text.endswith(notice):
                    return text.removesuffix(notice).rstrip()
        return text


@dataclass(frozen=True)
class Blocks(Generic[_Block]):
    """How to read a reply that is a list of blocks. Text blocks that adjoin are one text."""

    text_of: Callable[[_Block], str | None]
    is_call: Callable[[_Block], bool]
    with_text: Callable[[_Block, str], _Block]
    as_message: Callable[[list[_Block]], object]

    async def checked(self, turn: Turn, blocks: Sequence[_Block]) -> list[_Block]:
        """Return the blocks that may be shown. Those of a text that passes stay as they are."""
        kept: list[_Block] = []
        before: list[_Block] = []
        place = 0
        for is_text, group in groupby(blocks, lambda block: self.text_of(block) is not None):
            run = list(group)
            place += len(run)
            written = "".join(self.text_of(block) or "" for block in run)
            if written.strip():
                said = [self.as_message(each) for each in (before, run) if each]
                shown = await turn.awhole(written, said, is_aside=any(map(self.is_call, blocks[place:])))
                if shown != written:
                    run = [self.with_text(run[0], shown)] if shown else []
            before += () if is_text else run
            kept += run
        return kept
