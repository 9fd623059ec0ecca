"""Takes withheld claims out of a Markdown answer and keeps what is left in shape."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from sayso.claims.layout import Block, read_blocks
from sayso.claims.outline import find_parents, is_title
from sayso.compose.options import ComposeOptions
from sayso.compose.reference import points_at_figure, points_back
from sayso.compose.repair import Piece, cited, mend
from sayso.gate.port import Span

_HAS_LABEL = re.compile(r"[^:.!?]{1,60}: \S")
_BARE_REQUEST = re.compile(r"(?:please|kindly) (?:confirm|advise|let me know)\W*$", re.IGNORECASE)


@dataclass
class _Node:
    """A block, its pieces, and what became of the blocks under it."""

    block: Block
    parent: "_Node | None"
    pieces: list[Piece] = field(default_factory=list)
    has_tags: bool = False
    lost_children: bool = False
    kept_children: bool = False
    text: str | None = None


def prune(original: str, pieces: Sequence[Piece], options: ComposeOptions, start: int = 0) -> tuple[str, int]:
    """`original` with only its kept pieces, and the end of the last. `pieces` are in reading order.

    What lies before `start` has been shown already, and the text goes on from there.
    """
    hidden = [piece.span for piece in pieces if piece.kind == "thinking"]
    nodes = _nodes(original, [piece for piece in pieces if piece.kind != "thinking"], hidden)
    _follow_losses(nodes)
    renderer = _Renderer(original, options, start)
    # From the end, so that a block knows what is left under it and after it.
    for node in reversed(nodes):
        renderer.render(node)
    ends = (_shown_end(node) for node in nodes if node.text)
    return "".join(_lines(original, nodes, start)), max([start, *ends])


def _shown_end(node: _Node) -> int:
    ends = [piece.span.end for piece in node.pieces if piece.kept]
    return ends[-1] if ends and node.block.kind != "code" else node.block.extent.end


def _nodes(original: str, pieces: Sequence[Piece], hidden: Sequence[Span]) -> list[_Node]:
    blocks = read_blocks(original, hidden)
    nodes: list[_Node] = []
    for block, parent in zip(blocks, find_parents(original, blocks), strict=True):
        nodes.append(_Node(block, None if parent is None else nodes[parent]))
    starts = [block.extent.start for block in blocks]
    for piece in pieces if nodes else ():
        node = nodes[max(bisect_right(starts, piece.span.start) - 1, 0)]
        if piece.kind != "markup":
            node.pieces.append(piece)
        elif "<" in piece.text:
            node.has_tags = True
            nodes[bisect_right(starts, piece.span.end - 1) - 1].has_tags = True
    return nodes


def _follow_losses(nodes: Sequence[_Node]) -> None:
    """Mark what stands right after a loss, and drop what only made sense beside the lost piece."""
    lost = lost_figure = lost_question = False
    for node in nodes:
        first = node.pieces[0] if node.pieces else None
        lost_label = bool(first and node.block.marker and not first.kept and _HAS_LABEL.match(_plain(first)))
        for piece in node.pieces:
            piece.after_loss = lost
            is_aside = piece.kind == "citation" or (piece.claim is None and points_back(piece.text))
            if (lost and is_aside and not piece.introduces) or (lost_label and piece.claim):
                piece.kept = False
            if piece.claim:
                lost_figure = not piece.kept and any(map(str.isdigit, piece.text))
            elif (lost_figure and not piece.introduces and points_at_figure(piece.text)) or (
                lost_question and _BARE_REQUEST.match(piece.text)
            ):
                piece.kept = False
            lost = not piece.kept
            lost_question = lost and piece.text.endswith("?")


def _has_content(piece: Piece) -> bool:
    return piece.kept and (piece.claim is not None or piece.kind == "advice")


def _plain(piece: Piece) -> str:
    return piece.claim.text if piece.claim else piece.text


class _Renderer:
    """Decides each block's text, last block first."""

    def __init__(self, original: str, options: ComposeOptions, start: int) -> None:
        self._start = start
        self._original = original
        self._options = options
        self._has_rows = False
        self._numbers_to_come: set[int] = set()
        """The depths at which a later item of the same numbered list is shown."""

    def render(self, node: _Node) -> None:
        block = node.block
        if block.content.start < self._start:
            node.text = self._rest(node)
        elif block.kind in ("row", "header"):
            node.text = self._row(node)
        elif block.kind == "code":
            node.text = self._code(node)
        elif node.pieces:
            node.text = self._prose(node)
        if block.kind == "markup" or not node.pieces:
            return
        self._keep_numbering(node)
        if node.parent:
            states = node.kept_children or any(_has_content(piece) for piece in node.pieces)
            node.parent.kept_children |= node.text is not None and (states or bool(block.marker))
            node.parent.lost_children |= node.lost_children or not all(piece.kept for piece in node.pieces)

    def _slice(self, start: int, end: int) -> str:
        return self._original[start:end]

    def _prefix(self, block: Block) -> str:
        return self._slice(block.extent.start, block.content.start)

    def _rest(self, node: _Node) -> str:
        """What follows in a block whose beginning has been shown."""
        if node.pieces and node.lost_children and not node.kept_children:
            node.pieces[-1] = self._without_its_list(node.pieces[-1], node.block)
        pieces = [piece.after(self._start) for piece in node.pieces if piece.span.end > self._start]
        text = mend(pieces)
        if pieces and node.kept_children and not node.block.marker and not pieces[-1].kept:
            text = f"{text} {self._options.lead_in}"
        return f" {text.strip()}" if text else ""

    def _code(self, node: _Node) -> str | None:
        """Code with a part missing is not the same code, so it stays or goes as one."""
        if not node.pieces or not all(piece.kept for piece in node.pieces):
            return None
        text = self._slice(node.block.extent.start, node.block.extent.end).rstrip()
        fence = re.search(r"`{3,}|~{3,}", text)
        return text if not fence or text.endswith(fence[0]) else f"{text}\n{fence[0]}"

    def _row(self, node: _Node) -> str | None:
        """A row goes whole. A header stays while it has a row, without its names if they were withheld."""
        block, is_kept = node.block, bool(node.pieces) and all(piece.kept for piece in node.pieces)
        if block.kind == "header":
            shown, self._has_rows = self._has_rows, False
            if shown and node.pieces and not is_kept:
                return self._prefix(block) + "|" + f" {self._options.placeholder} |" * len(block.cells)
        else:
            shown = is_kept
            self._has_rows |= shown
        refs = [ref for piece in node.pieces for ref in piece.refs]
        return cited(self._slice(block.extent.start, block.content.end), refs) if shown else None

    def _prose(self, node: _Node) -> str | None:
        block, pieces = node.block, node.pieces
        if node.lost_children and not node.kept_children:
            pieces[-1] = self._without_its_list(pieces[-1], block)
        if all(piece.kept and not (piece.refs or piece.after_loss) for piece in pieces) and not node.has_tags:
            return self._prefix(block) + self._slice(block.content.start, block.extent.end)
        text = mend(pieces)
        if node.kept_children and (block.marker or is_title(self._original, block)) and not pieces[0].kept:
            text = f"{self._options.placeholder} {text}".strip()
        elif node.kept_children and not block.marker and not pieces[-1].kept:
            text = f"{text} {self._options.lead_in}".strip()
        hard_break = self._slice(block.content.end, block.extent.end)
        return self._prefix(block) + text + hard_break if text else None

    def _without_its_list(self, piece: Piece, block: Block) -> Piece:
        """A heading or lead-in with nothing left under it goes."""
        goes = piece.introduces or (piece.claim is None and is_title(self._original, block))
        return replace(piece, kept=piece.kept and not goes)

    def _keep_numbering(self, node: _Node) -> None:
        """Markdown renumbers a list with a gap, and "step 3" would then mean another step."""
        block = node.block
        to_come = {depth for depth in self._numbers_to_come if depth <= block.depth or block.marker}
        if block.numbered:
            if node.text is None and block.depth in to_come:
                node.text = self._prefix(block) + self._options.placeholder
            to_come = {depth for depth in to_come if depth < block.depth}
            if node.text is not None and block.marker.strip("().") not in ("1", "a"):
                to_come.add(block.depth)
        self._numbers_to_come = to_come


def _lines(original: str, nodes: Sequence[_Node], start: int) -> Iterator[str]:
    """The shown blocks with the line breaks, rules and table rulers that belong between them."""
    newline = "\r\n" if "\r\n" in original else "\n"
    gap, rule = False, None
    last: _Node | None = None
    for place, node in enumerate(nodes):
        if node.block.content.start < start:
            last = node
            yield node.text or ""
            continue
        gap |= node.block.after_gap
        text = node.text
        if node.block.kind == "markup":
            source = original[node.block.extent.start : node.block.extent.end]
            underlines = last is not None and nodes[place - 1] is last and not node.block.after_gap
            if underlines and last and (last.block.kind == "header" or last.block.level):
                text = source
            elif last and not source.strip("-*_ "):
                rule = source
        if text is None:
            continue
        if rule:
            yield newline * 2 + rule
        yield newline * (2 if gap or rule else 1) + text
        gap, rule, last = False, None, node
