"""Reads what a step recorded as its input and output, which may be in any provider's format."""

from collections.abc import Iterator
from typing import Any

from sayso.formats.events import Event, Message, NoReply, Passage, Unreadable
from sayso.formats.nodes import Node
from sayso.formats.traces.spans import Step, blocks_or_text, decoded, unquoted
from sayso.formats.transcripts import langchain
from sayso.formats.transcripts.reading import HISTORIES, instructions_in
from sayso.formats.transcripts.registry import is_message, read_messages
from sayso.formats.transcripts.replies import Reply, reply_in, text_in
from sayso.formats.transcripts.results import read_result
from sayso.formats.unread import key_set, unread_keys
from sayso.gate.shapes import json_text

_PROMPTS = (*HISTORIES, "prompt", "prompts", "question", "query", "new_message", "args")
_BESIDE_A_PROMPT = key_set(" ".join([*_PROMPTS, "system instructions system_instruction config tools"]))
_ROLES = {"human": "user", "ai": "assistant", "model": "assistant"}
_INPUT, _OUTPUT = "the span's input", "the span's output"


def read_input(step: Step) -> list[Event]:
    """What a model was given."""
    given = decoded(step.input)
    if isinstance(given, dict) and isinstance(given.get("kwargs"), dict) and "lc" not in given:
        given = {"args": given.get("args") or None, **given["kwargs"]}  # A decorator records a call so.
    request = Node(given if isinstance(given, dict) else {})
    system = _read_system(step.system) or instructions_in(request)
    if isinstance(response := decoded(step.output), dict):
        system = system or instructions_in(Node(response))
    unread: list[Event] = []
    if request and not is_message(request):
        given = request.get(*_PROMPTS)
        if not isinstance(request.get(*HISTORIES), list):
            unread += unread_keys(request, _BESIDE_A_PROMPT, place="a span's input ")
    if _is_cut_short(given):
        return [*system, Unreadable("a span's truncated input")]
    return [*system, *unread, *read_messages(_messages_in(given))]


def read_output(step: Step) -> list[Event]:
    """What a model gave."""
    gave = decoded(step.output)
    if gave in (None, [], {}):
        return [NoReply("the model's output was not recorded. Recording content is opt-in")]
    if _is_cut_short(gave):
        return [NoReply("the model's output is truncated")]
    reply = [_normalised(each) if isinstance(each, Node) else each for each in reply_in(gave, _OUTPUT)]
    if not reply:
        reply = [Node({"role": "assistant", **_as_message(gave, step.output)}, _OUTPUT)]
    return list(read_messages(reply))


def read_tool_result(step: Step, call_id: str | None, error: str | None) -> Iterator[Event]:
    """What a tool gave back. `error` is its span's."""
    value, data = unquoted(step.output), decoded(step.output)
    if isinstance(data, dict) and list(data) == ["output"]:
        value = data = data["output"]
    failed = None if error is None else True
    if isinstance(data, dict) and langchain.recognises(Node(data)):
        message = Node(data).object("kwargs", "data") or Node(data)
        value, failed = message.get("content"), True if message.get("status") == "error" else failed
    value = error if failed and value in (None, "", {}) else value
    yield from read_result(Node({"output": value}), "output", call_id=call_id, tool=step.tool, failed=failed)


def read_documents(step: Step) -> Iterator[Event]:
    """What a retriever found."""
    found = decoded(step.output)
    if isinstance(found, dict):
        found = Node(found).get("documents", "output", "nodes", "results") or found
    if found is None:
        yield Unreadable("retrieved documents that were not recorded")
    for document in found if isinstance(found, list) else filter(None, [found]):
        node = Node(document if isinstance(document, dict) else {})
        node = node.object("kwargs", "node", "document") or node
        if text := node.text("page_content", "content", "text") or json_text(document):
            yield Passage(text, node.text("title"))


def _read_system(value: Any) -> list[Event]:
    parts = decoded(value)
    if _is_cut_short(parts):
        return [Unreadable("a truncated system prompt")]
    if isinstance(parts, list):
        return list(read_messages([Node({"role": "system", "parts": parts}, _INPUT)], "otel"))
    return [Message("system", json_text(parts), 0)] if parts else []


def _is_cut_short(value: object) -> bool:
    """Whether it is JSON text that could not be read."""
    return isinstance(value, str) and "".join(value[:20].split()).startswith(('[{"', '{"', '[[{"'))


def _messages_in(given: Any) -> Reply:
    listed = given if isinstance(given, list) else [] if given in (None, {}) else [given]
    if len(listed) == 1 and isinstance(listed[0], list) and not _is_pair(listed[0]):
        listed = listed[0]  # LangChain has a list for each prompt.
    messages: Reply = []
    for index, item in enumerate(listed):
        if isinstance(item, str) or _is_pair(item):
            role, text = ("user", item) if isinstance(item, str) else item
            item = {"role": role, "content": text}
        message = Node(item, f"{_INPUT}[{index}]")
        if not (is_message(message) or message.has("type")):
            messages.append(Unreadable("a span's input that holds no messages"))
        elif not _is_tool_definition(message):
            messages.append(_normalised(message))
    return messages


def _is_pair(item: object) -> bool:
    return isinstance(item, list) and len(item) == 2 and item[0] in (*_ROLES, "system", "user", "assistant")


def _is_tool_definition(message: Node) -> bool:
    """Langfuse's handler for LangChain lists the tools among the messages."""
    content = message.object("content")
    is_schema = content.has("function", "input_schema", "parameters")
    return message.get("role") == "tool" and is_schema and not message.get("tool_call_id")


def _normalised(message: Node) -> Node:
    role = message.text("role")
    if message.has("parts") or not role:
        return message
    if role != "assistant" and message.object("additional_kwargs").get("tool_call_id"):
        role = "tool"  # An old handler gives the tool's name as the role.
    return Node({**message.members, "role": _ROLES.get(role, role)}, message.where)


def _as_message(gave: Any, recorded: Any) -> dict[str, Any]:
    """An output that is no message is text, blocks, an object around the answer, or a structured one."""
    node = Node(gave if isinstance(gave, dict) else {})
    key, text = text_in(node)
    if key:
        return {"content": text}
    if node.has("content"):
        return dict(node.members)
    return {"content": blocks_or_text(json_text(unquoted(recorded)))}
