"""What the report says about the parts of an input that were not used."""

from collections.abc import Iterable, Sequence

from sayso.formats.events import Event, Note, Unread, Unreadable

EXAMPLE = Note("A worked example in the prompt is not evidence, and was left out.")
_MOST_NAMED = 20


def notes_of(events: Sequence[Event]) -> list[str]:
    """Each `Note`, after one note for all that cannot be read and one for all that is not known."""
    unreadable = sorted({event.kind for event in events if isinstance(event, Unreadable)})
    unread = sorted({event.name for event in events if isinstance(event, Unread)})
    return [
        *_naming("Content that Sayso cannot read was not used as evidence", unreadable),
        *_naming(
            "Sayso does not know these parts of the input, so they were neither checked nor evidence", unread
        ),
        *(event.text for event in events if isinstance(event, Note)),
    ]


def no_result_notes(tools: Iterable[str]) -> list[str]:
    """What the report says of calls that have no result, which are left out of the evidence."""
    return _naming(
        "Calls with no result that can be read show nothing and are not evidence", list(dict.fromkeys(tools))
    )


def _naming(what: str, names: Sequence[str]) -> list[str]:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return [f"{what}: {', '.join(names[:_MOST_NAMED])}{more}."] if names else []
