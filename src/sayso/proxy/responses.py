"""OpenAI's Responses."""

from sayso.integrations._responses import (
    ENDINGS,
    Json,
    ResponseEvents,
    UncheckableError,
    checked_output,
    with_output,
)
from sayso.integrations._turn import Turn
from sayso.proxy.route import Turns, asks_for_json


class Responses:
    path, format, history_key, names_events = "/responses", "openai-responses", "input", True

    def why_uncheckable(self, request: Json) -> str | None:
        return "a background response is fetched later, unchecked" if request.get("background") else None

    def history(self, request: Json) -> list[object]:
        given = request.get("input") or []
        return [{"role": "user", "content": given}] if isinstance(given, str) else list(given)

    def system(self, request: Json) -> str:
        return str(request.get("instructions") or "")

    def is_typed(self, request: Json) -> bool:
        return isinstance(text := request.get("text"), dict) and asks_for_json(text.get("format"))

    def can_retry(self, request: Json) -> bool:
        """The provider would add the request to a conversation twice, and the feedback too."""
        return not request.get("conversation")

    async def checked(self, reply: Json, turns: Turns) -> Json:
        if not isinstance(output := reply.get("output"), list):
            raise UncheckableError("the reply has no output")
        return with_output(reply, await checked_output(turns(0), output))

    def events(self, turns: Turns) -> "_Events":
        return _Events(turns(0))

    def may_be_last(self, event: Json) -> bool:
        return event.get("type") in ENDINGS


class _Events:
    def __init__(self, turn: Turn) -> None:
        self._events, self.is_complete = ResponseEvents(turn), False
        self._number: int | None = None

    async def take(self, event: Json) -> list[Json]:
        if "type" not in event:
            raise UncheckableError("an event has no type")
        self.is_complete |= event["type"] in ENDINGS
        return [self._numbered(each) for each in await self._events.take(event)]

    async def done(self) -> list[Json]:
        return []

    def _numbered(self, event: Json) -> Json:
        if "sequence_number" not in event:
            return event
        self._number = event["sequence_number"] if self._number is None else self._number + 1
        return {**event, "sequence_number": self._number}
