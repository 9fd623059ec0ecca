import asyncio

import pytest
from pydantic import BaseModel

pytest.importorskip("langchain", reason="needs the extra langchain")
from langchain.agents import create_agent
from langchain.agents.structured_output import ToolStrategy
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver

import sayso
from sayso.integrations import AnswerWithheldError
from sayso.integrations.langchain import SaysoMiddleware
from tests.integrations.shop import COMPOSED, FALSE, PRICE, QUESTION, REWRITTEN, SYSTEM, TRUE, fail, verdicts

ASK = {"messages": [("user", QUESTION)]}


class Quote(BaseModel):
    price: int


class Scripted(GenericFakeChatModel):
    prompts: list

    def bind_tools(self, *args, **kwargs):
        return self

    def _generate(self, messages, *args, **kwargs):
        self.prompts.append(messages)
        return super()._generate(messages, *args, **kwargs)


@tool
def price():
    """Look up the price."""
    return PRICE


def calling(name, **arguments):
    return AIMessage("", tool_calls=[{"name": name, "args": arguments, "id": f"{name}{arguments}"}])


def shop(middleware, *drafts, **settings):
    model = Scripted(messages=iter([calling("price"), *drafts]), prompts=[])
    return create_agent(model, [price], system_prompt=SYSTEM, middleware=[middleware], **settings), model


@pytest.fixture(params=["plain", "async"])
def ask(request):
    return lambda agent: agent.invoke(ASK) if request.param == "plain" else asyncio.run(agent.ainvoke(ASK))


def test_a_false_draft_gets_feedback_and_then_a_true_answer(ask, options, verifier, reports):
    agent, model = shop(SaysoMiddleware(**options), FALSE, TRUE)
    state = ask(agent)
    assert (list(state), verdicts(reports)) == (["messages"], ["LOW_CONFID", "PASS"])
    assert [message.type for message in state["messages"]] == ["human", "ai", "tool", "ai"]
    assert model.prompts[-1][-1].text == reports[0].retry_context.text
    assert sayso.check([*model.prompts[-1], state["messages"][-1]], verifier=verifier).answer == TRUE
    verifier.assert_saw_only_real_evidence()


@pytest.mark.parametrize("retries", [0, 2])
def test_spent_retries_give_the_composed_answer(ask, options, verifier, reports, retries):
    messages = ask(shop(SaysoMiddleware(retries=retries, **options), *[FALSE] * 3)[0])["messages"]
    assert (messages[-1].text, len(reports)) == (COMPOSED, retries + 1)
    assert not any("$45" in message.text for message in messages)
    verifier.assert_saw_only_real_evidence()


def test_each_question_of_a_thread_has_its_own_retries(options):
    agent, _ = shop(SaysoMiddleware(**options), FALSE, TRUE, FALSE, TRUE, checkpointer=InMemorySaver())
    thread = {"configurable": {"thread_id": "1"}}
    assert [agent.invoke(ASK, thread)["messages"][-1].text for _ in range(2)] == [TRUE, TRUE]


def test_observing_changes_nothing(ask, options, verifier, reports):
    state = ask(shop(SaysoMiddleware(observe=True, **options), FALSE)[0])
    assert (state["messages"][-1].text, verdicts(reports)) == (FALSE, ["LOW_CONFID"])
    state = ask(shop(SaysoMiddleware(observe=True, verifier=verifier, on_report=fail), FALSE)[0])
    assert (state["messages"][-1].text, len(state["messages"])) == (FALSE, 4)


def test_a_typed_output_is_retried_and_then_withheld(options, verifier):
    def quoting(*prices):
        drafts = [calling("Quote", price=each) for each in prices]
        return shop(SaysoMiddleware(**options), *drafts, response_format=ToolStrategy(Quote))[0].invoke(ASK)

    state = quoting(45, 40)
    assert state["structured_response"] == Quote(price=40)
    assert sayso.check(state, verifier=verifier).original_answer == '{"price": 40}'
    with pytest.raises(AnswerWithheldError):
        quoting(45, 45)
    verifier.assert_saw_only_real_evidence()


def test_only_the_answer_that_is_shown_is_rewritten(ask, options, rewriter):
    ask(shop(SaysoMiddleware(observe=True, rewrite=rewriter, **options), FALSE)[0])
    state = ask(shop(SaysoMiddleware(rewrite=rewriter, **options), FALSE, FALSE)[0])
    assert (state["messages"][-1].text, rewriter.drafts) == (REWRITTEN, [SYSTEM])
