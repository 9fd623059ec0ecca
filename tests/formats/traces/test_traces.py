"""One conversation in each convention and each envelope, and the traps of traces with several agents."""

import json
from datetime import UTC, datetime

import pytest

from sayso.batch.answers import AnswerJob
from sayso.formats import read_runs
from tests.formats.traces.test_otel import attributes

ASK, ANSWER = {"role": "user", "content": "Any lamps?"}, {"role": "assistant", "content": "4 left."}
CALL = {"role": "assistant", "tool_calls": [{"id": "c", "function": {"name": "stock", "arguments": "{}"}}]}
FOUND = "Lamps are on aisle 3."


def in_otel(kind, given, gave):
    operation = {"model": "chat", "tool": "execute_tool", "other": "invoke_agent"}.get(kind, kind)
    keys = {"tool": ("tool.call.arguments", "tool.call.result"), "retrieval": ("x", "retrieval.documents")}
    names = [f"gen_ai.{key}" for key in keys.get(kind, ("input.messages", "output.messages"))]
    return {"gen_ai.operation.name": operation, names[0]: as_text(given), names[1]: as_text(gave)}


def in_openinference(kind, given, gave):
    said = {"openinference.span.kind": {"model": "LLM", "tool": "TOOL", "retrieval": "RETRIEVER"}[kind]}
    if kind == "model":
        listed = {
            key: [
                {"message": {**each, "tool_calls": [{"tool_call": c} for c in each.get("tool_calls", [])]}}
                for each in value
            ]
            for key, value in (("input_messages", given), ("output_messages", gave))
        }
        return said | dotted("llm", listed)
    if kind == "retrieval":
        return said | dotted("retrieval.documents", [{"document": each} for each in gave])
    return said | {"input.value": as_text(given), "output.value": gave}


def in_openllmetry(kind, given, gave):
    if kind == "model":
        return dotted("gen_ai", {"prompt": given, "completion": gave})
    if kind == "tool":
        return dotted(
            "traceloop", {"span.kind": "tool", "entity.output": json.dumps({"output": gave, "kwargs": {}})}
        )
    return in_otel(kind, given, gave)


def in_google_adk(kind, given, gave):
    if kind == "retrieval":
        return in_otel(kind, given, gave)
    if kind == "tool":
        return dotted(
            "gcp.vertex.agent", {"llm_request": "{}", "tool_response": json.dumps({"result": gave})}
        )
    call = {"function_call": {"id": "c", "name": "stock"}}
    reply = {"role": "model", "parts": [call if gave == [CALL] else {"text": gave[0]["content"]}]}
    request = {"contents": [{"role": "user", "parts": [{"text": given[0]["content"]}]}]}
    return dotted(
        "gcp.vertex.agent", {"llm_request": as_text(request), "llm_response": as_text({"content": reply})}
    )


def in_mlflow(kind, given, gave):
    kind = {"model": "CHAT_MODEL", "tool": "TOOL", "retrieval": "RETRIEVER"}[kind]
    said = {"spanType": kind, "spanInputs": given, "spanOutputs": gave}
    return {f"mlflow.{key}": json.dumps(value) for key, value in said.items()}


def in_vercel(kind, given, gave):
    if kind == "retrieval":
        return in_otel(kind, given, gave)
    if kind == "tool":
        return dotted("ai.toolCall", {"name": "stock", "id": "c", "result": json.dumps(gave)})
    calls = json.dumps([{"toolCallId": "c", "toolName": "stock", "input": "{}"}])
    reply = {"toolCalls": calls} if gave == [CALL] else {"text": gave[0]["content"]}
    return dotted(
        "ai", {"operationId": "ai.streamText.doStream", "prompt.messages": as_text(given), "response": reply}
    )


def as_text(value):
    return value if isinstance(value, str) else json.dumps(value)


def dotted(prefix, value):
    members = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else None
    )
    if members is None:
        return {prefix: value}
    return {name: leaf for key, member in members for name, leaf in dotted(f"{prefix}.{key}", member).items()}


STEPS = [
    ("retrieval", "lamps", [{"content": FOUND}]),
    ("model", [ASK], [CALL]),
    ("tool", {}, "4 in stock"),
    ("model", [ASK], [ANSWER]),
]


def when(number):
    return datetime.fromtimestamp(1_700_000_000 + number, UTC).isoformat()


