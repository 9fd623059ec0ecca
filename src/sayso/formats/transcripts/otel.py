"""Reads the messages of OpenTelemetry's GenAI convention."""

from collections.abc import Iterator

from sayso.formats.events import Event, ToolCall, ToolResult
from sayso.formats.json_values import members_of
from sayso.formats.nodes import Node
from sayso.formats.transcripts import openai_chat
from sayso.formats.transcripts.content import blocks_of, content_for, role_of
from sayso.formats.transcripts.pydantic_ai import OUTPUT_TOOL
from sayso.formats.transcripts.results import read_result

KEYS = f"parts {openai_chat.KEYS}"
_PART_KINDS = ("text", "tool_call", "tool_call_response", "reasoning", "thinking", "blob", "uri", "file")


def recognises(message: Node) -> bool:
    parts = message.get("parts")
    first = members_of(parts[0]) if isinstance(parts, list | tuple) and parts else None
    return first is not None and first.get("type") in _PART_KINDS


def read_message(message: Node, position: int) -> Iterator[Event]:
    """Yield what happened in one message of `gen_ai.input.messages` or `gen_ai.output.messages`."""
    if not message.has("parts"):
        yield from openai_chat.read_message(message, position)
        return
    role = "user" if message.get("role") == "tool" else role_of(message, "model")
    content, calls = content_for(role), list[ToolCall]()
    for part in blocks_of(message, "parts"):
        kind, call_id, tool = part.text("type"), part.name("id"), part.name("name")
        if kind.endswith("tool_call_response"):
            keys = ("response", "result", "server_tool_call_response")
            yield from read_result(part, *keys, call_id=call_id, tool=tool, has_returned=part.has(*keys))
        elif kind.endswith("tool_call"):
            arguments = part.text("arguments", "server_tool_call") or None
            call = ToolCall(call_id, tool, arguments, (tool or "").startswith(OUTPUT_TOOL))
            if kind == "tool_call" and not part.get("builtin"):
                calls.append(call)
            else:
                yield call
        else:
            content.add_block(part)
    if message.get("role") == "tool" and content.text:
        yield ToolResult(message.name("tool_call_id"), None, content.text)
    else:
        yield from content.events(role, position)
    yield from calls
