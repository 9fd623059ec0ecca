"""Keeps retry feedback and the agent's own drafts out of the evidence, whatever format carried them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sayso.formats.events import Event, Message, Note, Passage, ToolCall, ToolResult
from sayso.formats.nodes import Node
from sayso.gate.retry import RETRY_OPENING, without_feedback
from sayso.text.data import parse_data

# How frameworks begin feedback that they send in the user's voice.
_FEEDBACK_OPENINGS = ("Your previous response failed the application's validation", "Validation feedback:\n")
_ACCEPTED = ("Final result processed.", "Returning structured response: ")
_NOT_ACCEPTED = (
    "Output tool ",
    "Output not used ",
    "Error: Failed to parse structured output",
    RETRY_OPENING,
)
_OWN_REPORT = Note("A tool's result held Sayso's own findings, so it was not used as evidence.")


def without_drafts(events: Sequence[Event]) -> Iterator[Event]:
    """Drop feedback, and turn each call that only gave an answer into that answer, or into nothing."""
    replies = _replies_to_answers(events)
    taken, position = set(replies.values()), 0
    for index, event in enumerate(events):
        if isinstance(event, Message):
            position = event.position
            yield event if event.role == "assistant" else replace(event, text=_said(event.text))
        elif isinstance(event, ToolCall) and (event.is_output or index in replies):
            reply = events[replies[index]] if index in replies else None
            is_rejected = isinstance(reply, ToolResult) and not _accepts(reply)
            yield Message("assistant", _answer(event), position, calls_tools=is_rejected)
        elif isinstance(event, Passage):
            yield replace(event, text=without_feedback(event.text))
        elif isinstance(event, ToolResult) and index not in taken and _holds_findings(event.text):
            yield _OWN_REPORT
            yield replace(event, text="", passages=())
        elif index not in taken:
            yield event


def _said(text: str) -> str:
    return "" if text.lstrip().startswith(_FEEDBACK_OPENINGS) else without_feedback(text)


def _holds_findings(text: str) -> bool:
    """An agent that has its own draft checked gets that draft back in the report."""
    return RETRY_OPENING in text or ("self_evaluation" in text and "gatekeeper_result" in text)


def _replies_to_answers(events: Sequence[Event]) -> dict[int, int]:
    """Map the index of each call that gave an answer to that of the framework's reply."""
    calls: dict[str | None, tuple[int, ToolCall]] = {}
    replies = {}
    for index, event in enumerate(events):
        if isinstance(event, ToolCall):
            calls[event.id or event.tool] = index, event
        elif isinstance(event, ToolResult) and (found := calls.pop(event.call_id or event.tool, None)):
            place, call = found
            if call.is_output or event.text.startswith((*_ACCEPTED, RETRY_OPENING)):
                replies[place] = index
    return replies


def _accepts(reply: ToolResult) -> bool:
    return not (reply.failed or reply.text.startswith(_NOT_ACCEPTED) or RETRY_OPENING in reply.text)


def _answer(call: ToolCall) -> str:
    """pydantic-ai wraps an answer that is not an object as `{"response": …}`."""
    data = parse_data(call.arguments or "")
    is_wrapped = isinstance(data, dict) and list(data) == ["response"]
    return Node(data).text("response") if is_wrapped else call.arguments or ""
