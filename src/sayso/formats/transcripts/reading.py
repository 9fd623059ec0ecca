"""Finds the messages in a request, a response or both."""

from collections.abc import Iterator

from sayso.formats.events import Event, Message, ToolCall, ToolResult, Unread
from sayso.formats.json_values import members_of
from sayso.formats.nodes import Node
from sayso.formats.transcripts.content import read_content
from sayso.formats.transcripts.openai_responses import HIDDEN_HISTORY
from sayso.formats.transcripts.registry import read_messages
from sayso.formats.transcripts.replies import Reply, response_in, text_in
from sayso.formats.unread import OF_ANY_ROW, key_set, unread_keys

HISTORIES = ("messages", "contents", "input")
_KNOWN = OF_ANY_ROW | key_set(
    f"{' '.join(HISTORIES)} request system instructions system_instruction config name tools functions "
    "tool_choice tool_config tool_definitions response_format text stop stop_sequences stream_options "
    "thinking "
    "reasoning include logit_bias modalities audio generation_config safety_settings inference_config "
    "additional_model_request_fields guardrail_config cache_control context_management output_config betas "
    "extra_body extra_headers model_parameters usage usage_metadata metrics billing error incomplete_details "
    "prompt_feedback prompt_filter_results sdk_http_response"
)


def is_transcript(row: Node) -> bool:
    """Whether a row holds messages under some provider's keys."""
    has_history = any(isinstance(part.get(*HISTORIES), list | tuple) for part in (row, row.object("request")))
    return has_history or row.has("messages") or bool(not row.has("role") and response_in(row)[1])


def read_transcript(row: Node, format: str | None) -> Iterator[Event]:
    """Yield what happened, in order. Raises `InputError`, naming the message and field at fault."""
    request = row if row.has(*HISTORIES) else row.object("request") or row
    reply_key, reply = response_in(row)
    response = row.object(reply_key)
    yield from instructions_in(request) or instructions_in(response)
    if any(part.get("previous_response_id", "previous_interaction_id") for part in (request, response)):
        yield HIDDEN_HISTORY
    events = list(read_messages([*_history(request), *reply], format))
    yield from events

    text_key, text = text_in(row)
    last = next((e for e in reversed(events) if isinstance(e, Message | ToolCall | ToolResult)), None)
    if isinstance(last, Message) and last.role == "assistant" and not last.calls_tools:
        # Beside a finished conversation, such a key may as well hold the gold answer.
        yield from [Unread(text_key)] if text.strip() and text.strip() not in last.text else ()
    elif text_key and not reply:
        yield Message("assistant", Node({"text": text}).text("text"), len(_history(request)))
    known = _KNOWN | key_set(f"{reply_key} {text_key}")
    yield from unread_keys(row, known)
    yield from unread_keys(request, _KNOWN, place="request.") if request is not row else ()


def instructions_in(request: Node) -> list[Event]:
    """Read the system prompt that stands beside the messages of a request or a response."""
    for holder, key in (
        (request, "system"),
        (request, "instructions"),
        (request, "system_instruction"),
        (request.object("config"), "system_instruction"),
    ):
        value = holder.get(key)
        if isinstance(value, list | tuple) and any("role" in (members_of(item) or {}) for item in value):
            return list(read_messages(list(holder.children(key))))
        if holder.object(key).has("parts"):
            holder, key = holder.child(key), "parts"
        elif not isinstance(value, str | list | tuple):
            continue
        return list(read_content(holder, "system", key).events("system", 0))
    return []


def _history(request: Node) -> Reply:
    key = next((key for key in HISTORIES if request.get(key) is not None), "messages")
    value = request.get(key)
    if key != "messages" and isinstance(value, str):
        return [_user_said(value, key)]
    if key == "input" and request.object(key).has(*HISTORIES):
        return [*instructions_in(request.child(key)), *_history(request.child(key))]
    if value is None and request.has("messages"):
        raise request.fault("messages", "must be a list")
    history: Reply = []
    for index, item in enumerate(request.items(key)):
        where = f"{request.place(key)}[{index}]"
        message = _user_said(item, key) if key == "contents" and isinstance(item, str) else Node(item, where)
        history += [message] if message.has("type", "role") else response_in(message)[1] or [message]
    return history


def _user_said(text: str, key: str) -> Node:
    return Node({"role": "user", "parts" if key == "contents" else "content": [text]}, key)
