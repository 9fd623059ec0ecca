"""A pydantic-ai model that gives only what has been cleared, so every way of reading a run is guarded."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from pydantic_ai import RequestUsage, RunContext, RunUsage
from pydantic_ai.messages import (
    BaseToolCallPart,
    ModelMessage,
    ModelRequest,
    ModelResponse,
    ModelResponsePart,
    ModelResponseStreamEvent,
    PartDeltaEvent,
    PartStartEvent,
    TextPart,
    TextPartDelta,
    ToolCallPart,
    UserPromptPart,
)
from pydantic_ai.models import Model, ModelRequestParameters, StreamedResponse
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.settings import ModelSettings

from sayso.gate.shapes import json_text
from sayso.integrations._hook import Hook
from sayso.integrations._turn import Blocks, Turn

_PARTS = Blocks[ModelResponsePart](
    text_of=lambda part: part.content if isinstance(part, TextPart) else None,
    is_call=lambda part: isinstance(part, BaseToolCallPart),
    with_text=lambda part, text: TextPart(
        text, id=getattr(part, "id", None), provider_name=part.provider_name
    ),
    as_message=ModelResponse,
)
_Step = PartStartEvent | PartDeltaEvent | str | None
"""An event that is not about text, cleared text, or `None` for the end of a text."""


@dataclass
class Budget:
    """One run's retries, and the usage to which its rejected drafts are added."""

    retries: int
    usage: RunUsage


class _Request:
    """One request, with its retries. Only the model sees rejected drafts and feedback."""

    def __init__(
        self, hook: Hook, budget: Budget, messages: list[ModelMessage], parameters: ModelRequestParameters
    ) -> None:
        self._hook, self._budget, self._parameters = hook, budget, parameters
        self.messages = self._history = messages
        self._output_tools = {tool.name: tool for tool in parameters.output_tools}
        self.turn = self._new_turn()

    def _new_turn(self) -> Turn:
        is_typed = self._parameters.output_object is not None or not self._parameters.allow_text_output
        return Turn(self._hook, self._history, can_retry=self._budget.retries > 0, is_typed=is_typed)

    def is_output(self, part: ModelResponsePart) -> bool:
        return isinstance(part, ToolCallPart) and part.tool_name in self._output_tools

    def note(self, part: ModelResponsePart) -> None:
        self.turn.calls_tools |= isinstance(part, ToolCallPart) and not self.is_output(part)

    async def settle(self, response: ModelResponse) -> ModelResponse | None:
        """Return what may be shown of a response, or `None` with `messages` ready for a retry."""
        turn, draft = self.turn, replace(response, parts=[p for p in response.parts if not self.is_output(p)])
        for part in response.parts:
            self.note(part)
        # Neither text that the output type does not allow, nor that of a paused response, is an answer.
        turn.calls_tools |= response.state == "suspended" or not self._parameters.allow_text_output
        parts = await _PARTS.checked(turn, response.parts)
        turn.calls_tools = False
        for call in response.tool_calls:
            if self.is_output(call) and (turn.answer is None or turn.answer.verdict == "PASS"):
                text = self._output_text(call)
                native = [part for part in response.parts if part.part_kind.startswith("builtin-")]
                await turn.awhole(text, [ModelResponse(native)] if native else [], is_typed=True)
                draft = ModelResponse([TextPart(text)])
        if (feedback := turn.feedback()) is None:
            return response if parts == list(response.parts) else _with_parts(response, parts)
        self._budget.retries -= 1
        self._budget.usage.incr(response.usage)
        self._budget.usage.requests += 1
        instructions = getattr(self.messages[-1], "instructions", None)
        asked = ModelRequest([UserPromptPart(feedback)], instructions=instructions)
        self.messages, self.turn = [*self.messages, draft, asked], self._new_turn()
        return None

    def _output_text(self, call: ToolCallPart) -> str:
        """An output that is not an object comes wrapped in one."""
        key, arguments = self._output_tools[call.tool_name].outer_typed_dict_key, call.args_as_dict()
        return json_text(arguments[key]) if key in arguments else call.args_as_json_str()


def _with_parts(response: ModelResponse, parts: list[ModelResponsePart]) -> ModelResponse:
    """Log probabilities spell out the text as it was written."""
    details = {key: value for key, value in (response.provider_details or {}).items() if key != "logprobs"}
    return replace(response, parts=parts, provider_details=details or None)


