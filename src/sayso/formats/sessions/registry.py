"""The formats of agents' logs. To add one, write its module and give it a line in `SESSION_FORMATS`."""

from collections.abc import Iterator, Sequence
from typing import Protocol, runtime_checkable

from sayso.formats.events import Event
from sayso.formats.nodes import Node
from sayso.formats.sessions import claude_code, codex, google_adk, inspect_ai


class SessionFormat(Protocol):
    """What the module of a format has."""

    def recognises(self, record: Node) -> bool:
        """Whether this is one of its logs, or a line of one."""

    def read_log(self, records: Sequence[Node]) -> Iterator[tuple[str | None, Iterator[Event]]]:
        """Yield the id and the events of each conversation in one session."""


@runtime_checkable
class LineFormat(SessionFormat, Protocol):
    """A format whose session is spread over the lines of a file has this too."""

    def session_begun_by(self, record: Node) -> str | None:
        """The id of the session that starts with this line, if one does."""


SESSION_FORMATS: dict[str, SessionFormat] = {
    "claude-code": claude_code,
    "codex": codex,
    "google-adk": google_adk,
    "inspect": inspect_ai,
}


def session_format_of(record: Node) -> SessionFormat | None:
    return next((each for each in SESSION_FORMATS.values() if each.recognises(record)), None)
