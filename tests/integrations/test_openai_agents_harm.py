"""What the guard must not do to a run, and what a streamed run shows."""

import asyncio

import pytest
from pydantic import BaseModel

pytest.importorskip("agents", reason="needs the extra openai-agents")
import agents
from agents import Agent, Runner, SQLiteSession, function_tool
from agents.testing import ScriptedModel, assistant_message, function_call

import sayso
from sayso.gate.retry import RETRY_OPENING
from sayso.integrations import AnswerWithheldError
from sayso.integrations.openai_agents import SaysoGuard
from tests.integrations.shop import (
    COMPOSED,
    FALSE_LAST,
    PRICE,
    QUESTION,
    SYSTEM,
    TRUE,
    WRONG_PRICE,
    verdicts,
    words,
)

agents.set_tracing_disabled(True)


class Wordy(ScriptedModel):
    """Streams a word at a time, and waits for `go_on` before a price."""

    go_on = None

    async def stream_response(self, *args, **kwargs):
        async for event in super().stream_response(*args, **kwargs):
            if event.type != "response.output_text.delta":
                yield event
                continue
            for word in words(event.delta):
                if self.go_on and "$" in word:
                    await asyncio.wait_for(self.go_on.wait(), 20)
                yield event.model_copy(update={"delta": word})


def price() -> dict:
    return PRICE


def shop(*drafts, aside=(), needs_approval=False, instructions=SYSTEM, **settings):
    said = [[assistant_message(text, item_id=f"msg_{n}")] for n, text in enumerate(drafts)]
    model = Wordy([[*map(assistant_message, aside), function_call("price", {}, call_id="call_1")], *said])
    tool = function_tool(price, needs_approval=needs_approval)
    return Agent("shop", instructions=instructions, model=model, tools=[tool], **settings)


def assert_clean(seen):
    assert RETRY_OPENING not in repr(seen)
    assert "$45" not in repr(seen)


async def whole(guard, agent, given=QUESTION, **arguments):
    return await guard.run(agent, given, **arguments)


async def streamed(guard, agent, given=QUESTION, **arguments):
    result, shown = guard.run_streamed(agent, given, **arguments), []
    async for event in result.stream_events():
        if event.type == "raw_response_event":
            assert_clean(event.data)
            shown += [event.data.delta] if event.data.type == "response.output_text.delta" else []
        elif event.type == "run_item_stream_event":
            assert_clean(event.item.raw_item)
    if isinstance(result.final_output, str) and "error_handlers" not in arguments:
        assert "".join(shown) == result.final_output
    return result


@pytest.fixture(params=[whole, streamed])
def ask(request):
    return lambda *given, **arguments: asyncio.run(request.param(*given, **arguments))


@pytest.fixture
def session():
    yield (opened := SQLiteSession("1"))
    opened.close()


@pytest.mark.parametrize("is_kept", [False, True])
@pytest.mark.parametrize(("last", "shown"), [(TRUE, TRUE), (FALSE_LAST, COMPOSED)], ids=["true", "composed"])
def test_the_result_covers_every_attempt_and_keeps_nothing_withheld(
    ask, options, session, is_kept, last, shown
):
    guarded = []

    @agents.input_guardrail
    def screen(context, agent, given):
        guarded.append(given)
        return agents.GuardrailFunctionOutput(None, False)

    agent = shop(WRONG_PRICE, last, aside=[WRONG_PRICE], input_guardrails=[screen])
    result = ask(SaysoGuard(**options), agent, session=session if is_kept else None)
    assert (result.final_output, result.context_wrapper.usage.requests) == (shown, 3)
    assert (len(result.raw_responses), result.last_agent) == (3, agent)
    for history in [result.to_input_list(), *([asyncio.run(session.get_items())] if is_kept else [])]:
        kinds = [item.get("role") or item["type"] for item in history]
        assert kinds == ["user", "assistant", "function_call", "function_call_output", "assistant"]
        assert history[-1]["content"][0]["text"] == shown
        assert_clean([history, guarded])


def test_a_sentence_is_shown_while_the_model_writes_and_then_cannot_go_back(options, reports):
    async def read():
        agent, shown = shop(FALSE_LAST), []
        agent.model.go_on = asyncio.Event()
        async for event in SaysoGuard(**options).run_streamed(agent, QUESTION).stream_events():
            if event.type == "raw_response_event" and event.data.type == "response.output_text.delta":
                shown.append(event.data.delta)
                agent.model.go_on.set()
        return shown

    shown = asyncio.run(read())
    assert (shown[0], "".join(shown), verdicts(reports)) == (SYSTEM, COMPOSED, ["LOW_CONFID"])


