"""An output guardrail for the OpenAI Agents SDK. It needs the extra `openai-agents`."""

from dataclasses import dataclass, field, replace
from typing import Any, Unpack
from weakref import WeakKeyDictionary

from sayso.api.retry import check_retries
from sayso.formats.json_values import members_of
from sayso.gate import Report
from sayso.gate.shapes import to_json
from sayso.integrations._hook import Draft, Hook, OnReport, feedback_in, needing, to_ship
from sayso.integrations._options import HookOptions
from sayso.records import InputError

with needing("openai-agents"):
    from agents import (
        Agent,
        GuardrailFunctionOutput,
        ModelResponse,
        OutputGuardrail,
        OutputGuardrailTripwireTriggered,
        RunConfig,
        RunContextWrapper,
        RunHooks,
        Runner,
        RunResult,
        TResponseInputItem,
    )

__all__ = ["SaysoGuard"]

_Context = RunContextWrapper[Any]


@dataclass
class _Seen:
    """What the model has been sent and has said in one run."""

    system: str = ""
    items: list[Any] = field(default_factory=list)
    said: list[Any] = field(default_factory=list)

    def send(self, system: str | None, items: list[Any]) -> None:
        """A handoff may filter the history or fold it into the agent's words, so the rest is kept."""
        sent = set(map(_identity, items))
        self.items = [item for item in (*self.items, *self.said) if _identity(item) not in sent] + items
        self.system, self.said = system or "", []

    @property
    def ends_in_call(self) -> bool:
        return any(item.get("type") == "function_call" for item in self.said)


def _identity(item: Any) -> object:
    """A call id may be used again, so a result's content counts too."""
    members = members_of(item) or {}
    return to_json(
        [members.get(key) for key in ("role", "call_id", "arguments", "output", "content")]
        + [None if members.keys() & {"role", "call_id"} else members.get("id")]
    )


class _Recorder(RunHooks[Any]):
    """A guardrail's context lacks the run's tool results, so they are taken from the model's input."""

    def __init__(self, inner: RunHooks[Any] | None = None, only: _Seen | None = None) -> None:
        self._inner, self._only = inner or RunHooks(), only
        self._runs: WeakKeyDictionary[_Context, _Seen] = WeakKeyDictionary()
        for name in dir(self._inner):
            if name.startswith("on_") and name not in vars(_Recorder):
                setattr(self, name, getattr(self._inner, name))

    def seen_in(self, context: _Context) -> _Seen:
        if seen := self._only or self._runs.get(context):
            return seen
        raise InputError("the guardrail has seen no tool results: pass hooks=guard.hooks to the runner")

    async def on_llm_start(
        self, context: _Context, agent: Agent[Any], system_prompt: str | None, input_items: list[Any]
    ) -> None:
        self._runs.setdefault(context, self._only or _Seen()).send(system_prompt, list(input_items))
        await self._inner.on_llm_start(context, agent, system_prompt, input_items)

    async def on_llm_end(self, context: _Context, agent: Agent[Any], response: ModelResponse) -> None:
        self._runs.setdefault(context, self._only or _Seen()).said = response.to_input_items()
        await self._inner.on_llm_end(context, agent, response)


class SaysoGuard:
    """Checks an agent's final output. Use `run`, or else give `guardrail` and `hooks` to the SDK yourself.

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
        recorder = _Recorder()
        self.hooks: RunHooks[Any] = recorder
        """For the runner's `hooks=`. `guardrail` needs them."""
        self.guardrail = self._guardrail(recorder, trips=True, can_retry=False)
        """Trips below `PASS`, with the report as its `output_info`."""

    async def run(
        self,
        agent: Agent[Any],
        input: str | list[TResponseInputItem],
        *,
        hooks: RunHooks[Any] | None = None,
        run_config: RunConfig | None = None,
        **arguments: Any,
    ) -> RunResult:
        """`Runner.run`, but a draft below `PASS` goes back to the model up to `retries` times.

        Tools are not run again. `final_output` is the composed answer. Raises `AnswerWithheldError` if a
        typed output never passes.
        """
        seen, config = _Seen(), run_config or RunConfig()
        recorder, retries_left = _Recorder(hooks, seen), self._retries
        if self._hook.observe:
            # A guardrail would change the run even if it never tripped: the SDK refuses one in some.
            result = await Runner.run(agent, input, hooks=recorder, run_config=run_config, **arguments)
            if not result.interruptions:
                await self._check(seen, result.final_output, can_retry=False)
            return result
        while True:
            guardrail = self._guardrail(recorder, trips=retries_left > 0, can_retry=retries_left > 0)
            guarded = replace(config, output_guardrails=[*(config.output_guardrails or ()), guardrail])
            try:
                result = await Runner.run(agent, input, hooks=recorder, run_config=guarded, **arguments)
            except OutputGuardrailTripwireTriggered as tripped:
                if tripped.guardrail_result.guardrail is not guardrail or tripped.run_data is None:
                    raise
                agent, retries_left = tripped.run_data.last_agent, retries_left - 1
                input = _next_input(tripped, seen, arguments)
                continue
            for checked in result.output_guardrail_results:
                if checked.guardrail is guardrail and isinstance(
                    report := checked.output.output_info, Report
                ):
                    result.final_output = to_ship(result.final_output, report)
            return result

    def _guardrail(self, recorder: _Recorder, *, trips: bool, can_retry: bool) -> OutputGuardrail[Any]:
        async def check(context: _Context, agent: Agent[Any], output: Any) -> GuardrailFunctionOutput:
            report = None
            with self._hook.harmless_if_observing():
                report = await self._check(recorder.seen_in(context), output, can_retry=can_retry)
            return GuardrailFunctionOutput(report, trips and report is not None and report.verdict != "PASS")

        return OutputGuardrail(check, name="sayso")

    async def _check(self, seen: _Seen, output: Any, *, can_retry: bool) -> Report | None:
        # After a call, the output is the tool's own result and nothing that the model said.
        if seen.ends_in_call:
            return None
        return await self._hook.acheck(Draft([*seen.items, *seen.said], output, seen.system, can_retry))


def _next_input(
    tripped: OutputGuardrailTripwireTriggered, seen: _Seen, arguments: dict[str, Any]
) -> list[Any]:
    """The history and the feedback, less what a session will add by itself."""
    feedback = {"role": "user", "content": feedback_in(tripped.guardrail_result.output.output_info)}
    if arguments.get("session") is not None:
        return [feedback]
    return [*seen.items, *seen.said, feedback]
