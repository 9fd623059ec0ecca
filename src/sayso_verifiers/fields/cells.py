"""The cells of one line, and what each holds."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from sayso_verifiers.fields.layout import CELL_GAP, Segment, Span, has_words
from sayso_verifiers.values import Value

LONGEST_ROW = 400
_CELL = re.compile(r"[^\s|]+(?: [^\s|]+)*")
_LINK = re.compile(r" (?:of|to|at|on|in|by|or) ")
_SHORT_WORD = re.compile(r"\b[A-Za-z][a-z] ")
_MOST_COLUMNS = 12

Content = Literal["words", "value", "pair", "mixed"]
"""Words alone, values alone, a label and then its value, or a value and then words."""


def cells_of(text: str, segment: Segment) -> list[Span]:
    line = text[segment.start : segment.end]
    mark = "|" if "|" in line else "\t" if "\t" in line else None
    if mark is None:
        found = _CELL.finditer(text, segment.start, segment.end) if CELL_GAP.search(line) else ()
        return [cell.span() for cell in found]
    bars = [segment.start + at for at, character in enumerate(line) if character == mark]
    edges = pairwise([segment.start - 1, *bars, segment.end])
    return [(left + 1, right) for left, right in edges if left >= segment.start or right > segment.start]


def values_in(segment: Segment, cell: Span) -> list[Value]:
    return [value for value in segment.values if cell[0] <= value.start < cell[1]]


def content_of(text: str, segment: Segment, cell: Span) -> Content:
    values = values_in(segment, cell)
    if not values:
        return "pair" if ": " in text[slice(*cell)] else "words"
    lead = text[cell[0] : values[0].start]
    if has_words(lead) or _SHORT_WORD.search(lead):
        return "pair"
    return "mixed" if has_words(text[values[-1].end : cell[1]]) else "value"


def contents_of(text: str, segment: Segment) -> list[Content]:
    is_row = segment.end - segment.start <= LONGEST_ROW
    return [content_of(text, segment, cell) for cell in cells_of(text, segment)] if is_row else []


def is_pairs(text: str, segment: Segment) -> bool:
    """Whether its cells carry their own labels, as in "Credits 360   Average 66.4"."""
    contents = contents_of(text, segment)
    has_bars = "|" in text[segment.start : segment.end]
    return not has_bars and "value" not in contents and contents.count("pair") >= max(2, len(contents) - 1)


def last_values(text: str, segment: Segment) -> list[Value]:
    """The values that end a line, with no words between them."""
    last: list[Value] = []
    end = segment.end
    for value in reversed(segment.values[-_MOST_COLUMNS:]):
        if has_words(text[value.end : end]) or _LINK.search(text, value.end, end):
            break
        last.insert(0, value)
        end = value.start
    return last


def on_line(text: str, cell: Span) -> Span:
    """A cell's place, counted from the start of its line."""
    start = text.rfind("\n", max(0, cell[0] - LONGEST_ROW), cell[0])
    return cell[0] - start, cell[1] - start


def are_aligned(text: str, cells: Sequence[Span], names: Sequence[Span]) -> bool:
    """Whether each cell shares its left edge, its right edge or its middle with the name above it."""
    pairs = ((on_line(text, cell), on_line(text, name)) for cell, name in zip(cells, names, strict=True))
    return len(cells) == len(names) and all(
        min(abs(cell[0] - name[0]), abs(cell[1] - name[1]), abs(sum(cell) - sum(name))) <= 1
        for cell, name in pairs
    )
