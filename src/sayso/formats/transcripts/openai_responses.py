"""Reads the items of OpenAI's Responses API, which the Agents SDK also uses."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from sayso.formats.events import (
    Event,
    Message,
    Note,
    Passage,
    ToolCall,
    ToolResult,
    Unread,
    Unreadable,
)
from sayso.formats.nodes import Node
from sayso.formats.transcripts.content import Content, read_content, role_of
from sayso.formats.transcripts.results import read_result, result_of
from sayso.gate.gatekeeper import shorten

KEYS = "phase"
HOSTED_CALLS = frozenset({"mcp_call", "file_search_call", "web_search_call", "code_interpreter_call"})
HIDDEN_HISTORY = Note(
    "Earlier turns are held by the provider and are not in this log, so they are no evidence."
)
# The Agents SDK marks a call that a person refused with these words alone.
_NOT_APPROVED = "Tool execution was not approved."
_NOT_EVIDENCE = frozenset(
    {
        *("reasoning", "reasoning_deadline", "compaction", "compaction_summary", "compaction_trigger"),
        *("mcp_list_tools", "additional_tools", "tool_search_call", "tool_search_output"),
        *("configuration_update", "mcp_approval_response"),
    }
)
_OTHER_ITEMS = _NOT_EVIDENCE | {
    *("message", "item_reference", "mcp_approval_request"),
    *("program", "program_output", "current_time_reminder"),
}
_BLOCKS = ("input_text", "input_image", "input_file", "output_text")


def recognises(item: Node) -> bool:
    kind, content = item.text("type"), item.get("content")
    if (
        kind in ("", "message")
        and isinstance(content, list | tuple)
        and content
        and isinstance(content[0], dict)
    ):
        return content[0].get("type") in _BLOCKS
    return kind in _OTHER_ITEMS or kind.endswith(("_call", "_call_output")) or item.has("phase")


def read_message(item: Node, position: int) -> Iterator[Event]:
    """Yield what happened in one item, in order."""
    kind = item.text("type") or "message"
    if kind == "message":
        role = role_of(item)
        for event in read_content(item, role).events(role, position):
            is_aside = isinstance(event, Message) and item.get("phase") == "commentary"
            yield replace(event, calls_tools=True) if is_aside and isinstance(event, Message) else event
    elif kind in HOSTED_CALLS:
        yield from read_hosted_call(item)
    elif kind == "mcp_approval_response" and not item.get("approve"):
        reason = item.text("reason") or _NOT_APPROVED
        yield ToolResult(item.name("approval_request_id"), None, reason, failed=True)
    elif kind == "mcp_approval_request":
        yield ToolCall(item.name("id"), item.name("name"), item.text("arguments") or None)
    elif kind in _NOT_EVIDENCE:
        return
    elif kind.endswith("_call_output") or kind == "program_output":
        yield from _read_output(item)
    elif kind == "image_generation_call":
        yield Unread("the assistant's generated image")
    elif kind.endswith("_call") or kind == "program":
        arguments = item.text("arguments", "input", "action", "operation", "code") or None
        yield ToolCall(item.name("call_id"), item.name("name") or kind.removesuffix("_call"), arguments)
    elif kind == "current_time_reminder":
        yield Message("system", _in_words(item.text("current_time")), position)
    elif kind == "item_reference":
        yield HIDDEN_HISTORY
    else:
        yield Unreadable(shorten(f"{kind} item"))


def _in_words(now: str) -> str:
    """Answers speak of today, and give its date in words."""
    try:
        day = datetime.fromisoformat(now)
    except ValueError:
        return f"The current time is {now}."
    return f"Today is {day.day} {day:%B %Y}. The current time is {now}."


def _read_output(item: Node) -> Iterator[Event]:
    kind, status = item.get("type"), item.get("status")
    failed = status in ("failed", "incomplete") or item.get("error") or item.get("output") == _NOT_APPROVED
    if kind == "shell_call_output" and isinstance(item.get("output"), list | tuple):
        outcomes = [command.child("outcome") for command in item.children("output")]
        failed = failed or any(each.get("type") == "timeout" or each.get("exit_code") for each in outcomes)
    for event in read_result(
        item,
        *("output", "result", "error"),
        call_id=item.name("call_id", "id") if kind == "local_shell_call_output" else item.name("call_id"),
        tool=item.name("name"),
        failed=True if failed else None,
        has_returned=kind == "apply_patch_call_output" and status == "completed",
    ):
        yield replace(event, more_follows=status == "in_progress") if isinstance(event, ToolResult) else event


def read_hosted_call(item: Node) -> Iterator[Event]:
    """Read a call that the provider ran itself, and that holds its own result."""
    kind, call_id = item.text("type").removesuffix("_call"), item.name("id")
    tool = item.name("name") or kind
    failed = True if item.get("status") == "failed" or item.get("error") else None
    arguments = item.text("arguments", "queries", "code") or item.child("action").text(
        "query", "queries", "url"
    )
    yield ToolCall(call_id, tool, arguments or None)
    if item.get("status") in ("in_progress", "calling", "searching", "interpreting", "incomplete"):
        return
    if kind == "mcp":
        yield from read_result(
            item, "error" if item.get("error") else "output", call_id=call_id, failed=failed
        )
        return
    content = Content()
    if item.get("results", "outputs") is None and not failed:
        content.unreadable.append(Unreadable(f"{kind} results that are not in the log"))
    for found in item.children("results", "outputs"):
        text = found.text("text", "snippet", "logs")
        if text:
            names = tuple(filter(None, [found.name("url", "file_id")]))
            title = " ".join(filter(None, (found.text("title", "filename"), found.text("url"))))
            content.passages.append(Passage(text, title, names))
        else:
            content.add_unreadable(found.text("type") or f"{kind} result", found)
    yield from result_of(content, ToolResult(call_id, tool, "", failed))
