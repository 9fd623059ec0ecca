"""Recognises an input by its shape and hands it to its reader."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import StrictBool

from sayso.formats.conversation.events import Event, Message
from sayso.formats.conversation.turns import Turns, runs_of
from sayso.formats.json_values import members_of
from sayso.formats.limits import Limits, check_nesting, check_runs
from sayso.formats.nodes import Node
from sayso.formats.rows import eval_rows
from sayso.formats.rows.native import read_native
from sayso.formats.traces import otel
from sayso.formats.traces.otlp import read_traces
from sayso.formats.transcripts.reading import READERS, is_message, is_transcript, read_transcript
from sayso.gate.gatekeeper import shorten
from sayso.gate.run import Run
from sayso.gate.shapes import Id, Shape, read_shape
from sayso.records.errors import InputError

FORMATS = ("sayso", *READERS, "ragas", "deepeval")
_ONLY_NATIVE = ("executor_output", "claim", "invocations", "documents", "evidence")
_EXPORTS = ("resource_spans", "resource_logs")
_EXPECTED = (
    'expected a transcript ("messages", "input", "contents" or a list of messages), an OpenTelemetry export '
    '("resourceSpans"), a run ("executor_output" or "answer", with "invocations" or "documents"), an answer '
    'row ("answer", "evidence"), a claim row ("claim", "evidence"), a Ragas row ("user_input", "response") '
    'or a DeepEval row ("input", "actual_output")'
)
NO_GEN_AI = "found an OpenTelemetry export with no GenAI span; expected gen_ai.* attributes"
_LONE_MESSAGE = ". This looks like one message: put all of a conversation's messages in one list"


class _Request(Shape):
    id: Id | None = None
    structured: StrictBool | None = None


def read_runs(
    obj: object,
    *,
    turns: Turns = "last",
    structured: bool = False,
    format: str | None = None,
    limits: Limits | None = None,
) -> list[Run]:
    """Read a run, a transcript, a trace export or a row, as JSON values or as an SDK's own objects.

    There is one run, or one for each trace of an export and, with `turns="all"`, each assistant turn.
    `format`, one of `FORMATS`, overrides recognition by shape. Raises `InputError` for a wrong shape, naming
    the field, and for input past `limits`. Missing or malformed output is left to the gate.
    """
    if turns not in ("last", "all"):
        raise InputError('turns must be "last" or "all"')
    check_format(format)
    row = _as_row(obj)
    request = read_shape(_Request, row.members)
    structured = request.structured or structured
    kind, limits = kind_of(row, format), limits or Limits()
    if kind != "export":  # OTLP spends four levels on each of a value's own, which count once it is read.
        check_nesting(obj if isinstance(obj, list) else row.members, limits)

    if kind == "sayso":
        runs = [read_native(row.members, structured=structured)]
    elif kind == "export":
        runs = _read_export(row, turns, structured)
    elif kind == "transcript" and "executor_output" in row.members:
        run = _run_after(read_transcript(row, format), "", request.id, structured=True)
        runs = [replace(run, output=row.members["executor_output"])]
    elif kind == "transcript":
        runs = runs_of(read_transcript(row, format), request.id, turns, structured=structured)
    elif kind is not None:
        events = eval_rows.read_ragas(row) if kind == "ragas" else eval_rows.read_deepeval(row)
        is_dialogue = row.has("turns") or isinstance(row.get("user_input"), list | tuple)
        runs = runs_of(events, request.id, turns if is_dialogue else "last", structured=structured)
    else:
        raise _unknown_shape(row, format)
    check_runs(runs, limits)
    # A reply that was recorded elsewhere is about the last answer alone.
    return [*runs[:-1], replace(runs[-1], verifier_output=row.members.get("verifier_output"))]


def read_draft(
    messages: Sequence[object], draft: str, *, format: str, system: str = "", structured: bool = False
) -> Run:
    """Read the run of a draft that a framework hands over beside its history, which may end with it."""
    events = list(read_transcript(Node({"messages": messages, "system": system}), format))
    last = events[-1] if events else None
    if isinstance(last, Message) and last.role == "assistant":
        if last.text == draft:
            return runs_of(events, None, "last", structured=structured)[0]
        events.pop()
    return _run_after(events, draft, None, structured=structured)


def read_run_so_far(obj: object, *, format: str | None, structured: bool, limits: Limits) -> Run:
    """Read the run of an answer that is still to be written: a transcript, or a run without its answer."""
    check_format(format)
    row = _as_row(obj)
    request, unwritten = read_shape(_Request, row.members), "…"
    structured = request.structured or structured
    if kind_of(row, format) == "transcript":
        check_nesting(obj if isinstance(obj, list) else row.members, limits)
        run = _run_after(read_transcript(row, format), unwritten, request.id, structured=structured)
        check_runs([run], limits)
    else:
        whole = {**row.members, "answer": unwritten}
        run = read_runs(whole, structured=structured, format=format, limits=limits)[-1]
    return replace(run, output=None)


def check_format(format: object) -> None:
    """Raise `InputError` unless `format` is `None` or one of `FORMATS`."""
    if format is not None and format not in FORMATS:
        raise InputError(f"there is no format {format!r}: use {', '.join(FORMATS)}")


def is_list_of_runs(value: object) -> bool:
    """Whether a JSON array holds several inputs, and not the messages of one transcript."""
    if not isinstance(value, list):
        return False
    rows = [Node(item) for item in value if isinstance(item, dict)]
    if any(row.has("role") or (is_message(row) and kind_of(row) is None) for row in rows):
        return False
    transcripts = (item for item in value if isinstance(item, list))
    return any(map(kind_of, rows)) or any(isinstance(each, dict) for item in transcripts for each in item)


def _as_row(obj: Any) -> Node:
    # The results of pydantic-ai and of the Agents SDK give their history through a method.
    for method in ("all_messages", "to_input_list"):
        if callable(history := getattr(obj, method, None)):
            obj = history()
    if isinstance(obj, list | tuple):
        return Node({"messages": obj})
    members = members_of(obj)
    if members is None:
        raise InputError(f"found {'null' if obj is None else type(obj).__name__}; {_EXPECTED}")
    return Node(members if isinstance(members, dict) else dict(members))


def kind_of(row: Node, format: str | None = None) -> str | None:
    """Name the kind of input that a row is, or `None` if it is none."""
    if format is not None:
        return _kind_as(row, format)
    if row.get("messages") is not None:
        return "transcript"
    if any(key in row.members for key in _ONLY_NATIVE):
        return "sayso"
    if row.has(*_EXPORTS):
        return "export"
    if eval_rows.is_deepeval(row):
        return "deepeval"
    if eval_rows.is_ragas(row):
        return "ragas"
    if "answer" in row.members or "context" in row.members:
        return "sayso"
    return "transcript" if is_transcript(row) else None


def _kind_as(row: Node, format: str) -> str | None:
    if format == "otel" and row.has(*_EXPORTS):
        return "export"
    if format in READERS:
        return "transcript" if is_transcript(row) else None
    answers = {
        "sayso": ("executor_output", "answer", "claim"),
        "ragas": ("response", "answer", "user_input"),
        "deepeval": ("actual_output", "input", "turns"),
    }
    return format if row.has(*answers[format]) else None


def _unknown_shape(row: Node, format: str | None) -> InputError:
    keys: Mapping[Any, Any] = row.members
    found = f"an object with the keys {shorten(', '.join(map(str, keys)))}" if keys else "an empty object"
    if format:
        found += f", which is not in the format {format}"
    return InputError(f"found {found}; {_EXPECTED}{_LONE_MESSAGE if is_message(row) else ''}")


def _read_export(export: Node, turns: Turns, structured: bool) -> list[Run]:
    runs = []
    for trace_id, spans in read_traces(export):
        try:
            runs += runs_of(otel.read_trace(spans), trace_id or None, turns, structured=structured)
        except InputError as error:
            # One trace's fault must not cost the others their verdicts.
            runs.append(Run(id=trace_id or None, notes=(f"The trace cannot be read: {error}.",)))
    if not runs:
        raise InputError(NO_GEN_AI)
    return runs


def _run_after(events: Iterable[Event], answer: str, run_id: str | None, *, structured: bool) -> Run:
    """The run of an answer that everything in `events` came before."""
    return runs_of([*events, Message("assistant", answer, 0)], run_id, "last", structured=structured)[0]
