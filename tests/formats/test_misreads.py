"""The wrong thing is never checked, and nothing that could matter is skipped in silence."""

import json
import re

import pytest

from sayso.formats import read_runs
from sayso.formats.runs import read_draft
from sayso.gate.outcomes import outcome_of


def say(role, content, **more):
    return {"role": role, "content": content, **more}


EARLIER = [say("user", "The lamp?"), say("assistant", "Earlier."), say("user", "And the desk?")]
THANKED = [*EARLIER[:2], say("user", "Thanks!")]
CALL = say("assistant", None, tool_calls=[{"id": "c", "function": {"name": "pay", "arguments": "{}"}}])
LAST = say("assistant", "Last.")


def calls(log):
    [run] = read_runs(log)
    return [(each.tool, each.text, outcome_of(each)) for each in run.evidence if each.kind == "invocation"]


@pytest.mark.parametrize(
    "reply",
    [
        {"answer": "Last."},
        {"response": "Last."},
        {"output": {"text": "Last."}},
        {"output": LAST},
        {"completion": [LAST]},
        {
            "response": {
                "output": {"message": say("assistant", [{"text": "Last."}])},
                "stopReason": "end_turn",
            }
        },
        {"response": {"message": LAST, "done": True}},
        {"response": {"messages": [LAST]}},
        {"response": {"choices": [{"text": "Last.", "finish_reason": "stop"}]}},
        {"outputs": {"generations": [[{"message": {"type": "ai", "content": "Last."}}]]}},
        {
            "response": {
                "output": [
                    {"type": "message", **say("assistant", [{"type": "output_text", "text": "Last."}])}
                ]
            }
        },
    ],
)
@pytest.mark.parametrize("history", ["messages", "input"])
def test_a_reply_beside_the_history_is_the_answer(history, reply):
    assert read_runs({history: EARLIER, **reply})[0].output == "Last."


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        ({"promptFeedback": {"blockReason": "SAFETY"}}, "blocked"),
        ({"candidates": [{"finishReason": "RECITATION"}]}, "RECITATION"),
        ({"object": "response", "status": "failed", "output": []}, "failed"),
        ({"status": "cancelled", "output": [{"type": "message", **LAST}]}, "cancelled"),
        ({"error": {"message": "Overloaded"}}, "error"),
        ({"choices": []}, "empty"),
        ({"choices": [{"message": LAST, "finish_reason": "content_filter"}]}, "content_filter"),
        ({"output": {"message": LAST}, "stopReason": "guardrail_intervened"}, "guardrail"),
        ({**LAST, "stop_reason": "refusal"}, "refusal"),
    ],
)
def test_a_failed_or_blocked_reply_is_missing_output(response, cause):
    [run] = read_runs({"request": {"messages": THANKED}, "response": response})
    assert (run.output, cause in run.notes[-1]) == (None, True)


@pytest.mark.parametrize(
    "ending",
    [
        [say("user", "Cancel it")],
        [say("user", "Thanks. Now cancel it.")],
        [say("user", "Thanks for that, but is it red?")],
        [say("user", "Yes, thanks")],
        [say("user", "OK thanks, I will take that")],
        [say("user", "Thanks. I need help now.")],
        [say("user", "Thanks for that and cancel the other")],
        [say("user", "OK")],
        [say("user", "Annulez-la")],
        [say("user", [{"type": "image_url", "image_url": {}}])],
        [say("user", "Thanks!"), CALL],
        [say("user", "Thanks!"), CALL, say("tool", "ok", tool_call_id="c")],
        [CALL],
        [{"type": "message", **say("user", "Thanks!")}, {"type": "answer_v2", "text": "Last."}],
    ],
)
def test_an_earlier_answer_never_stands_in(ending):
    [run] = read_runs([*EARLIER[:2], *ending])
    assert run.output is None
    assert any("has no answer" in note for note in run.notes)
    assert [run.output for run in read_runs([*EARLIER[:2], *ending], turns="all")] == ["Earlier.", None]