class CheckedModel(WrapperModel):
    def __init__(self, wrapped: Model, hook: Hook, budget: Budget) -> None:
        super().__init__(wrapped)
        self._hook, self._budget = hook, budget

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        request = _Request(self._hook, self._budget, messages, model_request_parameters)
        while True:
            response = await self.wrapped.request(request.messages, model_settings, model_request_parameters)
            if (settled := await request.settle(response)) is not None:
                return settled

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
        run_context: RunContext[Any] | None = None,
    ) -> AsyncGenerator[StreamedResponse]:
        request = _Request(self._hook, self._budget, messages, model_request_parameters)

        def begin() -> AbstractAsyncContextManager[StreamedResponse]:
            return self.wrapped.request_stream(
                request.messages, model_settings, model_request_parameters, run_context
            )

        async with AsyncExitStack() as streams:
            first = await streams.enter_async_context(begin())
            yield _CheckedStream(request, first, lambda: streams.enter_async_context(begin()))


class _CheckedStream(StreamedResponse):
    def __init__(self, request: _Request, first: StreamedResponse, again: Callable[[], Any]) -> None:
        super().__init__(first.model_request_parameters)
        self._request, self._inner, self._again = request, first, again
        self._settled: ModelResponse | None = None
        self._places: dict[int, int] = {}
        """Where each of the model's parts is among ours, which lack the texts that were withheld whole."""
        self._texts_ended = 0

    async def _get_event_iterator(self) -> AsyncIterator[ModelResponseStreamEvent]:
        while True:
            request, turn, held = self._request, self._request.turn, list[_Step]()
            has_output_call = False
            async for event in self._inner:
                has_output_call |= isinstance(event, PartStartEvent) and request.is_output(event.part)
                held += await self._steps(event)
                if not (turn.may_go_back or has_output_call):
                    for shown in self._events(held):
                        yield shown
            response = self._inner.get()
            if self.cancelled or response.state in ("incomplete", "interrupted"):
                return
            held.append(await turn.aend(self._said(), is_aside=response.state == "suspended"))
            self._settled = await request.settle(response)
            if self._settled is not None:
                for shown in self._events(held):
                    yield shown
                return
            self._inner = await self._again()

    async def _steps(self, event: ModelResponseStreamEvent) -> list[_Step]:
        turn = self._request.turn
        if isinstance(event, PartStartEvent):
            if isinstance(event.part, TextPart):
                return [await turn.afeed(event.part.content, self._said())]
            self._request.note(event.part)
            if not _PARTS.is_call(event.part):
                return [event]
            return [await turn.aend(self._said(), is_aside=True), None, event]
        if isinstance(event, PartDeltaEvent):
            if isinstance(event.delta, TextPartDelta):
                return [await turn.afeed(event.delta.content_delta, self._said())]
            return [event]
        return []

    def _said(self) -> list[ModelResponse]:
        if not self.model_request_parameters.native_tools:
            return []
        native = [part for part in self._inner.get().parts if part.part_kind.startswith("builtin-")]
        return [ModelResponse(native)] if native else []

    def _events(self, held: list[_Step]) -> Iterator[ModelResponseStreamEvent]:
        steps, held[:] = held[:], []
        for step in steps:
            if isinstance(step, PartStartEvent):
                start = self._parts_manager.handle_part(vendor_part_id=step.index, part=replace(step.part))
                self._places[step.index] = getattr(start, "index", step.index)
                yield start
            elif isinstance(step, PartDeltaEvent):
                self._parts_manager.apply_event(step)
                yield replace(step, index=self._places[step.index])
            elif step is None:
                self._texts_ended += 1
            elif step:
                name = f"text {self._texts_ended}"
                yield from self._parts_manager.handle_text_delta(vendor_part_id=name, content=step)

    def get(self) -> ModelResponse:
        if self._finished and self._settled is not None:
            return self._settled
        so_far = self._inner.get()
        state = "interrupted" if self.cancelled else "incomplete"
        return replace(_with_parts(so_far, self._parts_manager.get_parts()), state=state)  # type: ignore[arg-type]

    async def close_stream(self) -> None:
        await self._inner.cancel()

    @property
    def usage(self) -> RequestUsage:
        return self._inner.usage

    @property
    def model_name(self) -> str:
        return self._inner.model_name

    @property
    def provider_name(self) -> str | None:
        return self._inner.provider_name

    @property
    def provider_url(self) -> str | None:
        return self._inner.provider_url

    @property
    def timestamp(self) -> datetime:
        return self._inner.timestamp
