"""Reads Anthropic Messages."""

from collections.abc import Iterator
from dataclasses import replace

from sayso.formats.events import Event, Message, Passage, ToolCall, ToolResult, Unreadable
from sayso.formats.json_values import members_of
from sayso.formats.nodes import Node
from sayso.formats.transcripts.content import Content, blocks_of, content_for, role_of
from sayso.formats.transcripts.openai_chat import read_call
from sayso.formats.transcripts.results import read_result, result_of

KEYS = "stop_sequence stop_details container context_management cache_control"
_OWN_BLOCKS = ("tool_use", "tool_result", "document", "search_result")


def recognises(message: Node) -> bool:
    content = message.get("content")
    blocks = (members_of(block) or {} for block in content) if isinstance(content, list | tuple) else ()
    return message.has("stop_reason") or any(str(block.get("type")).endswith(_OWN_BLOCKS) for block in blocks)


def read_message(message: Node, position: int) -> Iterator[Event]:
    """Yield what happened in one message. Tools that the provider ran come before the text."""
    role = role_of(message)
    content, calls = content_for(role), list[ToolCall]()
    for block in blocks_of(message, "content"):
        if block.text("type") == "tool_use":
            calls.append(read_call(block))
        elif is_tool_block(block):
            yield from read_tool_block(block, content)
        else:
            content.add_block(block)
    is_paused = message.get("stop_reason") in ("tool_use", "pause_turn")
    for event in content.events(role, position):
        yield replace(event, calls_tools=True) if is_paused and isinstance(event, Message) else event
    yield from calls


def is_tool_block(block: Node) -> bool:
    return block.text("type").endswith(("_tool_use", "tool_result"))


def read_tool_block(block: Node, around: Content) -> Iterator[Event]:
    """Read a result, or a call that the provider ran. It ends a paragraph of the text `around` it."""
    if around.pieces and not around.separator and around.pieces[-1] != "\n\n":
        around.add_text("\n\n")
    kind, call_id = block.text("type"), block.name("tool_use_id", "tool_call_id")
    if kind.endswith("_tool_use"):
        yield read_call(block)
        return
    status, flag = block.get("status"), block.get("is_error")
    failed = True if status in ("failed", "error") else None if flag is None else bool(flag)
    inner = block.object("content")
    if inner.text("type").endswith("_error"):
        yield ToolResult(call_id, None, inner.text("error_code"), failed=True)
    elif kind == "web_search_tool_result":
        pages = [_page(page) for page in block.children("content")]
        yield from [Unreadable("encrypted web search results")] if pages else ()
        yield ToolResult(call_id, None, "", False, tuple(pages), is_partly_hidden=bool(pages))
    elif kind == "web_fetch_tool_result":
        content = Content()
        content.add_block(inner.child("content"))
        content.passages = [replace(page, names=(inner.text("url"),)) for page in content.passages]
        yield from result_of(content, ToolResult(call_id, None, "", False))
    else:
        for event in read_result(
            block, "content", "output", call_id=call_id, failed=failed, has_returned=True
        ):
            yield replace(event, more_follows=status == "running") if isinstance(event, ToolResult) else event


def _page(page: Node) -> Passage:
    return Passage("", f"{page.text('title')} {page.text('url')}".strip(), (page.text("url"),))
