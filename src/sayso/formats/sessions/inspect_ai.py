"""Reads Inspect's evaluation logs in JSON. Each sample is a conversation; its target is never read."""

from collections.abc import Iterator, Sequence
from typing import Any

from sayso.formats.events import Event, Message, NoReply
from sayso.formats.json_values import check_depth
from sayso.formats.nodes import Node
from sayso.formats.transcripts.endings import read_ending
from sayso.formats.transcripts.registry import read_messages

_ATTACHMENT = "attachment://"


def recognises(record: Node) -> bool:
    return record.object("eval").has("task") and record.has("version", "samples")


def read_log(records: Sequence[Node]) -> Iterator[tuple[str | None, Iterator[Event]]]:
    for log in records:
        if not log.get("samples"):
            raise log.fault("samples", "is missing: the log was saved without them")
        for sample in log.children("samples"):
            name, epoch = sample.name("id"), sample.number("epoch") or 1
            yield f"{name}/{epoch}" if epoch > 1 else name, _read_events(sample)


def _read_events(sample: Node) -> Iterator[Event]:
    texts = sample.object("attachments")
    resolved = Node({key: _resolved(sample.get(key), texts) for key in ("messages", "output")}, sample.where)
    messages = list(resolved.children("messages"))
    events = list(read_messages(messages, "openai-chat"))
    yield from events
    # An agent may give its answer to a tool, and then only the output holds it as text.
    last = next((event.text for event in reversed(events) if isinstance(event, Message)), "")
    completion = resolved.object("output").text("completion")
    if completion.strip() not in last and not sample.get("limit"):
        yield Message("assistant", completion, len(messages))
    for choice in list(resolved.object("output").children("choices"))[:1]:
        yield from read_ending(choice)
    if sample.get("error"):
        yield NoReply("the sample stopped with an error")


def _resolved(value: Any, texts: Node, depth: int = 0) -> Any:
    """A long text is kept once, among the attachments."""
    check_depth(depth)
    if isinstance(value, str) and value.startswith(_ATTACHMENT):
        return texts.members.get(value.removeprefix(_ATTACHMENT), value)
    if isinstance(value, list):
        return [_resolved(item, texts, depth + 1) for item in value]
    if isinstance(value, dict):
        return {key: _resolved(member, texts, depth + 1) for key, member in value.items()}
    return value
