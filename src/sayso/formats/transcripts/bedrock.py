"""Reads Amazon Bedrock's Converse messages, which Strands Agents also uses."""

from collections.abc import Iterator

from sayso.formats.events import Event, Passage, ToolCall, ToolResult
from sayso.formats.json_values import members_of
from sayso.formats.nodes import Node
from sayso.formats.transcripts.content import Content, blocks_of, content_for, role_of
from sayso.formats.transcripts.results import read_result, result_of

KEYS = ""
_OWN_BLOCKS = (
    "tool_use",
    "tool_result",
    "reasoning_content",
    "citations_content",
    "guard_content",
    "document",
    "search_result",
)


def recognises(message: Node) -> bool:
    content = message.get("content")
    blocks = (Node(members_of(block) or {}) for block in content) if isinstance(content, list | tuple) else ()
    return any(not block.has("type") and block.has(*_OWN_BLOCKS) for block in blocks)


def read_message(message: Node, position: int) -> Iterator[Event]:
    """Yield what happened in one message. Tools that the provider ran come before the text."""
    role = role_of(message, "tool")
    role = "user" if message.get("role") == "tool" else role
    content, calls = content_for(role), list[ToolCall]()
    for block in blocks_of(message, "content"):
        if call := block.child("tool_use"):
            calls.append(ToolCall(call.name("tool_use_id"), call.name("name"), call.text("input") or None))
        elif result := block.child("tool_result"):
            yield from calls
            calls.clear()
            yield from _read_result(result)
        else:
            _add_block(block, content)
    yield from content.events(role, position)
    yield from calls


def _read_result(result: Node) -> Iterator[Event]:
    content = Content()
    for block in blocks_of(result, "content"):
        _add_block(block, content)
    call_id, failed = result.name("tool_use_id"), True if result.get("status") == "error" else None
    if content.passages or content.unreadable:
        yield from result_of(content, ToolResult(call_id, None, "", failed))
    else:
        text = content.text if result.has("content") else None
        yield from read_result(
            Node({"content": text}, result.where), "content", call_id=call_id, failed=failed
        )


def _add_block(block: Node, content: Content) -> None:
    if block.has("json"):
        content.add_text(block.text("json"))
    elif cited := block.child("citations_content"):
        content.add_text(_texts(cited, ""))
    elif guarded := block.child("guard_content").child("text"):
        content.add_text(guarded.text("text"))
    elif found := block.child("search_result"):
        content.passages.append(Passage(_texts(found, "\n"), found.text("title")))
    elif document := block.child("document"):
        source = document.child("source")
        if text := source.text("text") or _texts(source, "\n"):
            content.passages.append(Passage(text, document.text("name")))
        else:
            content.add_unreadable("document", document)
    else:
        content.add_block(block)


def _texts(holder: Node, separator: str) -> str:
    return separator.join(piece.text("text") for piece in holder.children("content"))
