"""Recognises an input by its shape."""

from typing import Literal

from sayso.formats.nodes import Node
from sayso.formats.rows import eval_rows
from sayso.formats.sessions.registry import SESSION_FORMATS, session_format_of
from sayso.formats.traces.registry import TRACE_FORMATS, envelope_of, records_in
from sayso.formats.transcripts.reading import is_transcript
from sayso.formats.transcripts.registry import MESSAGE_FORMATS, is_message
from sayso.records.errors import InputError

Kind = Literal["sayso", "transcript", "export", "session", "ragas", "deepeval"]

_ANSWERS: dict[Kind, tuple[str, ...]] = {
    "sayso": ("executor_output", "answer", "claim"),
    "ragas": ("response", "answer", "user_input"),
    "deepeval": ("actual_output", "input", "turns"),
}
FORMATS = tuple(dict.fromkeys([*_ANSWERS, *MESSAGE_FORMATS, *TRACE_FORMATS, *SESSION_FORMATS]))
_ONLY_NATIVE = ("executor_output", "claim", "invocations", "documents", "evidence")


def check_format(format: object) -> None:
    """Raise `InputError` unless `format` is `None` or one of `FORMATS`."""
    if format is not None and format not in FORMATS:
        raise InputError(f"there is no format {format!r}: use {', '.join(FORMATS)}")


def is_list_of_runs(value: object) -> bool:
    """Whether a JSON array holds rows, and not the messages of one transcript."""
    if not isinstance(value, list):
        return False
    rows = [Node(item) for item in value if isinstance(item, dict)]
    if rows and kind_of(rows[0]) == "session":
        return True
    if any(row.has("role") or (is_message(row) and kind_of(row) is None) for row in rows):
        return False
    transcripts = (item for item in value if isinstance(item, list))
    return any(map(kind_of, rows)) or any(isinstance(each, dict) for item in transcripts for each in item)


def kind_of(row: Node, format: str | None = None) -> Kind | None:
    """Name the kind of input that a row is, or is a part of. `None` if it is none."""
    if format is not None:
        return _kind_as(row, format)
    if row.get("messages") is not None:
        return "transcript"
    if any(key in row.members for key in _ONLY_NATIVE):
        return "sayso"
    if session_format_of(row):
        return "session"
    if envelope_of(row):
        return "export"
    if eval_rows.is_deepeval(row):
        return "deepeval"
    if eval_rows.is_ragas(row):
        return "ragas"
    if "answer" in row.members:
        return "sayso"
    if not row.has("role") and any(records_in(row.members)):
        return "export"
    return "transcript" if is_transcript(row) else "sayso" if "context" in row.members else None


def _kind_as(row: Node, format: str) -> Kind | None:
    if format in SESSION_FORMATS and SESSION_FORMATS[format].recognises(row):
        return "session"
    if format in TRACE_FORMATS and any(records_in(row.members)):
        return "export"
    if format in MESSAGE_FORMATS:
        return "transcript" if is_transcript(row) else None
    return next((kind for kind, keys in _ANSWERS.items() if kind == format and row.has(*keys)), None)
