"""Reads Ragas and DeepEval rows. Their gold answers and gold contexts are never read."""

import json
import re
from collections.abc import Iterator
from typing import Any

from sayso.formats.events import Event, Message, Passage, ToolCall
from sayso.formats.nodes import Node
from sayso.formats.transcripts import langchain
from sayso.formats.transcripts.content import role_of
from sayso.formats.transcripts.results import read_result
from sayso.formats.unread import OF_ANY_ROW, key_set, unread_keys

_RAGAS_KEYS = OF_ANY_ROW | key_set(
    "user_input question retrieved_contexts contexts response answer rubrics reference_tool_calls "
    "reference_topics retrieved_context_ids reference_context_ids"
)
_DEEPEVAL_KEYS = OF_ANY_ROW | key_set(
    "input actual_output retrieval_context tools_called turns context name comments additional_metadata "
    "scenario expected_outcome user_description chatbot_role"
)
_TABLE_RULE = re.compile(r"\| ?:?---")
_SOURCE_MARK = re.compile(r"deepeval_source=(.*?),deepeval_context=")


def is_ragas(row: Node) -> bool:
    return row.has("user_input", "retrieved_contexts", "contexts") or (
        row.has("response") and row.has("reference", "reference_contexts")
    )


def is_deepeval(row: Node) -> bool:
    turns = row.get("turns")
    is_conversation = isinstance(turns, list) and any(isinstance(t, dict) and "role" in t for t in turns)
    return is_conversation or row.has("actual_output", "retrieval_context", "expected_output")


def read_ragas(row: Node) -> Iterator[Event]:
    """Read a single-turn row of any version, or a multi-turn one."""
    yield from unread_keys(row, _RAGAS_KEYS)
    yield from _passages(row.items(_first(row, "retrieved_contexts", "contexts")), row)
    if isinstance(row.get("user_input"), list | tuple):
        messages = list(row.children("user_input"))
        for position, message in enumerate(messages):
            yield from langchain.read_message(message, position)
        if row.get("response") is not None:
            yield Message("assistant", _answer(row, "response"), len(messages))
    else:
        yield Message("user", row.text("user_input", "question"), 0)
        yield Message("assistant", _answer(row, _first(row, "response", "answer")), 1)


def read_deepeval(row: Node) -> Iterator[Event]:
    """Read a test case or golden, or a conversational one."""
    yield from unread_keys(row, _DEEPEVAL_KEYS)
    if row.get("turns") is None:
        yield Message("user", row.text("input"), 0)
        yield from _seen(row)
        yield Message("assistant", _answer(row, "actual_output"), 1)
    for position, turn in enumerate(row.children("turns")):
        if seen := list(_seen(turn)):
            yield Message("user", "", position)
            yield from seen
        yield Message(role_of(turn), turn.text("content"), position)


def _first(row: Node, *keys: str) -> str:
    return next((key for key in keys if row.get(key) is not None), keys[0])


def _answer(row: Node, key: str) -> str:
    if isinstance(row.get(key), bool | int | float):
        raise row.fault(key, "must be a string")
    return row.text(key)


def _passages(contexts: list[Any], row: Node) -> Iterator[Passage]:
    for context in contexts:
        text = Node({"contexts": context}, row.where).text("contexts")
        mark = _SOURCE_MARK.match(text)
        yield Passage(text[mark.end() :], mark[1]) if mark else Passage(text)


def _seen(row: Node) -> Iterator[Event]:
    contexts = _unflattened(row.get("retrieval_context"))
    if isinstance(contexts, str):
        # Splitting would cut every cell of a table from its row.
        contexts = [contexts] if _TABLE_RULE.search(contexts) else list(filter(None, contexts.split("|")))
    lists = Node(
        {"retrieval_context": contexts, "tools_called": _unflattened(row.get("tools_called"))}, row.where
    )
    yield from _passages(lists.items("retrieval_context"), row)
    for call in lists.children("tools_called"):
        yield ToolCall(None, call.name("name"), call.text("input_parameters") or None)
        yield from read_result(call, "output", call_id=None, tool=call.name("name"))


def _unflattened(cell: object) -> object:
    """DeepEval writes some lists as JSON text."""
    if not isinstance(cell, str):
        return cell
    try:
        listed = json.loads(cell or "[]")
    except (ValueError, RecursionError):
        return cell
    return listed if isinstance(listed, list) else cell
