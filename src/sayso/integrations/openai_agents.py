"""A guard for the OpenAI Agents SDK. It needs the extra `openai-agents`."""

from typing import Any, Unpack, cast
from weakref import WeakKeyDictionary

from sayso.api.retry import check_retries
from sayso.integrations._hook import Draft, Hook, OnReport, needing
from sayso.integrations._options import HookOptions
from sayso.records import InputError

with needing("openai-agents"):
    from agents import (
        Agent,
        GuardrailFunctionOutput,
        ModelResponse,
        OutputGuardrail,
        OutputGuardrailTripwireTriggered,
        RunHooks,
        Runner,
        RunResult,
        RunResultStreaming,
        RunState,
        TResponseInputItem,
    )

    from sayso.integrations._agents_run import GuardedRun, Observer
    from sayso.integrations._agents_seen import Context, Seen, is_streamed
    from sayso.integrations._agents_stream import GuardedStream

__all__ = ["SaysoGuard"]

_Input = str | list[TResponseInputItem] | RunState[Any]


class _Runs(RunHooks[Any]):
    """Notes what the model sees in each run that the user starts with a runner of their own."""

    def __init__(self, observe: bool) -> None:
        self.seen: WeakKeyDictionary[Context, Seen] = WeakKeyDictionary()
        self._observe = observe

    async def on_llm_start(
        self, context: Context, agent: Agent[Any], system_prompt: str | None, input_items: list[Any]
    ) -> None:
        if context not in self.seen and not self._observe and is_streamed(context):
            raise InputError("Runner.run_streamed shows text before it is checked: use guard.run_streamed")
        self.seen.setdefault(context, Seen()).send(context, system_prompt, list(input_items))

    async def on_llm_end(self, context: Context, agent: Agent[Any], response: ModelResponse) -> None:
        self.seen.setdefault(context, Seen()).said = response.to_input_items()

    async def on_tool_end(self, context: Context, agent: Agent[Any], tool: Any, result: Any) -> None:
        """A tool has a context of its own, which shares its run's usage."""
        call_id = getattr(context, "tool_call_id", None)
        for run, seen in list(self.seen.items()):
            if run.usage is context.usage and any(item.get("call_id") == call_id for item in seen.said):
                seen.returned[call_id or tool.name] = result


class SaysoGuard:
    """Checks what an agent says. Use `run` or `run_streamed`, or give `guardrail` and `hooks` to the SDK.

    With `observe` nothing trips or changes. `on_report` gets every draft's report. The other options are
    those of `sayso.check`.
    """

    def __init__(
        self,
        *,
        retries: int = 1,
        observe: bool = False,
        on_report: OnReport | None = None,
        **options: Unpack[HookOptions],
    ) -> None:
        check_retries(retries)
        self._retries, self._hook = retries, Hook("openai-responses", observe, on_report, options)
        self._runs = _Runs(observe)
        self.hooks: RunHooks[Any] = self._runs
        """For the runner's `hooks=`. `guardrail` needs them."""
        self.guardrail: OutputGuardrail[Any] = OutputGuardrail(self._check, name="sayso")
        """Trips below `PASS`, with the report as its `output_info`."""

    async def run(self, agent: Agent[Any], input: _Input, **arguments: Any) -> RunResult:
        """`Runner.run`, but a draft below `PASS` goes back to the model up to `retries` times.

        Tools are not run again. `final_output` is the composed answer. Raises `AnswerWithheldError` if a
        typed output never passes.
        """
        if self._hook.observe:
            return await Runner.run(agent, input, **self._observing(arguments))
        run = GuardedRun(self._hook, self._retries, agent, input, arguments)
        while True:
            try:
                result = await Runner.run(run.agent, run.input, **run.arguments)
            except OutputGuardrailTripwireTriggered as tripped:
                run.retry(tripped)
            else:
                await run.finish(result)
                return result

    def run_streamed(self, agent: Agent[Any], input: _Input, **arguments: Any) -> RunResultStreaming:
        """`Runner.run_streamed`, but its events hold text only once that has been cleared."""
        if self._hook.observe:
            return Runner.run_streamed(agent, input, **self._observing(arguments))
        run = GuardedRun(self._hook, self._retries, agent, input, arguments)
        return cast(RunResultStreaming, GuardedStream(run))

    def _observing(self, arguments: dict[str, Any]) -> dict[str, Any]:
        return {**arguments, "hooks": Observer(self._hook, arguments.get("hooks"))}

    async def _check(self, context: Context, agent: Agent[Any], output: Any) -> GuardrailFunctionOutput:
        report = None
        with self._hook.harmless_if_observing():
            if (seen := self._runs.seen.get(context)) is None:
                raise InputError(
                    "the guardrail has seen no tool results: pass hooks=guard.hooks to the runner"
                )
            if not seen.is_a_result(output):
                report = await self._hook.acheck(Draft(seen.history, output, seen.system))
        return GuardrailFunctionOutput(report, report is not None and report.verdict != "PASS")
