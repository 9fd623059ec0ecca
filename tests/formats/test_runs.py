import json
import re

import pytest

from sayso import InputError
from sayso.formats import read_runs
from sayso.gate.retry import RETRY_OPENING
from sayso.text.data import parse_data


def say(role, content, **more):
    return {"role": role, "content": content, **more}


def calls(*ids, text=None):
    listed = [{"id": name, "function": {"name": "stock", "arguments": f"#{i}"}} for i, name in enumerate(ids)]
    return say("assistant", text, tool_calls=listed)


def result(name, content):
    return say("tool", content, tool_call_id=name)


def seen(run):
    return [(piece.id, piece.text) for piece in run.evidence]


TRANSCRIPT = [
    say("developer", "Be kind."),
    say("user", "I am Ada."),
    say("assistant", "Hello Ada."),
    say("user", [{"type": "text", "text": "Any lamps?"}]),
    calls("a", text="Let me look."),
    result("a", "4 left"),
    say("assistant", [{"type": "text", "text": "There are "}, {"type": "text", "text": "4."}]),
    say("user", "Buy one."),
    calls("b"),
    result("b", "bought"),
]


def test_evidence_is_what_came_before_the_last_answer():
    [run] = read_runs({"id": 7, "messages": [*TRANSCRIPT[:7], say("user", "Thanks!")], "question": "ignored"})
    assert (run.id, run.output, run.question) == ("7", "There are 4.", "Any lamps?")
    assert seen(run) == [("system", "Be kind."), ("user", "I am Ada.\n\nAny lamps?"), ("a", "4 left")]
    assert run.notes == ("The transcript has other assistant text that was not checked (2 other messages).",)


def test_every_turn_has_only_its_own_past():
    runs = read_runs({"id": "t", "messages": TRANSCRIPT}, turns="all")
    assert [(run.id, run.output, len(run.evidence)) for run in runs] == [
        ("t#2", "Hello Ada.", 2),
        ("t#4", "Let me look.", 2),
        ("t#6", "There are 4.", 3),
        ("t#9", None, 4),
    ]


@pytest.mark.parametrize("turns", ["last", "all"])
@pytest.mark.parametrize("messages", [[], [say("user", "Hi"), calls("a"), result("a", "4")]])
def test_a_transcript_without_an_answer_has_missing_output(messages, turns):
    assert [run.output for run in read_runs(messages, turns=turns)] == [None]


def test_a_blank_last_answer_is_not_replaced_by_an_earlier_one():
    assert read_runs([say("assistant", "Hi"), say("user", "Well?"), say("assistant", None)])[0].output == ""


def test_a_refusal_is_the_answer():
    assert read_runs([say("assistant", None, refusal="I can't.")])[0].output == "I can't."


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        ([calls("a", "b"), result("b", "B"), result("a", "A")], [("a", "#0", "A"), ("b", "#1", "B")]),
        (
            [calls("a"), result("a", "1"), calls("a"), result("a", "2")],
            [("a#1", "#0", "1"), ("a", "#0", "2")],
        ),
        ([calls("a", "a"), result("a", "1"), result("a", "2")], [("a#1", "#0", "1"), ("a", "#1", "2")]),
        ([calls("a"), calls("a"), result("a", "2")], [("a", "#0", "2")]),
        (
            [calls(None, None), result(None, "1"), result(None, "2")],
            [("call_1", "#0", "1"), ("call_2", "#1", "2")],
        ),
        ([result("z", {"n": 4})], [("z", None, '{"n": 4}')]),
        ([result("z", [{"type": "lamp", "n": 4}])], [("z", None, '[{"type": "lamp", "n": 4}]')]),
        ([result("z", [{"type": "text", "text": "4"}])], [("z", None, "4")]),
        (
            [
                say("assistant", None, function_call={"name": "f", "arguments": "{"}),
                say("function", "4", name="f"),
            ],
            [("call_1", "{", "4")],
        ),
        (
            [
                say("assistant", None, tool_calls=[{"id": "a", "custom": {"name": "f", "input": "q"}}]),
                result("a", "4"),
            ],
            [("a", "q", "4")],
        ),
    ],
)
def test_each_call_keeps_its_own_result(messages, expected):
    [run] = read_runs([*messages, say("assistant", "Done.")])
    assert [(piece.id, piece.arguments, piece.text) for piece in run.evidence] == expected


