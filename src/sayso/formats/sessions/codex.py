"""Reads Codex's rollout logs, and what it prints with `exec --json`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sayso.formats.events import Event, Message, NoReply, Role, ToolCall, ToolResult, Unread
from sayso.formats.nodes import Node
from sayso.formats.transcripts import openai_responses
from sayso.formats.transcripts.results import read_result

_LINES = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")
_PRINTED = ("thread.", "turn.", "item.")
# It sends its own context in the user's voice.
_CONTEXT = (
    "<environment_context>",
    "<user_instructions>",
    "# AGENTS.md instructions",
    "<turn_aborted>",
    "<skill>",
    "<user_shell_command>",
    "<subagent_notification>",
)


def recognises(record: Node) -> bool:
    kind = record.text("type")
    is_old_header = (
        {"id", "timestamp", "instructions"}
        <= record.members.keys()
        <= {"id", "timestamp", "instructions", "git"}
    )
    return is_old_header or (kind in _LINES and record.has("payload")) or kind.startswith(_PRINTED)


def session_begun_by(record: Node) -> str | None:
    if record.get("type") == "session_meta":
        return record.object("payload").name("id")
    return record.name("thread_id", "id") if record.get("type") in (None, "thread.started") else None


def read_log(records: Sequence[Node]) -> Iterator[tuple[str | None, Iterator[Event]]]:
    yield next(filter(None, map(session_begun_by, records)), None), _read_events(records)


def _read_events(records: Sequence[Node]) -> Iterator[Event]:
    """Events repeat the items for the screen, so one counts only where the items lack it."""
    lines = [(record.text("type"), record.object("payload") or record) for record in records]
    items = {
        index: list(_read_item(body, index))
        for index, (kind, body) in enumerate(lines)
        if _is_item(kind, records[index])
    }
    roles = {event.role for events in items.values() for event in events if isinstance(event, Message)}
    failed = {body.name("call_id") for kind, body in lines if kind == "event_msg" and _has_failed(body)} - {
        None
    }
    is_subagent = any(
        kind == "session_meta" and body.object("source").has("subagent") for kind, body in lines[:1]
    )
    for index, (kind, body) in enumerate(lines):
        for event in items[index] if index in items else _read_other(kind, body, index):
            if isinstance(event, ToolResult) and event.call_id in failed:
                yield replace(event, failed=True)
            elif not isinstance(event, Message):
                yield event
            elif kind != "event_msg" or event.role not in roles:
                yield replace(event, is_delegated=is_subagent and event.role == "user")


def _is_item(kind: str, record: Node) -> bool:
    """The first logs hold bare items."""
    return kind == "response_item" or bool(
        kind and not record.has("payload") and not kind.startswith((*_PRINTED, "error"))
    )


def _has_failed(event: Node) -> bool:
    return (
        bool(event.get("exit_code"))
        or event.get("success") is False
        or event.get("status") in ("failed", "declined")
    )


def _read_item(item: Node, position: int) -> Iterator[Event]:
    if item.get("type") == "ghost_snapshot":
        return
    for event in openai_responses.read_message(item, position):
        is_context = (
            isinstance(event, Message) and event.role == "user" and event.text.lstrip().startswith(_CONTEXT)
        )
        yield replace(event, role="system") if is_context and isinstance(event, Message) else event


def _read_other(kind: str, body: Node, position: int) -> Iterator[Event]:
    happened = body.get("type")
    if kind in ("session_meta", ""):
        yield Message(
            "system", body.object("base_instructions").text("text") or body.text("instructions"), position
        )
    elif happened in ("user_message", "agent_message"):
        role: Role = "user" if happened == "user_message" else "assistant"
        yield Message(role, body.text("message"), position, calls_tools=body.get("phase") == "commentary")
    elif happened in ("turn_aborted", "error", "turn.failed"):
        yield NoReply("the turn was interrupted or failed")
    elif kind == "turn.started":
        yield NoReply("the turn has no reply")
    elif kind == "item.completed":
        yield from _read_printed(body.child("item"), position)


def _read_printed(item: Node, position: int) -> Iterator[Event]:
    kind, call_id = item.text("type", "item_type"), item.name("id")
    if kind in ("agent_message", "assistant_message"):
        yield Message("assistant", item.text("text"), position)
    elif kind in ("command_execution", "mcp_tool_call", "file_change", "web_search"):
        yield ToolCall(
            call_id, item.name("tool") or kind, item.text("command", "arguments", "changes", "query") or None
        )
        yield from read_result(
            item,
            *("aggregated_output", "result", "error"),
            call_id=call_id,
            failed=_has_failed(item) or None,
            has_returned=kind == "file_change",
        )
    elif kind not in ("reasoning", "todo_list", "error"):
        yield Unread(f"an item of type {kind[:40]}")
