"""The layout of plain text: its tables, its "key: value" lines and its sentences."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from sentencex import get_sentence_boundaries

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")
_PAIR = re.compile(r"[ \t]{0,16}(?:[-*] )?([^\W\d][\w ()/.-]{0,39}?) ?[:=][ \t]{1,40}(\S.{0,79})")
_SETTING = re.compile(r'([^\W\d][\w.-]{0,39}+)=("[^"]{0,200}+"|[^\s",;]{1,200}+)')
_SETTINGS = re.compile(rf"(?:{_SETTING.pattern}(?:[,;]? ++|$)){{2,}}+")
_SPACED_PROSE = re.compile(r"[a-z][.!?]  ")
_RULE = re.compile(r"[\s|:+=-]+")
_GAP = re.compile(r"(?<=\S)  +")
_BREAK = re.compile(r"\n\s*")
_WRAPPED = re.compile(r"(?:[^\W\d]|,)\s+[a-z]+[ ,.]")
_PIECE = re.compile(r"\S.{0,398}(?:\s|$)|\S.{0,399}", re.DOTALL)
_BLOCK = re.compile(r".{1,19999}(?:[.!?。]\s|$)|.{1,20000}", re.DOTALL)
# sentencex panics on odd white space and on surrogates. A space in their place keeps the offsets.
_UNSPLITTABLE = re.compile(r"[^\S ]|[\ud800-\udfff]")
_LONGEST_CELL = 200
_MOST_CELL_WORDS = 6


class Piece(NamedTuple):
    """Text, with its offset in the evidence."""

    text: str
    start: int


@dataclass(frozen=True)
class Table:
    """Rows of named cells. A run of "key: value" lines is a table too."""

    rows: list[list[tuple[str, Piece]]]


def read_layout(text: str) -> Iterator[Table | Piece]:
    """The tables and sentences of a text, in order."""
    lines = (Piece(match[0].rstrip(), match.start()) for match in _LINE.finditer(text))
    read_to = 0
    for shape, run in groupby(_shaped(lines), key=itemgetter(0)):
        if shape is None:
            continue
        block = [line for _, line in run]
        table = _table(shape, block) if len(block) > 1 or shape == "=" else None
        if table:
            yield from sentences(text[read_to : block[0].start], read_to)
            yield table
            read_to = block[-1].start + len(block[-1].text)
    yield from sentences(text[read_to:], read_to)


def sentences(text: str, offset: int = 0) -> Iterator[Piece]:
    """The sentences of a text. One too long to read at once comes in pieces."""
    start = 0
    for end in [*(match.end() for match in _BREAK.finditer(text) if not _is_wrap(text, match)), len(text)]:
        for block in _BLOCK.finditer(text, start, end):
            for bounds in get_sentence_boundaries("en", _UNSPLITTABLE.sub(" ", block[0])):
                span = block.start() + bounds["start_index"], block.start() + bounds["end_index"]
                for piece in _PIECE.finditer(text, *span):
                    yield Piece(piece[0].rstrip(), offset + piece.start())
        start = end


def _is_wrap(text: str, line_break: re.Match[str]) -> bool:
    """A line that ends in a word, before one that starts in lower case, was only wrapped."""
    before = text[max(line_break.start() - 4, 0) : line_break.start()].rstrip()[-1:]
    return bool(_WRAPPED.match(f"{before} {text[line_break.end() : line_break.end() + 30]}"))


def _shaped(lines: Iterable[Piece]) -> Iterator[tuple[str | None, Piece]]:
    """In an aligned table, the row with the widest cell may have only one space after it."""
    starts: list[int] = []
    for line in lines:
        shape = _shape(line)
        if starts and shape is None and _fills(line, starts):
            shape = " "
        starts = (starts or _column_starts(line)) if shape == " " else []
        yield shape, line


def _column_starts(heading: Piece) -> list[int]:
    return [gap.end() for gap in _GAP.finditer(heading.text)]


def _fills(line: Piece, starts: list[int]) -> bool:
    """Whether a word begins under each column's name."""
    text = line.text
    is_short = not text.endswith(".") and len(text[starts[-1] :].split()) <= _MOST_CELL_WORDS
    return is_short and all(at < len(text) and text[at - 1] == " " != text[at] for at in starts)


