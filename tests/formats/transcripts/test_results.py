"""Tool results, and the traps of each transcript and row format."""

import json
import re

import pytest

from sayso import InputError
from sayso.formats import read_runs

TEXT, IMAGE = {"type": "text", "text": "4 left"}, {"type": "image", "data": "iVBO", "mimeType": "image/png"}
CARRIERS = {
    "openai-chat": lambda result: [{"role": "tool", "content": json.dumps(result)}],
    "openai-responses": lambda result: [{"type": "function_call_output", "output": str(result)}],
    "mcp_call": lambda result: [{"type": "mcp_call", "id": "m", "name": "f", "output": json.dumps(result)}],
    "anthropic": lambda result: [{"role": "user", "content": [{"type": "tool_result", "content": result}]}],
    "gemini": lambda result: [{"role": "user", "parts": [{"functionResponse": {"response": result}}]}],
    "langchain": lambda result: [{"type": "tool", "content": json.dumps(result), "status": "success"}],
    "pydantic-ai": lambda result: [
        {"kind": "request", "parts": [{"part_kind": "tool-return", "content": result}]}
    ],
    "otel": lambda result: [{"role": "tool", "parts": [{"type": "tool_call_response", "result": result}]}],
    "deepeval": lambda result: {"actual_output": "", "tools_called": [{"name": "f", "output": result}]},
}


def calls(log):
    [run] = read_runs(log)
    return [(piece.text, piece.status) for piece in run.evidence if piece.kind == "invocation"]


@pytest.mark.parametrize("carrier", CARRIERS)
@pytest.mark.parametrize(
    ("result", "text", "status"),
    [
        ({"content": [TEXT, IMAGE]}, "4 left", "ok"),
        ({"content": [TEXT], "isError": True}, "4 left", "error"),
        ({"content": [TEXT], "structuredContent": {"result": "4 left"}}, "4 left", "ok"),
        ({"content": [], "structuredContent": [4]}, "[4]", "ok"),
        ({"content": [TEXT], "structuredContent": 0}, '{"content": "4 left", "structuredContent": 0}', "ok"),
        ({"content": [{"type": "resource", "resource": {"uri": "u", "text": "4"}}]}, "4", "ok"),
        ({"jsonrpc": "2.0", "id": 1, "result": {"content": [TEXT]}}, "4 left", "ok"),
        ({"jsonrpc": "2.0", "id": 1, "error": {"code": -1}}, '{"code": -1}', "error"),
        ({"content": [TEXT], "title": "A post"}, json.dumps({"content": [TEXT], "title": "A post"}), "ok"),
    ],
)
def test_an_mcp_result_inside_any_format(carrier, result, text, status):
    assert calls(CARRIERS[carrier](result)) == [(text, status)]


@pytest.mark.parametrize("carrier", CARRIERS)
def test_an_mcp_call_that_waits_for_input_shows_nothing(carrier):
    assert calls(CARRIERS[carrier]({"resultType": "input_required", "inputRequests": {"a": "Sure?"}})) == []


def test_what_cannot_be_read_is_named():
    link = {"type": "resource_link", "uri": "file:///a", "name": "a.csv"}
    [run] = read_runs(CARRIERS["anthropic"]({"content": [IMAGE, link]}))
    assert run.notes[0].endswith("image (image/png), resource_link (a.csv).")


@pytest.mark.parametrize(
    "data",
    [
        [{"type": "text", "text": "Hi", "sender": "Ada"}],
        [{"type": "image", "name": "a.png", "size": 4}],
        [{"type": "image", "source": "camera", "size": 4}],
        [{"type": "file", "file_id": "f1", "size": 4}],
        [{"type": "document", "source": "archive"}],
    ],
)
def test_records_that_have_a_type_stay_data(data):
    assert calls([{"role": "tool", "content": json.dumps(data)}]) == [(json.dumps(data), "ok")]


def test_json_rpc_traffic_pairs_by_id():
    asked = [{"jsonrpc": "2.0", "id": n, "method": "tools/call", "params": {"name": f"t{n}"}} for n in (0, 1)]
    replies = [
        {"jsonrpc": "2.0", "id": 1, "result": {"content": [TEXT]}},
        {"jsonrpc": "2.0", "id": 0, "error": {"code": -1}},
        {"jsonrpc": "2.0", "id": 2, "result": {"tools": []}},
    ]
    assert calls([*asked, *replies]) == [('{"code": -1}', "error"), ("4 left", "ok")]


def test_a_python_repr_becomes_json_unless_the_output_quotes_it():
    log = [{"role": "tool", "content": "{'qty': 4, 'sold': None}"}, {"role": "assistant", "content": "{}"}]
    assert calls(log) == [('{"qty": 4, "sold": null}', "ok")]
    assert calls({"messages": log, "structured": True}) == [(log[0]["content"], "ok")]
    assert calls([{"role": "tool", "content": "{'a': print(1)}"}]) == [("{'a': print(1)}", "ok")]


def anthropic_result(**more):
    return {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "t", "content": "no", **more}]}


def pydantic_ai_part(**part):
    return {"kind": "request", "parts": [{"tool_name": "f", "content": "no", **part}]}


