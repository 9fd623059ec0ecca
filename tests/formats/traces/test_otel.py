import json

import pytest

import sayso
from sayso.formats import read_runs


def wrapped(value):
    if isinstance(value, dict):
        return {"kvlistValue": {"values": attributes(value)}}
    if isinstance(value, list):
        return {"arrayValue": {"values": list(map(wrapped, value))}}
    return {"intValue": str(value)} if isinstance(value, int) else {"stringValue": value}


def attributes(members):
    return [{"key": key, "value": wrapped(value)} for key, value in members.items()]


def span(start, members, trace="aa", **more):
    ids = {"traceId": trace, "spanId": f"{start:x}", "startTimeUnixNano": str(start)}
    return {**ids, "attributes": attributes({f"gen_ai.{k}": v for k, v in members.items()}), **more}


def chat(start, history, output, **more):
    return span(
        start, {"operation.name": "chat", "input.messages": history, "output.messages": output}, **more
    )


def tool(start, result, call_id="c", **more):
    said = {"operation.name": "execute_tool", "tool.name": "stock", "tool.call.result": result}
    return span(start, said | ({"tool.call.id": call_id} if call_id else {}), **more)


def export(*spans):
    return {"resourceSpans": [{"scopeSpans": [{"spans": list(spans)}]}]}


def say(role, text):
    return {"role": role, "parts": [{"type": "text", "content": text}]}


ASK, ANSWER = say("user", "Any lamps?"), say("assistant", "4 left.")
CALL = {
    "role": "assistant",
    "parts": [{"type": "tool_call", "id": "c", "name": "stock", "arguments": {"n": 7}}],
}
RESULT = {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c", "response": {"left": 4}}]}
EVIDENCE = [("user", "Any lamps?", "ok"), ("c", '{"left": 4}', "ok")]


def seen(run):
    return [(piece.id, piece.text, piece.status) for piece in run.evidence]


@pytest.mark.parametrize("history", [[ASK, CALL, RESULT], json.dumps([ASK, CALL, RESULT]), [RESULT], [ASK]])
def test_history_and_tool_spans_count_once_in_order_of_time(history):
    [run] = read_runs(export(chat(100, history, [ANSWER]), tool(20, {"left": 4}), chat(9, [ASK], [CALL])))
    assert (run.id, run.output, seen(run)) == ("aa", "4 left.", EVIDENCE)
    assert run.evidence[1].arguments == '{"n": 7}'


def test_a_failed_span_marks_its_result():
    [run] = read_runs(export(tool(2, "", status={"code": 2}), chat(3, [ASK, CALL, RESULT], [ANSWER])))
    assert run.evidence[-1].status == "error"


def test_what_happened_inside_a_tool_or_after_the_answer_is_no_evidence():
    inner = chat(3, [say("user", "Secret.")], [say("assistant", "Inner.")], parentSpanId="2")
    spans = [
        chat(1, [ASK], [CALL]),
        tool(2, {"left": 4}),
        inner,
        chat(4, [ASK], [ANSWER]),
        tool(5, "Sent.", "d"),
    ]
    [run] = read_runs(export(*spans))
    assert (run.output, seen(run)) == ("4 left.", EVIDENCE)


def test_an_export_holds_many_traces_and_a_bad_one_costs_only_itself():
    spans = [chat(5, [ASK], [ANSWER], trace="bb"), chat(1, [3], [ANSWER]), span(7, {}, trace="cc")]
    bad, good = read_runs(export(*spans))
    assert (bad.id, bad.output, good.id, good.output) == ("aa", None, "bb", "4 left.")
    assert "input[0] must be an object" in bad.notes[0]
    with pytest.raises(sayso.InputError, match="holds 2 traces"):
        sayso.check(export(*spans), verifier="recorded")


@pytest.mark.parametrize(("output", "note"), [(json.dumps([ANSWER])[:30], "truncated"), ([], "opt-in")])
def test_lost_output_is_missing_and_not_an_earlier_answer(output, note):
    report = sayso.check(export(chat(1, [ASK], [ANSWER]), chat(2, [ASK], output)), verifier="recorded")
    assert (report.verdict, report.original_answer) == ("LOW_CONFID", None)
    assert note in " ".join(report.notes)


def test_the_older_log_events():
    bodies = {
        "user.message": {"content": "Any lamps?"},
        "assistant.message": {"tool_calls": [{"id": "c", "function": {"name": "stock"}}]},
        "tool.message": {"id": "c", "content": '{"left": 4}'},
        "choice": {"index": 0, "message": {"content": "4 left."}},
    }
    records = [
        {"traceId": "aa", "spanId": "1", "eventName": f"gen_ai.{name}", "body": wrapped(body)}
        for name, body in bodies.items()
    ]
    [run] = read_runs({"resourceLogs": [{"scopeLogs": [{"logRecords": records}]}]})
    assert (run.output, seen(run)) == ("4 left.", EVIDENCE)
