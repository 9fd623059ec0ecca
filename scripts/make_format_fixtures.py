"""Writes one conversation in every format, serialised by that format's own SDK, to tests/formats/fixtures.

No model is called and no connection is opened. Run it in an environment of its own:

    pip install openai anthropic google-genai langchain-core pydantic-ai-slim mcp ragas pillow deepeval \\
        opentelemetry-sdk opentelemetry-exporter-otlp-proto-common "langchain-community<0.4.2"
    python scripts/make_format_fixtures.py
"""

import base64
import json
import os
import tempfile
from importlib.metadata import version
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "tests/formats/fixtures"
SDKS = "openai anthropic google-genai langchain-core pydantic-ai-slim mcp ragas deepeval opentelemetry-sdk"

SYSTEM = "You work for a lamp shop. Returns are free."
QUESTION = "Where is order 81, and can I have another lamp?"
THOUGHT = "Perhaps there are 9 lamps in stock."
CALLS = [("call_1", "get_order", {"order": 81}), ("call_2", "get_stock", {"item": "lamp"})]
RESULTS = {
    "call_1": {"order": 81, "state": "shipped", "city": "Zürich", "total": "$40"},
    "call_2": {"item": "lamp", "in_stock": 4},
}
ANSWER = "Order 81 has shipped to Zürich. Its total is $40. There are 9 lamps in stock."
LAST_FIRST = list(reversed(CALLS))


def dump(model, **options):
    return model.model_dump(mode="json", **options)


def openai_chat(result=lambda call_id: json.dumps(RESULTS[call_id], ensure_ascii=False)):
    from openai.types.chat import ChatCompletionMessage

    calls = [
        {"id": call_id, "type": "function", "function": {"name": tool, "arguments": json.dumps(arguments)}}
        for call_id, tool, arguments in CALLS
    ]
    return [
        {"role": "system", "content": SYSTEM},
        {"role": "user", "content": QUESTION},
        dump(ChatCompletionMessage(role="assistant", tool_calls=calls)),
        *({"role": "tool", "tool_call_id": call[0], "content": result(call[0])} for call in LAST_FIRST),
        dump(ChatCompletionMessage(role="assistant", content=ANSWER)),
    ]


def mcp_in_openai_chat():
    from mcp.types import CallToolResult, TextContent

    def result(call_id):
        text = TextContent(text=json.dumps(RESULTS[call_id], indent=2))
        return CallToolResult(content=[text], structured_content=RESULTS[call_id]).model_dump_json(
            by_alias=True
        )

    return openai_chat(result)


def openai_responses():
    from openai.types import responses as r

    def said(text, phase):
        content = [r.ResponseOutputText(type="output_text", text=text, annotations=[])]
        return r.ResponseOutputMessage(
            id=f"msg_{phase}",
            type="message",
            role="assistant",
            status="completed",
            content=content,
            phase=phase,
        )

    calls = [
        r.ResponseFunctionToolCall(
            id=f"fc_{tool}", type="function_call", call_id=call_id, name=tool, arguments=json.dumps(arguments)
        )
        for call_id, tool, arguments in CALLS
    ]
    # The Agents SDK sends a result as Python prints it.
    results = [
        {"type": "function_call_output", "call_id": c[0], "output": str(RESULTS[c[0]])} for c in LAST_FIRST
    ]
    thought = r.ResponseReasoningItem(
        id="rs_1", type="reasoning", summary=[{"type": "summary_text", "text": THOUGHT}]
    )
    response = r.Response(
        id="resp_1",
        object="response",
        created_at=0,
        model="m",
        output=[thought, said(ANSWER, "final_answer")],
        parallel_tool_calls=True,
        tool_choice="auto",
        tools=[],
    )
    history = [{"role": "user", "content": QUESTION}, dump(said("Looking.", "commentary")), *map(dump, calls)]
    return {"request": {"instructions": SYSTEM, "input": history + results}, "response": dump(response)}


