"""One guarded run of the Agents SDK, whose guardrails cannot retry: each attempt is a run of its own."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from inspect import isawaitable
from typing import Any

from agents import (
    Agent,
    GuardrailFunctionOutput,
    MessageOutputItem,
    ModelResponse,
    OutputGuardrail,
    OutputGuardrailTripwireTriggered,
    RunConfig,
    RunErrorDetails,
    RunHooks,
    RunResult,
    RunResultStreaming,
)
from agents.run_config import CallModelData, ModelInputData

from sayso.gate.shapes import json_text
from sayso.integrations._agents_seen import Context, Seen
from sayso.integrations._hook import Draft, Hook
from sayso.integrations._responses import Json, checked_output
from sayso.integrations._turn import Turn


class Recorder(RunHooks[Any]):
    """Notes what the model sees in one run, and passes every call on to the user's own hooks."""

    def __init__(self, inner: RunHooks[Any] | None = None) -> None:
        self._seen, self._inner = Seen(), inner or RunHooks()
        for name in dir(self._inner):
            if name.startswith("on_") and name not in vars(Recorder) | vars(type(self)):
                setattr(self, name, getattr(self._inner, name))

    async def on_llm_start(
        self, context: Context, agent: Agent[Any], system_prompt: str | None, input_items: list[Any]
    ) -> None:
        self._seen.send(context, system_prompt, list(input_items))
        await self._inner.on_llm_start(context, agent, system_prompt, input_items)

    async def on_llm_end(self, context: Context, agent: Agent[Any], response: ModelResponse) -> None:
        self._seen.said = response.to_input_items()
        await self._inner.on_llm_end(context, agent, response)

    async def on_tool_end(self, context: Context, agent: Agent[Any], tool: Any, result: Any) -> None:
        self._seen.returned[getattr(context, "tool_call_id", tool.name)] = result
        await self._inner.on_tool_end(context, agent, tool, result)


class Observer(Recorder):
    """A guardrail would change the run even if it never tripped: the SDK refuses one in some."""

    def __init__(self, hook: Hook, inner: RunHooks[Any] | None) -> None:
        super().__init__(inner)
        self._hook = hook

    async def on_agent_end(self, context: Any, agent: Agent[Any], output: Any) -> None:
        if not self._seen.is_a_result(output):
            await self._hook.acheck(Draft(self._seen.history, output, self._seen.system))
        await self._inner.on_agent_end(context, agent, output)