@pytest.mark.parametrize(
    "text",
    [
        "Error: no such flight",
        " ERROR 404: gone",
        "Error executing tool stock: down",
        "An error occurred while running the tool.",
        "requests.ConnectionError: refused",
        "Traceback (most recent call last):\n...",
        '{"error": {"code": 500}}',
        '{"ok": false, "error": "denied", "data": null}',
        '{"status": "error", "message": "down"}',
        "{'error': 'down'}",
    ],
)
def test_errors_are_recognised(text):
    assert read_runs([result("a", text)])[0].evidence[0].status == "error"


def test_a_call_with_no_result_is_not_evidence_and_is_named():
    calls = [{"id": name, "function": {"name": name, "arguments": "{}"}} for name in ("pay", "log", "snap")]
    picture = [{"type": "image_url", "image_url": {"url": "data:"}}]
    results = [result("log", ""), result("snap", picture)]
    [run] = read_runs([say("assistant", None, tool_calls=calls), *results, say("assistant", "Paid.")])
    assert [piece.id for piece in run.evidence] == ["log"]
    assert any(note.endswith("not evidence: pay, snap.") for note in run.notes)


def test_a_native_call_with_no_result_is_not_evidence():
    calls = [{"id": "a", "tool": "pay"}, {"id": "b", "tool": "log", "result": ""}]
    calls += [{"id": "c", "tool": "pay", "result": None}, {"id": "d", "tool": "pay", "status": "ok"}]
    [run] = read_runs({"invocations": calls, "answer": "Paid."})
    assert [piece.id for piece in run.evidence] == ["b"]
    assert run.notes[0].endswith("not evidence: pay.")


def test_retry_feedback_is_no_evidence_and_an_image_is_named():
    picture = [{"type": "text", "text": "See?"}, {"type": "image_url", "image_url": {}}]
    [run] = read_runs(
        [say("user", picture), say("user", f"{RETRY_OPENING} It is red."), say("assistant", "Red.")]
    )
    assert (seen(run), run.question) == ([("user", "See?")], "See?")
    assert "image_url" in run.notes[0]


def test_structured_output_in_a_transcript():
    assert read_runs(TRANSCRIPT, structured=True)[0].form == "structured"
    [run] = read_runs({"messages": TRANSCRIPT, "executor_output": None})
    assert (run.form, run.output, run.evidence[-1].id) == ("structured", None, "b")


def test_rows():
    [run] = read_runs({"claim": "Is it? Yes.", "evidence": ["a", {"n": 1}], "label": "x"})
    assert (run.form, seen(run)) == ("claim", [("1", "a"), ("2", '{"n": 1}')])
    [run] = read_runs({"answer": "a", "context": [{"role": "assistant", "text": "I said so."}]})
    assert (run.form, run.evidence) == ("prose", ())


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (3, "found int; expected a transcript"),
        ({"respons": "a"}, "found an object with the keys respons"),
        ({"answer": ["a"]}, "answer must be a string"),
        ({"answer": "a", "evidence": "b"}, "evidence must be a list"),
        ({"claim": "a", "evidence": ["b", None]}, "evidence[1] must be a string"),
        ({"answer": "a", "invocations": [{"result": 1}]}, "invocations[0].id is missing"),
        ({"answer": "a", "invocations": [{"id": "a", "status": "meh"}]}, "invocations[0].status must be"),
        ({"answer": "a", "documents": ["b"]}, "documents[0] must be an object"),
        ({"answer": "a", "structured": "yes"}, "structured must be true or false"),
        ({"messages": "hi"}, "messages must be a list"),
        ([{"content": "hi"}], "messages[0].role is missing"),
        ([say("user", 3)], "messages[0].content must be a string"),
        ([say("assistant", None, tool_calls=[3])], "messages[0].tool_calls[0] must be an object"),
    ],
)
def test_a_wrong_shape_names_its_field(row, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_runs(row)


def test_real_transcripts_keep_every_result_before_the_answer(shared):
    for path in shared.glob("data/transcripts-*.jsonl"):
        for row in map(json.loads, path.read_bytes().splitlines()[::10]):
            messages = row["messages"]
            answers = [
                i for i, m in enumerate(messages) if m["role"] == "assistant" and not m.get("tool_calls")
            ]
            [run] = read_runs(messages[: answers[-1] + 1])
            results = [m["content"] for m in messages[: answers[-1]] if m["role"] == "tool"]
            invocations = [piece for piece in run.evidence if piece.kind == "invocation"]
            assert [parse_data(piece.text) for piece in invocations] == list(map(parse_data, results))
            assert all(piece.status == "error" for piece in invocations if piece.text.startswith("Error:"))
