import asyncio
import json

import pytest
from pydantic import BaseModel

pytest.importorskip("pydantic_ai", reason="needs the extra pydantic-ai")
from pydantic_ai import (
    Agent,
    DeferredToolRequests,
    DeferredToolResults,
    ModelResponse,
    PartDeltaEvent,
    PartStartEvent,
    PromptedOutput,
    TextPart,
    TextPartDelta,
    Tool,
    ToolCallPart,
)
from pydantic_ai.models.function import DeltaToolCall, FunctionModel

from sayso import InputError
from sayso.gate.retry import RETRY_OPENING
from sayso.integrations import AnswerWithheldError
from sayso.integrations.pydantic_ai import SaysoCapability, output_validator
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


class Quote(BaseModel):
    price: int


def price():
    return PRICE


def shop(capability, *script, log=None, tool=price, first=(), **settings):
    replies = [[*first, ToolCallPart("price", {}, "call_1")], *([each] for each in script)]
    log = [] if log is None else log

    def whole(messages, _):
        log.append(messages)
        parts = [TextPart(part) if isinstance(part, str) else part for part in replies.pop(0)]
        return ModelResponse(parts, provider_details={"logprobs": repr(parts)})

    async def stream(*_):
        for part in replies.pop(0):
            if isinstance(part, ToolCallPart):
                yield {1: DeltaToolCall(part.tool_name, tool_call_id=part.tool_call_id)}
                yield {1: DeltaToolCall(json_args=json.dumps(part.args))}
            for word in words(part) if isinstance(part, str) else ():
                if word == "BREAK":
                    raise ConnectionError
                log.append(word)
                yield word

    model, capabilities = FunctionModel(whole, stream_function=stream), [capability] if capability else []
    return Agent(model, instructions=SYSTEM, tools=[tool], capabilities=capabilities, **settings)


def assert_clean(seen):
    assert RETRY_OPENING not in repr(seen)
    assert "$45" not in repr(seen)


async def by_run(agent):
    result = await agent.run(QUESTION)
    assert_clean(result.all_messages())
    return result.output


async def by_deltas(agent):
    async with agent.run_stream(QUESTION) as result:
        shown = "".join([text async for text in result.stream_text(delta=True, debounce_by=None)])
        assert await result.get_output() == shown
    assert_clean(result.all_messages())
    return shown


async def by_outputs(agent):
    async with agent.run_stream(QUESTION) as result:
        outputs = [output async for output in result.stream_output(debounce_by=None)]
    assert_clean(outputs)
    return outputs[-1]


async def by_events(agent):
    async with agent.run_stream_events(QUESTION) as stream:
        events = [event async for event in stream]
    assert_clean(events)
    starts = (e.part if isinstance(e, PartStartEvent) else e.delta for e in events if is_a_piece(e))
    return "".join(p.content if isinstance(p, TextPart) else p.content_delta for p in starts)


def is_a_piece(event):
    piece = (
        event.part if isinstance(event, PartStartEvent) else isinstance(event, PartDeltaEvent) and event.delta
    )
    return isinstance(piece, TextPart | TextPartDelta)


@pytest.mark.parametrize("read", [by_run, by_deltas, by_outputs, by_events])
@pytest.mark.parametrize(
    ("script", "retries", "shown"),
    [([WRONG_PRICE, TRUE], 1, TRUE), ([FALSE_LAST], 0, COMPOSED)],
    ids=["retried", "composed"],
)
def test_every_way_of_reading_a_run_shows_only_what_was_cleared(
    options, verifier, read, script, retries, shown
):
    agent = shop(SaysoCapability(retries=retries, **options), *script, first=[WRONG_PRICE])
    assert asyncio.run(read(agent)) == shown


def test_a_retry_gets_feedback_and_counts_and_each_run_has_its_own(options, verifier, reports):
    log, capability = [], SaysoCapability(**options)
    for _ in range(2):
        result = asyncio.run(shop(capability, WRONG_PRICE, TRUE, log=log).run(QUESTION))
        assert (result.output, result.usage.requests) == (TRUE, 3)
    assert log[2][-1].parts[0].content == reports[0].retry_context.text
    assert log[2][-1].instructions == SYSTEM
    verifier.assert_saw_only_real_evidence()


def test_a_sentence_is_shown_while_the_model_writes_and_a_break_releases_no_more(options, reports):
    log = []
    agent = shop(SaysoCapability(**options), f"{SYSTEM} The lamp costs $40 BREAK", log=log)

    async def read():
        async with agent.run_stream(QUESTION) as result:
            async for text in result.stream_text(delta=True, debounce_by=None):
                log.append(("shown", text))

    with pytest.raises(ConnectionError):
        asyncio.run(read())
    assert ([each for each in log if isinstance(each, tuple)], reports) == ([("shown", SYSTEM)], [])
    assert log.index(("shown", SYSTEM)) < log.index("$40 ")


@pytest.mark.parametrize("read", [by_run, by_outputs])
@pytest.mark.parametrize("is_prompted", [False, True])
def test_a_typed_output_is_retried_and_then_withheld(options, read, is_prompted):
    def quoting(*prices):
        drafts = [{"price": each} for each in prices]
        script = [json.dumps(each) if is_prompted else ToolCallPart("final_result", each) for each in drafts]
        kind = PromptedOutput(Quote) if is_prompted else Quote
        return asyncio.run(read(shop(SaysoCapability(**options), *script, output_type=kind)))

    assert quoting(45, 40) == Quote(price=40)
    with pytest.raises(AnswerWithheldError):
        quoting(45, 45)


def test_observing_changes_nothing(options, reports):
    agent = shop(SaysoCapability(observe=True, **options), FALSE_LAST)

    async def read():
        async with agent.run_stream(QUESTION) as result:
            return [text async for text in result.stream_text(delta=True, debounce_by=None)]

    assert (asyncio.run(read()), verdicts(reports)) == (words(FALSE_LAST), ["LOW_CONFID"])
    assert reports[0].answer == COMPOSED


def test_a_call_that_a_person_refused_has_failed(options, verifier):
    tool, kinds = Tool(price, requires_approval=True), [str, DeferredToolRequests]
    agent = shop(SaysoCapability(**options), SYSTEM, tool=tool, output_type=kinds)
    paused, refusal = asyncio.run(agent.run(QUESTION)), DeferredToolResults(approvals={"call_1": False})
    asyncio.run(agent.run(message_history=paused.all_messages(), deferred_tool_results=refusal))
    assert verifier.requests[0].evidence[-1].status == "error"


def test_the_validator_holds_partial_outputs_back_and_refuses_streamed_text(options):
    def validated():
        agent = shop(None, FALSE_LAST)
        agent.output_validator(output_validator(retry=False, **options))
        return agent

    async def by_text(agent):
        async with agent.run_stream(QUESTION) as result:
            return [text async for text in result.stream_text(debounce_by=None)]

    assert asyncio.run(by_outputs(validated())) == COMPOSED
    for read in (by_text, by_deltas):
        with pytest.raises(InputError, match="SaysoCapability"):
            asyncio.run(read(validated()))
