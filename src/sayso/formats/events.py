"""What can happen in a conversation, in no particular format. A reader only has to list these."""

from dataclasses import dataclass
from typing import Literal

Role = Literal["system", "user", "assistant"]


@dataclass(frozen=True)
class Cited:
    """A provider's word that some characters of a message rest on a passage."""

    start: int
    end: int
    name: str
    """One of the passage's names."""
    quote: str = ""
    must_exist: bool = False
    """Whether the passage has to be in the transcript. Otherwise a citation of nothing is passed over."""


@dataclass(frozen=True)
class Passage:
    """A document or search result, alone or inside a tool's result."""

    text: str
    """Blank if the log does not hold it in a form that Sayso can read."""
    title: str = ""
    names: tuple[str, ...] = ()
    """What a citation may call it, such as its address."""
    series: str | None = None
    """The Nth passage of a series, from 0, is also named `SERIES N`."""
    id: str | None = None
    """The number that a prompt gives it. Without one, a document's id is its place among them."""

    @property
    def whole(self) -> str:
        return f"{self.title}\n{self.text}" if self.title and self.text else self.text


@dataclass(frozen=True)
class Message:
    """Text that someone wrote."""

    role: Role
    text: str
    position: int
    """Its index among the transcript's messages."""
    calls_tools: bool = False
    """True of any text on the way to an answer. A message just before a `ToolCall` need not say so."""
    cited: tuple[Cited, ...] = ()
    continues: bool = False
    """Whether it is one text with an assistant message just before it, as the chunks of a stream are."""
    is_delegated: bool = False
    """Whether another agent wrote it in the user's place. It is then the question, and no evidence."""


@dataclass(frozen=True)
class ToolCall:
    id: str | None
    tool: str | None
    arguments: str | None
    is_output: bool = False
    """Whether the call is the agent's way to give a structured answer."""


@dataclass(frozen=True)
class ToolResult:
    call_id: str | None
    tool: str | None
    text: str
    failed: bool | None = None
    """`None` where no flag was set, so that only the text can tell."""
    passages: tuple[Passage, ...] = ()
    more_follows: bool = False
    is_partly_hidden: bool = False
    """Whether some of it cannot be read, so that a blank text must not be taken for an empty result."""


@dataclass(frozen=True)
class Unreadable:
    """Something that the agent saw and Sayso cannot read, such as an image."""

    kind: str


@dataclass(frozen=True)
class Note:
    """Something else that the report should say about the transcript."""

    text: str


@dataclass(frozen=True)
class Unread:
    """A key or a block that Sayso does not know. It may hold evidence, or some of the answer."""

    name: str


@dataclass(frozen=True)
class NoReply:
    """The reply failed, was blocked or was not recorded, so whatever came before is not the answer."""

    cause: str


@dataclass(frozen=True)
class Handover:
    """Another agent, or another stage of a pipeline, takes over. It never saw the earlier system prompt."""


Event = Message | Passage | ToolCall | ToolResult | Unreadable | Note | Unread | NoReply | Handover
