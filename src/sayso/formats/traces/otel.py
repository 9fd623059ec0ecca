"""Reads OpenTelemetry GenAI traces, each as one conversation."""

import json
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from sayso.formats.conversation.events import Event, Message, Note, ToolCall, ToolResult, Unreadable
from sayso.formats.json_values import members_of
from sayso.formats.nodes import Node
from sayso.formats.traces.otlp import Span
from sayso.formats.transcripts import openai_chat
from sayso.formats.transcripts.content import blocks_of, content_for, role_of
from sayso.formats.transcripts.pydantic_ai import OUTPUT_TOOL
from sayso.formats.transcripts.results import read_result

_SYSTEM, _INPUT, _OUTPUT = "gen_ai.system_instructions", "gen_ai.input.messages", "gen_ai.output.messages"
_CHATS = ("chat", "generate_content", "text_completion")
_PART_KINDS = ("text", "tool_call", "tool_call_response", "reasoning", "thinking", "blob", "uri", "file")
_NO_CONTENT = Note("A model call in the trace has no recorded output. Recording content is opt-in.")
_CHOICES = Note("The model gave several choices, and only the first was checked.")


def recognises(message: Node) -> bool:
    parts = message.get("parts")
    first = members_of(parts[0]) if isinstance(parts, list | tuple) and parts else None
    return first is not None and first.get("type") in _PART_KINDS


def read_message(message: Node, position: int) -> Iterator[Event]:
    """Yield what happened in one message of `gen_ai.input.messages` or `gen_ai.output.messages`."""
    if not message.has("parts"):
        yield from openai_chat.read_message(message, position)
        return
    role = "user" if message.get("role") == "tool" else role_of(message, "model")
    content, calls = content_for(role), list[ToolCall]()
    for part in blocks_of(message, "parts"):
        kind, call_id, tool = part.text("type"), part.name("id"), part.name("name")
        if kind.endswith("tool_call_response"):
            keys = ("response", "result", "server_tool_call_response")
            yield from read_result(part, *keys, call_id=call_id, tool=tool)
        elif kind.endswith("tool_call"):
            arguments = part.text("arguments", "server_tool_call") or None
            call = ToolCall(call_id, tool, arguments, (tool or "").startswith(OUTPUT_TOOL))
            if kind == "tool_call" and not part.get("builtin"):
                calls.append(call)
            else:
                yield call
        else:
            content.add_block(part)
    if message.get("role") == "tool" and content.text:
        yield ToolResult(message.name("tool_call_id"), None, content.text)
    else:
        yield from content.events(role, position)
    yield from calls


def read_trace(spans: Sequence[Span]) -> list[Event]:
    """Return one trace's events. Each model call repeats the history, which is taken once."""
    chats = [span for span in spans if span.operation in _CHATS or span.events]
    if not any(map(_has_output, chats)):
        chats = [span for span in spans if _has_output(span) and not span.is_tool] or chats
    inputs = {id(span): list(_read_input(span)) for span in chats}
    told = [event for events in inputs.values() for event in events if isinstance(event, ToolResult)]
    story = _Story({result.call_id for result in told if result.text})
    # An agent's span starts before its tools and answers after them.
    for span in sorted(spans, key=lambda span: span.start if span.operation != "invoke_agent" else span.end):
        if span.is_tool:
            story.add_tool(span)
        elif id(span) in inputs:
            story.add_history(inputs[id(span)])
            story.add_new(_read_output(span))
    return story.events


class _Story:
    """A trace's events so far."""

    def __init__(self, told: set[str | None]) -> None:
        self.events: list[Event] = []
        self._told = told
        self._counts: Counter[Hashable] = Counter()
        self._spans_of_calls: Counter[Hashable] = Counter()
        self._failures: defaultdict[str | None, deque[bool]] = defaultdict(deque)
        self._messages = 0

    def add_history(self, events: Sequence[Event]) -> None:
        repeats: Counter[Hashable] = Counter()
        for event in events:
            repeats[key := _key(event)] += 1
            if repeats[key] > self._counts[key]:
                self.add_new([event])

    def add_new(self, events: Iterator[Event] | Sequence[Event]) -> None:
        for event in events:
            self._counts[_key(event)] += 1
            if isinstance(event, Message):
                event, self._messages = replace(event, position=self._messages), self._messages + 1
            elif isinstance(event, ToolResult) and (failures := self._failures[event.call_id]):
                event = replace(event, failed=True) if failures.popleft() else event
            self.events.append(event)

    def add_tool(self, span: Span) -> None:
        """A tool's span adds only what the messages lack, since they hold what the model saw."""
        said = Node(span.attributes, "the tool span's attributes")
        call_id, tool = said.name("gen_ai.tool.call.id"), said.name("gen_ai.tool.name")
        if call_id in self._told or None in self._told or (call_id is None and self._told):
            self._failures[call_id if call_id in self._told else None].append(span.failed)
            return
        self.events.append(Message("user", "", self._messages))  # An answer just before is still an answer.
        call = ToolCall(call_id, tool, said.text("gen_ai.tool.call.arguments") or None)
        self._spans_of_calls[_key(call)] += 1
        if self._spans_of_calls[_key(call)] > self._counts[_key(call)]:
            self.add_new([call])
        keys = ("gen_ai.tool.call.result", "error.message", "error.type")
        if said.get(*keys) is None:
            self.add_new([Unreadable(f"a result of {tool or 'a tool'} that was not recorded")])
        self.add_new(read_result(said, *keys, call_id=call_id, tool=tool, failed=span.failed or None))


def _key(event: Event) -> Hashable:
    if isinstance(event, Message):
        return event.role, event.text
    if isinstance(event, ToolCall):
        return "call", event.id or event.tool
    return ("result", event.call_id or event.text) if isinstance(event, ToolResult) else event


def _has_output(span: Span) -> bool:
    return _OUTPUT in span.attributes or any(name == "gen_ai.choice" for name, _ in span.events)


def _listed(span: Span, key: str) -> list[Any] | None:
    """An attribute that is a list, or JSON text of one. `None` if it was cut short."""
    value: Any = span.attributes.get(key) or []
    try:
        value = json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return [value] if key == _SYSTEM and not value.lstrip().startswith("[") else None
    return value if isinstance(value, list) else [value]


def _read_input(span: Span) -> Iterator[Event]:
    system, messages = _listed(span, _SYSTEM), _listed(span, _INPUT)
    yield from (Unreadable(f"truncated {k}") for k, v in ((_SYSTEM, system), (_INPUT, messages)) if v is None)
    if system:
        yield from read_message(Node({"role": "system", "parts": system}, _SYSTEM), 0)
    for message in Node({_INPUT: messages}).children(_INPUT):
        yield from read_message(message, 0)
    for name, said in span.events:
        if name != "gen_ai.choice":
            role = name.removeprefix("gen_ai.").removesuffix(".message")
            yield from read_message(Node({"tool_call_id": said.get("id"), **said, "role": role}, name), 0)


def _read_output(span: Span) -> Iterator[Event]:
    listed = _listed(span, _OUTPUT)
    choices = list(Node({_OUTPUT: listed}).children(_OUTPUT))
    choices += [Node(said, name).child("message") for name, said in span.events if name == "gen_ai.choice"]
    if len(choices) > 1:
        yield _CHOICES
    if choices:
        yield from read_message(Node({"role": "assistant", **choices[0].members}, choices[0].where), 0)
    else:
        yield Note(f"{_OUTPUT} is truncated, so it was not checked.") if listed is None else _NO_CONTENT
        # An earlier answer must not be checked in this one's place.
        yield Message("assistant", "", 0)