def _cut(line: Piece, starts: list[int]) -> list[Piece]:
    edges = pairwise([len(line.text) - len(line.text.lstrip()), *starts, len(line.text)])
    return [Piece(line.text[start:end].rstrip(), line.start + start) for start, end in edges]


def _shape(line: Piece) -> str | None:
    """The separator that would make this line a row."""
    if "|" in line.text or ("+-" in line.text and _RULE.fullmatch(line.text)):
        return "|"
    if _SETTINGS.fullmatch(line.text):
        return "="
    if _PAIR.fullmatch(line.text):
        return ":"
    if "  " in line.text.lstrip() and "\t" not in line.text and not _SPACED_PROSE.search(line.text):
        return " "
    return next((mark for mark in "\t;," if mark in line.text), None)


def _table(separator: str, lines: list[Piece]) -> Table | None:
    if separator == ":":
        return _pairs(lines)
    if separator == "=":
        return Table([list(_settings(line)) for line in lines])
    starts = _column_starts(lines[0]) if separator == " " else []
    rows = [
        _cut(line, starts) if starts and _fills(line, starts) else _cells(line, separator)
        for line in lines
        if not _RULE.fullmatch(line.text)
    ]
    if len(rows) < 2 or len(rows[0]) < 2 or any(len(row) != len(rows[0]) for row in rows):
        return None
    names = [cell.text for cell in rows[0]]
    if any(len(name.split()) > _MOST_CELL_WORDS or name.endswith(".") for name in names):
        return None
    if separator != "|" and not all(name[:1].isalpha() for name in names[1:]):
        return None
    if separator == " " and not all(_is_aligned(rows[0], row) for row in rows):
        return None
    if separator in ";," and f"{separator} " in lines[0].text:
        return None
    return Table(
        [[(name, cell) for name, cell in zip(names, row, strict=True) if cell.text] for row in rows[1:]]
    )


def _is_aligned(heading: list[Piece], row: list[Piece]) -> bool:
    """Whether each cell starts or ends where its column's name does."""
    shift = row[0].start - heading[0].start
    return all(
        cell.start - shift - name.start in (0, len(name.text) - len(cell.text))
        for name, cell in zip(heading, row, strict=True)
    )


def _settings(line: Piece) -> Iterator[tuple[str, Piece]]:
    for match in _SETTING.finditer(line.text):
        is_quoted = match[2].startswith('"')
        yield match[1], Piece(match[2].strip('"'), line.start + match.start(2) + is_quoted)


def _cells(line: Piece, separator: str) -> list[Piece]:
    if separator == "|":
        texts = line.text.strip().strip("|").split("|")
    elif separator == " ":
        texts = [text for text in line.text.split("  ") if text.strip()]
    elif len(line.text) < csv.field_size_limit():
        texts = next(csv.reader([line.text], delimiter=separator))
    else:
        return []
    cells, at = [], 0
    for text in map(str.strip, texts):
        at = line.text.find(text, at)
        if at < 0 or len(text) > _LONGEST_CELL:
            return []
        cells.append(Piece(text, line.start + at))
        at += len(text)
    return cells


def _pairs(lines: list[Piece]) -> Table | None:
    """Lines that each name a field. A key that comes again starts another record."""
    rows: list[dict[str, Piece]] = [{}]
    matches = [(line, match) for line in lines if (match := _PAIR.fullmatch(line.text))]
    # Speakers' turns have the same shape, but run to sentences.
    if 2 * sum(len(match[2].split()) > _MOST_CELL_WORDS or match[2][-1] in "?!" for _, match in matches) > 1:
        return None
    for line, match in matches:
        if match[1] in rows[-1]:
            rows.append({})
        rows[-1][match[1]] = Piece(match[2], line.start + match.start(2))
    return Table([list(row.items()) for row in rows])
