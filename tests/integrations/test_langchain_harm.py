"""What the middleware must not do to a run, and what a streamed run shows."""

import asyncio
import json

import pytest
from pydantic import BaseModel

pytest.importorskip("langchain", reason="needs the extra langchain")
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, before_agent, wrap_model_call
from langchain.agents.structured_output import ToolStrategy
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, HumanMessage
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from sayso.gate.retry import RETRY_OPENING
from sayso.integrations.langchain import SaysoMiddleware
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

ASK = {"messages": [("user", QUESTION)]}
NOTICE = "Request 7 breaks our usage policy."


class Scripted(BaseChatModel):
    script: list
    log: list
    as_blocks: bool = False
    _llm_type = "scripted"

    def bind_tools(self, *args, **kwargs):
        return self

    def _next(self):
        reply = self.script.pop(0)
        return AIMessage(reply) if isinstance(reply, str) else reply

    def _generate(self, messages, **kwargs):
        return ChatResult(generations=[ChatGeneration(message=self._next())])

    def _stream(self, messages, *args, **kwargs):
        reply = self._next()
        for word in words(reply.text):
            if word == "BREAK":
                raise ConnectionError
            self.log.append(("wrote", word))
            content = [{"type": "text", "text": word, "index": 0}] if self.as_blocks else word
            yield ChatGenerationChunk(message=AIMessageChunk(content))
        calls = [
            {**call, "args": json.dumps(call["args"]), "type": "tool_call_chunk"} for call in reply.tool_calls
        ]
        yield ChatGenerationChunk(
            message=AIMessageChunk([] if self.as_blocks else "", tool_call_chunks=calls)
        )


@tool
def price():
    """Look up the price."""
    return PRICE


def calling(call_id="1", text="", name="price", **arguments):
    return AIMessage(text, tool_calls=[{"name": name, "args": arguments, "id": call_id}])


def shop(middleware, *script, as_blocks=False, **settings):
    model = Scripted(script=list(script), log=[], as_blocks=as_blocks)
    return create_agent(model, [price], system_prompt=SYSTEM, middleware=middleware, **settings), model


class Listener(BaseCallbackHandler):
    def __init__(self, log):
        self.log = log

    def on_llm_new_token(self, token, **kwargs):
        self.log.append(("shown", token))


async def collected(stream):
    return [each async for each in stream]


def by_messages(agent):
    return [message for message, _ in agent.stream(ASK, stream_mode="messages")]


def by_async_messages(agent):
    return [message for message, _ in asyncio.run(collected(agent.astream(ASK, stream_mode="messages")))]


def by_events(agent):
    events = asyncio.run(collected(agent.astream_events(ASK)))
    ends = [event["data"]["output"] for event in events if event["event"] == "on_chat_model_end"]
    assert "$45" not in repr(ends)
    return [event["data"]["chunk"] for event in events if event["event"] == "on_chat_model_stream"]


def by_updates(agent):
    return [each for update in agent.stream(ASK) for node in update.values() for each in _messages(node)]


def _messages(update):
    parts = update if isinstance(update, list) else [update]
    return [message for part in parts for message in part.get("messages", [])]


def text_of(messages):
    assert RETRY_OPENING not in repr(messages)
    assert "$45" not in repr(messages)
    return "".join(message.text for message in messages if isinstance(message, AIMessage))


@pytest.mark.parametrize("read", [by_messages, by_async_messages, by_events, by_updates])
@pytest.mark.parametrize(
    ("script", "retries", "shown"),
    [([WRONG_PRICE, TRUE], 1, TRUE), ([FALSE_LAST], 0, COMPOSED)],
    ids=["retried", "composed"],
)
def test_a_stream_shows_only_what_was_cleared(options, read, script, retries, shown):
    agent, _ = shop([SaysoMiddleware(retries=retries, **options)], calling(text=WRONG_PRICE), *script)
    messages = read(agent)
    assert text_of(messages) == shown
    assert [call["name"] for each in messages for call in getattr(each, "tool_calls", [])] == ["price"]


