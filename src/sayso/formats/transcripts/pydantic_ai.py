"""Reads pydantic-ai's message history."""

from collections.abc import Iterator

from sayso.formats.events import Event, Message, ToolCall, ToolResult, Unread, Unreadable
from sayso.formats.nodes import Node
from sayso.formats.transcripts.content import content_for, read_content
from sayso.formats.transcripts.results import read_result

KEYS = "kind parts instructions provider_details vendor_details"
OUTPUT_TOOL = "final_result"
_INSTRUCTIONS = ("system-prompt", "instruction", "instruction-delta")
_NOT_EVIDENCE = ("retry-feedback", "retry-prompt", "compaction")


def recognises(message: Node) -> bool:
    return message.get("kind") in ("request", "response") and message.has("parts")


def read_message(message: Node, position: int) -> Iterator[Event]:
    """Yield what happened in one request or response."""
    if message.one_of("kind", "request", "response") == "response":
        yield from _read_response(message, position)
        return
    yield Message("system", message.text("instructions"), position)
    for part in message.children("parts"):
        kind = part.text("part_kind")
        if kind in _INSTRUCTIONS:
            yield Message("system", part.text("content"), position)
        elif kind == "user-prompt":
            yield from read_content(part, "user").events("user", position)
        elif kind == "speech":
            yield Message("user", part.text("transcript"), position)
        elif kind == "tool-return" or (kind == "retry-prompt" and part.get("tool_name")):
            yield from _read_return(part)
        elif kind not in _NOT_EVIDENCE and part.get("content"):
            yield Unreadable(f"{kind} part")


def _read_response(message: Node, position: int) -> Iterator[Event]:
    content, calls = content_for("assistant"), list[ToolCall]()
    for part in message.children("parts"):
        kind = part.text("part_kind")
        if kind in ("text", "speech"):
            content.add_text(part.text("content", "transcript"))
        elif kind == "tool-call":
            calls.append(_read_call(part))
        elif kind == "builtin-tool-call":
            if content.pieces:
                content.add_text("\n\n")
            yield _read_call(part)
        elif kind == "builtin-tool-return":
            yield from _read_return(part)
        elif kind not in ("thinking", *_NOT_EVIDENCE):
            yield Unread(f"the assistant's {kind} part")
    yield from content.events("assistant", position)
    yield from calls


def _read_call(part: Node) -> ToolCall:
    tool = part.text("tool_name")
    return ToolCall(part.name("tool_call_id"), tool, part.text("args") or None, tool.startswith(OUTPUT_TOOL))


def _read_return(part: Node) -> Iterator[Event]:
    call_id, tool, outcome = part.name("tool_call_id"), part.name("tool_name"), part.get("outcome")
    if outcome == "retried" or part.get("part_kind") == "retry-prompt":
        # What it says is feedback, which may repeat the agent's own words.
        yield ToolResult(call_id, tool, "", failed=True)
    else:
        failed = None if outcome in (None, "success") else True
        yield from read_result(part, "content", call_id=call_id, tool=tool, failed=failed, has_returned=True)
