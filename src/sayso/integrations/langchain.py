"""Middleware for LangChain's `create_agent`. It needs the extra `langchain`."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any, NotRequired, Unpack

from sayso.api.retry import check_retries
from sayso.gate import Report
from sayso.integrations._hook import Draft, Hook, OnReport, feedback_in, needing, to_ship
from sayso.integrations._options import HookOptions

with needing("langchain"):
    from langchain.agents.middleware import (
        AgentMiddleware,
        AgentState,
        ExtendedModelResponse,
        ModelRequest,
        ModelResponse,
        hook_config,
    )
    from langchain.agents.middleware.types import PrivateStateAttr
    from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage
    from langgraph.channels import UntrackedValue
    from langgraph.types import Command

__all__ = ["SaysoMiddleware"]

_Update = dict[str, Any] | None


class _State(AgentState[Any]):
    # Untracked values last for one invocation, so each question gets its own retries.
    sayso_retries: NotRequired[Annotated[int, UntrackedValue, PrivateStateAttr]]
    sayso_system: NotRequired[Annotated[str, UntrackedValue, PrivateStateAttr]]
    sayso_rejected: NotRequired[Annotated[list[str], UntrackedValue, PrivateStateAttr]]


class SaysoMiddleware(AgentMiddleware[_State, Any, Any]):
    """Checks the agent's final answer.

    A draft below `PASS` goes back to the model up to `retries` times, and then gives way to the composed
    answer. Rejected drafts and feedback are removed from the final messages. With `observe` nothing changes.
    `on_report` gets every draft's report. The other options are those of `sayso.check`.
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
    ) -> ExtendedModelResponse[Any]:
        return _with_system_prompt(request, handler(request))

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ExtendedModelResponse[Any]:
        return _with_system_prompt(request, await handler(request))

    @hook_config(can_jump_to=["model"])
    def after_agent(self, state: _State, runtime: object) -> _Update:
        draft = _draft(state, self._can_retry(state))
        return self._update(state, self._hook.check(draft) if draft else None)

    @hook_config(can_jump_to=["model"])
    async def aafter_agent(self, state: _State, runtime: object) -> _Update:
        draft = _draft(state, self._can_retry(state))
        return self._update(state, await self._hook.acheck(draft) if draft else None)

    def _can_retry(self, state: _State) -> bool:
        return state.get("sayso_retries", 0) < self._retries

    def _update(self, state: _State, report: Report | None) -> _Update:
        last, rejected = state["messages"][-1], state.get("sayso_rejected", [])
        typed, used = state.get("structured_response"), state.get("sayso_retries", 0)
        if report and report.verdict != "PASS" and self._can_retry(state):
            feedback = HumanMessage(feedback_in(report), id=f"sayso-feedback-{last.id}")
            # A draft that was a tool call stays, since its result would be left without it.
            ids = [feedback.id, last.id] if isinstance(last, AIMessage) else [feedback.id]
            update = {"sayso_retries": used + 1, "sayso_rejected": [*rejected, *ids], "jump_to": "model"}
            return (
                update | {"messages": [feedback]} | ({} if typed is None else {"structured_response": None})
            )
        messages: list[Any] = [RemoveMessage(m.id) for m in state["messages"] if m.id and m.id in rejected]
        if report and typed is not None:
            to_ship(typed, report)
        elif report and report.answer != last.text:
            messages.append(last.model_copy(update={"content": report.answer, "additional_kwargs": {}}))
        return {"messages": messages} if messages else None


def _with_system_prompt(
    request: ModelRequest[Any], response: ModelResponse[Any]
) -> ExtendedModelResponse[Any]:
    """The system prompt is evidence, and is not among the state's messages."""
    system = str(request.system_message.text) if request.system_message else ""
    return ExtendedModelResponse(response, Command(update={"sayso_system": system}))


def _draft(state: _State, can_retry: bool) -> Draft | None:
    """There is none when a tool's result ends the run."""
    messages, system = state["messages"], state.get("sayso_system", "")
    if (typed := state.get("structured_response")) is not None:
        said = max((index for index, each in enumerate(messages) if isinstance(each, AIMessage)), default=0)
        return Draft(messages[:said], typed, system, can_retry)
    last = messages[-1]
    return Draft(messages, str(last.text), system, can_retry) if isinstance(last, AIMessage) else None
