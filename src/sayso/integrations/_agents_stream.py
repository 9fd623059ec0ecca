"""A streamed run of the Agents SDK whose events hold only cleared text."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from typing import Any, Literal

from agents import (
    MessageOutputItem,
    OutputGuardrailTripwireTriggered,
    RawResponsesStreamEvent,
    RunItemStreamEvent,
    Runner,
    RunResultStreaming,
    StreamEvent,
)
from openai.types.responses import ResponseRefusalDeltaEvent

from sayso.integrations._agents_run import GuardedRun, item_as_json
from sayso.integrations._responses import ENDINGS, ResponseEvents


class GuardedStream:
    """Use it as the SDK's `RunResultStreaming`, whose other attributes it has."""

    def __init__(self, run: GuardedRun) -> None:
        self._run, self._caught_up = run, asyncio.Event()
        run.caught_up, run.on_checked = self._caught_up, self._release_if_free
        self._turn, self._events = run.turn, ResponseEvents(run.turn)
        self._held: deque[StreamEvent] = deque()
        self._has_ended = False
        self._kinds: dict[str, Any] = {"response.refusal.delta": ResponseRefusalDeltaEvent}
        self._cleared: asyncio.Queue[StreamEvent | None] = asyncio.Queue()
        self._result = self._begin()
        # The run waits for each response to be checked, so that must not depend on anyone's reading.
        self._checking = asyncio.create_task(self._check_attempts())

    def __getattr__(self, name: str) -> Any:
        return getattr(self._result, name)

    @property
    def is_complete(self) -> bool:
        return self._checking.done()

    @property
    def final_output(self) -> Any:
        has_finished = self._checking.done() and not (
            self._checking.cancelled() or self._checking.exception()
        )
        return self._result.final_output if has_finished else None

    def cancel(self, mode: Literal["immediate", "after_turn"] = "immediate") -> None:
        self._result.cancel(mode)

    async def stream_events(self) -> AsyncIterator[StreamEvent]:
        """Yield the SDK's events. Raises what the run raises, or `AnswerWithheldError`."""
        try:
            while (event := await self._cleared.get()) is not None:
                yield event
        except asyncio.CancelledError:
            self.cancel()
            raise
        self._cleared.put_nowait(None)
        await self._checking

    def _begin(self) -> RunResultStreaming:
        return Runner.run_streamed(self._run.agent, self._run.input, **self._run.arguments)

    async def _check_attempts(self) -> None:
        try:
            while True:
                try:
                    async for event in self._result.stream_events():
                        await self._take(event)
                    break
                except OutputGuardrailTripwireTriggered as tripped:
                    self._run.retry(tripped)
                    self._held, self._result = deque(), self._begin()
            await self._run.finish(self._result)
            if not self._turn.goes_back or self._result.final_output is not None:
                self._release()
        except BaseException:
            self._result.cancel()
            raise
        finally:
            self._cleared.put_nowait(None)

    async def _take(self, event: StreamEvent) -> None:
        if isinstance(event, RawResponsesStreamEvent):
            await self._take_raw(event.data)
        else:
            self._held.append(event)
        self._release_if_free()

    def _release_if_free(self) -> None:
        if not self._must_wait():
            self._release(only_checked=True)

    async def _take_raw(self, data: Any) -> None:
        if self._turn is not self._run.turn:
            self._release(only_checked=True)
            self._turn, self._events, self._has_ended = self._run.turn, ResponseEvents(self._run.turn), False
        self._kinds[data.type], given = type(data), item_as_json(data)
        for event in await self._events.take(given):
            shown = data if event is given else self._kinds[event["type"]].model_construct(**event)
            self._held.append(RawResponsesStreamEvent(shown))
        if data.type in ENDINGS:
            self._has_ended = True
            self._caught_up.set()

    def _must_wait(self) -> bool:
        answer = self._turn.answer
        if self._has_ended:
            has_failed = answer is not None and answer.verdict != "PASS"
            return self._turn.goes_back or (has_failed and self._turn.is_typed)
        return self._turn.may_go_back

    def _release(self, *, only_checked: bool = False) -> None:
        """A message's event can come before the run has replaced its text, and waits for that."""
        while self._held:
            event = self._held[0]
            is_message = isinstance(event, RunItemStreamEvent) and isinstance(event.item, MessageOutputItem)
            if only_checked and is_message and not self._run.has_checked(event.item.raw_item):  # type: ignore[union-attr]
                return
            self._cleared.put_nowait(self._held.popleft())
