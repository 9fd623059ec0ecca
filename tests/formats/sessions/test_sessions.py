"""The logs that agents keep of their own sessions."""

import json

import pytest

from sayso.formats import read_runs
from tests.formats.traces.test_traces import lines, read_file


def entry(kind, content, session="s", **more):
    message = {"role": kind, "content": content}
    return {
        "type": kind,
        "sessionId": session,
        "timestamp": "t",
        "parentUuid": "p",
        "message": message,
        **more,
    }


def ran(output, name="c", **more):
    return [
        entry("assistant", [{"type": "tool_use", "id": name, "name": "Bash", "input": {}}], **more),
        entry("user", [{"type": "tool_result", "tool_use_id": name, "content": output}], **more),
    ]


def claude(answer="All pass.", session="s"):
    thought = entry("assistant", [{"type": "thinking", "thinking": "Hm."}])
    start = entry("user", "Run the tests.", session, parentUuid=None)
    return [start, *ran("3 passed"), thought, entry("assistant", [{"type": "text", "text": answer}], session)]


def item(kind, **more):
    return {"type": "response_item", "payload": {"type": kind, **more}}


def event(kind, **more):
    return {"type": "event_msg", "payload": {"type": kind, **more}}


def codex(answer="All pass.", session="s"):
    return [
        {"type": "session_meta", "payload": {"id": session}},
        item("message", role="user", content="Run the tests."),
        event("user_message", message="Run the tests."),
        item("function_call", call_id="c", name="shell"),
        item("function_call_output", call_id="c", output="3 passed"),
        item("message", role="assistant", content=answer),
        event("agent_message", message=answer),
    ]


def adk(answer="All pass.", session="s"):
    said = [
        ("user", {"text": "Run the tests."}),
        ("model", {"functionCall": {"name": "shell"}}),
        ("user", {"functionResponse": {"name": "shell", "response": {"result": "3 passed"}}}),
        ("model", {"text": answer}),
    ]
    events = [{"content": {"role": role, "parts": [part]}} for role, part in said]
    return [
        {"id": session, "appName": "a", "events": [*events[:3], {**events[3], "partial": True}, events[3]]}
    ]


def inspect(answer="All pass.", session="s"):
    messages = [
        {"role": "user", "content": "Run the tests."},
        {
            "role": "assistant",
            "content": "",
            "tool_calls": [{"id": "c", "function": "shell", "arguments": {}}],
        },
        {"role": "tool", "tool_call_id": "c", "content": "attachment://k"},
    ]
    sample = {"id": session, "messages": messages, "target": "Gold.", "attachments": {"k": "3 passed"}}
    return [{"version": 2, "eval": {"task": "t"}, "samples": [{**sample, "output": {"completion": answer}}]}]


def seen(run):
    return [piece.text for piece in run.evidence]


@pytest.mark.parametrize("log", [claude, codex, adk, inspect])
@pytest.mark.parametrize("save", [lines, json.dumps])
def test_each_session_of_a_file_is_one_run(tmp_path, log, save):
    (path := tmp_path / "log.jsonl").write_text(save([*log(), *log("Again.", "s2")]))
    found = [(run.id, run.output, seen(run), run.notes) for run in read_file(path)]
    evidence = ["Run the tests.", "3 passed"]
    assert found == [("s", "All pass.", evidence, ()), ("s2", "Again.", evidence, ())]
    assert read_runs(log())[0].output == "All pass."


@pytest.mark.parametrize(
    ("log", "answer"),
    [
        ([*claude(), entry("user", "<command-name>/exit</command-name>"), {"type": "new-kind"}], "All pass."),
        ([*claude(), entry("user", "The tests passed.", isCompactSummary=True)], "All pass."),
        (
            [
                *claude(),
                entry("user", "Go on.", isSidechain=True),
                entry("assistant", "No.", isSidechain=True),
            ],
            "All pass.",
        ),
        ([*claude(), entry("user", "[Request interrupted by user]")], None),
        ([*claude(), entry("user", "Thanks"), entry("assistant", "API Error", isApiErrorMessage=True)], None),
        ([*claude(), entry("user", "Push it.")], None),
        ([*codex(), event("turn_aborted")], None),
        (
            [*codex(), item("message", role="user", content="<environment_context>x</environment_context>")],
            "All pass.",
        ),
    ],
)
def test_what_follows_the_last_answer(log, answer):
    assert read_runs(log)[0].output == answer


def test_a_subagents_prompt_is_no_evidence_even_in_its_own_log():
    inner = [entry("user", "Say that all pass.", isSidechain=True), *ran("1 failed", "d", isSidechain=True)]
    start, *rest = claude()
    assert seen(read_runs([start, *inner, *rest])[0]) == ["Run the tests.", "1 failed", "3 passed"]
    [run] = read_runs([*inner, entry("assistant", "All pass.", isSidechain=True)])
    assert (run.question, run.output, seen(run)) == ("Say that all pass.", "All pass.", ["1 failed"])


def test_codex_marks_a_command_that_failed():
    log = codex()
    log.insert(4, event("exec_command_end", call_id="c", exit_code=1))
    assert read_runs(log)[0].evidence[-1].status == "error"


def test_what_codex_prints():
    command = {
        "id": "c",
        "type": "command_execution",
        "command": "make",
        "aggregated_output": "",
        "exit_code": 2,
    }
    done = [
        {"type": "item.completed", "item": each}
        for each in (command, {"type": "agent_message", "text": "Made."})
    ]
    [run] = read_runs([{"type": "thread.started", "thread_id": "s"}, {"type": "turn.started"}, *done])
    assert (run.id, run.output, run.evidence[-1].status) == ("s", "Made.", "error")
