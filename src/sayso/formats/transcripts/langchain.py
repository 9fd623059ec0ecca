"""Reads LangChain messages: the objects, `model_dump()`, `messages_to_dict` and `dumpd`."""

from collections.abc import Iterator

from sayso.formats.events import Event, Role, ToolCall
from sayso.formats.nodes import Node
from sayso.formats.transcripts import anthropic, openai_chat, openai_responses
from sayso.formats.transcripts.content import CALL_BLOCKS, blocks_of, content_for
from sayso.formats.transcripts.results import read_result

KEYS = (
    "lc kwargs data additional_kwargs response_metadata usage_metadata tool_calls invalid_tool_calls "
    "tool_call_chunks"
)
_ROLES: dict[str, Role] = {"system": "system", "human": "user", "ai": "assistant"}
_KINDS = (*_ROLES, "tool", "function", "chat", "remove")


def recognises(message: Node) -> bool:
    is_typed = _plain_kind(message.text("type")) in _KINDS and message.has("content", "data")
    return message.has("lc") or (is_typed and (not message.has("role") or message.get("type") == "chat"))


def read_message(wrapped: Node, position: int) -> Iterator[Event]:
    """Yield what happened in one message. A tool's `artifact` is no evidence: the model never sees it."""
    message = wrapped.child("kwargs", "data") or wrapped
    class_path = wrapped.items("id") if wrapped.has("lc") else []
    kind = _plain_kind(str(class_path[-1]) if class_path else wrapped.text("type"))
    if kind == "chat" or (not kind and message.has("role")):
        yield from openai_chat.read_message(message, position)
    elif kind in ("tool", "function"):
        # "success" is the default, so it says no more than the text does.
        failed = True if message.get("status") == "error" else None
        call_id, tool = message.name("tool_call_id"), message.name("name")
        yield from read_result(message, "content", call_id=call_id, tool=tool, failed=failed)
    elif kind not in _KINDS:
        raise wrapped.fault("type", "must be one of system, human, ai, tool")
    elif kind != "remove" and message.child("additional_kwargs").get("lc_source") != "summarization":
        yield from _read_speech(message, _ROLES[kind], position)


def _plain_kind(name: str) -> str:
    return name.lower().removesuffix("chunk").removesuffix("message")


def _read_speech(message: Node, role: Role, position: int) -> Iterator[Event]:
    content, repeated = content_for(role), list[ToolCall]()
    for block in blocks_of(message, "content"):
        kind = block.text("type")
        if kind in CALL_BLOCKS:
            repeated.append(openai_chat.read_call(Node({**block.members, "id": block.get("call_id", "id")})))
        elif kind == "server_tool_call":
            yield openai_chat.read_call(block)
        elif kind in openai_responses.HOSTED_CALLS:
            yield from openai_responses.read_hosted_call(block)
        elif anthropic.is_tool_block(block):
            yield from anthropic.read_tool_block(block, content)
        else:
            content.add_block(block)
    extra = message.child("additional_kwargs")
    if not content.text:
        content.add_text(extra.text("refusal"))
    yield from content.events(role, position)
    calls = [*message.children("tool_calls"), *message.children("invalid_tool_calls")]
    calls = calls or [*extra.children("tool_calls"), *filter(None, [extra.child("function_call")])]
    yield from map(openai_chat.read_call, calls) if calls else repeated