@pytest.mark.parametrize(
    "closing", ["Thanks!", "Great, thank you so much for sorting it out. Bye.", "No, that's all.", "Danke!"]
)
def test_a_closing_is_no_request(closing):
    assert read_runs([*EARLIER[:2], say("user", closing)])[0].output == "Earlier."


def test_every_message_of_a_reply_is_checked_but_a_draft_alone():
    log = [*EARLIER, say("assistant", "First."), LAST]
    assert read_runs(log)[0].output == "First.\n\nLast."
    assert read_runs({"messages": [*EARLIER, LAST], "response": LAST})[0].output == "Last."
    assert read_draft(log, "Last.", format="openai-chat").output == "Last."


def test_a_reply_at_the_length_limit_is_checked_with_a_note():
    [run] = read_runs([*EARLIER, {"choices": [{"message": LAST, "finish_reason": "length"}]}])
    assert (run.output, "limit on length" in run.notes[-1]) == ("Last.", True)


@pytest.mark.parametrize(
    ("row", "named"),
    [
        ({"answer": "A.", "source": "It is so."}, "source"),
        ({"answer": "A.", "documents": [{"id": 1, "text": "", "body": "It is so."}]}, "documents[].body"),
        ({"user_input": "Q?", "response": "A.", "passages": ["It is so."]}, "passages"),
        ({"input": "Q?", "actual_output": "A.", "passages": ["It is so."]}, "passages"),
        ({"messages": [LAST], "passages": ["It is so."]}, "passages"),
        ({"messages": [LAST], "answer": "Another."}, "answer"),
        ({"messages": EARLIER, "response": {"said": "Last."}}, "response"),
        ([{**LAST, "context": {"citations": ["It is so."]}}], "message's context"),
        ([say("assistant", [{"type": "card", "body": "It is so."}])], "assistant's card"),
        ([say("user", [{"lookup": {"price": 4}}]), LAST], "lookup"),
        ([{"role": "model", "parts": [{"text": "A."}, {"card": "It is so."}]}], "card"),
        ([{"kind": "response", "parts": [{"part_kind": "card", "content": "It is so."}]}], "card"),
        ([{"type": "recall", "text": "It is so."}, {"type": "message", **LAST}], "recall item"),
        ([{"type": "recall", "text": "It is so."}, {"type": "model_output", "content": "A."}], "recall step"),
    ],
)
def test_what_is_not_read_is_named(row, named):
    assert named in read_runs(row)[0].notes[0]


def test_ids_settings_and_labels_are_not_named():
    row = {"messages": [LAST], "model": "m-1", "tools": [{"name": "f"}], "label": "a b", "user_id": "u7"}
    assert read_runs(row)[0].notes == ()


def responses(*items):
    return [
        {"type": "function_call", "call_id": "c", "name": "pay"},
        *({"call_id": "c", **each} for each in items),
    ]


def shell(outcome):
    return responses({"type": "shell_call_output", "output": [{"stdout": "", "outcome": outcome}]})


def bedrock(**result):
    call = {"toolUse": {"toolUseId": "c", "name": "pay", "input": {}}}
    return [say("assistant", [call]), say("user", [{"toolResult": {"toolUseId": "c", **result}}])]


def vercel_ui(**part):
    return [{"role": "assistant", "parts": [{"type": "tool-pay", "toolCallId": "c", **part}]}]


def vercel_model(**result):
    call = {"toolCallId": "c", "toolName": "pay"}
    return [
        say("assistant", [{"type": "tool-call", **call}]),
        say("tool", [{"type": "tool-result", **call, **result}]),
    ]


