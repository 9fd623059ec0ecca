"""Hands an input to the reader of its kind."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import StrictBool

from sayso.formats.conversation.turns import Turns, run_after, run_of_draft, runs_of
from sayso.formats.events import Message
from sayso.formats.json_values import members_of
from sayso.formats.kinds import Kind, check_format, kind_of
from sayso.formats.limits import Limits, check_nesting, check_runs
from sayso.formats.nodes import Node
from sayso.formats.rows import eval_rows
from sayso.formats.rows.native import read_native
from sayso.formats.sessions.registry import session_format_of
from sayso.formats.traces.reading import NO_GEN_AI, read_trace, traces_of
from sayso.formats.traces.registry import spans_in
from sayso.formats.traces.spans import Span
from sayso.formats.transcripts.reading import read_transcript
from sayso.formats.transcripts.registry import is_message
from sayso.gate.gatekeeper import shorten
from sayso.gate.metadata import metadata_in
from sayso.gate.run import Run
from sayso.gate.shapes import Id, Shape, read_shape
from sayso.records.errors import InputError

_EXPECTED = (
    'expected a transcript ("messages", "input", "contents" or a list of messages), a trace export, an '
    'agent\'s log, a run ("executor_output" or "answer", with "invocations" or "documents"), an answer '
    'row ("answer", "evidence"), a claim row ("claim", "evidence"), a Ragas row ("user_input", "response") '
    'or a DeepEval row ("input", "actual_output")'
)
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
    """Read a run, a transcript, a trace export, an agent's log or a row, as JSON or as an SDK's own objects.

    There is one run, or one for each trace of an export and, with `turns="all"`, each assistant turn.
    `format`, one of `FORMATS`, overrides recognition by shape. Raises `InputError` for a wrong shape, naming
    the field, and for input past `limits`. Missing or malformed output is left to the gate.
    """
    if turns not in ("last", "all"):
        raise InputError('turns must be "last" or "all"')
    check_format(format)
    obj = _history_of(obj)
    kind, row, records = _sorted_out(obj, format)
    request, limits = read_shape(_Request, row.members), limits or Limits()
    structured = request.structured or structured
    if kind != "export":  # OTLP spends four levels on each of a value's own, which count once it is read.
        check_nesting(obj if isinstance(obj, list) else row.members, limits)

    if kind == "sayso":
        runs = [read_native(row.members, structured=structured)]
    elif kind == "export":
        runs = _read_export(records, request.id, turns, structured)
    elif kind == "session":
        runs = _read_session(records, turns, structured)
    elif kind == "transcript" and "executor_output" in row.members:
        run = run_after(
            read_transcript(row, format), Message("assistant", "", 0), request.id, structured=True
        )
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
    if metadata := metadata_in(row.members):
        runs = [replace(run, metadata=metadata) for run in runs]
    # A reply that was recorded elsewhere is about the last answer alone.
    return [*runs[:-1], replace(runs[-1], verifier_output=row.members.get("verifier_output"))]


def read_draft(
    messages: Sequence[object], draft: str, *, format: str, system: str = "", structured: bool = False
) -> Run:
    """Read the run of a draft that a framework hands over beside its history, which may end with it."""
    events = read_transcript(Node({"messages": messages, "system": system}), format)
    return run_of_draft(events, draft, structured=structured)


def read_run_so_far(obj: object, *, format: str | None, structured: bool, limits: Limits) -> Run:
    """Read the run of an answer that is still to be written: a transcript, or a run without its answer."""
    check_format(format)
    obj = _history_of(obj)
    kind, row, _ = _sorted_out(obj, format)
    request, unwritten = read_shape(_Request, row.members), "…"
    structured = request.structured or structured
    if kind == "transcript":
        check_nesting(obj if isinstance(obj, list) else row.members, limits)
        run = run_after(
            read_transcript(row, format),
            Message("assistant", unwritten, 0),
            request.id,
            structured=structured,
        )
        check_runs([run], limits)
    else:
        whole = {**row.members, "answer": unwritten}
        run = read_runs(whole, structured=structured, format=format, limits=limits)[-1]
    return replace(run, output=None, metadata=metadata_in(row.members))


def _history_of(obj: Any) -> Any:
    """The results of pydantic-ai and of the Agents SDK give their history through a method."""
    for method in ("all_messages", "to_input_list"):
        if callable(history := getattr(obj, method, None)):
            return history()
    return obj


def _sorted_out(obj: Any, format: str | None) -> tuple[Kind | None, Node, Sequence[Any]]:
    """Return the kind of input, its row, and the records of an export or a session."""
    if isinstance(obj, list | tuple):
        first = obj[0] if obj else None
        if isinstance(first, Span):
            return "export", Node({}), obj
        if isinstance(first, Mapping) and (kind := kind_of(Node(first), format)) in ("export", "session"):
            return kind, Node({}), obj
        obj = {"messages": obj}
    members = members_of(obj)
    if members is None:
        raise InputError(f"found {'null' if obj is None else type(obj).__name__}; {_EXPECTED}")
    row = Node(members if isinstance(members, dict) else dict(members))
    return kind_of(row, format), row, [row.members]


def _unknown_shape(row: Node, format: str | None) -> InputError:
    keys: Mapping[Any, Any] = row.members
    found = f"an object with the keys {shorten(', '.join(map(str, keys)))}" if keys else "an empty object"
    if format:
        found += f", which is not in the format {format}"
    return InputError(f"found {found}; {_EXPECTED}{_LONE_MESSAGE if is_message(row) else ''}")


def _read_export(records: Sequence[Any], row_id: str | None, turns: Turns, structured: bool) -> list[Run]:
    traces = traces_of(
        span for each in records for span in ([each] if isinstance(each, Span) else spans_in(each))
    )
    if not traces:
        raise InputError(NO_GEN_AI)
    runs = []
    for trace_id, steps in traces:
        run_id = (row_id if len(traces) == 1 else None) or trace_id or None
        try:
            runs += runs_of(read_trace(steps), run_id, turns, structured=structured)
        except InputError as error:
            # One trace's fault must not cost the others their verdicts.
            runs.append(Run(id=run_id, notes=(f"The trace cannot be read: {error}.",)))
    return runs


def _read_session(records: Sequence[Any], turns: Turns, structured: bool) -> list[Run]:
    nodes = [Node(each, f"lines[{index}]" if len(records) > 1 else "") for index, each in enumerate(records)]
    format = session_format_of(nodes[0])
    conversations = format.read_log(nodes) if format else ()
    return [
        run for name, events in conversations for run in runs_of(events, name, turns, structured=structured)
    ]