def flat(number, said, has_failed=False, **more):
    status = {"status_code": "ERROR" if has_failed else "OK"}
    ids = {"context": {"trace_id": "t", "span_id": f"s{number}"}, "start_time": when(number)}
    return {**ids, "name": "stock", "attributes": said, "status": status, **more}


def otlp(number, said, has_failed):
    ids = {"traceId": "t", "spanId": f"s{number}", "startTimeUnixNano": str(number + 1), "name": "stock"}
    return {**ids, "attributes": attributes(said), "status": {"code": 2 if has_failed else 0}}


def jaeger(number, said, has_failed):
    tags = [{"key": key, "value": value} for key, value in (said | {"error": has_failed}).items()]
    return {
        "traceID": "t",
        "spanID": f"s{number}",
        "operationName": "stock",
        "startTime": number + 1,
        "tags": tags,
    }


def frame_row(number, said, has_failed):
    ids = {
        "context.trace_id": "t",
        "context.span_id": f"s{number}",
        "start_time": number + 1,
        "name": "stock",
    }
    return {**ids, "status_code": "ERROR" if has_failed else "OK"} | {
        f"attributes.{k}": v for k, v in said.items()
    }


ENVELOPES = {
    "otlp": (otlp, lambda spans: {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}),
    "tempo": (
        otlp,
        lambda spans: {"batches": [{"resource": {}, "instrumentationLibrarySpans": [{"spans": spans}]}]},
    ),
    "jaeger": (jaeger, lambda spans: {"data": [{"traceID": "t", "spans": spans}]}),
    "list": (flat, list),
    "session": (flat, lambda spans: {"session_id": "s", "traces": [{"spans": spans}]}),
    "mlflow": (flat, lambda spans: {"info": {"trace_id": "t"}, "data": {"spans": spans}}),
    "frame": (frame_row, list),
}


def seen(run):
    return [(piece.tool, piece.text, piece.status) for piece in run.evidence]


def expected(status="ok"):
    return [(None, "Any lamps?", "ok"), (None, FOUND, "ok"), ("stock", "4 in stock", status)]


@pytest.mark.parametrize("envelope", ENVELOPES)
@pytest.mark.parametrize(
    "convention", [in_otel, in_openinference, in_openllmetry, in_google_adk, in_mlflow, in_vercel]
)
def test_every_convention_is_read_in_every_envelope(convention, envelope):
    span, wrap = ENVELOPES[envelope]
    for status in ("ok", "error"):
        spans = [
            span(n, convention(*step), step[0] == "tool" and status == "error")
            for n, step in enumerate(STEPS)
        ]
        [run] = read_runs(wrap(spans[::-1]))
        assert (run.id, run.output, seen(run), run.notes) == ("t", "4 left.", expected(status), ())


def observations():
    types = {"model": "GENERATION", "tool": "TOOL", "retrieval": "RETRIEVER"}
    return [
        {"id": n, "traceId": "t", "type": types[kind], "name": "stock", "startTime": when(n)}
        | {"input": json.dumps(as_text(given)), "output": as_text(gave)}
        for n, (kind, given, gave) in enumerate(STEPS)
    ]


def runs():
    types = {"model": "llm", "tool": "tool", "retrieval": "retriever"}
    for n, (kind, given, gave) in enumerate(STEPS):
        ids = {"id": n, "trace_id": "t", "dotted_order": "x"}
        yield ids | {
            "run_type": types[kind],
            "name": "stock",
            "start_time": when(n),
            "inputs": {"input": given},
        }
        yield ids | {"run_type": None, "inputs": None, "outputs": {"output": gave}}


def lines(rows):
    return "\n".join(map(json.dumps, rows))


def read_file(path, **options):
    rows = list(AnswerJob(verifier="rules", timeout_ms=1, **options).read([str(path)]))
    assert [row.error for row in rows] == [None] * len(rows)
    return [row.value for row in rows]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"trace": {"id": "t"}, "observations": observations()}, indent=1),
        json.dumps({"id": "t", "timestamp": when(0), "observations": observations()}),
        json.dumps({"data": observations(), "meta": {}}),
        lines(observations()),
        lines(runs()),
        json.dumps(list(runs())),
        json.dumps({"id": "t", "run_type": "chain", "child_runs": list(runs())}),
        "".join(json.dumps(flat(n, in_otel(*step)), indent=2) + "\n" for n, step in enumerate(STEPS)),
    ],
    ids=range(8),
)
def test_a_trace_is_put_together_however_it_was_saved(tmp_path, content):
    (path := tmp_path / "trace.json").write_text(content)
    [run] = read_file(path)
    assert (run.id, run.output, seen(run)) == ("t", "4 left.", expected())


