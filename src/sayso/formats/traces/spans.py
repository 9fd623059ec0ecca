"""A span, whatever envelope it came in, and the step that it stands for, whatever convention it follows."""

import json
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from sayso.formats.nodes import Node
from sayso.gate.shapes import json_text

StepKind = Literal["model", "tool", "retrieval", "other"]


@dataclass
class Span:
    """What an envelope gives. Spans with one id are parts of one span, and are put together later."""

    trace: str = ""
    id: str | None = None
    parent: str | None = None
    name: str = ""
    start: float = 0
    end: float = 0
    error: str | None = None
    """Set, though perhaps blank, if the span failed."""
    attributes: dict[str, Any] = field(default_factory=dict)
    events: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    """Each event's name, and its attributes and body together."""

    def absorb(self, part: "Span") -> None:
        self.parent, self.name = self.parent or part.parent, self.name or part.name
        self.start, self.end = self.start or part.start, max(self.end, part.end)
        self.error = self.error if part.error is None else part.error
        self.attributes |= {key: value for key, value in part.attributes.items() if value not in (None, {})}
        self.events += part.events if part.events != self.events else ()


@dataclass
class Step:
    """What a convention gives. A value may be JSON text, and is `None` if it was not recorded."""

    kind: StepKind
    """`other` is an agent, a chain or any such frame around the rest."""
    input: Any = None
    """A model's messages or request, or a tool's arguments."""
    output: Any = None
    """A model's messages or response, a tool's result, or the documents that were retrieved."""
    system: Any = None
    """The system prompt, where it is kept apart from the messages."""
    tool: str | None = None
    """The tool's name, if it is not the span's."""
    call_id: str | None = None


class Attributes:
    """Reads attributes by dotted name, whether they were saved flat or nested."""

    def __init__(self, members: Mapping[str, Any]) -> None:
        self._members = members

    def get(self, *names: str) -> Any:
        """The first of these that has a value."""
        return next((value for name in names if (value := _find(self._members, name)) is not None), None)

    def name(self, *names: str) -> str | None:
        return json_text(self.get(*names)).strip() or None

    def indexed(self, prefix: str) -> list["Attributes"]:
        """The items of a list, which may be spread over `PREFIX.0.…` and so on. A bare value is ""."""
        if isinstance(listed := decoded(self.get(prefix)), list):
            return [Attributes(item if isinstance(item, Mapping) else {"": item}) for item in listed]
        items: defaultdict[int, dict[str, Any]] = defaultdict(dict)
        for key, value in self._members.items():
            if str(key).startswith(f"{prefix}."):
                index, _, rest = key[len(prefix) + 1 :].partition(".")
                if index.isdecimal() and len(index) < 10:
                    items[int(index)][rest] = value
        return [Attributes(items[index]) for index in sorted(items)]


def _find(members: Mapping[str, Any], name: str) -> Any:
    if name in members:
        return members[name]
    for end in (index for index, character in enumerate(name) if character == "."):
        inner = members.get(name[:end])
        if isinstance(inner, Mapping) and (value := _find(inner, name[end + 1 :])) is not None:
            return value
    return None


def unquoted(value: Any) -> Any:
    """Undo the JSON quoting of a string, which exports do once or twice."""
    with suppress(ValueError):
        while isinstance(value, str) and value.startswith('"'):
            value = json.loads(value)
    return value


def decoded(value: Any) -> Any:
    """Return the list or object that a text holds as JSON, or else the value."""
    value = unquoted(value)
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def blocks_or_text(content: Any) -> Any:
    """An attribute holds only text, so a message's blocks are saved as JSON."""
    blocks = decoded(content) if isinstance(content, str) and content.startswith("[") else None
    if isinstance(blocks, list) and blocks and all(isinstance(block, dict) for block in blocks):
        first = Node(blocks[0])
        if first.has("tool_use", "tool_result", "reasoning_content") or list(blocks[0]) == ["text"]:
            return blocks
        if first.text("type").endswith(("text", "tool_use", "tool_result", "thinking", "image", "image_url")):
            return blocks
    return content


def time_in(node: Node, *keys: str) -> float:
    """A time that can be compared with the others of its trace: a number as it is, else nanoseconds."""
    value = node.get(*keys)
    if value is None or (isinstance(value, int | float) and 0 <= value < 10**30):
        return value or 0
    with suppress(ValueError, TypeError, OverflowError):
        if isinstance(value, list):
            seconds, nanoseconds = value
            return int(seconds) * 10**9 + int(nanoseconds)
        if isinstance(value, str) and value.isdecimal() and len(value) < 30:
            return int(value)
        moment = value if isinstance(value, datetime) else datetime.fromisoformat(value)
        return round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 10**6) * 1000
    raise node.fault(next(key for key in keys if node.has(key)), "must be a time")
