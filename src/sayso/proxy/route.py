"""What the proxy needs to know of one API."""

from collections.abc import Callable
from typing import Protocol

from sayso.integrations._responses import Json
from sayso.integrations._turn import Turn

Turns = Callable[[int], Turn]
"""Gives the turn of each choice in a reply, by its index."""


class Events(Protocol):
    """Turns one streamed reply into what may be shown. It changes no event that it is given."""

    @property
    def is_complete(self) -> bool:
        """Whether the upstream has said that its reply is whole."""

    async def take(self, event: Json) -> list[Json]: ...

    async def done(self) -> list[Json]:
        """What follows from the line `[DONE]`."""


class Route(Protocol):
    path: str
    """After `/v1`."""
    format: str
    history_key: str
    names_events: bool
    """Whether a server-sent event is named for its `type`."""

    def why_uncheckable(self, request: Json) -> str | None: ...

    def history(self, request: Json) -> list[object]: ...

    def system(self, request: Json) -> str: ...

    def is_typed(self, request: Json) -> bool:
        """Whether the caller will parse the answer as JSON."""

    def can_retry(self, request: Json) -> bool: ...

    async def checked(self, reply: Json, turns: Turns) -> Json:
        """Return a whole reply as it may be shown. Raises `UncheckableError`."""

    def events(self, turns: Turns) -> Events: ...

    def may_be_last(self, event: Json) -> bool:
        """Such an event waits for the next, since the last one carries the verdict."""


def asks_for_json(wanted: object) -> bool:
    return isinstance(wanted, dict) and wanted.get("type") in ("json_schema", "json_object")
