"""An output validator for pydantic-ai. It needs the extra `pydantic-ai`."""

from collections.abc import Awaitable, Callable
from typing import Any, Unpack

from sayso.integrations._hook import Draft, Hook, OnReport, feedback_in, needing, to_ship
from sayso.integrations._options import HookOptions

with needing("pydantic-ai"):
    from pydantic_ai import ModelRetry, RunContext

__all__ = ["output_validator"]


def output_validator(
    *,
    retry: bool = True,
    observe: bool = False,
    on_report: OnReport | None = None,
    **options: Unpack[HookOptions],
) -> Callable[[RunContext[Any], Any], Awaitable[Any]]:
    """Return a function for `agent.output_validator(...)`.

    A draft below `PASS` goes back to the model while the agent's output retries last, and then gives way to
    the composed answer. Pass `retry=False` for `run_stream()`, which cannot retry. With `observe` the output
    never changes. `on_report` gets every draft's report. The other options are those of `sayso.check`.
    """
    hook = Hook("pydantic-ai", observe, on_report, options)

    async def sayso_validator(ctx: RunContext[Any], output: Any) -> Any:
        can_retry = retry and ctx.retry < ctx.max_retries
        draft = Draft(_history(ctx), output, can_retry=can_retry)
        report = None if ctx.partial_output else await hook.acheck(draft)
        if report is None:
            return output
        if report.verdict != "PASS" and can_retry:
            raise ModelRetry(feedback_in(report))
        return to_ship(output, report)

    return sayso_validator


def _history(ctx: RunContext[Any]) -> list[Any]:
    """A response that calls an output tool holds nothing but the draft, whatever that tool is named."""
    ends_in_draft = (
        ctx.tool_name and ctx.messages and not getattr(ctx.messages[-1], "native_tool_calls", True)
    )
    return ctx.messages[:-1] if ends_in_draft else ctx.messages
