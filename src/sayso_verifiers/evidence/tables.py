"""Tables in plain text. Rows are given their header only where every cell can be placed."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

_RULE = re.compile(r"[\s|+:=─━┼├┤┌┐└┘┬┴│-]*")
_GAP = re.compile(r"\s{2,}")
_SEPARATOR = re.compile(r"[|│\t,]|\s\s")
_NAME = re.compile(r"(?:[^\W\d]|[#%(])[^:=\"{}]{0,39}|\d{4}")
_KEY = re.compile(r"[a-z][a-z\d_]*")
_LONGEST_ROW = 1_000
_MOST_WORDS_IN_A_NAME = 4
_ROWS_THAT_DECIDE = 12

_Splitter = Callable[[str], list[str]]
_SPLITTERS: tuple[_Splitter, ...] = (
    lambda line: re.split(r"[|│]", line.strip().removeprefix("|").removesuffix("|").strip("│")),
    lambda line: line.split("\t"),
    lambda line: _GAP.split(line.strip()),
    lambda line: next(csv.reader([line])) if ", " not in line or '"' in line else [],
)


def is_rule(line: str) -> bool:
    return len(line.strip()) > 2 and bool(_RULE.fullmatch(line))


def table_at(lines: Sequence[str], first: int) -> tuple[list[str], dict[int, list[str]]] | None:
    """The header at `first` and its rows' cells by line, if a table starts there."""
    for split in _SPLITTERS if _SEPARATOR.search(lines[first]) else ():
        header = _cells(split, lines[first])
        if len(header) < 2 or not all(map(_is_name, header)) or len(set(header)) < len(header):
            continue
        # Deciding on the first rows alone keeps a long text with no header from being read once a line.
        below = _rows(split, lines, first, len(header))
        rows = dict(islice(below, _ROWS_THAT_DECIDE))
        if rows and (is_rule(lines[first + 1]) or _has_header(header, list(rows.values()))):
            for at, cells in below:
                if cells == header:
                    break
                rows[at] = cells
            return header, rows
    return None


def _rows(split: _Splitter, lines: Sequence[str], first: int, width: int) -> Iterator[tuple[int, list[str]]]:
    for at in range(first + 1, len(lines)):
        if not is_rule(lines[at]):
            if len(cells := _cells(split, lines[at])) != width:
                return
            yield at, cells


def _cells(split: _Splitter, line: str) -> list[str]:
    return [cell.strip() for cell in split(line)] if len(line) <= _LONGEST_ROW else []


def _is_name(cell: str) -> bool:
    return bool(_NAME.fullmatch(cell)) and len(cell.split()) <= _MOST_WORDS_IN_A_NAME


def _has_header(header: list[str], rows: list[list[str]]) -> bool:
    """A header is in capitals, or has a word over figures or a key over names, and no row repeats it."""
    if any(name == cell for row in rows for name, cell in zip(header, row, strict=True)):
        return False
    if all(name.isupper() for name in header):
        return True
    has_keys = len(header) > 2 and len(rows) > 2 and all(map(_KEY.fullmatch, header))
    if has_keys and any(all(row[at][:1].isupper() for row in rows) for at in range(len(header))):
        return True
    return len(header) > 2 - (len(rows) > 1) and any(
        not re.search(r"\d", name) and all(re.search(r"\d", row[at]) for row in rows[:5])
        for at, name in enumerate(header)
    )
