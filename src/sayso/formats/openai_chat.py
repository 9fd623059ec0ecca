"""Reads OpenAI Chat Completions messages."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from pydantic import BaseModel

from sayso.formats.conversation import Event, Message, ToolCall, ToolResult, Unreadable
from sayso.gate.shapes import JsonText, Shape, Text, json_text, read_shape
from sayso.records.errors import InputError

_TEXT_BLOCKS = {"text": "text", "input_text": "text", "output_text": "text", "refusal": "refusal"}
_REASONING_BLOCKS = {"reasoning", "redacted_thinking", "thinking"}


class _Function(Shape):
    name: Text | None = None
    arguments: JsonText = ""
    input: JsonText = ""


class _Call(Shape):
    id: JsonText = ""
    function: _Function | None = None
    custom: _Function | None = None


class _Message(Shape):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: Any = None
    refusal: Text | None = None
    name: Text | None = None
    tool_call_id: JsonText = ""
    tool_calls: list[_Call] | None = None
    function_call: _Function | None = None


def read_events(messages: Sequence[object]) -> Iterator[Event]:
    """Yield what happened, in order. Raises `InputError`, naming the message and field at fault."""
    for position, raw in enumerate(messages):
        where = f"messages[{position}]"
        message = read_shape(_Message, raw.model_dump() if isinstance(raw, BaseModel) else raw, where)
        try:
            yield from _events(message, position)
        except ValueError as error:
            raise InputError(f"{where}.content {error}") from None


def _events(message: _Message, position: int) -> Iterator[Event]:
    role, content = message.role, message.content
    if role == "tool" or role == "function":
        # Logs often keep a result as the data that the tool returned, not as text.
        text, unreadable = _read_blocks(content) if _are_result_blocks(content) else (json_text(content), [])
        yield from unreadable
        yield ToolResult(message.tool_call_id.strip() or None, message.name, text)
        return

    text, unreadable = _read_content(content, role)
    if role != "assistant":
        yield from unreadable
        yield Message("user" if role == "user" else "system", text, position)
        return

    calls = [_call(call.id, call.function or call.custom) for call in message.tool_calls or ()]
    if message.function_call:
        calls.append(_call("", message.function_call))
    yield Message("assistant", text or message.refusal or "", position, calls_tools=bool(calls))
    yield from calls


def _call(call_id: str, function: _Function | None) -> ToolCall:
    function = function or _Function()
    return ToolCall(call_id.strip() or None, function.name, function.arguments or function.input or None)


def _read_content(content: object, role: str) -> tuple[str, list[Unreadable]]:
    if isinstance(content, list | tuple):
        # An answer's blocks are pieces of one text; anyone else's are separate.
        return _read_blocks(content, "" if role == "assistant" else "\n")
    if content is None or isinstance(content, str) or (role == "assistant" and isinstance(content, Mapping)):
        return json_text(content), []
    raise ValueError("must be a string, a list of blocks or null")


def _are_result_blocks(content: object) -> bool:
    def is_block(item: object) -> bool:
        if not isinstance(item, Mapping) or not isinstance(kind := item.get("type"), str):
            return False
        return kind in item or ("text" in item and kind in _TEXT_BLOCKS) or kind in ("image", "audio")

    return isinstance(content, list | tuple) and bool(content) and all(map(is_block, content))


def _read_blocks(blocks: Sequence[object], separator: str = "\n") -> tuple[str, list[Unreadable]]:
    texts, unreadable = [], []
    for block in blocks:
        if isinstance(block, str):
            texts.append(json_text(block))
        elif not isinstance(block, Mapping):
            raise ValueError("must hold blocks that are objects")
        elif (kind := json_text(block.get("type", "text"))) in _TEXT_BLOCKS:
            texts.append(json_text(block.get(_TEXT_BLOCKS[kind])))
        elif kind not in _REASONING_BLOCKS:
            unreadable.append(Unreadable(kind))
    return separator.join(texts), unreadable
