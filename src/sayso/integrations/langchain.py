"""Middleware for LangChain's `create_agent`. It needs the extra `langchain`."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Annotated, Any, NotRequired, Unpack

from sayso.api.retry import check_retries
from sayso.gate.shapes import json_text
from sayso.integrations._hook import Draft, Hook, OnReport, needing
from sayso.integrations._options import HookOptions
from sayso.integrations._turn import Turn

with needing("langchain"):
    from langchain.agents.middleware import (
        AgentMiddleware,
        AgentState,
        ExtendedModelResponse,
        ModelRequest,
        ModelResponse,
    )
    from langchain.agents.middleware.types import PrivateStateAttr
    from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, ToolMessage
    from langgraph.types import Command

    from sayso.integrations._langchain_screen import Screen, with_text

__all__ = ["SaysoMiddleware"]

_Result = ModelResponse[Any] | ExtendedModelResponse[Any]
# A model gives its message another id, by which one that comes back from a cache is known.
_HAND_MADE_ID = re.compile(r"(?:lc_[0-9a-f-]{36})?")


class _State(AgentState[Any]):
    sayso_retries: NotRequired[Annotated[dict[str, int], PrivateStateAttr]]
    """By the id of the user's last message, so that the count outlasts a pause and not the question."""


class SaysoMiddleware(AgentMiddleware[_State, Any, Any]):
    """Checks what the model says before it enters the agent's state or streams.

    A draft below `PASS` goes back to the model up to `retries` times, and then gives way to the composed
    answer. With `observe` nothing changes. `on_report` gets every draft's report. The other options are those
    of `sayso.check`.
    """

    state_schema = _State

    def __init__(
        self,
        *,
        retries: int = 1,
        observe: bool = False,
        on_report: OnReport | None = None,
        **options: Unpack[HookOptions],
    ) -> None:
        super().__init__()
        check_retries(retries)
        self._retries, self._hook = retries, Hook("langchain", observe, on_report, options)

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> _Result:
        if self._hook.observe:
            if draft := _observed(request, response := handler(request)):
                self._hook.check(draft)
            return response
        call = _Call(self._hook, request, self._retries)
        while True:
            with Screen(call.new_turn, streams_text=call.streams_text).raised() as screen:
                response = handler(call.request)
                turn, shown = call.turn_for(response, screen), None
                if turn is not None:
                    turn.end()
                    shown = turn.whole(_text(response), _said(response))
                if (result := call.settle(response, screen, turn, shown)) is not None:
                    return result

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> _Result:
        if self._hook.observe:
            if draft := _observed(request, response := await handler(request)):
                await self._hook.acheck(draft)
            return response
        call = _Call(self._hook, request, self._retries)
        while True:
            async with Screen(call.new_turn, streams_text=call.streams_text).araised() as screen:
                response = await handler(call.request)
                turn, shown = call.turn_for(response, screen), None
                if turn is not None:
                    await turn.aend()
                    shown = await turn.awhole(_text(response), _said(response))
                if (result := call.settle(response, screen, turn, shown)) is not None:
                    return result


class _Call:
    """One step of the agent, with its retries. Only the model sees rejected drafts and feedback."""

    def __init__(self, hook: Hook, request: ModelRequest[Any], retries: int) -> None:
        self.request, self._hook, self._retries = request, hook, retries
        self._history, self._system = _history(request), request.system_prompt or ""
        asked = [each.id for each in request.state["messages"] if isinstance(each, HumanMessage)]
        self._question = str(asked[-1]) if asked else ""
        counts: Any = request.state.get("sayso_retries", {})
        self._used = self._used_before = int(counts.get(self._question, 0))
        # A provider's own tool, which is given as a dict, puts its results in the message that they support.
        has_providers_tools = any(isinstance(tool, dict) for tool in request.tools)
        self.streams_text = not has_providers_tools

    def new_turn(self, *, can_retry: bool = True) -> Turn:
        return Turn(
            self._hook,
            self._history,
            system=self._system,
            can_retry=can_retry and self._used < self._retries,
            is_typed=self.request.response_format is not None,
        )

    def turn_for(self, response: ModelResponse[Any], screen: Screen) -> Turn | None:
        """There is none for a bare tool call, or for another middleware's own words, such as a block."""
        message = _message(response)
        if message is None or (screen.turn is None and _HAND_MADE_ID.fullmatch(message.id or "")):
            return None
        # Feedback must not reach a middleware that answered in the model's place.
        turn = screen.turn or self.new_turn(can_retry=False)
        turn.is_typed = response.structured_response is not None
        turn.calls_tools = _calls_tools(response)
        return turn if _text(response).strip() or not turn.calls_tools else None

    def settle(
        self, response: ModelResponse[Any], screen: Screen, turn: Turn | None, shown: str | None
    ) -> _Result | None:
        """Return the step's result, or `None` with `request` ready for a retry."""
        message = _message(response)
        if turn is not None and message is not None:
            if (feedback := turn.feedback()) is not None:
                draft = AIMessage(_text(response)) if turn.is_typed else message
                # Providers refuse an assistant's message with nothing in it.
                added: list[AnyMessage] = [*([draft] if draft.text.strip() else []), HumanMessage(feedback)]
                self.request = self.request.override(messages=[*self.request.messages, *added])
                self._used += 1
                return None
            if shown != _text(response):
                safe = with_text(message, shown or "")
                response = replace(response, result=[safe if m is message else m for m in response.result])
        screen.shipped = _message(response)
        if self._used == self._used_before:
            return response
        return ExtendedModelResponse(
            response, Command(update={"sayso_retries": {self._question: self._used}})
        )


def _history(request: ModelRequest[Any]) -> list[AnyMessage]:
    """What the model is sent, with the earlier results that a middleware has trimmed from it or cleared."""
    stored = {message.id: message for message in request.state["messages"]}
    sent = [stored.get(each.id, each) if isinstance(each, ToolMessage) else each for each in request.messages]
    ids = {message.id for message in sent}
    return [*(message for message in stored.values() if message.id not in ids), *sent]


def _message(response: ModelResponse[Any]) -> AIMessage | None:
    return next((each for each in response.result if isinstance(each, AIMessage)), None)


def _text(response: ModelResponse[Any]) -> str:
    if response.structured_response is not None:
        return json_text(response.structured_response)
    message = _message(response)
    return str(message.text) if message else ""


def _calls_tools(response: ModelResponse[Any]) -> bool:
    message = _message(response)
    has_calls = message is not None and bool(message.tool_calls or message.invalid_tool_calls)
    return has_calls and response.structured_response is None


def _said(response: ModelResponse[Any]) -> list[AIMessage]:
    message = _message(response)
    return [message] if message is not None and not message.tool_calls else []


def _observed(request: ModelRequest[Any], response: ModelResponse[Any]) -> Draft | None:
    if _calls_tools(response):
        return None
    return Draft([*_history(request), *_said(response)], _text(response), request.system_prompt or "")
