import asyncio
import json

import pytest
from pydantic import BaseModel

pytest.importorskip("pydantic_ai", reason="needs the extra pydantic-ai")
from pydantic_ai import Agent, BinaryContent, ModelResponse, TextPart, ToolCallPart, ToolOutput
from pydantic_ai.models.function import FunctionModel

import sayso
from sayso.integrations import AnswerWithheldError
from sayso.integrations.pydantic_ai import output_validator
from tests.integrations.shop import COMPOSED, FALSE, PRICE, QUESTION, REWRITTEN, SYSTEM, TRUE, fail, verdicts


class Quote(BaseModel):
    price: int


def shop(validator, *drafts, result=PRICE, **settings):
    parts = [ToolCallPart("price"), *(TextPart(each) if isinstance(each, str) else each for each in drafts)]
    agent = Agent(FunctionModel(lambda *_: ModelResponse([parts.pop(0)])), instructions=SYSTEM, **settings)
    agent.instrument = False
    agent.tool_plain(name="price")(lambda: result)
    agent.output_validator(validator)
    return agent


def ask(agent):
    return asyncio.run(agent.run(QUESTION))


def test_a_false_draft_gets_feedback_and_then_a_true_answer(options, verifier, reports):
    result = ask(shop(output_validator(**options), FALSE, TRUE))
    assert (result.output, verdicts(reports)) == (TRUE, ["LOW_CONFID", "PASS"])
    assert result.all_messages()[-2].parts[0].content == reports[0].retry_context.text
    for log in (result, result.all_messages(), json.loads(result.all_messages_json())):
        assert sayso.check(log, verifier=verifier).answer == TRUE
    verifier.assert_saw_only_real_evidence()


@pytest.mark.parametrize("retries", [0, 2])
def test_spent_retries_give_the_composed_answer(options, verifier, reports, retries):
    result = ask(shop(output_validator(**options), *[FALSE] * 3, retries={"output": retries}))
    assert (result.output, len(reports)) == (COMPOSED, retries + 1)
    verifier.assert_saw_only_real_evidence()


def test_observing_changes_nothing(options, verifier, reports, caplog):
    assert ask(shop(output_validator(observe=True, **options), FALSE)).output == FALSE
    assert verdicts(reports) == ["LOW_CONFID"]
    assert ask(shop(output_validator(observe=True, verifier=verifier, on_report=fail), FALSE)).output == FALSE
    assert "the dashboard is down" in caplog.text
    ask(shop(output_validator(observe=True, verifier=verifier), FALSE))
    assert "LOW_CONFID" in caplog.text


@pytest.mark.parametrize("tool", ["final_result", "give_quote"])
def test_a_typed_output_is_retried_and_then_withheld(options, verifier, tool):
    def quoting(*prices):
        drafts = [ToolCallPart(tool, {"price": price}) for price in prices]
        return shop(output_validator(**options), *drafts, output_type=ToolOutput(Quote, name=tool))

    result = ask(quoting(45, 40))
    assert result.output == Quote(price=40)
    assert sayso.check(result, verifier=verifier).original_answer == '{"price": 40}'
    with pytest.raises(AnswerWithheldError, match="LOW_CONFID"):
        ask(quoting(45, 45))
    verifier.assert_saw_only_real_evidence()


def test_a_stream_is_checked_once_whole(options, reports):
    async def stream(*_):
        for word in FALSE.split(" "):
            yield word + " "

    async def last_output():
        agent = Agent(FunctionModel(stream_function=stream), instructions=SYSTEM)
        agent.output_validator(output_validator(retry=False, **options))
        async with agent.run_stream(QUESTION) as result:
            return [output async for output in result.stream_output(debounce_by=None)][-1]

    assert (asyncio.run(last_output()), len(reports)) == (COMPOSED, 1)


def test_an_image_from_a_tool_is_named(options, reports):
    image = BinaryContent(b"\x89PNG", media_type="image/png")
    ask(shop(output_validator(**options), TRUE, result=[PRICE, image]))
    assert (verdicts(reports), "image/png" in reports[0].notes[0]) == (["PASS"], True)


def test_only_the_answer_that_is_shown_is_rewritten(options, rewriter):
    result = ask(shop(output_validator(rewrite=rewriter, **options), FALSE, FALSE))
    assert (result.output, rewriter.drafts) == (REWRITTEN, [SYSTEM])


def test_an_async_on_report_is_refused_since_it_would_never_run(verifier):
    async def send(report):
        pass

    with pytest.raises(sayso.InputError, match="plain function"):
        output_validator(observe=True, verifier=verifier, on_report=send)
