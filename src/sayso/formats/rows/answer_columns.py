"""Reads a table of answers: Sayso's own rows, transcripts, or a Ragas or DeepEval data set."""

from collections.abc import Collection
from typing import Any

from sayso.formats.files.columns import letters, nested_in, passages_in
from sayso.records import InputError

ANSWERS = frozenset({"answer", "claim", "response", "actual_output", "executor_output"})
_PASSAGES = frozenset({"evidence", "contexts", "retrieved_contexts", "retrieval_context"})
_WHOLE_RUNS = frozenset({"messages", "turns", "contents", "request", "resource_spans", "resource_logs"})
_CALLS = frozenset({"invocations", "documents", "tools_called"})
_TEXT_OR_MESSAGES = frozenset({"user_input", "input", "output", "context", "system"})
_OTHERS = frozenset(
    {"id", "question", "structured", "verifier_output", "instructions", "reference", "expected_output"}
)
_KEYS = {
    letters(key): key for key in ANSWERS | _PASSAGES | _WHOLE_RUNS | _CALLS | _TEXT_OR_MESSAGES | _OTHERS
}


class AnswerColumns:
    """The columns of `sayso check`."""

    expected = (
        "a column for the answer (answer, claim, response or actual_output) and one for the evidence "
        "(evidence, contexts, retrieved_contexts, retrieval_context or tools_called), or with messages"
    )

    def key_of(self, name: str) -> str | None:
        return _KEYS.get(letters(name))

    def is_header(self, keys: Collection[str | None]) -> bool:
        is_row = not ANSWERS.isdisjoint(keys) and not (_PASSAGES | _CALLS).isdisjoint(keys)
        return (
            is_row
            or not _WHOLE_RUNS.isdisjoint(keys)
            or "user_input" in keys
            or {"input", "output"} <= {*keys}
        )

    def read(self, cells: dict[str, Any], *, decimal_commas: bool) -> dict[str, Any]:
        given = {key: cell for key, cell in cells.items() if not is_blank(cell)}
        row = {
            key: _read_cell(key, cell, cells) if isinstance(cell, str) else cell
            for key, cell in given.items()
        }
        if ANSWERS.isdisjoint(row) and _WHOLE_RUNS.isdisjoint(row):
            # An empty answer is still this kind of row, and gets the verdict for missing output.
            row |= dict.fromkeys(sorted(ANSWERS.intersection(cells))[:1])
        if not any(key in row for key in _PASSAGES | _WHOLE_RUNS | _CALLS):
            row |= dict.fromkeys(_PASSAGES.intersection(cells))
        return row


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def nested_cell(key: str, cell: str) -> object:
    """Read a cell that can only hold a list or an object. Raises `InputError`."""
    if (value := nested_in(cell)) is None:
        raise InputError(f"{key} must hold a whole list or object, as JSON or as Python prints it")
    return value


def _read_cell(key: str, cell: str, others: Collection[str]) -> object:
    if key in _PASSAGES:
        if (listed := passages_in(cell, key)) is not None:
            return listed
        return cell if key == "retrieval_context" else [cell]  # DeepEval's reader splits it at bars.
    if key in _WHOLE_RUNS | _CALLS:
        return nested_cell(key, cell)
    if key == "verifier_output" or (key == "response" and "request" in others):
        return nested_in(cell) or cell
    if key in _TEXT_OR_MESSAGES:
        listed = value if isinstance(value := nested_in(cell), list) else None
        return listed if listed and all(isinstance(each, dict) for each in listed) else cell
    if key == "structured":
        return {"true": True, "false": False}.get(cell.strip().lower(), cell)
    return cell.strip() if key == "id" else cell
