"""Tells a trace as one conversation. Model calls repeat the history, and so do the tools' spans."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace

from sayso.formats.conversation.turns import with_calls_marked
from sayso.formats.events import Event, Handover, Message, NoReply, ToolCall, ToolResult
from sayso.formats.traces.payloads import read_tool_result
from sayso.formats.traces.spans import Step, decoded, unquoted
from sayso.gate.shapes import json_text
from sayso.text.data import parse_data

_SHORTEST_PASSED_ON = 20


@dataclass(eq=False)
class _Call:
    """One call, which the model's output, its tool's span and later histories may each tell of."""

    id: str
    tool: str | None
    has_sure_id: bool = False
    """Whether the model's own output gave the id. A history may give a call one id and its result another."""
    is_asked: bool = False
    has_span: bool = False
    is_told: bool = False
    result_at: int | None = None


class Story:
    """A trace's events so far."""

    def __init__(self, delegated: Set[str]) -> None:
        """`delegated` holds the prompts that sub-agents were given."""
        self._delegated = delegated
        self.events: list[Event] = []
        self._counts: Counter[Hashable] = Counter()
        self._calls: defaultdict[Hashable, list[_Call]] = defaultdict(list)
        self._system: list[str] = []
        self._written: dict[str, None] = {}
        self._messages = 0

    def add_history(self, events: Sequence[Event]) -> None:
        """Add what is new in a model's input."""
        system = [event for event in events if isinstance(event, Message) and event.role == "system"]
        if system and (texts := [message.text for message in system]) != self._system:
            self._system = texts
            self.events.append(Handover())
            for message in system:
                self._add(message)
        repeats: Counter[Hashable] = Counter()
        for event in with_calls_marked(events):
            if isinstance(event, ToolCall):
                keys = _keys(event)
                repeats.update(keys)
                known = (
                    self._calls[key][repeats[key] - 1]
                    for key in keys
                    if repeats[key] <= len(self._calls[key])
                )
                self._ask(event, next(known, None))
            elif not (isinstance(event, Message) and event.role == "system"):
                repeats[key := _key(event)] += 1
                if repeats[key] > self._counts[key]:
                    self._add(event)

    def add_output(self, events: Sequence[Event]) -> None:
        """Add a model's output, or an agent's, which may be its whole history."""
        if any(isinstance(event, Message) and event.role == "user" and event.text for event in events):
            self.add_history(events)
            return
        self.events.append(Message("user", "", self._messages))  # It is no part of an earlier call's reply.
        for event in with_calls_marked(events):
            if isinstance(event, ToolCall):
                known = next((call for call in self._matching(event) if not call.is_asked), None)
                self._ask(event, known).has_sure_id = event.id is not None
                self._written |= dict.fromkeys(_strings_in(event.arguments))
            else:
                self._add(event)
                self._written |= {event.text.strip(): None} if isinstance(event, Message) else {}

    def add_tool(self, step: Step, error: str | None) -> None:
        """Add a tool's span. A later history replaces its result, since that is what the model saw."""
        data = decoded(step.input)
        arguments = data["input"] if isinstance(data, dict) and list(data) == ["input"] else step.input
        asked = ToolCall(step.call_id, step.tool, json_text(unquoted(arguments)) or None)
        waiting = [call for call in self._calls["tool", step.tool] if call.is_asked and not call.is_told]
        calls = [*self._matching(asked), *(() if step.call_id else waiting)]
        call = next((call for call in calls if not call.has_span), None) or self._new_call(asked)
        call.has_span = True
        for event in read_tool_result(step, call.id, error):
            if not isinstance(event, ToolResult):
                self.events.append(event)
            elif not call.is_told:
                self._set_result(call, event)

    def add_once(self, events: Iterable[Event]) -> None:
        """Add the documents that are not there yet."""
        for event in events:
            if not self._counts[_key(event)]:
                self._add(event)

    def _add(self, event: Event) -> None:
        self._counts[_key(event)] += not isinstance(event, NoReply)
        if isinstance(event, ToolResult):
            self._tell(event)
        elif isinstance(event, Message):
            text = event.text if event.role == "assistant" else self._without_own_words(event.text)
            self.events.append(replace(event, text=text, position=self._messages))
            self._messages += 1
        else:
            self.events.append(event)

    def _without_own_words(self, prompt: str) -> str:
        """What one model wrote does not become evidence by being put in the next one's prompt."""
        if prompt.strip() in self._written:
            return ""
        for text in self._written:
            prompt = prompt.replace(text, "") if len(text) >= _SHORTEST_PASSED_ON else prompt
        return prompt

    def _matching(self, call: ToolCall) -> Iterator[_Call]:
        return (known for key in _keys(call) for known in self._calls[key])

    def _new_call(self, asked: ToolCall) -> _Call:
        call = _Call(asked.id or f"call_{len(self._calls['any']) + 1}", asked.tool)
        for key in (*_keys(asked), ("tool", asked.tool), "any"):
            self._calls[key].append(call)
        self.events.append(replace(asked, id=call.id, arguments=_without(self._delegated, asked.arguments)))
        return call

    def _ask(self, asked: ToolCall, known: _Call | None) -> _Call:
        call = known or self._new_call(asked)
        call.is_asked = True
        if asked.id and call not in self._calls["id", asked.id]:
            self._calls["id", asked.id].append(call)
        return call

    def _tell(self, result: ToolResult) -> None:
        named = self._calls["id", result.call_id]
        others = self._calls["tool", result.tool] if result.tool else self._calls["any"]
        unnamed = (call for call in others if call.is_asked and not (result.call_id and call.has_sure_id))
        call = next((call for call in named or unnamed if not call.is_told), None)
        if call is None and named:
            return
        call = call or self._new_call(ToolCall(result.call_id, result.tool, None))
        call.is_told = not result.more_follows
        self._set_result(call, result)

    def _set_result(self, call: _Call, result: ToolResult) -> None:
        result = replace(result, call_id=call.id)
        earlier = None if call.result_at is None else self.events[call.result_at]
        if call.result_at is None or not isinstance(earlier, ToolResult):
            call.result_at = len(self.events)
            self.events.append(result)
        elif result.text or not earlier.text:
            self.events[call.result_at] = replace(result, failed=earlier.failed or result.failed)


def _keys(call: ToolCall) -> list[Hashable]:
    data = parse_data(call.arguments or "")
    same = (
        "call",
        call.tool,
        json_text(sorted(data.items(), key=str) or None) if isinstance(data, dict) else json_text(data),
    )
    return [("id", call.id), same] if call.id else [same]


def _key(event: Event) -> Hashable:
    if isinstance(event, Message):
        return event.role, event.text.strip()
    return ("result", event.call_id, event.text) if isinstance(event, ToolResult) else event


def _without(prompts: Set[str], arguments: str | None) -> str | None:
    """A sub-agent's "Yes." must not seem to confirm what its prompt said."""
    if not prompts or prompts.isdisjoint(_strings_in(arguments)):
        return arguments
    data = parse_data(arguments or "")
    members = data.items() if isinstance(data, dict) else ()
    rest = {key: value for key, value in members if not (isinstance(value, str) and value.strip() in prompts)}
    return json_text(rest or None) or None


def _strings_in(arguments: str | None) -> list[str]:
    data = parse_data(arguments or "")
    return [
        value.strip()
        for value in (data.values() if isinstance(data, dict) else [data])
        if isinstance(value, str)
    ]
