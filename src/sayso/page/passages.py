"""Chooses how much of each source a page shows, and marks places in it. What is left out is counted."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from sayso.page.json_layout import Layout, one_object_a_line
from sayso.text.json_places import Span

MAX_UNMARKED_SOURCES = 40
_WHOLE_SOURCE = 12_000
WHOLE_SOURCES = 100_000
_ALL_CONTEXT = 30_000
_MOST_CONTEXT, _LEAST_CONTEXT = 400, 30
_SMALLEST_GAP = 80
_COLUMN_GAP = re.compile(r"\S   +\S")
_WIDEST_TABLE = 200


@dataclass(frozen=True)
class Piece:
    """Plain text, marked text, or a gap."""

    text: str = ""
    marked_at: int | None = None
    """Where marked text starts in the source. A span's pieces are those that start inside it."""
    left_out: int = 0


@dataclass(frozen=True)
class Passage:
    """What is shown of one source."""

    index: int
    pieces: tuple[Piece, ...]
    length: int

    @property
    def left_out(self) -> int:
        return sum(piece.left_out for piece in self.pieces)

    @property
    def has_columns(self) -> bool:
        """Whether spaces line it up, so that wrapping would part a value from its label."""
        lines = "".join("\n" if piece.left_out else piece.text for piece in self.pieces).split("\n")
        return (
            max(map(len, lines)) <= _WIDEST_TABLE and sum(1 for each in lines if _COLUMN_GAP.search(each)) > 1
        )


def choose_passages(
    texts: Sequence[str], spans: Sequence[Collection[Span]], longest_whole: int = _WHOLE_SOURCE
) -> list[Passage]:
    """Return, in order, a passage for every source with a span, and for the last few without one."""
    marked = [index for index, found in enumerate(spans) if found]
    unmarked = [index for index, found in enumerate(spans) if not found][-MAX_UNMARKED_SOURCES:]
    context = max(_LEAST_CONTEXT, min(_MOST_CONTEXT, _ALL_CONTEXT // (sum(map(len, spans)) + 1)))
    passages, room = [], WHOLE_SOURCES
    for index in marked + unmarked:
        text = texts[index]
        if len(text) <= min(longest_whole, room):
            layout = Layout(text)
            room -= len(layout.text)
            pieces = [
                Piece(layout.text[layout.moved(start) : layout.moved(end)], start if is_marked else None)
                for start, end, is_marked, _ in _stretches(len(text), spans[index], [(0, len(text))])
            ]
        else:
            windows = list(_windows(text, spans[index], context))
            pieces = [
                Piece(one_object_a_line(text[start:end]), start if is_marked else None)
                if is_shown
                else Piece("", None, end - start)
                for start, end, is_marked, is_shown in _stretches(len(text), spans[index], windows)
            ]
        passages.append(Passage(index, tuple(pieces), len(text)))
    return sorted(passages, key=lambda passage: passage.index)


def _windows(text: str, spans: Collection[Span], context: int) -> Iterator[Span]:
    """Yield the text around each end of each span, from line to line where lines are short."""
    edges = sorted({edge for span in spans for edge in span}) or [0]
    first, last = 0, 0
    for edge in edges:
        start, end = max(edge - context, 0), min(edge + context, len(text))
        if start - last >= _SMALLEST_GAP:
            yield first, last
            first = text.find("\n", start, edge - context // 2) + 1 or start
        last = max(text.rfind("\n", edge + context // 2, end), 0) or end
    yield first, len(text) if len(text) - last < _SMALLEST_GAP else last


def _stretches(
    length: int, spans: Collection[Span], windows: Collection[Span]
) -> Iterator[tuple[int, int, bool, bool]]:
    """Cut at every edge, and say whether each stretch is inside a span and inside a window."""
    edges = sorted({0, length, *(edge for span in (*spans, *windows) for edge in span)})
    inside = zip(_depths(edges, spans), _depths(edges, windows), strict=True)
    for (start, end), (marks, shown) in zip(pairwise(edges), inside, strict=False):
        yield start, end, marks > 0, shown > 0


def _depths(edges: Sequence[int], spans: Collection[Span]) -> Iterator[int]:
    changes = dict.fromkeys(edges, 0)
    for start, end in spans:
        changes[start] += 1
        changes[end] -= 1
    return accumulate(changes.values())
