"""Sorts the prompts among a conversation's events into what is evidence and what is not."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from sayso.formats.conversation.notes import EXAMPLE
from sayso.formats.events import Event, Message
from sayso.formats.prompts.examples import without_examples
from sayso.formats.prompts.material import split_material

_LONGEST_INSTRUCTIONS = 2000


def with_prompts_sorted(events: Iterable[Event]) -> Iterator[Event]:
    """Drop the system prompt's examples, and turn what a user's turn hands over into passages."""
    system = ""
    for event in events:
        if (
            not isinstance(event, Message)
            or event.role == "assistant"
            or event.is_delegated
            or not event.text
        ):
            yield event
        elif event.role == "system":
            system = without_examples(event.text)
            yield from [EXAMPLE] if system != event.text else ()
            yield replace(event, text=system)
        else:
            own, passages = split_material(event.text, system[:_LONGEST_INSTRUCTIONS])
            yield from passages
            yield replace(event, text=own)
