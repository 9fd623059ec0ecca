"""Gives each cell of a table its column's header, also where only single spaces part the columns."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, pairwise

from sayso_verifiers.evidence.tables import is_rule
from sayso_verifiers.fields.blocks import mark_forms, mark_side_by_side
from sayso_verifiers.fields.cells import (
    LONGEST_ROW,
    are_aligned,
    cells_of,
    contents_of,
    is_pairs,
    last_values,
    on_line,
)
from sayso_verifiers.fields.headers import MOST_HEADER_WORDS, could_head, is_units, periods_of
from sayso_verifiers.fields.layout import Segment, Span, has_words
from sayso_verifiers.values import Date, Identifier

_WORD = re.compile(r"\S+")
_NEVER_FIRST = re.compile(r"(?i)[(#%/&]|(?:no|nr|number|id|of|per)\.?\Z")
_NEVER_LAST = re.compile(r"(?i)(?:of|per|to|this|last|your|our|unit|/|&)\Z")
_OFTEN_LAST = re.compile(r"(?i)(?:date|time|name|code|type|price|cost|rate|amount|total|value)\Z")
_MOST_MISSES = 3


@dataclass(slots=True)
class _Table:
    header: Segment
    names: list[Span]
    """Empty where only single spaces part them."""
    is_of_periods: bool = False
    has_rows: bool = False
    misses: int = 0
    """The lines since its last row."""
    is_left: bool = False
    """An empty line stands after its last row."""

    last_type: type | None = None
    """That of the value which ends its first row."""

    def fits(self, cells: list[Span]) -> bool:
        return len(self.names) > 1 and len(cells) > 1 and len(cells) - len(self.names) in (0, 1)


def mark_columns(text: str, segments: list[Segment]) -> None:
    mark_forms(text, segments)
    table: _Table | None = None
    headers: set[Span] = set()
    for at, segment in enumerate(segments):
        if table and table.has_rows and len(table.names) > 1:
            headers.add((table.header.start, table.header.end))
        if segment.heading in headers:
            segment.heading = None  # The names of columns are no title for the lines after them.
        line = text[segment.start : segment.end]
        if segment.columns or len(line) > LONGEST_ROW or is_rule(line) or (table and is_units(line)):
            continue
        cells = cells_of(text, segment)
        is_in_table = table and not table.misses and not segment.starts_block and table.fits(cells)
        if segment.is_form or (not is_in_table and mark_side_by_side(text, segments, at)):
            table = None
        elif begun := _begun(text, segments, at, table):
            table = begun
        elif table and not _place(text, segment, cells, table):
            table = None


def _begun(text: str, segments: list[Segment], at: int, table: _Table | None) -> _Table | None:
    """The table that this line heads, if it heads one."""
    segment, below = segments[at], segments[at + 1 : at + 4]
    if not below:
        return None
    cells = cells_of(text, segment)
    is_open = table is not None and not table.misses and not segment.starts_block
    if periods := periods_of(text, segment, below, is_in_table=is_open):
        return _Table(segment, cells if len(cells) >= len(periods) else periods, is_of_periods=True)
    if table and _is_within(text, segments, at, table):
        return None
    if not could_head(text, segment, cells, below):
        return None
    dated = [(value.start, value.end) for value in segment.values] if segment.is_bare else []
    return _Table(segment, cells or dated)


def _is_within(text: str, segments: list[Segment], at: int, table: _Table) -> bool:
    """Whether the line is a row, the name of a section or the rest of a cell, and so heads nothing."""
    segment, below = segments[at : at + 2]
    if cells := cells_of(text, segment):
        return (
            table.fits(cells) and not segment.starts_block and not _follows_figures(segments[at - 1], segment)
        )
    if len(table.names) < 2 or below.is_bare:
        return False
    under, words = cells_of(text, below), text[segment.start : segment.end].split()
    if table.fits(under):
        return True
    if table.is_of_periods and len(words) <= len(table.names) == len(last_values(text, below)):
        return True
    is_spaced_anew = cells_of(text, table.header) and not under and not table.is_of_periods
    return not (table.misses or segment.starts_block or is_spaced_anew)


def _place(text: str, segment: Segment, cells: list[Span], table: _Table) -> bool:
    """Gives the line its columns if it is a row. Returns whether the table may go on."""
    table.is_left |= segment.starts_block
    names, fits = table.names, table.fits(cells)
    if is_pairs(text, segment):
        has_own_name = "words" in contents_of(text, segment)
        if table.misses or not (has_own_name and are_aligned(text, cells, names)):
            return False
    if table.is_left and len(cells) == 2 and not fits:
        return False  # A label and its value, below the table.
    if fits:
        segment.columns = list(zip(cells[-len(names) :], names, strict=True))
        segment.is_guessed = False
    elif ": " not in text[segment.start : segment.end]:
        segment.columns = _by_position(text, cells, names) or _by_order(text, segment, table)
        segment.is_guessed |= bool(segment.columns)
    if segment.columns or segment.header:
        table.misses, table.is_left, table.has_rows = 0, False, True
        if segment.columns and segment.values and not table.last_type:
            table.last_type = type(segment.values[-1])
    else:
        table.misses += 1
    return table.misses <= _MOST_MISSES


def _follows_figures(before: Segment, segment: Segment) -> bool:
    return not segment.values and bool(before.columns) and 2 * len(before.values) >= len(before.columns)


def _by_position(text: str, cells: list[Span], names: list[Span]) -> list[tuple[Span, Span]]:
    """In a table of fixed width, a row with empty cells still has each of the others under its header."""
    if not 1 < len(cells) < len(names):
        return []
    placed = [(name, *on_line(text, name)) for name in names]
    over = [
        [name for name, left, right in placed if left < end and start < right]
        for start, end in (on_line(text, cell) for cell in cells)
    ]
    if any(len(each) > 1 for each in over) or not all(over[1:]):
        return []
    # One value may stand under a name by chance.
    if len(cells) == 2 and not are_aligned(text, cells[1:], over[1]):
        return []
    return [(cell, each[0]) for cell, each in zip(cells, over, strict=True) if each]


def _by_order(text: str, row: Segment, table: _Table) -> list[tuple[Span, Span]]:
    """The values that end a row stand under the last of the header's names."""
    header, names, values = table.header, table.names, last_values(text, row)
    if len(values) < 2 or table.last_type not in (None, type(values[-1])):
        return []
    cells = [(value.start, value.end) for value in values]
    if table.is_of_periods and len(cells) == len(names) + 1 and cells[0][1] - cells[0][0] <= 2:
        cells = cells[1:]  # The number of a note.
    if len(names) < 2:
        words = list(_WORD.finditer(text, header.start, header.end))
        dates = tuple(isinstance(value, Date) for value in values)
        has_name = has_words(text[row.start : cells[0][0]]) and len(words) > len(cells)
        edges: tuple[int, ...] = ()
        # A row's name may itself end in a number.
        for skipped in range(min(2, len(cells) - 1) if has_words(text[row.start : cells[0][0]]) else 1):
            has_name = has_name or bool(skipped)
            edges = _shared_out(tuple(word[0] for word in words), (False,) * has_name + dates[skipped:])
            if edges:
                cells = cells[skipped:]
                break
        # A row that opens with a code and a name has a column for each.
        has_code = isinstance(row.values[0], Identifier) and has_words(text[row.values[0].end : cells[0][0]])
        if not edges and has_code and len(words) == len(cells) + 2:
            edges = tuple(range(len(words) + 1))
        names = [(words[first].start(), words[after - 1].end()) for first, after in pairwise(edges)]
    if len(names) < len(cells) or len(names) > len(cells) + 2:
        row.header = (header.start, header.end)
        return []
    return list(zip(cells, names[-len(cells) :], strict=True))


@lru_cache(maxsize=256)
def _shared_out(words: tuple[str, ...], dates: tuple[bool, ...]) -> tuple[int, ...]:
    """Where to cut a header into a name for each cell, if one way reads better than all others."""

    def score(name: tuple[str, ...], is_date: bool) -> int:
        is_broken = bool(_NEVER_FIRST.match(name[0]) or _NEVER_LAST.match(name[-1]))
        says_date = any(word.lower() == "date" for word in name)
        is_phrase = len(name) > 1 and bool(_OFTEN_LAST.match(name[-1])) and not _OFTEN_LAST.match(name[-2])
        is_broken = is_broken or len(set(name)) < len(name) or (says_date and not is_date)
        return is_phrase - 3 * is_broken - max(0, len(name) - 2)

    if len(words) > MOST_HEADER_WORDS:
        return ()  # The ways to cut it double with each word.
    ways = [(0, *cuts, len(words)) for cuts in combinations(range(1, len(words)), len(dates) - 1)]
    scores = [
        sum(score(words[slice(*edges)], is_date) for edges, is_date in zip(pairwise(way), dates, strict=True))
        for way in ways
    ]
    best = max(scores, default=0)
    return ways[scores.index(best)] if scores.count(best) == 1 and best > -3 else ()
