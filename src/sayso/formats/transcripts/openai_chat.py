"""Reads OpenAI Chat Completions messages."""

from collections.abc import Iterator

from sayso.formats.events import Event, ToolCall, ToolResult
from sayso.formats.nodes import Node
from sayso.formats.transcripts.citations import read_citations
from sayso.formats.transcripts.content import read_content, role_of
from sayso.formats.transcripts.results import read_result

KEYS = (
    "tool_calls function_call refusal audio annotations citations reasoning reasoning_content "
    "reasoning_details thinking thinking_blocks additional_kwargs response_metadata "
    "provider_specific_fields cache_control parsed"
)


def recognises(message: Node) -> bool:
    has_calls = message.get("tool_calls") or message.object("additional_kwargs").get("tool_calls")
    return bool(has_calls) or message.get("role") in ("tool", "function")


def read_message(message: Node, position: int) -> Iterator[Event]:
    """Yield what happened in one message, in order."""
    role = role_of(message, "tool", "function")
    if message.get("role") in ("tool", "function"):
        yield from _read_tool_message(message)
        return

    content = read_content(message, role)
    if role == "assistant" and not content.text:
        content.add_text(message.text("refusal") or message.child("audio").text("transcript"))
    content.cited += read_citations(message, content.text)
    yield from content.events(role, position)
    # Tracing tools leave the calls where LangChain keeps them.
    holder = message if message.get("tool_calls", "function_call") else message.object("additional_kwargs")
    for call in map(read_call, [*holder.children("tool_calls"), holder.child("function_call")]):
        if call.id or call.tool or call.arguments:  # Some servers fill in a blank call.
            yield call


def read_call(call: Node) -> ToolCall:
    """Read one of `tool_calls`. Frameworks put the name and arguments beside the id."""
    function = call.object("function", "custom") or call
    return ToolCall(
        call.name("id"),
        function.name("name", "function"),
        function.text("arguments", "input", "args") or None,
    )


def _read_tool_message(message: Node) -> Iterator[Event]:
    """The API has no flag for a failure, so logs add their own."""
    call_id = message.name("tool_call_id") or message.object("additional_kwargs").name("tool_call_id")
    tool = message.name("name", "tool_name", "function")
    has_error = bool(message.get("error"))
    failed = has_error or message.get("is_error") or message.get("status") in ("error", "failed")
    if has_error and not message.get("content"):
        error = message.object("error").text("message") or message.text("error")
        yield ToolResult(call_id, tool, error, failed=True)
    else:
        yield from read_result(
            message, "content", call_id=call_id, tool=tool, failed=True if failed else None
        )
