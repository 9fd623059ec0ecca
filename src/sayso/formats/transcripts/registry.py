"""The formats of messages. To add one, write its module and give it a line in `MESSAGE_FORMATS`."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from sayso.formats.conversation.notes import EXAMPLE
from sayso.formats.events import Event, Message
from sayso.formats.nodes import Node
from sayso.formats.transcripts import (
    anthropic,
    bedrock,
    gemini,
    langchain,
    openai_chat,
    openai_responses,
    otel,
    pydantic_ai,
    vercel,
)
from sayso.formats.transcripts.endings import read_ending
from sayso.formats.transcripts.results import read_json_rpc
from sayso.formats.unread import key_set, unread_keys


class MessageFormat(Protocol):
    """What the module of a format has."""

    @property
    def KEYS(self) -> str:
        """A message's keys that the format defines, with spaces between. Any other is named in a note."""

    def recognises(self, message: Node) -> bool:
        """Whether the message has a sign of this format."""

    def read_message(self, message: Node, position: int) -> Iterator[Event]:
        """Yield what happened in one message, in order."""


# Formats borrow from each other, so the more particular sign comes first.
MESSAGE_FORMATS: dict[str, MessageFormat] = {
    "pydantic-ai": pydantic_ai,
    "langchain": langchain,
    "vercel": vercel,
    "otel": otel,
    "gemini": gemini,
    "bedrock": bedrock,
    "openai-chat": openai_chat,
    "anthropic": anthropic,
    "openai-responses": openai_responses,
}
_OF_ANY_MESSAGE = "id type role name content status error metadata usage model timestamp created_at"
_KEYS = {name: key_set(f"{_OF_ANY_MESSAGE} {each.KEYS}") for name, each in MESSAGE_FORMATS.items()}


def is_message(node: Node) -> bool:
    return node.has("role", "jsonrpc") or any(each.recognises(node) for each in MESSAGE_FORMATS.values())


def read_messages(items: Sequence[Node | Event], format: str | None = None) -> Iterator[Event]:
    """Yield what happened in some messages. Events among them pass through.

    Unless `format` is given, a message with no sign of its own is read as the others are.
    """
    messages = [item for item in items if isinstance(item, Node)]
    common, position = format or _format_of(messages) or "openai-chat", 0
    for item in items:
        if not isinstance(item, Node):
            yield item
            continue
        if item.has("jsonrpc"):
            yield from read_json_rpc(item, position)
        elif _is_example(item):
            yield EXAMPLE
        else:
            name = format or _format_for(item, common)
            events = list(MESSAGE_FORMATS[name].read_message(item, position))
            if any(isinstance(event, Message) for event in events):
                yield from unread_keys(item, _KEYS[name], place="a message's ")
            yield from events
            yield from read_ending(item)
        position += 1


def _is_example(message: Node) -> bool:
    """OpenAI's prompts name the speakers of a sample dialogue so, and LangChain has a flag."""
    is_flagged = (message.object("kwargs", "data") or message).get("example") is True
    return is_flagged or message.get("name") in ("example_user", "example_assistant")


def _format_for(message: Node, common: str) -> str:
    if MESSAGE_FORMATS[common].recognises(message):
        return common
    is_plain = message.has("role") and message.has("content")
    return _format_of([message]) or ("openai-chat" if is_plain else common)


def _format_of(messages: Sequence[Node]) -> str | None:
    return next((name for name, each in MESSAGE_FORMATS.items() if any(map(each.recognises, messages))), None)