class GuardedRun(Recorder):
    """Give the runner `agent`, `input` and `arguments`. Then call `finish`, or `retry` if it trips."""

    def __init__(self, hook: Hook, retries: int, agent: Agent[Any], input: Any, arguments: Json) -> None:
        super().__init__(arguments.get("hooks"))
        self._hook, self._retries_left = hook, retries
        self.turn = Turn(hook, [])
        self.caught_up: asyncio.Event | None = None
        """Set by whoever streams the run, once it has checked all the events of a response."""
        self._has_ended = False
        self.on_checked: Callable[[], None] = lambda: None
        self._sent: list[Any] = []
        self._only_for_the_model: list[Any] = []
        self._outputs: list[list[Any]] = []
        self._earlier: list[tuple[RunErrorDetails, list[Any]]] = []
        self._is_handled = False
        self._replaced: tuple[str, str] | None = None

        given = arguments.get("run_config") or RunConfig()
        self._config: RunConfig = RunConfig(**given) if isinstance(given, dict) else given
        self._guardrail = OutputGuardrail(self._check_output, name="sayso")
        config = replace(
            self._config,
            output_guardrails=[*(self._config.output_guardrails or ()), self._guardrail],
            call_model_input_filter=self._add_feedback,
        )
        handlers = {
            kind: self._noting(each) for kind, each in (arguments.get("error_handlers") or {}).items()
        }
        self.agent, self.input = agent, input
        self.arguments = {
            **arguments,
            "hooks": self,
            "run_config": config,
            "error_handlers": handlers or None,
        }

    async def on_agent_end(self, context: Any, agent: Agent[Any], output: Any) -> None:
        self._has_ended = True
        await self._inner.on_agent_end(context, agent, output)

    async def on_llm_start(
        self, context: Context, agent: Agent[Any], system_prompt: str | None, input_items: list[Any]
    ) -> None:
        await super().on_llm_start(context, agent, system_prompt, input_items)
        self.turn = self._new_turn(
            self._seen.items, self._retries_left > 0, agent.output_type not in (None, str)
        )
        if self.caught_up:
            self.caught_up.clear()

    async def on_llm_end(self, context: Context, agent: Agent[Any], response: ModelResponse) -> None:
        """Text is replaced here, so that the result's items and a session never hold what was withheld."""
        await super().on_llm_end(context, agent, response)
        if self.caught_up:
            await self.caught_up.wait()
        checked = await checked_output(self.turn, [item_as_json(item) for item in response.output])
        if self.turn.calls_tools or not self.turn.is_typed:
            for item, shown in zip(response.output, checked, strict=True):
                overwrite(item, shown)
        self._outputs.append(response.output)
        self.on_checked()

    def has_checked(self, message: object) -> bool:
        return any(item is message for output in self._outputs for item in output)

    def retry(self, tripped: OutputGuardrailTripwireTriggered) -> None:
        """Prepare the next attempt. Raises what is another guardrail's, or `AnswerWithheldError`."""
        data = tripped.run_data
        if tripped.guardrail_result.guardrail is not self._guardrail or data is None:
            raise tripped
        self._only_for_the_model = [*self._seen.said, {"role": "user", "content": self.turn.feedback()}]
        drafted = set(map(id, self._outputs[-1]))
        self._earlier.append((data, [item for item in data.new_items if id(item.raw_item) not in drafted]))
        self.agent, self._retries_left = data.last_agent, self._retries_left - 1
        self.input = self._sent if self.arguments.get("session") is None else []
        self.arguments["context"] = data.context_wrapper  # It holds the usage and the approvals too.

    async def finish(self, result: RunResult | RunResultStreaming) -> None:
        """Make the last attempt's result that of the whole run."""
        if self._replaced:
            await self._replace_output(result, *self._replaced)
        result.raw_responses[:0] = [each for data, _ in self._earlier for each in data.raw_responses]
        # A paused run is resumed from its own input.
        if self._earlier and not result.interruptions and result.checkpoint_reason is None:
            result.input = self._earlier[0][0].input
            result.new_items = [*(item for _, items in self._earlier for item in items), *result.new_items]

    def _new_turn(self, history: list[Any], can_retry: bool, is_typed: bool) -> Turn:
        return Turn(self._hook, history, system=self._seen.system, can_retry=can_retry, is_typed=is_typed)

    async def _add_feedback(self, data: CallModelData[Any]) -> ModelInputData:
        """Added here, a draft and its feedback reach no input guardrail, session or result."""
        self._sent, added, self._only_for_the_model = data.model_data.input[:], self._only_for_the_model, []
        data.model_data.input += added
        own = self._config.call_model_input_filter
        filtered = own(data) if own else data.model_data
        return await filtered if isawaitable(filtered) else filtered

    def _noting(self, handler: Any) -> Any:
        def handle(data: Any) -> Any:
            self._is_handled = True
            return handler(data)

        return handler and handle

    async def _check_output(
        self, context: Context, agent: Agent[Any], output: Any
    ) -> GuardrailFunctionOutput:
        # An agent that is called as a tool inherits this guardrail, but not the hooks.
        is_ours, self._has_ended = self._has_ended, False
        if not is_ours or (not self._is_handled and self._seen.is_a_result(output)):
            return GuardrailFunctionOutput(None, False)
        text = json_text(output)
        if self._is_handled or self._seen.ends_in_call:
            self.turn = self._new_turn(self._seen.history, False, not isinstance(output, str))
        if self.turn.answer is None:
            await self.turn.awhole(text)
        if isinstance(output, str) and (shown := self.turn.shown_for.get(text, text)) != text:
            self._replaced = text, shown
        report = self.turn.answer
        has_failed = report is not None and report.verdict != "PASS"
        if trips := self.turn.goes_back or (has_failed and self.turn.is_typed):
            self._replaced = None
        return GuardrailFunctionOutput(report, trips)

    async def _replace_output(self, result: RunResult | RunResultStreaming, written: str, shown: str) -> None:
        """For text that no model wrote, such as an error handler's, which the SDK has already saved."""
        result.final_output, session = shown, self.arguments.get("session")
        last = result.new_items[-1] if result.new_items else None
        if not isinstance(last, MessageOutputItem) or written not in texts_of(last.raw_item):
            return
        saved = last.to_input_item()
        overwrite(last.raw_item, {"content": [{"text": shown, "annotations": []}]})
        if session is not None and await session.get_items(limit=1) == [saved]:
            await session.pop_item()
            await session.add_items([last.to_input_item()])


def item_as_json(item: Any) -> Json:
    return dict(item) if isinstance(item, dict) else item.model_dump(exclude_unset=True, warnings=False)


def texts_of(message: Any) -> list[str]:
    return [getattr(part, "text", None) or getattr(part, "refusal", "") for part in message.content]


def overwrite(item: Any, shown: Json) -> None:
    """Change a message in place, since the SDK has handed the same object to its items and events."""
    if getattr(item, "type", None) != "message":
        return
    for part, written, safe in zip(item.content, texts_of(item), shown["content"], strict=True):
        if "refusal" in safe:
            part.refusal = safe["refusal"]
        elif safe["text"] != written:
            part.text, part.annotations, part.logprobs = safe["text"], [], []
