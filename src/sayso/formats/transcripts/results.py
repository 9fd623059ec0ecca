"""Reads what a tool returned: text, data, content blocks, or an MCP result that wraps any of them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from sayso.formats.events import Event, Note, ToolCall, ToolResult
from sayso.formats.json_values import members_of
from sayso.formats.nodes import Node
from sayso.formats.transcripts.content import TEXT_BLOCKS, Content
from sayso.text.data import parse_data

_MCP_KEYS = frozenset(
    {"content", "structuredcontent", "iserror", "meta", "resulttype", "inputrequests", "requeststate"}
)
# A block is known by its type and a member that holds its body, so that a record with a "type" stays data.
_BODIES = {
    **dict.fromkeys(TEXT_BLOCKS, ("text",)),
    **dict.fromkeys(["text-content", "structured-content"], ("content",)),
    **dict.fromkeys(["image", "audio", "video"], ("data", "source", "base64")),
    **dict.fromkeys(["image-url", "audio-url", "video-url", "document-url"], ("url",)),
    "binary": ("data",),
    "document": ("source",),
    "file": ("file", "base64", "file_id"),
    "image_url": ("image_url",),
    "input_audio": ("input_audio",),
    "input_file": ("file_data", "file_id", "file_url"),
    "input_image": ("image_url", "file_id"),
    "computer_screenshot": ("image_url", "file_id"),
    "resource": ("resource",),
    "resource_link": ("uri",),
    "search_result": ("content",),
    "uploaded-file": ("file_id",),
}
_KEYS_OF_BLOCKS = frozenset(
    {
        *(key for keys in _BODIES.values() for key in keys),
        *("type", "id", "index", "annotations", "citations", "cache_control", "meta", "_meta", "extras"),
        *("mime_type", "mimeType", "source_type", "detail", "filename"),
    }
)
_EVERYDAY_WORDS = ("text", "image", "audio", "video", "file")
_SIGNS_OF_WRAPPING = ("type", "content", "Content", "jsonrpc", "resultType")
_UNFINISHED = Note("A tool call was still waiting for input, so it has no result.")


def read_result(
    holder: Node,
    *keys: str,
    call_id: str | None,
    tool: str | None = None,
    failed: bool | None = None,
    has_returned: bool = False,
) -> Iterator[Event]:
    """Yield the result in the first of `keys` that has one, after whatever in it cannot be read.

    A null or absent value is no result, unless the format says that the call `has_returned`.
    """
    value, place = holder.get(*keys), holder.place(keys[0])
    data = parse_data(value) if isinstance(value, str) and _may_wrap(value) else value
    result = ToolResult(call_id, tool, "", failed, is_partly_hidden=value is None and not has_returned)
    members = members_of(data) or {}
    if "jsonrpc" in members and "error" in members:
        yield replace(result, text=Node(members, place).text("error"), failed=True)
        return
    if "jsonrpc" in members and _is_mcp_result(inner := members_of(members.get("result")) or {}):
        members = inner
    blocks = data if isinstance(data, list | tuple) else [data]
    if _is_mcp_result(members):
        yield from _read_mcp(Node(members, place), result)
    elif _are_blocks(blocks):
        content = Content()
        for index, block in enumerate(blocks):
            is_block = _is_block(block)
            content.add_block(Node(block if is_block else {"text": block}, f"{place}[{index}]"))
        yield from result_of(content, result)
    else:
        yield replace(result, text=holder.text(*keys))


def result_of(content: Content, result: ToolResult) -> Iterator[Event]:
    """Fill `result` with what was gathered."""
    yield from content.unreadable
    texts = [content.text, *(passage.whole for passage in content.passages)]
    is_partly_hidden = result.is_partly_hidden or bool(content.unreadable or content.passages)
    text = "\n\n".join(filter(None, texts))
    yield replace(result, text=text, passages=tuple(content.passages), is_partly_hidden=is_partly_hidden)


def read_json_rpc(message: Node, position: int) -> Iterator[Event]:
    """Read MCP traffic that is logged among a transcript's messages. Only tool calls are evidence."""
    name, result = message.name("id"), message.get("result")
    call_id = name and f"mcp_{name}"
    if message.get("method") == "tools/call":
        params = message.child("params")
        yield ToolCall(call_id, params.name("name"), params.text("arguments") or None)
    elif message.get("error") is not None or _is_mcp_result(members_of(result) or {}):
        yield from read_result(Node({"result": message.members}, message.where), "result", call_id=call_id)


def _may_wrap(text: str) -> bool:
    return text.lstrip().startswith(("{", "[")) and any(sign in text for sign in _SIGNS_OF_WRAPPING)


def _is_block(item: object) -> bool:
    members = members_of(item) or {}
    kind = members.get("type", members.get("kind"))
    if not isinstance(kind, str) or not any(key in members for key in _BODIES.get(kind, ())):
        return False
    if kind == "document":
        return members_of(members["source"]) is not None
    if kind == "search_result":
        return isinstance(members["content"], list | tuple)
    return kind not in _EVERYDAY_WORDS or all(
        key in _KEYS_OF_BLOCKS for key, member in members.items() if member is not None
    )


def _are_blocks(items: Any) -> bool:
    return any(map(_is_block, items))


def _is_mcp_result(members: Mapping[Any, Any]) -> bool:
    keys = {str(key).replace("_", "").lower() for key in members}
    if not keys <= _MCP_KEYS:
        return False
    content = members.get("content")
    if isinstance(content, list | tuple):
        return _are_blocks(content) or (not content and len(keys) > 1)
    return content is None and not keys.isdisjoint({"structuredcontent", "resulttype"})


def _read_mcp(wrapper: Node, result: ToolResult) -> Iterator[Event]:
    if wrapper.get("result_type") == "input_required":
        yield _UNFINISHED
        yield replace(result, is_partly_hidden=True)
        return
    if (flag := wrapper.get("is_error")) is not None:
        result = replace(result, failed=bool(flag or result.failed))
    content = Content()
    for block in wrapper.children("content"):
        content.add_block(block)
    if (data := wrapper.get("structured_content")) is None:
        yield from result_of(content, result)
        return
    texts = content.pieces[::2]
    said = [parse_data(text) for text in texts]
    bare = data["result"] if isinstance(data, Mapping) and list(data) == ["result"] else data
    if not texts or bare in (said, texts) or [bare] in (said, texts) or said == [data]:
        whole = bare
    else:
        whole = {"content": content.text, "structuredContent": data}
    yield from content.unreadable
    text = Node({"structuredContent": whole}, wrapper.where).text("structuredContent")
    yield replace(result, text=text)
