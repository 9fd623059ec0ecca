"""Reads a message's content: a string, or the blocks that providers and frameworks borrow from each other."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from sayso.formats.events import Cited, Event, Message, Passage, Role, Unread, Unreadable
from sayso.formats.json_values import members_of
from sayso.formats.nodes import Node
from sayso.formats.transcripts.citations import read_citations
from sayso.gate.gatekeeper import shorten
from sayso.gate.shapes import well_formed

TEXT_BLOCKS = frozenset({"text", "input_text", "output_text", "text-plain", "text-content", "refusal"})
CALL_BLOCKS = frozenset(
    {"tool_use", "tool_call", "tool_call_chunk", "invalid_tool_call", "function_call", "custom_tool_call"}
)
_NOT_EVIDENCE = frozenset(
    {
        "reasoning",
        "redacted_thinking",
        "thinking",
        "thought",
        "compaction",
        "cache-point",
        "cachePoint",
        "reasoningContent",
        "reasoning_content",
        "thoughtSignature",
    }
)


@dataclass
class Content:
    """Gathers blocks. An answer's are pieces of one text; anyone else's are separate."""

    separator: str = "\n"
    pieces: list[str] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    unreadable: list[Unreadable] = field(default_factory=list)
    cited: list[Cited] = field(default_factory=list)
    length: int = 0

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    def add_text(self, text: str, block: Node | None = None) -> None:
        start = self.length + (len(self.separator) if self.pieces else 0)
        if block:
            self.cited += (
                replace(each, start=each.start + start, end=each.end + start)
                for each in read_citations(block, text)
            )
        self.pieces += [self.separator, text] if self.pieces else [text]
        self.length = start + len(text)

    def add_block(self, block: Node) -> None:
        kind = block.text("type", "kind") or _untyped_kind(block)
        if kind in TEXT_BLOCKS or kind == "structured-content":
            self.add_text(block.text("text", "refusal", "content"), block)
        elif kind == "document":
            self._add_document(block)
        elif kind == "search_result":
            text = self._inner_text(block)
            self.passages.append(Passage(text, block.text("title"), series="search result"))
        elif kind == "resource" and (resource := block.child("resource")).get("text") is not None:
            self.add_text(resource.text("text"))
        elif kind not in _NOT_EVIDENCE:
            self.add_unreadable(kind, block)

    def add_unreadable(self, kind: str, block: Node) -> None:
        about = block.name("filename", "title", "name", "display_name", "mime_type", "media_type")
        self.unreadable.append(Unreadable(shorten(f"{kind} ({about})" if about else kind)))

    def events(self, role: Role, position: int) -> Iterator[Event]:
        """What the assistant itself attaches or draws is no evidence."""
        if role == "assistant":
            yield from (Unread(f"the assistant's {each.kind}") for each in self.unreadable)
            yield from [Unread("the assistant's document")] if self.passages else ()
        else:
            yield from self.unreadable
            yield from self.passages
        yield Message(role, self.text, position, cited=tuple(self.cited))

    def _add_document(self, block: Node) -> None:
        source = block.child("source")
        kind = source.text("type")
        text = source.text("data") if kind == "text" else self._inner_text(source)
        if kind not in ("text", "content"):
            self.add_unreadable("document", block if block.get("title") else source)
        title = "\n".join(filter(None, (block.text("title"), block.text("context"))))
        self.passages.append(Passage(text, title, series="document"))

    def _inner_text(self, holder: Node) -> str:
        texts = []
        for block in blocks_of(holder, "content"):
            if (kind := block.text("type") or "text") == "text":
                texts.append(block.text("text"))
            else:
                self.add_unreadable(kind, block)
        return "\n".join(texts)


def _untyped_kind(block: Node) -> str:
    """A block with no type is text, or is named by its key, as Bedrock's are."""
    filled = (str(key) for key, member in block.members.items() if member is not None)
    return "text" if block.get("text", "content") is not None else next(filled, "text")


def blocks_of(holder: Node, key: str) -> Iterator[Node]:
    """The blocks of content that is a string, a list of blocks and strings, one block, or null."""
    content, place = holder.get(key), holder.place(key)
    if isinstance(content, list | tuple):
        for index, block in enumerate(content):
            yield Node({"text": block} if isinstance(block, str) else block, f"{place}[{index}]")
    elif isinstance(content, str):
        yield Node({"text": well_formed(content)}, place)
    elif (members := members_of(content)) is not None:
        # A parsed structured answer is often logged in place of its text.
        is_block = members.get("type") == "text" and "text" in members
        yield Node(members if is_block else {"text": members}, place)
    elif content is not None:
        raise holder.fault(key, "must be a string, a list of blocks or null")


def content_for(role: Role) -> Content:
    return Content("" if role == "assistant" else "\n")


def read_content(holder: Node, role: Role, key: str = "content") -> Content:
    """Read content that holds no tool's call or result."""
    content = content_for(role)
    for block in blocks_of(holder, key):
        content.add_block(block)
    return content


def role_of(message: Node, *others: str) -> Role:
    """Any of the `others` counts as the assistant."""
    role = message.one_of("role", "system", "developer", "user", "assistant", *others)
    return "system" if role in ("system", "developer") else "user" if role == "user" else "assistant"
