"""Reads OpenAI Chat Completions messages."""

from collections.abc import Iterator

from sayso.formats.conversation.events import Event, ToolCall
from sayso.formats.nodes import Node
from sayso.formats.transcripts.citations import read_citations
from sayso.formats.transcripts.content import read_content, role_of
from sayso.formats.transcripts.results import read_result


def read_message(message: Node, position: int) -> Iterator[Event]:
    """Yield what happened in one message, in order."""
    role = role_of(message, "tool", "function")
    if message.get("role") in ("tool", "function"):
        call_id, tool = message.name("tool_call_id"), message.name("name")
        yield from read_result(message, "content", call_id=call_id, tool=tool)
        return

    content = read_content(message, role)
    if role == "assistant" and not content.text:
        content.add_text(message.text("refusal") or message.child("audio").text("transcript"))
    content.cited += read_citations(message, content.text)
    yield from content.events(role, position)
    for call in message.children("tool_calls"):
        yield read_call(call)
    if legacy := message.child("function_call"):
        yield read_call(legacy)


def read_call(call: Node) -> ToolCall:
    """Read one of `tool_calls`. Frameworks put the name and arguments beside the id."""
    function = call.child("function", "custom") or call
    return ToolCall(
        call.name("id"), function.name("name"), function.text("arguments", "input", "args") or None
    )
