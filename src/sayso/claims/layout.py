"""Reads Markdown into a flat list of blocks that know their offsets."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

from sayso.claims.parts import Span

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

BlockKind = Literal["text", "heading", "code", "header", "row", "markup"]

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_PREFIX = re.compile(
    r"(?:\s|>(?![\d$€£=]))*+"
    r"(?:(?P<marker>[-+*•◦▪‣·–]|\d{1,3}[.)]|\(\d{1,2}\)|\(?[a-z]\))[ \t]++(?=\S))?"
    r"(?P<hashes>#{1,6}[ \t]+)?"
)
_RULER = re.compile(r"[-:| \t]+")
_PIPE = re.compile(r"(?<!\\)\|")
_FENCE = re.compile(r"(?:`{3,}+|~{3,}+)\s*+(?:[A-Za-z+#-]{1,15}\d?)?")
_RULE = re.compile(r"[-*_=][-*_= \t]*|[+#]")
_FIELD = re.compile(r"[^:.,]{1,40}:(?!\d|//)")
_UNFINISHED = re.compile(r"(?:,|\b(?:a|an|the|of|to|in|on|at|by|for|from|with|and|or|is|are|was|were))$")
_WRAP_WIDTH = 60


@dataclass
class Block:
    """A paragraph, a line that stands alone, a table row or a code block."""

    kind: BlockKind
    lines: list[Span]
    """The content of each line, without indentation, quote marks or list marker."""
    extent: Span
    """Its whole lines."""
    depth: int = 0
    """How many lists it is in."""
    marker: str = ""
    """The list marker, on the first block of an item."""
    level: int = 0
    """A heading's level."""
    after_gap: bool = False
    cells: list[Span] = field(default_factory=list)

    @property
    def content(self) -> Span:
        return Span(self.lines[0].start, self.lines[-1].end)

    @property
    def numbered(self) -> bool:
        return len(self.marker) > 1


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Tables are read below: the parser drops surplus cells and gives no offsets for the rest.
    return MarkdownIt("commonmark").disable(["inline", "text_join", "code", "html_block", "reference"])


def read_blocks(answer: str, hidden: Sequence[Span]) -> list[Block]:
    """The blocks of `answer` outside the `hidden` spans. Every line with text is in exactly one."""
    starts = [0, *(span.end for span in hidden)]
    ends = [*(span.start for span in hidden), len(answer)]
    blocks: list[Block] = []
    for start, end in zip(starts, ends, strict=True):
        if answer[start:end].strip():
            blocks += _join_wrapped(answer, _Region(answer, start, end).blocks())
    return blocks


def trimmed(answer: str, start: int, end: int) -> Span:
    """The range without the white space at its ends."""
    text = answer[start:end].lstrip()
    start = end - len(text)
    return Span(start, start + len(text.rstrip()))


class _Region:
    """A stretch of visible text, with what the Markdown parser says of each line."""

    def __init__(self, answer: str, start: int, end: int) -> None:
        self.answer = answer
        self.lines = [Span(*line.span(1)) for line in _LINE.finditer(answer, start, end)]
        self.depths = [0] * len(self.lines)
        self.fence_ends: dict[int, int] = {}
        self.levels: dict[int, int] = {}
        text = answer[start:end]
        if len(self.lines) > 2 or "```" in text:
            self._parse(text)

    def _parse(self, text: str) -> None:
        for token in _parser().parse(text):
            first, last = token.map or (0, 0)
            if token.type == "list_item_open":
                self.depths[first:last] = [self.depths[first] + 1] * (last - first)
            elif token.type == "fence":
                self.fence_ends[first] = last
            elif token.type == "heading_open" and last - first == 2:
                self.levels[first] = int(token.tag[1])

    def blocks(self) -> Iterator[Block]:
        number, after_gap, in_table = 0, True, False
        while number < len(self.lines):
            block = self._line(number)
            if block is None:
                number, after_gap, in_table = number + 1, True, False
                continue
            block.after_gap, after_gap = after_gap, False
            if number in self.fence_ends:
                self._take_code(block, number)
                number, in_table = self.fence_ends[number], False
            else:
                in_table = self._take_row(block, number, in_table)
                number += 1
            yield block

    def _text(self, span: Span) -> str:
        return self.answer[span.start : span.end]

    def _line(self, number: int) -> Block | None:
        line = self.lines[number]
        prefix = _PREFIX.match(self.answer, line.start, line.end)
        assert prefix is not None
        content = trimmed(self.answer, prefix.end(), line.end)
        if content.start == content.end:
            return None
        if _RULE.fullmatch(self._text(content)):
            return Block("markup", [content], line)
        marker = prefix["marker"] or ""
        level = prefix["hashes"].count("#") if prefix["hashes"] else self.levels.get(number, 0)
        depth = max(self.depths[number], bool(marker))
        return Block("heading" if level else "text", [content], line, depth, marker, level)

    def _take_code(self, block: Block, number: int) -> None:
        lines = self.lines[number + 1 : self.fence_ends[number]]
        block.extent = Span(block.extent.start, lines[-1].end if lines else block.extent.end)
        body = [trimmed(self.answer, line.start, line.end) for line in lines]
        if body and not self._text(body[-1]).strip("`~> "):
            body.pop()
        if not _FENCE.fullmatch(self._text(block.content)):
            body.insert(0, block.content)
        body = [line for line in body if line.start < line.end]
        block.kind = "code" if body else "markup"
        block.lines = body or block.lines

    def _is_ruler(self, number: int) -> bool:
        text = self._text(self.lines[number]).lstrip("> ") if number < len(self.lines) else ""
        return "|" in text and "-" in text and _RULER.fullmatch(text) is not None

    def _take_row(self, block: Block, number: int, in_table: bool) -> bool:
        """Make `block` a table row if it is one."""
        if not _PIPE.search(self._text(block.content)):
            return False
        if self._is_ruler(number):
            block.kind = "markup"
        elif in_table or self._is_ruler(number + 1):
            block.kind = "row" if in_table else "header"
            block.cells = self._cells(block.content)
        return block.kind in ("markup", "header", "row")

    def _cells(self, row: Span) -> list[Span]:
        pipes = [pipe.start() for pipe in _PIPE.finditer(self.answer, row.start, row.end)]
        edges = sorted({row.start - 1, *pipes, row.end})
        return [
            trimmed(self.answer, left + 1, right)
            for left, right in pairwise(edges)
            if right > row.start and left + 1 < row.end
        ]


def _join_wrapped(answer: str, blocks: Iterator[Block]) -> list[Block]:
    joined: list[Block] = []
    for block in blocks:
        if joined and _wraps(answer, joined[-1], block):
            joined[-1].lines += block.lines
            joined[-1].extent = Span(joined[-1].extent.start, block.extent.end)
        else:
            joined.append(block)
    return joined


def _wraps(answer: str, first: Block, second: Block) -> bool:
    """Whether a line break is only wrapping. Models also use one to start a new statement."""
    if second.after_gap or second.marker or first.kind != "text" or second.kind != "text":
        return False
    before = answer[first.lines[-1].start : first.lines[-1].end]
    after = answer[second.content.start : second.content.end]
    if before[-1] in ".!?:。！？：*>|\\" or after[0] in "<|" or _FIELD.match(after):
        return False
    if _UNFINISHED.search(before[-6:]) and len(before) > _WRAP_WIDTH // 3:
        return True
    return after[0].islower() if len(before) < _WRAP_WIDTH else first.extent.end - first.lines[-1].end < 2
