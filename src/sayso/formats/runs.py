"""Recognises an input by its shape and hands it to its reader."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic import StrictBool

from sayso.formats import openai_chat
from sayso.formats.conversation import Message, Turns, runs_of
from sayso.formats.native import read_native
from sayso.gate.gatekeeper import shorten
from sayso.gate.run import Run
from sayso.gate.shapes import Id, Shape, read_shape
from sayso.records.errors import InputError

_OUTPUT_KEYS = frozenset({"executor_output", "answer", "claim"})
_NATIVE_KEYS = _OUTPUT_KEYS | {"invocations", "documents", "evidence", "context"}
_EXPECTED = (
    'expected a transcript ("messages", or a list of messages), a run ("executor_output" or "answer", with '
    '"invocations" or "documents"), an answer row ("answer", "evidence") or a claim row ("claim", "evidence")'
)


class _Request(Shape):
    structured: StrictBool | None = None


class _Transcript(Shape):
    id: Id | None = None
    messages: list[Any]


def read_runs(obj: object, *, turns: Turns = "last", structured: bool = False) -> list[Run]:
    """Read a run, a transcript, an answer row or a claim row. Only `turns="all"` gives more than one run.

    Raises `InputError` for a wrong shape, naming the field. Missing or malformed output is left to the gate.
    """
    if turns not in ("last", "all"):
        raise InputError('turns must be "last" or "all"')
    row = {"messages": obj} if isinstance(obj, list | tuple) else obj
    if not isinstance(row, Mapping):
        raise InputError(f"found {'null' if obj is None else type(obj).__name__}; {_EXPECTED}")
    if "structured" in row:
        structured = read_shape(_Request, row).structured or structured

    if row.get("messages") is not None or ("messages" in row and _NATIVE_KEYS.isdisjoint(row)):
        runs = _read_transcript(row, turns, structured)
    elif not _NATIVE_KEYS.isdisjoint(row):
        runs = [read_native(row, structured=structured)]
    else:
        found = f"an object with the keys {shorten(', '.join(map(str, row)))}" if row else "an empty object"
        raise InputError(f"found {found}; {_EXPECTED}")
    # A reply that was recorded elsewhere is about the last answer alone.
    return [*runs[:-1], replace(runs[-1], verifier_output=row.get("verifier_output"))]


def _read_transcript(row: Mapping[str, Any], turns: Turns, structured: bool) -> list[Run]:
    transcript = read_shape(_Transcript, row)
    events = list(openai_chat.read_events(transcript.messages))
    if "executor_output" in row:
        # The output stands in for the last answer, so everything in the transcript came before it.
        events.append(Message("assistant", "", len(transcript.messages)))
        [run] = runs_of(events, transcript.id, "last")
        return [replace(run, output=row["executor_output"], form="structured")]
    runs = runs_of(events, transcript.id, turns)
    return [replace(run, form="structured") for run in runs] if structured else runs


def is_list_of_runs(value: object) -> bool:
    """Whether a JSON array holds several inputs, and not the messages of one transcript."""
    if not isinstance(value, list) or any(isinstance(item, dict) and "role" in item for item in value):
        return False
    return any(
        ("messages" in item or not _NATIVE_KEYS.isdisjoint(item))
        if isinstance(item, dict)
        else isinstance(item, list) and any(isinstance(message, dict) for message in item)
        for item in value
    )