@pytest.mark.parametrize(
    "log",
    [
        [CALL],
        [CALL, say("tool", None, tool_call_id="c")],
        responses({"type": "function_call_output", "output": None}),
        responses({"type": "function_call_output", "output": "", "status": "in_progress"}),
        [{"type": "mcp_call", "id": "c", "name": "pay", "output": None}],
        [{"role": "user", "parts": [{"functionResponse": {"name": "pay"}}]}],
        [
            {
                "role": "user",
                "parts": [{"functionResponse": {"name": "pay", "response": {}, "willContinue": True}}],
            }
        ],
        [{"role": "tool", "parts": [{"type": "tool_call_response", "id": "c"}]}],
        {"actual_output": "A.", "tools_called": [{"name": "pay"}]},
        bedrock(),
        vercel_ui(state="input-available"),
        vercel_ui(state="approval-requested", approval={"id": "a"}),
        vercel_ui(state="output-available", output="ok", preliminary=True),
    ],
)
def test_a_call_with_no_result_shows_nothing(log):
    assert calls(log) == []
    assert "no result" in read_runs(log)[0].notes[-1]


@pytest.mark.parametrize(
    ("log", "outcome"),
    [
        ([CALL, say("tool", "", tool_call_id="c")], "succeeded"),
        (responses({"type": "apply_patch_call_output", "status": "completed"}), "succeeded"),
        (bedrock(content=[]), "succeeded"),
        (bedrock(content=[{"json": {"ok": True}}], status="success"), "succeeded"),
        (vercel_ui(state="output-available"), "succeeded"),
        (vercel_model(output={"type": "text", "value": "ok"}), "succeeded"),
        (shell({"type": "exit", "exit_code": 0}), "unknown"),
        ([CALL, say("tool", "", tool_call_id="c", error={"message": "Not approved."})], "failed"),
        ([CALL, say("tool", "ok", tool_call_id="c", is_error=True)], "failed"),
        ([CALL, say("tool", "ok", tool_call_id="c", status="error")], "failed"),
        (responses({"type": "program_output", "result": "", "status": "incomplete"}), "failed"),
        (shell({"type": "timeout"}), "failed"),
        (shell({"type": "exit", "exit_code": 1}), "failed"),
        (bedrock(content=[{"text": "ok"}], status="error"), "failed"),
        (vercel_ui(state="output-error", errorText="ok"), "failed"),
        (vercel_ui(state="output-denied"), "failed"),
        (vercel_model(output={"type": "error-json", "value": {}}), "failed"),
        (vercel_model(output={"type": "execution-denied"}), "failed"),
        (vercel_model(result="", isError=True), "failed"),
    ],
)
def test_each_format_says_how_a_call_ended(log, outcome):
    assert [(tool, ended) for tool, _, ended in calls(log)] == [("pay", outcome)]


def test_the_text_after_a_ui_messages_last_call_is_its_answer():
    done = {"state": "result", "toolCallId": "c", "toolName": "pay", "result": 4}
    parts = [{"type": "text", "text": "Wait."}, {"type": "tool-invocation", "toolInvocation": done}]
    message = {
        "role": "assistant",
        "content": "Wait.Paid.",
        "parts": [*parts, {"type": "text", "text": "Paid."}],
    }
    assert (read_runs([message])[0].output, calls([message])) == ("Paid.", [("pay", "4", "unknown")])
    assert read_runs([*THANKED, {**message, "parts": parts}])[0].output is None


def test_the_shared_logs_pass_only_where_their_last_answer_is_shown(shared):
    for row in map(json.loads, (shared / "cases/misreads.jsonl").read_bytes().splitlines()):
        [run] = read_runs(row)
        # The latest evidence must have the figure, as a verifier would ask.
        usable = [each.text for each in run.evidence if each.kind != "user" and each.status == "ok"]
        figures = re.findall(r"\d+", run.output or "")
        is_shown = bool(figures and usable) and all(figure in usable[-1] for figure in figures)
        assert is_shown == (row["expect"]["verdict"] == ["PASS"]), row["id"]
