"""Finds the runs in a conversation's events."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Literal

from sayso.formats.conversation.drafts import without_drafts
from sayso.formats.conversation.events import Event, Message, Note, ToolCall, ToolResult, Unreadable
from sayso.formats.conversation.evidence import Seen
from sayso.formats.transcripts.results import repr_as_json
from sayso.gate.run import Run

Turns = Literal["last", "all"]
_MOST_NAMED = 20


def runs_of(
    listed: Iterable[Event], run_id: str | None, turns: Turns, *, structured: bool = False
) -> list[Run]:
    """Return a run for the last answer, or for every assistant turn, with only what came before it.

    The last answer is the last assistant message that calls no tool. Without one, the run has no output.
    """
    events = list(without_drafts(_with_calls_marked(list(_joined(listed)))))
    if not structured:  # Structured output quotes results as the agent saw them.
        events = [replace(e, text=repr_as_json(e.text)) if isinstance(e, ToolResult) else e for e in events]
    said = {i: e for i, e in enumerate(events) if isinstance(e, Message) and e.role == "assistant"}
    answers = [index for index, message in said.items() if not message.calls_tools]
    with_text = {index for index, message in said.items() if message.text.strip()}
    if turns == "all" and (chosen := with_text.union(answers[-1:])):
        runs = [
            _run(events[:index], message, run_id and f"{run_id}#{message.position}")
            for index, message in said.items()
            if index in chosen
        ]
    else:
        last = answers[-1] if answers else len(events)
        run = _run(events[:last], said.get(last), run_id)
        if others := len(with_text - {last}):
            counted = "1 other message" if others == 1 else f"{others} other messages"
            note = f"The transcript has other assistant text that was not checked ({counted})."
            run = replace(run, notes=(note, *run.notes))
        runs = [run]
    return [replace(run, form="structured") for run in runs] if structured else runs


def _joined(events: Iterable[Event]) -> Iterator[Event]:
    for continues, group in groupby(events, lambda event: isinstance(event, Message) and event.continues):
        if not continues:
            yield from group
            continue
        chunks = [event for event in group if isinstance(event, Message)]
        cited, start = [], 0
        for chunk in chunks:
            cited += [replace(each, start=each.start + start, end=each.end + start) for each in chunk.cited]
            start += len(chunk.text)
        yield replace(chunks[-1], text="".join(chunk.text for chunk in chunks), cited=tuple(cited))


def _with_calls_marked(events: list[Event]) -> list[Event]:
    return [
        replace(event, calls_tools=True)
        if isinstance(event, Message) and isinstance(after, ToolCall)
        else event
        for event, after in zip(events, [*events[1:], None], strict=False)
    ]


def _run(events: Sequence[Event], answer: Message | None, run_id: str | None) -> Run:
    seen = Seen(events, answer.cited if answer else ())
    notes = [event.text for event in events if isinstance(event, Note)] + seen.notes
    if unreadable := sorted({event.kind for event in events if isinstance(event, Unreadable)}):
        more = f" and {len(unreadable) - _MOST_NAMED} more" if len(unreadable) > _MOST_NAMED else ""
        named = ", ".join(unreadable[:_MOST_NAMED]) + more
        notes.insert(0, f"Content that Sayso cannot read was not used as evidence: {named}.")
    return Run(
        id=run_id,
        question=seen.question,
        evidence=seen.evidence,
        output=answer.text if answer else None,
        citations=seen.citations,
        notes=tuple(dict.fromkeys(notes)),
    )