@pytest.mark.parametrize("as_blocks", [False, True])
def test_a_sentence_is_shown_while_the_model_writes_and_then_cannot_go_back(options, reports, as_blocks):
    agent, model = shop([SaysoMiddleware(**options)], calling(), FALSE_LAST, as_blocks=as_blocks)
    *_, (_, state) = parts = list(
        agent.stream(ASK, {"callbacks": [Listener(model.log)]}, stream_mode=["messages", "values"])
    )
    assert model.log.index(("shown", SYSTEM)) < model.log.index(("wrote", "$45."))
    assert text_of([part[0] for mode, part in parts if mode == "messages"]) == COMPOSED
    assert (state["messages"][-1].text, verdicts(reports)) == (COMPOSED, ["LOW_CONFID"])


def test_a_stream_that_breaks_off_releases_nothing_more(options, reports):
    agent, _ = shop([SaysoMiddleware(**options)], calling(), f"{SYSTEM} The lamp costs $40 BREAK")
    shown = []
    with pytest.raises(ConnectionError):
        for message, _ in agent.stream(ASK, stream_mode="messages"):
            shown.append(message)
    assert (text_of(shown), reports) == (SYSTEM, [])


def test_a_typed_draft_is_not_streamed(options):
    class Quote(BaseModel):
        price: int

    drafts = [calling(str(each), name="Quote", price=each) for each in (45, 40)]
    agent, _ = shop([SaysoMiddleware(**options)], calling(), *drafts, response_format=ToolStrategy(Quote))
    calls = [call["args"] for each in by_messages(agent) for call in getattr(each, "tool_calls", [])]
    assert calls == [{}, {"price": 40}]


def test_observing_leaves_a_stream_alone(options, reports):
    agent, _ = shop([SaysoMiddleware(observe=True, **options)], calling(), FALSE_LAST)
    texts = [message.text for message in by_messages(agent) if isinstance(message, AIMessage)]
    assert (list(filter(None, texts)), verdicts(reports)) == (words(FALSE_LAST), ["LOW_CONFID"])


@before_agent(can_jump_to=["end"])
def block_early(state, runtime):
    return {"messages": [AIMessage(NOTICE)], "jump_to": "end"}


@wrap_model_call
def block_the_model(request, handler):
    return AIMessage(NOTICE) if request.messages[-1].text == QUESTION else handler(request)


@pytest.mark.parametrize("block", [block_early, block_the_model])
@pytest.mark.parametrize("order", [1, -1])
def test_another_middlewares_block_stands(options, reports, block, order):
    agent, model = shop([block, SaysoMiddleware(**options)][::order], calling(), TRUE)
    assert [message.text for message in agent.invoke(ASK)["messages"]] == [QUESTION, NOTICE]
    assert (len(model.script), reports) == (2, [])


def test_a_models_words_from_a_cache_are_checked(options):
    cache = wrap_model_call(lambda request, handler: AIMessage(FALSE_LAST, id="run-1"))
    assert shop([SaysoMiddleware(**options), cache])[0].invoke(ASK)["messages"][-1].text == COMPOSED


def test_a_pause_keeps_no_rejected_draft_and_gives_no_new_retries(options, reports):
    middleware = [HumanInTheLoopMiddleware({"price": True}), SaysoMiddleware(**options)]
    agent, _ = shop(
        middleware, calling(), WRONG_PRICE, calling("2"), FALSE_LAST, checkpointer=InMemorySaver()
    )
    thread, approve = (
        {"configurable": {"thread_id": "1"}},
        Command(resume={"decisions": [{"type": "approve"}]}),
    )
    states = [agent.invoke(each, thread) for each in (ASK, approve, approve)]
    assert [text_of(state["messages"]) for state in states] == ["", "", COMPOSED]
    assert verdicts(reports) == ["LOW_CONFID", "LOW_CONFID"]


def test_evidence_is_what_the_model_was_sent_and_what_was_trimmed_from_it(options, verifier):
    @wrap_model_call
    def rewrite(request, handler):
        return handler(request.override(messages=[HumanMessage("Context:\nDelivery takes 12 days.")]))

    answer = "The lamp costs $40. Delivery takes 12 days."
    assert (
        shop([rewrite, SaysoMiddleware(**options)], calling(), answer)[0].invoke(ASK)["messages"][-1].text
        == answer
    )
