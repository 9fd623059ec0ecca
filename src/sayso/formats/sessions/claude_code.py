"""Reads Claude Code's session logs, and what it prints with `--output-format stream-json`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sayso.formats.events import Event, Message, NoReply, Passage, ToolCall, ToolResult, Unread
from sayso.formats.nodes import Node
from sayso.formats.transcripts import anthropic
from sayso.formats.transcripts.endings import read_ending

_BOOKKEEPING = ("summary", "file-history-snapshot", "queue-operation", "system", "progress", "result")
# It writes these in the user's voice: commands that the model never answers, and a hook's feedback.
_NOT_SAID = ("<command-", "<local-command-", "Caveat: The messages below", "Stop hook feedback")
_FROM_THE_MACHINE = ("<bash-", "<task-notification>", "<system-reminder>")
_INTERRUPTED = "[Request interrupted by user"


def recognises(record: Node) -> bool:
    kind = record.get("type")
    if kind in ("user", "assistant"):
        return record.object("message").has("content") and record.has("uuid", "session_id", "timestamp")
    if kind == "summary":
        return record.has("leaf_uuid")
    is_entry = kind in (*_BOOKKEEPING, "attachment") or "-" in record.text("type")
    return kind == "file-history-snapshot" or (
        is_entry and record.has("session_id") and not record.has("answer")
    )


def session_begun_by(record: Node) -> str | None:
    is_first = record.get("type") == "user" and record.has("parent_uuid") and not record.get("parent_uuid")
    is_start = record.get("subtype") == "init" or (is_first and not _is_a_subagents(record))
    return record.name("session_id") if is_start else None


def read_log(records: Sequence[Node]) -> Iterator[tuple[str | None, Iterator[Event]]]:
    yield (
        next(filter(None, (record.name("session_id") for record in reversed(records))), None),
        read_events(records),
    )


def read_events(records: Sequence[Node]) -> Iterator[Event]:
    """Of a sub-agent only the calls and results count. In its own log, its prompt is no evidence."""
    speech = (record for record in records if record.get("type") in ("user", "assistant"))
    is_own_log = all(map(_is_a_subagents, speech))
    seen = set()
    for position, record in enumerate(records):
        if (name := record.name("uuid")) and name in seen:  # A resumed session repeats its lines.
            continue
        seen.add(name)
        for event in _read_record(record):
            if isinstance(event, Message):
                event = replace(event, position=position, is_delegated=is_own_log and event.role == "user")
            if is_own_log or not _is_a_subagents(record) or isinstance(event, ToolCall | ToolResult):
                yield event


def _is_a_subagents(record: Node) -> bool:
    return bool(record.get("is_sidechain") or record.get("parent_tool_use_id"))


def _read_record(record: Node) -> Iterator[Event]:
    kind, message = record.text("type"), record.object("message")
    if record.get("is_api_error_message") or (kind == "result" and record.get("is_error")):
        yield NoReply("the agent stopped with an error")
    elif kind == "attachment":
        yield from _read_attachment(record.object("attachment"))
    elif kind not in ("user", "assistant"):
        yield from [Unread(f"a line of type {kind[:40]}")] if message and kind not in _BOOKKEEPING else ()
    elif not record.get("is_compact_summary") and message.get("model") != "<synthetic>":
        for event in anthropic.read_message(Node({"role": kind, **message.members}, message.where), 0):
            yield _as_said(event) if isinstance(event, Message) and kind == "user" else event
        yield from read_ending(message)


def _as_said(message: Message) -> Event:
    text = message.text.strip()
    if text.startswith(_INTERRUPTED):
        return NoReply("the user interrupted the agent")
    if text.startswith(_FROM_THE_MACHINE) and text.endswith(">"):
        return replace(message, role="system")
    return replace(message, text="") if text.startswith(_NOT_SAID) else message


def _read_attachment(attachment: Node) -> Iterator[Event]:
    """Most are reminders about the tool's own state."""
    kind, file = attachment.get("type"), attachment.object("content").object("file")
    if text := file.text("content"):
        yield Passage(text, file.text("file_path"))
    elif kind == "queued_command" and isinstance(attachment.get("prompt"), str):
        yield _as_said(Message("user", attachment.text("prompt"), 0))
    elif attachment.get("content", "snippet"):
        yield Unread(f"an attachment of type {str(kind)[:40]}")