def test_a_streamed_typed_output_is_retried_and_then_withheld(options):
    class Quote(BaseModel):
        price: str

    guard, wrong, right = SaysoGuard(**options), '{"price": "$45"}', '{"price": "$40"}'
    assert asyncio.run(streamed(guard, shop(wrong, right, output_type=Quote))).final_output.price == "$40"
    with pytest.raises(AnswerWithheldError):
        asyncio.run(streamed(guard, shop(wrong, wrong, output_type=Quote)))


def test_the_sdks_own_stream_is_refused_unless_observing(options, reports):
    async def read(guard):
        agent = shop(FALSE_LAST, output_guardrails=[guard.guardrail])
        result = Runner.run_streamed(agent, QUESTION, hooks=guard.hooks)
        return [event async for event in result.stream_events()] and result.final_output

    with pytest.raises(sayso.InputError, match=r"guard\.run_streamed"):
        asyncio.run(read(SaysoGuard(**options)))
    assert asyncio.run(read(SaysoGuard(observe=True, **options))) == FALSE_LAST
    assert verdicts(reports) == ["LOW_CONFID"]


@pytest.mark.parametrize("message", [None, "Fine, but not today."])
def test_a_call_that_a_person_refused_has_failed(options, verifier, message):
    guard, agent = SaysoGuard(**options), shop(SYSTEM, needs_approval=True)
    paused = asyncio.run(whole(guard, agent))
    (state := paused.to_state()).reject(paused.interruptions[0], rejection_message=message)
    asyncio.run(whole(guard, agent, state))
    assert verifier.requests[0].evidence[-1].status == "error"


def test_a_call_that_timed_out_has_failed(options, verifier):
    async def never():
        await asyncio.Event().wait()

    agent = shop(SYSTEM)
    agent.tools = [function_tool(never, name_override="price", timeout=0.01)]
    asyncio.run(whole(SaysoGuard(**options), agent))
    assert verifier.requests[0].evidence[-1].status == "error"


def test_a_resumed_run_keeps_its_context_through_a_retry(ask, options):
    contexts, guard = [], SaysoGuard(**options)

    def instructions(context, agent):
        contexts.append(context.context)
        return SYSTEM

    agent = shop(WRONG_PRICE, TRUE, needs_approval=True, instructions=instructions)
    paused = ask(guard, agent, context={"user": 7})
    (state := paused.to_state()).approve(paused.interruptions[0])
    assert (ask(guard, agent, state).final_output, contexts) == (TRUE, [{"user": 7}] * 3)


def test_an_error_handlers_output_is_checked(ask, options, session):
    def handled(text, **arguments):
        handlers = {"max_turns": lambda _: text}
        return ask(SaysoGuard(**options), shop(), max_turns=1, error_handlers=handlers, **arguments)

    assert handled(TRUE).final_output == TRUE
    result = handled(FALSE_LAST, session=session)
    assert result.final_output == COMPOSED
    assert_clean([result.to_input_list(), asyncio.run(session.get_items())])


def test_a_tools_own_result_ends_a_run_unchecked_but_a_handlers_trips_the_guardrail(options, reports):
    guard = SaysoGuard(**options)

    def run(agent, **arguments):
        agent.output_guardrails = [guard.guardrail]
        return asyncio.run(Runner.run(agent, QUESTION, hooks=guard.hooks, **arguments))

    results = [run(shop(tool_use_behavior="stop_on_first_tool"))]
    results.append(asyncio.run(whole(guard, shop(tool_use_behavior="stop_on_first_tool"))))
    assert ([str(result.final_output) for result in results], reports) == ([str(PRICE)] * 2, [])
    with pytest.raises(agents.OutputGuardrailTripwireTriggered):
        run(shop(), max_turns=1, error_handlers={"max_turns": lambda _: WRONG_PRICE})


def test_an_agent_that_is_called_as_a_tool_is_left_alone(options, reports):
    helper = Agent("helper", model=ScriptedModel([[assistant_message("It is $40.")]]))
    model = ScriptedModel([[function_call("ask", {"input": "?"}, call_id="1")], [assistant_message(TRUE)]])
    agent = Agent("shop", instructions=SYSTEM, model=model, tools=[helper.as_tool("ask", "Ask.")])
    assert asyncio.run(whole(SaysoGuard(**options), agent)).final_output == TRUE
    assert [report.original_answer for report in reports] == [TRUE]
