"""Gives each cell of a table its column's header, also where only single spaces part the columns."""

import re
from functools import lru_cache
from itertools import combinations, pairwise

from sayso_verifiers.evidence.tables import is_rule
from sayso_verifiers.fields.layout import CELL_GAP, Segment, Span, has_words
from sayso_verifiers.values import Date, Quantity, Time, Value

_CELL = re.compile(r"[^\s|]+(?: [^\s|]+)*")
_LINK = re.compile(r" (?:of|to|at|on|in|by|or) ")
_WORD = re.compile(r"\S+")
_NEVER_FIRST = re.compile(r"(?i)[(#%/&]|(?:no|nr|number|id|of|per)\.?\Z")
_NEVER_LAST = re.compile(r"(?i)(?:of|per|to|this|last|your|our|unit|/|&)\Z")
_OFTEN_LAST = re.compile(r"(?i)(?:date|time|name|code|type|price|cost|rate|amount|total|value)\Z")
_MOST_HEADER_WORDS = 12
_LONGEST_ROW = 400
_MOST_MISSES = 3


def mark_columns(text: str, segments: list[Segment]) -> None:
    header: Segment | None = None
    names: list[Span] = []
    misses = 0
    for at, segment in enumerate(segments):
        if segment.end - segment.start > _LONGEST_ROW or is_rule(text[segment.start : segment.end]):
            continue
        cells = _cells(text, segment)
        fits = len(names) > 1 and len(cells) > 1 and len(cells) - len(names) in (0, 1)
        is_among_words = fits and not segment.starts_block and not _follows_figures(segments[at - 1], segment)
        # Within a table, a line of plain words is a section's name, or the rest of a cell.
        below = segments[at + 1 : at + 2]
        may_start = cells or len(names) < 2 or misses or segment.starts_block or (below and below[0].is_bare)
        if may_start and not is_among_words and _could_head(text, segment, cells, below):
            dated = [(value.start, value.end) for value in segment.values] if segment.is_bare else []
            header, names, misses = segment, cells or dated, 0
            continue
        if segment.starts_block and len(cells) == 2 and not fits:
            header, names = None, []  # A label and its value, below the table.
        elif fits:
            segment.columns = list(zip(cells[-len(names) :], names, strict=True))
            segment.is_guessed = False
        elif header and ": " not in text[segment.start : segment.end]:
            segment.columns = _by_position(text, cells, names) or _by_order(text, segment, header, names)
            segment.is_guessed |= bool(segment.columns)
        misses = 0 if segment.columns or segment.header else misses + 1
        if misses > _MOST_MISSES:
            header, names = None, []


def _cells(text: str, segment: Segment) -> list[Span]:
    line = text[segment.start : segment.end]
    mark = "|" if "|" in line else "\t" if "\t" in line else None
    if mark is None:
        found = _CELL.finditer(text, segment.start, segment.end) if CELL_GAP.search(line) else ()
        return [cell.span() for cell in found]
    bars = [segment.start + at for at, character in enumerate(line) if character == mark]
    edges = pairwise([segment.start - 1, *bars, segment.end])
    return [(left + 1, right) for left, right in edges if left >= segment.start or right > segment.start]


def _follows_figures(before: Segment, segment: Segment) -> bool:
    return not segment.values and bool(before.columns) and 2 * len(before.values) >= len(before.columns)


def _could_head(text: str, segment: Segment, cells: list[Span], following: list[Segment]) -> bool:
    line = text[segment.start : segment.end]
    if ":" in line or not following:
        return False
    below = following[0]
    if cells and below.is_bare and len(_cells(text, below)) == len(cells):
        return all(has_words(text[slice(*cell)]) for cell in cells)
    if not all(map(_is_heading_value, segment.values)):
        return False
    if len(cells) > 2 or (cells and is_rule(text[below.start : below.end])):
        return not segment.values or len(segment.values) > 1 or not isinstance(segment.values[0], Date)
    if len(cells) == 2:
        return below.is_bare or len(below.values) > 1
    is_sentence = text[segment.end - 1 : segment.end + 1].strip().endswith(".") and not line.isupper()
    return (
        not is_sentence and 1 < len(line.split()) <= _MOST_HEADER_WORDS and len(_last_values(text, below)) > 1
    )


def _is_heading_value(value: Value) -> bool:
    if isinstance(value, Quantity):
        return value.end - value.start == 4 and 1900 <= value.amount <= 2100
    return not isinstance(value, Time) and (isinstance(value, Date) or value.end - value.start <= 6)


def _by_position(text: str, cells: list[Span], names: list[Span]) -> list[tuple[Span, Span]]:
    """In a table of fixed width, a row with empty cells still has each of the others under its header."""
    if not 1 < len(cells) < len(names):
        return []
    shift = _line_start(text, cells[0][0]) - _line_start(text, names[0][0])
    over = [
        [name for name in names if name[0] < end - shift and start - shift < name[1]] for start, end in cells
    ]
    if any(len(each) > 1 for each in over) or not all(over[1:]):
        return []
    return [(cell, each[0]) for cell, each in zip(cells, over, strict=True) if each]


def _line_start(text: str, position: int) -> int:
    return text.rfind("\n", max(0, position - _LONGEST_ROW), position)


def _last_values(text: str, segment: Segment) -> list[Value]:
    """The values that end a line, with no words between them."""
    last: list[Value] = []
    end = segment.end
    for value in reversed(segment.values[-_MOST_HEADER_WORDS:]):
        if has_words(text[value.end : end]) or _LINK.search(text, value.end, end):
            break
        last.insert(0, value)
        end = value.start
    return last


def _by_order(text: str, row: Segment, header: Segment, names: list[Span]) -> list[tuple[Span, Span]]:
    """The values that end a row stand under the last of the header's names."""
    values = _last_values(text, row)
    if len(values) < 2:
        return []
    cells = [(value.start, value.end) for value in values]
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

    if len(words) > _MOST_HEADER_WORDS:
        return ()  # The ways to cut it double with each word.
    ways = [(0, *cuts, len(words)) for cuts in combinations(range(1, len(words)), len(dates) - 1)]
    scores = [
        sum(score(words[slice(*edges)], is_date) for edges, is_date in zip(pairwise(way), dates, strict=True))
        for way in ways
    ]
    best = max(scores, default=0)
    return ways[scores.index(best)] if scores.count(best) == 1 and best > -3 else ()
