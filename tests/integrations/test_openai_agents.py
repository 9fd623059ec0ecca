import asyncio

import pytest
from pydantic import BaseModel

pytest.importorskip("agents", reason="needs the extra openai-agents")
import agents
from agents import Agent, OutputGuardrailTripwireTriggered, RunHooks, Runner, SQLiteSession, function_tool
from agents.extensions.handoff_filters import remove_all_tools
from agents.testing import ScriptedModel, assistant_message, function_call

import sayso
from sayso.integrations import AnswerWithheldError
from sayso.integrations.openai_agents import SaysoGuard
from tests.integrations.shop import COMPOSED, FALSE, PRICE, QUESTION, REWRITTEN, SYSTEM, TRUE, fail, verdicts

agents.set_tracing_disabled(True)


class Quote(BaseModel):
    price: int


@function_tool
def price() -> dict:
    return PRICE


def shop(*drafts, **settings):
    said = [[assistant_message(text, item_id=f"msg_{n}")] for n, text in enumerate(drafts)]
    model = ScriptedModel([[function_call("price", {}, call_id="call_1")], *said])
    return Agent("shop", instructions=SYSTEM, model=model, tools=[price], **settings)


def ask(guard, agent, **arguments):
    return asyncio.run(guard.run(agent, QUESTION, **arguments))


@pytest.mark.parametrize("history", ["input", "session"])
def test_a_false_draft_gets_feedback_and_then_a_true_answer(options, verifier, reports, history):
    session = SQLiteSession("1")
    agent = shop(FALSE, TRUE)
    result = ask(SaysoGuard(**options), agent, session=session if history == "session" else None)
    session.close()
    assert (result.final_output, verdicts(reports)) == (TRUE, ["LOW_CONFID", "PASS"])
    sent = agent.model.last_call.input
    assert sent[-1]["content"] == reports[0].retry_context.text
    assert [item.get("type") for item in sent].count("function_call_output") == 1
    log = result if history == "input" else [*sent, {"role": "assistant", "content": TRUE}]
    assert sayso.check(log, verifier=verifier).original_answer == TRUE
    verifier.assert_saw_only_real_evidence()


@pytest.mark.parametrize("retries", [0, 2])
def test_spent_retries_give_the_composed_answer(options, verifier, reports, retries):
    result = ask(SaysoGuard(retries=retries, **options), shop(*[FALSE] * 3))
    assert (result.final_output, len(reports)) == (COMPOSED, retries + 1)
    verifier.assert_saw_only_real_evidence()


def test_observing_changes_nothing(options, verifier, reports):
    assert ask(SaysoGuard(observe=True, **options), shop(FALSE)).final_output == FALSE
    assert verdicts(reports) == ["LOW_CONFID"]
    assert ask(SaysoGuard(observe=True, verifier=verifier, on_report=fail), shop(FALSE)).final_output == FALSE


def test_the_guardrail_alone_trips_with_the_report_and_keeps_runs_apart(options):
    guard = SaysoGuard(**options)

    def run(agent):
        agent.output_guardrails = [guard.guardrail]
        return Runner.run(agent, QUESTION, hooks=guard.hooks)

    async def together():
        without_tools = Agent("guess", instructions=SYSTEM, model=ScriptedModel([[assistant_message(TRUE)]]))
        return await asyncio.gather(run(shop(TRUE)), run(without_tools), return_exceptions=True)

    passed, tripped = asyncio.run(together())
    assert passed.final_output == TRUE
    assert isinstance(tripped, OutputGuardrailTripwireTriggered)
    assert tripped.guardrail_result.output.output_info.answer == COMPOSED


def test_the_guardrail_without_its_hooks_says_so(options):
    with pytest.raises(sayso.InputError, match=r"hooks=guard\.hooks"):
        asyncio.run(Runner.run(shop(TRUE, output_guardrails=[SaysoGuard(**options).guardrail]), QUESTION))


def test_the_users_own_hooks_still_run_and_tools_run_once(options):
    seen = []

    class Mine(RunHooks):
        async def on_llm_start(self, *_):
            seen.append("model")

        async def on_tool_end(self, *_):
            seen.append("tool")

    ask(SaysoGuard(**options), shop(FALSE, TRUE), hooks=Mine())
    assert seen == ["model", "tool", "model", "model"]


def test_results_from_before_a_handoff_are_evidence(options, reports):
    writer = Agent("writer", instructions=SYSTEM, model=ScriptedModel([[assistant_message(TRUE)]]))
    first = shop(handoffs=[agents.handoff(writer, input_filter=remove_all_tools)])
    first.model.enqueue([function_call("transfer_to_writer", {}, call_id="call_2")])
    assert (ask(SaysoGuard(**options), first).final_output, verdicts(reports)) == (TRUE, ["PASS"])


def test_a_typed_output_is_retried_and_then_withheld(options, verifier):
    guard, wrong, right = SaysoGuard(**options), '{"price": 45}', '{"price": 40}'
    assert ask(guard, shop(wrong, right, output_type=Quote)).final_output == Quote(price=40)
    with pytest.raises(AnswerWithheldError):
        ask(guard, shop(wrong, wrong, output_type=Quote))
    verifier.assert_saw_only_real_evidence()


def test_only_the_answer_that_is_shown_is_rewritten(options, rewriter):
    result = ask(SaysoGuard(rewrite=rewriter, **options), shop(FALSE, FALSE))
    assert (result.final_output, rewriter.drafts) == (REWRITTEN, [SYSTEM])


@pytest.mark.parametrize("history", ["conversation_id", "previous_response_id"])
def test_observing_works_when_the_provider_keeps_the_history(options, verifier, reports, history):
    result = ask(SaysoGuard(observe=True, **options), shop(TRUE), **{history: "earlier"})
    assert (result.final_output, result.output_guardrail_results, verdicts(reports)) == (TRUE, [], ["PASS"])
    verifier.assert_saw_only_real_evidence()