def step(start, end, kind, given, gave, parent=None, **more):
    return flat(
        start, in_otel(kind, given, gave), end_time=when(end), parent_id=parent and f"s{parent}", **more
    )


def say(role, text):
    return {"role": role, "content": text}


GUESS = "The lamps were all sold last week."


@pytest.mark.parametrize("parent", [2, 9])
def test_a_subagents_prompt_is_no_evidence_and_its_tools_results_are(parent):
    prompt = [say("system", "Sold out."), say("user", GUESS)]
    inner = [
        step(3, 4, "model", prompt, [say("assistant", "Yes.")], parent),
        step(4, 5, "tool", {"n": 1}, "none", parent),
    ]
    spans = [step(1, 2, "model", [ASK], [CALL]), step(2, 6, "tool", {}, "Yes."), *inner]
    [run] = read_runs([*spans, step(7, 8, "model", [ASK], [ANSWER])])
    assert [piece.text for piece in run.evidence] == ["Any lamps?", "Yes.", "none"]
    assert read_runs(spans)[0].output is None


def test_a_subagents_prompt_leaves_the_arguments_of_its_call():
    inner = step(3, 4, "model", [say("user", GUESS)], [say("assistant", "Yes.")], 2)
    tool = step(2, 6, "tool", {"ask": GUESS, "to": "editor"}, "Yes.")
    [run] = read_runs([tool, inner, step(7, 8, "model", [ASK], [ANSWER])])
    assert run.evidence[-1].arguments == '{"to": "editor"}'


def test_one_stages_words_and_instructions_are_no_evidence_for_the_next():
    first = step(1, 2, "model", [say("system", "Guess."), ASK], [say("assistant", GUESS)])
    second = step(
        3, 4, "model", [say("system", "Polish."), say("user", f"Research notes:\n{GUESS}")], [ANSWER]
    )
    [run] = read_runs([first, second])
    assert (run.output, run.evidence[0].text) == ("4 left.", "Polish.")
    assert not any("sold" in piece.text for piece in run.evidence)


def test_the_traces_own_output_tells_the_answer_from_a_later_side_call():
    title = step(4, 5, "model", [say("user", "Write a title.")], [say("assistant", "Lamps")], 1)
    spans = [step(2, 3, "model", [ASK], [ANSWER], 1), title]
    assert read_runs([step(1, 6, "other", [ASK], [ANSWER]), *spans])[0].output == "4 left."
    [run] = read_runs([step(1, 6, "other", [ASK], [say("assistant", "Other.")]), *spans])
    assert (run.output, "own output" in run.notes[-1]) == ("Lamps", True)


def test_a_failed_last_call_or_agent_has_no_answer():
    earlier = step(2, 3, "model", [ASK], [ANSWER], 1)
    assert read_runs([earlier, step(4, 5, "model", [ASK], [ANSWER], has_failed=True)])[0].output is None
    assert read_runs([step(1, 6, "other", [ASK], "", has_failed=True), earlier])[0].output is None


def test_a_call_that_two_libraries_recorded_counts_once():
    spans = [step(1, 4, "model", [ASK], [CALL]), step(2, 3, "model", [ASK], [CALL], 1)]
    spans += [
        step(5, 8, "tool", {}, "4"),
        step(6, 7, "tool", {}, "4", 5),
        step(9, 10, "model", [ASK], [ANSWER]),
    ]
    [run] = read_runs(spans)
    assert (seen(run)[1:], run.notes) == ([("stock", "4", "ok")], ())


def test_a_tools_span_with_no_recorded_result_shows_nothing():
    tool = flat(2, {"gen_ai.operation.name": "execute_tool"})
    [run] = read_runs([step(1, 2, "model", [ASK], [CALL]), tool, step(3, 4, "model", [ASK], [ANSWER])])
    assert (len(run.evidence), run.notes[-1].endswith("not evidence: stock.")) == (1, True)


def test_real_exports_give_their_answer_with_its_tool_results(shared):
    for case in map(json.loads, (shared / "exports/expected.jsonl").read_bytes().splitlines()):
        turns = "all" if "several turns" in case.get("note", "") else "last"
        found = read_file(shared / "exports" / case["file"], turns=turns)
        [run] = [run for run in found if case["answer_has"] in (run.output or "")]
        results = [piece.text for piece in run.evidence if piece.kind in ("invocation", "document")]
        assert any(case["evidence_has"] in text for text in results), case["file"]
