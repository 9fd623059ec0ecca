"""A capability and an output validator for pydantic-ai. They need the extra `pydantic-ai`."""

from collections.abc import Awaitable, Callable
from copy import copy
from traceback import walk_stack
from typing import Any, Self, Unpack

from sayso.api.retry import check_retries
from sayso.integrations._hook import Draft, Hook, OnReport, feedback_in, needing, to_ship
from sayso.integrations._options import HookOptions
from sayso.records import InputError

with needing("pydantic-ai"):
    from pydantic_ai import AgentRunResult, DeferredToolRequests, ModelRetry, RunContext, RunUsage
    from pydantic_ai.capabilities import AbstractCapability
    from pydantic_ai.models import Model

    from sayso.integrations._pydantic_model import Budget, CheckedModel

__all__ = ["SaysoCapability", "output_validator"]

_CANNOT_STREAM = (
    "Sayso's output_validator cannot hold streamed text back: to stream, give the agent "
    "capabilities=[SaysoCapability()] in its place"
)


class SaysoCapability(AbstractCapability[Any]):
    """For `Agent(capabilities=[...])`. Checks what the model says before it enters the history or streams.

    A draft below `PASS` goes back to the model up to `retries` times, and then gives way to the composed
    answer. With `observe` nothing changes. `on_report` gets every draft's report. The other options are those
    of `sayso.check`.
    """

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
        self._hook = Hook("pydantic-ai", observe, on_report, options)
        self._retries, self._budget = retries, Budget(0, RunUsage())

    async def for_run(self, ctx: RunContext[Any]) -> Self:
        own = copy(self)
        own._budget = Budget(self._retries, ctx.usage)
        return own

    def get_wrapper_model(self, model: Model) -> Model | None:
        return None if self._hook.observe else CheckedModel(model, self._hook, self._budget)

    async def after_run(self, ctx: RunContext[Any], *, result: AgentRunResult[Any]) -> AgentRunResult[Any]:
        if self._hook.observe and not isinstance(result.output, DeferredToolRequests | None):
            await self._hook.acheck(Draft(_up_to_the_answer(result.all_messages()), result.output))
        return result


def output_validator(
    *,
    retry: bool = True,
    observe: bool = False,
    on_report: OnReport | None = None,
    **options: Unpack[HookOptions],
) -> Callable[[RunContext[Any], Any], Awaitable[Any]]:
    """Return a function for `agent.output_validator(...)`, which guards the final output and nothing else.

    A draft below `PASS` goes back to the model while the agent's output retries last and `retry` is set, and
    then gives way to the composed answer. The other options are those of `SaysoCapability`.
    """
    hook = Hook("pydantic-ai", observe, on_report, options)

    async def sayso_validator(ctx: RunContext[Any], output: Any) -> Any:
        if not observe and _is_called_by_stream_text():
            raise InputError(_CANNOT_STREAM)
        if not observe and ctx.partial_output:
            raise ModelRetry(_CANNOT_STREAM)  # `stream_output()` takes this as a reason to wait.
        can_retry = retry and ctx.retry < ctx.max_retries
        history = _up_to_the_answer(ctx.messages) if ctx.tool_name else ctx.messages
        report = (
            None if ctx.partial_output else await hook.acheck(Draft(history, output, can_retry=can_retry))
        )
        if report is None:
            return output
        if report.verdict != "PASS" and can_retry:
            raise ModelRetry(feedback_in(report))
        return to_ship(output, report)

    return sayso_validator


def _is_called_by_stream_text() -> bool:
    """The context does not say, and with `delta=True` the validator is called only after the last piece."""
    callers = ((frame.f_globals.get("__name__"), frame.f_code.co_name) for frame, _ in walk_stack(None))
    return ("pydantic_ai.result", "stream_text") in callers


def _up_to_the_answer(messages: list[Any]) -> list[Any]:
    """A response that calls an output tool holds nothing but the draft, whatever that tool is named."""
    for place in range(len(messages) - 1, -1, -1):
        if messages[place].kind == "response":
            is_only_a_draft = messages[place].tool_calls and not messages[place].native_tool_calls
            return messages[: place if is_only_a_draft else place + 1]
    return messages