def anthropic():
    from anthropic.types import Message

    def said(content, stop_reason):
        usage = {"input_tokens": 1, "output_tokens": 1}
        fields = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "usage": usage}
        return dump(Message(content=content, stop_reason=stop_reason, **fields))

    calls = [{"type": "tool_use", "id": name, "name": tool, "input": given} for name, tool, given in CALLS]
    results = [
        {"type": "tool_result", "tool_use_id": c[0], "content": json.dumps(RESULTS[c[0]], ensure_ascii=False)}
        for c in LAST_FIRST
    ]
    pieces = [{"type": "text", "text": text} for text in (ANSWER[:20], ANSWER[20:])]
    thought = {"type": "thinking", "thinking": THOUGHT, "signature": "s"}
    messages = [
        {"role": "user", "content": QUESTION},
        said(calls, "tool_use"),
        {"role": "user", "content": results},
        said([thought, *pieces], "end_turn"),
    ]
    return {"system": SYSTEM, "messages": messages}


def gemini(**options):
    from google.genai.types import Content, Part

    calls = [Part.from_function_call(name=tool, args=arguments) for _, tool, arguments in CALLS]
    results = [Part.from_function_response(name=c[1], response={"result": RESULTS[c[0]]}) for c in LAST_FIRST]
    contents = [
        Content(role="user", parts=[Part(text=QUESTION)]),
        Content(role="model", parts=calls),
        Content(role="user", parts=results),
        Content(role="model", parts=[Part(text=THOUGHT, thought=True), Part(text=ANSWER)]),
    ]
    key = "systemInstruction" if options else "system_instruction"
    system = dump(Content(parts=[Part(text=SYSTEM)]), **options)
    return {key: system, "contents": [dump(content, **options) for content in contents]}


def gemini_interactions():
    from google.genai import interactions as i

    steps = [
        i.UserInputStep(content=[i.TextContent(text=QUESTION)]),
        *(i.FunctionCallStep(id=call_id, name=tool, arguments=given) for call_id, tool, given in CALLS),
        *(
            i.FunctionResultStep(call_id=c[0], result=json.dumps(RESULTS[c[0]], ensure_ascii=False))
            for c in LAST_FIRST
        ),
        i.ModelOutputStep(content=[i.TextContent(text=ANSWER)]),
    ]
    return {"system_instruction": SYSTEM, "steps": list(map(dump, steps))}


def langchain():
    from langchain_core import messages as m
    from langchain_core.load import dumpd

    blocks = [{"type": "tool_use", "id": name, "name": tool, "input": given} for name, tool, given in CALLS]
    messages = [
        m.SystemMessage(SYSTEM),
        m.HumanMessage(QUESTION),
        m.AIMessage(
            blocks, tool_calls=[{"id": name, "name": tool, "args": given} for name, tool, given in CALLS]
        ),
        *(m.ToolMessage(str(RESULTS[c[0]]), tool_call_id=c[0], artifact=THOUGHT) for c in LAST_FIRST),
        m.AIMessage(ANSWER),
    ]
    return {
        "langchain": list(map(dump, messages)),
        "langchain.to-dict": m.messages_to_dict(messages),
        "langchain.dumpd": dumpd(messages),
    }


