"""Finds the runs in a conversation's events."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, groupby
from typing import Literal

from sayso.formats.conversation.closings import is_closing
from sayso.formats.conversation.drafts import without_drafts
from sayso.formats.conversation.evidence import Seen
from sayso.formats.conversation.notes import notes_of
from sayso.formats.conversation.prompts import with_prompts_sorted
from sayso.formats.events import (
    Event,
    Message,
    NoReply,
    Note,
    Passage,
    ToolCall,
    ToolResult,
    Unread,
    Unreadable,
)
from sayso.gate.run import Run
from sayso.gate.shapes import json_text
from sayso.text.data import PYTHON_OPENINGS, parse_data

Turns = Literal["last", "all"]


def runs_of(
    listed: Iterable[Event], run_id: str | None, turns: Turns, *, structured: bool = False
) -> list[Run]:
    """Return a run for the last answer, or for every assistant turn, with only what came before it.

    The last answer is the assistant's text after its last call. If the last request has none, its run has no
    output: an earlier answer never stands in.
    """
    events = with_calls_marked(list(_chunks_joined(listed)))
    events = list(without_drafts(_answers_joined(events) if turns == "last" else events))
    if not structured:  # Structured output quotes its evidence as the agent saw it.
        events = [replace(e, text=_repr_as_json(e.text)) if isinstance(e, ToolResult) else e for e in events]
        events = list(with_prompts_sorted(events))
    said = {i: e for i, e in enumerate(events) if isinstance(e, Message) and e.role == "assistant"}
    last = max((index for index, message in said.items() if not message.calls_tools), default=-1)
    later = events[last + 1 :]
    if cause := _why_unanswered(later, has_answer=last >= 0):
        events.append(Note(f"The last request has no answer: {cause}."))
        last = len(events)
    others = [index for index, message in said.items() if message.text.strip() and index != last]

    before = [*events[:last], *(event for event in events[last:] if isinstance(event, Note | Unread))]
    if turns == "all" and (others or last in said):
        end = 1 + max(event.position for event in events if isinstance(event, Message))
        runs = [
            _run(
                before if index == last else events[:index],
                said.get(index),
                run_id and f"{run_id}#{said[index].position if index in said else end}",
            )
            for index in sorted([*others, last])
        ]
    else:
        if others:
            counted = "1 other message" if len(others) == 1 else f"{len(others)} other messages"
            before.insert(
                0, Note(f"The transcript has other assistant text that was not checked ({counted}).")
            )
        runs = [_run(before, said.get(last), run_id)]
    return [replace(run, form="structured") for run in runs] if structured else runs


def run_after(events: Iterable[Event], answer: Message, run_id: str | None, *, structured: bool) -> Run:
    """The run of an answer that everything in `events` came before."""
    alone = [Message("user", "", answer.position), replace(answer, calls_tools=False)]
    return runs_of([*events, *alone], run_id, "last", structured=structured)[0]


def run_of_draft(
    history: Iterable[Event], draft: str, run_id: str | None = None, *, structured: bool = False
) -> Run:
    """The run of an answer that is handed over beside its history, which may end with it."""
    events, answer = list(history), Message("assistant", draft, 0)
    last = next((e for e in reversed(events) if not isinstance(e, Note | Unread | NoReply)), None)
    if isinstance(last, Message) and last.role == "assistant":
        events = [event for event in events if event is not last]
        answer = last if last.text == draft else answer  # It has the provider's citations.
    return run_after(events, answer, run_id, structured=structured)


def with_calls_marked(events: Sequence[Event]) -> list[Event]:
    """Mark each message that a call follows."""
    marked, is_before_call = [], False
    for event in reversed(events):
        marked.append(
            replace(event, calls_tools=True) if is_before_call and isinstance(event, Message) else event
        )
        if not isinstance(event, Note | Unread):
            is_before_call = isinstance(event, ToolCall)
    return marked[::-1]


def _why_unanswered(later: Sequence[Event], *, has_answer: bool) -> str | None:
    """`later` is what follows the last answer."""
    if failures := [event.cause for event in later if isinstance(event, NoReply)]:
        return failures[-1]
    # Calls that were made together with a structured answer do not take it back.
    resumed = list(dropwhile(lambda event: has_answer and not _is_speech(event), later))
    if any(isinstance(event, ToolCall | ToolResult) for event in resumed):
        return "the log ends while the agent was calling tools"
    speech = [event for event in resumed if isinstance(event, Message) and _is_speech(event)]
    if any(each.role == "user" and each.text.strip() and not is_closing(each.text) for each in speech):
        return "the log ends before the agent replied"
    if any(each.role == "assistant" for each in speech[1:]):
        return "the agent had not finished its reply"
    if any(isinstance(event, Passage | Unreadable) for event in later):
        return "the log ends with something other than the agent's reply"
    return None if has_answer else "the log has no reply from the agent"


def _is_speech(event: Event) -> bool:
    return isinstance(event, Message) and event.role != "system"


def _chunks_joined(events: Iterable[Event]) -> Iterator[Event]:
    for continues, group in groupby(events, lambda event: isinstance(event, Message) and event.continues):
        pieces = list(group)
        yield from [_as_one([e for e in pieces if isinstance(e, Message)], "")] if continues else pieces


def _answers_joined(events: Iterable[Event]) -> list[Event]:
    """The user reads every message of a reply, so together they are its answer."""
    joined: list[Event] = []
    reply: list[Message] = []
    for event in [*events, None]:
        if isinstance(event, Message) and event.role == "assistant" and not event.calls_tools:
            reply.append(event)
            continue
        if reply and not isinstance(event, Note | Unread):
            distinct = {message.text: message for message in reply if message.text.strip()}
            joined.append(_as_one(list(distinct.values()) or reply[-1:], "\n\n"))
            reply = []
        joined += [event] if event else []
    return joined


def _as_one(pieces: Sequence[Message], separator: str) -> Message:
    cited, start = [], 0
    for piece in pieces:
        cited += [replace(each, start=each.start + start, end=each.end + start) for each in piece.cited]
        start += len(piece.text) + len(separator)
    return replace(pieces[-1], text=separator.join(piece.text for piece in pieces), cited=tuple(cited))


def _run(events: Sequence[Event], answer: Message | None, run_id: str | None) -> Run:
    seen = Seen(events, answer.cited if answer else ())
    return Run(
        id=run_id,
        question=seen.question,
        evidence=seen.evidence,
        output=answer.text if answer else None,
        citations=seen.citations,
        notes=tuple(dict.fromkeys([*notes_of(events), *seen.notes])),
    )


def _repr_as_json(text: str) -> str:
    """Return a Python dict or list, as frameworks print one, as JSON. Any other text stays as it is."""
    if not text.startswith(PYTHON_OPENINGS):
        return text
    data = parse_data(text)
    try:
        return text if data is text else json_text(data)
    except ValueError:
        return text
