"""Reads a session of Google's Agent Development Kit, as its API and its web page save it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sayso.formats.events import Event, Message, NoReply
from sayso.formats.nodes import Node
from sayso.formats.transcripts import gemini
from sayso.formats.transcripts.endings import read_ending


def recognises(record: Node) -> bool:
    return record.has("app_name") and isinstance(record.get("events"), list)


def read_log(records: Sequence[Node]) -> Iterator[tuple[str | None, Iterator[Event]]]:
    return ((session.name("id"), _read_events(session)) for session in records)


def _read_events(session: Node) -> Iterator[Event]:
    for position, happened in enumerate(session.children("events")):
        content = happened.object("content")
        if content.get("parts") and not happened.get("partial"):  # A later event holds the whole of a stream.
            role = content.get("role") or ("user" if happened.get("author") == "user" else "model")
            for event in gemini.read_message(
                Node({**content.members, "role": role}, content.where), position
            ):
                yield replace(event, continues=False) if isinstance(event, Message) else event
        yield from read_ending(happened)
        if happened.get("error_code") not in (None, "MAX_TOKENS"):
            yield NoReply("the model's call failed")