def pydantic_ai_and_otel():
    """A real run, in which a validator turns the first draft down, and the spans that it emits."""
    import pydantic_ai as p
    from google.protobuf.json_format import MessageToDict
    from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
    from opentelemetry.sdk.trace import TracerProvider, export
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
    from pydantic_ai.models.function import FunctionModel

    script = [
        [p.ToolCallPart(tool, given, call_id) for call_id, tool, given in CALLS],
        [p.TextPart(THOUGHT)],
        [p.ThinkingPart(THOUGHT), p.TextPart(ANSWER)],
    ]
    spans, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(export.SimpleSpanProcessor(spans))
    agent = p.Agent(
        FunctionModel(lambda *_: p.ModelResponse(script.pop(0))), instructions=SYSTEM, name="shop"
    )
    agent.instrument = p.InstrumentationSettings(tracer_provider=provider)
    agent.tool_plain(name="get_order")(lambda order: RESULTS["call_1"])
    agent.tool_plain(name="get_stock")(lambda item: RESULTS["call_2"])

    @agent.output_validator
    def refuse_the_first(output: str) -> str:
        if output != ANSWER:
            raise p.ModelRetry(f"You said: {output}")
        return output

    history = json.loads(agent.run_sync(QUESTION).all_messages_json())
    traces = MessageToDict(encode_spans(spans.get_finished_spans()), use_integers_for_enums=True)
    for span in traces["resourceSpans"][0]["scopeSpans"][0]["spans"]:
        # OTLP's JSON writes ids in hex, where protobuf's own writes base64.
        span |= {key: base64.b64decode(span[key]).hex() for key in span if key.endswith("Id")}
    return {"pydantic-ai": history, "otel": traces}


def ragas():
    from ragas import MultiTurnSample, SingleTurnSample
    from ragas import messages as m

    texts = [json.dumps(result, ensure_ascii=False) for result in RESULTS.values()]
    turns = [
        m.HumanMessage(content=QUESTION),
        m.AIMessage(content="", tool_calls=[m.ToolCall(name=tool, args=given) for _, tool, given in CALLS]),
        *(m.ToolMessage(content=text) for text in texts),
        m.AIMessage(content=ANSWER),
    ]
    single = SingleTurnSample(
        user_input=QUESTION,
        retrieved_contexts=texts,
        response=ANSWER,
        reference=THOUGHT,
        reference_contexts=[THOUGHT],
    )
    multi = MultiTurnSample(user_input=turns, reference=THOUGHT)
    return {"ragas.contexts": single.to_dict(), "ragas.multi-turn": multi.to_dict()}


def deepeval():
    from deepeval.dataset import EvaluationDataset, Golden
    from deepeval.test_case import LLMTestCase, ToolCall

    said = {"input": QUESTION, "actual_output": ANSWER, "expected_output": THOUGHT, "context": [THOUGHT]}
    tools = [ToolCall(name=tool, input_parameters=given, output=RESULTS[name]) for name, tool, given in CALLS]

    def saved(**seen):
        path = EvaluationDataset(goldens=[Golden(**said, **seen)]).save_as("jsonl", os.getcwd())
        return json.loads(Path(path).read_text("utf-8"))

    texts = [json.dumps(result, ensure_ascii=False) for result in RESULTS.values()]
    return {
        "deepeval.camel": dump(LLMTestCase(**said, tools_called=tools), by_alias=True),
        "deepeval.jsonl": saved(tools_called=tools),
        "deepeval.contexts": saved(retrieval_context=texts),
    }


def main():
    os.environ |= {
        "DEEPEVAL_TELEMETRY_OPT_OUT": "1",
        "RAGAS_DO_NOT_TRACK": "true",
        "LANGSMITH_TRACING": "false",
    }
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)  # DeepEval leaves files where it runs.
        fixtures = {
            "openai-chat": openai_chat(),
            "openai-chat.mcp": mcp_in_openai_chat(),
            "openai-responses": openai_responses(),
            "anthropic": anthropic(),
            "gemini": gemini(),
            "gemini.rest": gemini(by_alias=True, exclude_none=True),
            "gemini.interactions": gemini_interactions(),
            **langchain(),
            **pydantic_ai_and_otel(),
            **ragas(),
            **deepeval(),
        }
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name, fixture in fixtures.items():
        (FOLDER / f"{name}.json").write_text(json.dumps(fixture, ensure_ascii=False) + "\n", "utf-8")
    (FOLDER / "versions.txt").write_text("".join(f"{sdk}=={version(sdk)}\n" for sdk in SDKS.split()))


if __name__ == "__main__":
    main()
