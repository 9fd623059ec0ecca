"""Finds the messages in a request, a response or both, and recognises their format."""

from collections.abc import Callable, Iterator

from sayso.formats.conversation.events import Event, Message
from sayso.formats.json_values import members_of
from sayso.formats.nodes import Node
from sayso.formats.traces import otel
from sayso.formats.transcripts import anthropic, gemini, langchain, openai_chat, openai_responses, pydantic_ai
from sayso.formats.transcripts.content import read_content
from sayso.formats.transcripts.results import read_json_rpc

READERS: dict[str, Callable[[Node, int], Iterator[Event]]] = {
    "openai-chat": openai_chat.read_message,
    "openai-responses": openai_responses.read_message,
    "anthropic": anthropic.read_message,
    "gemini": gemini.read_message,
    "langchain": langchain.read_message,
    "pydantic-ai": pydantic_ai.read_message,
    "otel": otel.read_message,
}
# Formats borrow from each other, so the more particular sign comes first.
_SIGNS: dict[str, Callable[[Node], bool]] = {
    "pydantic-ai": pydantic_ai.recognises,
    "langchain": langchain.recognises,
    "otel": otel.recognises,
    "gemini": gemini.recognises,
    "anthropic": anthropic.recognises,
    "openai-chat": lambda message: bool(message.get("tool_calls")) or message.get("role") == "tool",
    "openai-responses": openai_responses.recognises,
}
_HISTORIES = ("messages", "contents", "input")


def is_message(node: Node) -> bool:
    return node.has("role", "jsonrpc") or any(sign(node) for sign in _SIGNS.values())


def is_transcript(row: Node) -> bool:
    """Whether a row holds messages under some provider's keys."""
    request = Node(members_of(row.get("request")) or {})
    has_history = any(isinstance(part.get(*_HISTORIES), list | tuple) for part in (row, request))
    return has_history or row.has("messages") or _reply_key(row) is not None or bool(_response_in(row))


def read_transcript(row: Node, format: str | None) -> Iterator[Event]:
    """Yield what happened, in order. Raises `InputError`, naming the message and field at fault."""
    request = row.child("request") if members_of(row.get("request")) and not row.has(*_HISTORIES) else row
    response = _response_in(row)
    listed = [*_history(request), *_replies(row), *(_replies(response) or filter(None, [response]))]
    messages = [each for message in listed for each in _replies(message) or [message]]
    if format is None:
        format = next((name for name, sign in _SIGNS.items() if any(map(sign, messages))), "openai-chat")

    yield from _instructions(request) or _instructions(response)
    if any(part.get("previous_response_id", "previous_interaction_id") for part in (request, response)):
        yield openai_responses.HIDDEN_HISTORY
    for position, message in enumerate(messages):
        yield from (read_json_rpc if message.has("jsonrpc") else READERS[format])(message, position)


def _history(request: Node) -> list[Node]:
    key = next((key for key in _HISTORIES if request.get(key) is not None), "messages")
    value = request.get(key)
    if key != "messages" and isinstance(value, str):
        return [_user_said(value, key)]
    if value is None and request.has("messages"):
        raise request.fault("messages", "must be a list")
    return [
        _user_said(item, key) if key == "contents" and isinstance(item, str) else Node(item, where)
        for index, item in enumerate(request.items(key))
        for where in [f"{request.place(key)}[{index}]"]
    ]


def _user_said(text: str, key: str) -> Node:
    return Node({"role": "user", "parts" if key == "contents" else "content": [text]}, key)


def _reply_key(node: Node) -> str | None:
    """The key under which a provider's response object holds what the model gave."""
    for key, signs in (
        ("choices", ("message",)),
        ("candidates", ("content", "finishReason", "finish_reason")),
        ("output", ("type",)),
        ("steps", ("type",)),
    ):
        if key in ("output", "steps") and node.has("messages"):
            break  # Beside "messages", these everyday words are the user's own keys.
        value = node.members.get(key)
        first = members_of(value[0]) if isinstance(value, list | tuple) and value else None
        if first and any(sign in first for sign in signs) and not node.has("type", "role"):
            return key
    return None


def _replies(node: Node) -> list[Node]:
    if (key := _reply_key(node)) is None:
        return []
    replies = list(node.children(key))
    if key == "choices":
        return [replies[0].child("message")]
    return replies[:1] if key == "candidates" else replies


def _response_in(row: Node) -> Node:
    response = Node(members_of(row.get("response")) or {}, "response")
    return response if response.has("role") or _reply_key(response) else Node({})


def _instructions(request: Node) -> list[Event]:
    config = Node(members_of(request.get("config")) or {}, request.place("config"))
    for holder, key in (
        (request, "system"),
        (request, "instructions"),
        (request, "system_instruction"),
        (config, "system_instruction"),
    ):
        value = holder.get(key)
        if "parts" in (members_of(value) or {}):
            holder, key = holder.child(key), "parts"
        elif not isinstance(value, str | list | tuple):
            continue
        return [Message("system", read_content(holder, "system", key).text, 0)]
    return []
