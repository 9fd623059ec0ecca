"""Reads the Vercel AI SDK's UI messages and model messages, from version 4 on."""

from collections.abc import Iterator

from sayso.formats.events import Event, NoReply, ToolCall, ToolResult
from sayso.formats.json_values import members_of
from sayso.formats.nodes import Node
from sayso.formats.transcripts.content import blocks_of, content_for, role_of
from sayso.formats.transcripts.results import read_result

KEYS = "parts tool_invocations reasoning annotations provider_options provider_metadata"
_OWN_PARTS = ("tool-", "dynamic-tool", "step-start")
# What the app shows and the model never sees, and the two halves of asking a person.
_NOT_EVIDENCE = ("step-start", "source", "data-", "tool-approval-")
_DENIED = "The call was denied."


def recognises(message: Node) -> bool:
    parts = message.get("parts", "content")
    listed = [members_of(part) or {} for part in parts] if isinstance(parts, list | tuple) else []
    if message.has("tool_invocations") or any(
        str(part.get("type")).startswith(_OWN_PARTS) for part in listed
    ):
        return True
    is_plain = all(part.get("type") in ("text", "reasoning") and "text" in part for part in listed)
    return message.has("parts") and bool(listed) and is_plain


def read_message(message: Node, position: int) -> Iterator[Event]:
    """Yield what happened in one message. A UI message holds a whole turn, with its calls and results."""
    role, is_results = role_of(message, "tool"), message.get("role") == "tool"
    content, is_empty, is_streaming = content_for(role), True, False
    if not message.get("parts"):
        for invocation in message.children("tool_invocations"):
            yield from _read_invocation(invocation)
    for part in blocks_of(message, "parts" if message.get("parts") else "content"):
        kind = part.text("type")
        if kind.startswith(("tool-", "dynamic-tool")) and not kind.startswith(_NOT_EVIDENCE):
            if not is_results and (content.text or is_empty):
                yield from content.events(role, position)
            content, is_empty = content_for(role), False
            yield from _read_tool_part(part, kind)
        elif kind == "step-start" and content.text:
            content.add_text("\n\n")
        elif not kind.startswith(_NOT_EVIDENCE):
            content.add_block(part)
            is_streaming = part.get("state") == "streaming"
    if not is_results and (content.text or is_empty):
        yield from content.events(role, position)
    if is_streaming:
        yield NoReply("the reply was still streaming")


def _read_tool_part(part: Node, kind: str) -> Iterator[Event]:
    if part.has("tool_invocation", "state"):
        yield from _read_invocation(part.child("tool_invocation") or part, kind.removeprefix("tool-"))
    elif kind == "tool-call":
        yield _call(part)
    elif kind == "tool-error":
        yield ToolResult(part.name("tool_call_id"), part.name("tool_name"), part.text("error"), failed=True)
    else:
        yield from _read_model_result(part)


def _call(part: Node, tool: str | None = None) -> ToolCall:
    return ToolCall(
        part.name("tool_call_id"), part.name("tool_name") or tool, part.text("input", "args") or None
    )


def _read_invocation(part: Node, tool: str | None = None) -> Iterator[Event]:
    call, state, approval = _call(part, tool), part.get("state"), part.child("approval")
    yield call
    if state == "output-error":
        yield ToolResult(call.id, call.tool, part.text("error_text"), failed=True)
    elif state == "output-denied" or approval.get("approved") is False:
        yield ToolResult(call.id, call.tool, approval.text("reason") or _DENIED, failed=True)
    elif state in ("output-available", "result") and not part.get("preliminary"):
        yield from read_result(part, "output", "result", call_id=call.id, tool=call.tool, has_returned=True)


def _read_model_result(part: Node) -> Iterator[Event]:
    call_id, tool, output = part.name("tool_call_id"), part.name("tool_name"), part.object("output")
    kind = output.text("type")
    if kind == "execution-denied":
        yield ToolResult(call_id, tool, output.text("reason") or _DENIED, failed=True)
    elif kind and output.has("value"):
        failed = True if kind.startswith("error-") else None
        yield from read_result(output, "value", call_id=call_id, tool=tool, failed=failed, has_returned=True)
    else:
        failed = True if part.get("is_error") else None
        yield from read_result(part, "result", "output", call_id=call_id, tool=tool, failed=failed)