@pytest.mark.parametrize(
    ("message", "text"),
    [
        (anthropic_result(is_error=True), "no"),
        (
            {"type": "mcp_approval_response", "approval_request_id": "a", "approve": False, "reason": "no"},
            "no",
        ),
        (
            {"type": "function_call_output", "call_id": "a", "output": "Tool execution was not approved."},
            "Tool execution was not approved.",
        ),
        (anthropic_result(status="failed"), "no"),
        ({"role": "user", "parts": [{"function_response": {"response": {"error": "no"}}}]}, "no"),
        ({"type": "function_result", "call_id": "a", "result": "no", "is_error": True}, "no"),
        ({"type": "tool", "content": "no", "status": "error"}, "no"),
        ({"type": "mcp_call", "id": "m", "name": "f", "output": None, "error": "no"}, "no"),
        *(
            (pydantic_ai_part(part_kind="tool-return", outcome=how), "no")
            for how in ("failed", "denied", "skipped")
        ),
        (pydantic_ai_part(part_kind="tool-return", outcome="retried"), ""),
        (pydantic_ai_part(part_kind="retry-prompt"), ""),
    ],
)
def test_each_formats_error_flag(message, text):
    assert calls([message]) == [(text, "error")]


def test_a_running_call_gathers_its_results():
    log = [anthropic_result(status="running", content="50%"), anthropic_result(content="done")]
    assert calls(log) == [("50%\ndone", "ok")]


def said(text, **more):
    return {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": text}],
        **more,
    }


@pytest.mark.parametrize(
    ("log", "answer"),
    [
        ([said("A."), said("Aside.", phase="commentary")], "A."),
        ([said("Looking."), {"type": "function_call", "call_id": "a", "name": "f"}], None),
        ([said("Looking."), {"type": "reasoning"}, {"type": "function_call", "call_id": "a"}], None),
        ([{"role": "assistant", "content": [TEXT], "stop_reason": "pause_turn"}], None),
        ([{"role": "model", "parts": [{"text": part}]} for part in ("One ", "stream.")], "One stream."),
        ([{"type": "ai", "content": "Hm.", "invalid_tool_calls": [{"name": "f", "args": "{"}]}], None),
        ([{"choices": [{"message": {"role": "assistant", "content": "A."}}]}], "A."),
        ({"messages": [said("A.")], "steps": [{"type": "plan"}], "response": "B."}, "A."),
        ([{"role": "assistant", "content": "A.", "citations": ["https://a.example", 2]}], "A."),
        ({"input": "Q?", "output": [said("A.")]}, "A."),
        ({"messages": [], "response": {"role": "assistant", "content": [TEXT]}}, "4 left"),
        ({"question": "Q?", "contexts": [], "answer": "A.", "ground_truth": "Gold."}, "A."),
        ({"user_input": "Q?", "reference": "Gold."}, ""),
        ({"input": "Q?", "expected_output": "Gold.", "context": ["Gold."]}, ""),
        ({"turns": [{"role": "user", "content": "Q?"}, {"role": "assistant", "content": "A."}]}, "A."),
    ],
)
def test_the_answer_is_found(log, answer):
    [run] = read_runs(log)
    assert run.output == answer
    assert not any("Gold" in piece.text for piece in run.evidence)


@pytest.mark.parametrize(
    "log",
    [
        [{"type": "human", "content": "Summary.", "additional_kwargs": {"lc_source": "summarization"}}],
        [{"type": "compaction", "encrypted_content": "Summary."}],
        [{"role": "user", "content": [{"type": "compaction", "content": "Summary."}]}],
        [{"kind": "request", "parts": [{"part_kind": "retry-prompt", "content": "Summary."}]}],
        [{"role": "user", "content": "Validation feedback:\nYou said 9.\n\nFix the errors and try again."}],
    ],
)
def test_summaries_and_other_frameworks_feedback_are_no_evidence(log):
    assert read_runs(log)[0].evidence == ()


def test_hidden_history_is_noted():
    assert (
        "held by the provider" in read_runs({"previous_response_id": "r", "output": [said("A.")]})[0].notes[0]
    )


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("a|b", ["a", "b"]),
        (["a|b"], ["a|b"]),
        ("deepeval_source=faq,deepeval_context=a|b", ["faq\na", "b"]),
        ("|a|b|\n|---|---|\n|1|2|", ["|a|b|\n|---|---|\n|1|2|"]),
    ],
)
def test_deepeval_contexts(cell, expected):
    [run] = read_runs({"actual_output": "A.", "retrieval_context": cell})
    assert [piece.text for piece in run.evidence] == expected


@pytest.mark.parametrize(
    ("log", "message"),
    [
        ({"role": "user", "content": "Hi"}, "This looks like one message"),
        ({"prompt": "a", "completion": "b"}, "the keys prompt, completion; expected a transcript"),
        ({"resourceSpans": []}, "no GenAI span"),
        ({"user_input": "Q?", "retrieved_contexts": "a"}, "retrieved_contexts must be a list"),
        ({"contents": [{"role": "robot", "parts": []}]}, "contents[0].role must be one of user, model"),
        ([{"speaker": "bot", "text": "Hi"}], "messages[0].role is missing"),
    ],
)
def test_an_unknown_shape_says_what_was_found(log, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_runs(log)


def test_sdk_objects_are_read_as_their_dumps_are():
    chat = pytest.importorskip("openai.types.chat", reason="needs the extra openai-agents")
    mcp = pytest.importorskip("mcp.types", reason="needs the extra mcp")
    call = {"id": "a", "type": "function", "function": {"name": "stock", "arguments": "{}"}}
    log = [
        chat.ChatCompletionMessage(role="assistant", tool_calls=[call]),
        {"role": "tool", "tool_call_id": "a", "content": mcp.CallToolResult(content=[TEXT], is_error=True)},
        chat.ChatCompletionMessage(role="assistant", content="A."),
    ]
    assert (calls(log), read_runs(log)[0].output) == ([("4 left", "error")], "A.")
