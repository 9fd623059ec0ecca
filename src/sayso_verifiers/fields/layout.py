"""The shape of a source: its sentences and lines, and their headings."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sayso_verifiers.values import Value, unit_of_name

Span = tuple[int, int]

_LINE = re.compile(r"(?<![^\n\r\f])[^\n\r\f]*[^\s]")
_FULL_LINE = 60
_SENTENCE_END = re.compile(r"(?<=[.!?])[\"”’)]?\s+(?=[\"“(]?[A-ZÀ-Þ])|[。！？；]|(?<=\}),\s*(?=\{)")
_ABBREVIATION = re.compile(
    r"(?i)(?:\b(?:[a-z]|mrs?|ms|dr|st|no|nr|inc|co|corp|ltd|ref|tel|inv|incl|excl|approx|reg|qty|amt|vs))\.\Z"
)
CELL_GAP = re.compile(r"\||\t|[^\s.] {2,}\S")
_CSV_COMMA = re.compile(r"\"[^\"\n]*\"|[,;]")
_CSV_HEADER = re.compile(
    r"(?m)^[^\W\d][\w ()%$\"]{0,40}+(?:([,;])(?:(?![0-9])[\w\"][\w ()%$\"]{0,40}+|[12][0-9]{3}))++\r?$"
)
_TITLED = re.compile(r"[A-Z][^\s,;.]*+(?: [A-Z#%(][^\s,;.]*+){1,11}")
_ROW_BELOW = re.compile(
    r"(?m)[ \r]*\n(?:[^\n]{0,120} )?(?:[$€£(-]?[0-9][0-9.,/:%)-]{0,20}+(?: |(?=\r?$))){2}\r?$"
)
_WORDY = re.compile(r"[^\W\d_]{3}|[\u3400-\u9fff]")
_CODE_WORD = re.compile(r"\b[A-Z]{3}\b")
_HEADING_WORDS = 6


@dataclass(slots=True)
class Segment:
    """A line that stands alone, or a sentence of running text."""

    start: int
    end: int
    values: Sequence[Value] = ()
    is_bare: bool = False
    """It has values and no words of its own."""
    starts_block: bool = False
    above: Span | None = None
    """The line that labels it."""
    heading: Span | None = None
    columns: list[tuple[Span, Span]] = field(default_factory=list)
    """Each of its cells, with that column's header."""
    row_names: list[Span] | None = None
    """In blocks that stand side by side, what names each cell in place of the line's first. May be empty."""
    is_form: bool = False
    """Its cells are labels and values by turns."""
    header: Span | None = None
    """The whole header line, where its words could not be shared out among the cells."""
    is_guessed: bool = False
    """Its label above or its columns are the likeliest reading, and not the only one."""


def with_plain_columns(text: str) -> str:
    """The text with bars for the commas of a CSV table, so that "2,350" there is two cells. Offsets hold."""
    pieces, done = [], 0
    for header in _CSV_HEADER.finditer(text):
        if header.start() < done:
            continue
        mark, end = header[1], header.start()
        for line in _LINE.finditer(text, header.start()):
            if sum(found == mark for found in _CSV_COMMA.findall(line[0])) != header[0].count(mark):
                break
            end = line.end()
        if end > header.end():
            table = text[header.start() : end]
            marked = _with_bars(table, mark)
            pieces += [text[done : header.start()], marked]
            done = end
    return "".join([*pieces, text[done:]])


def _with_bars(table: str, mark: str) -> str:
    return _CSV_COMMA.sub(lambda found: "|" if found[0] == mark else found[0], table)


def read_layout(text: str, values: Sequence[Value]) -> list[Segment]:
    """The text's segments in order, each with its values and its heading."""
    starts = [value.start for value in values]
    segments: list[Segment] = []
    for start, end in _spans(text, values, starts):
        inside = values[bisect_left(starts, start) : bisect_left(starts, end)]
        starts_block = not segments or text.count("\n", segments[-1].end, start) > 1
        segments.append(Segment(start, end, inside, _is_bare(text, start, end, inside), starts_block))
    _mark_headings(text, segments)
    return segments


def _paragraphs(text: str) -> Iterator[Span]:
    """Lines, with those that are only wrapped joined again."""
    start = end = -1
    last = ""
    for match in _LINE.finditer(text):
        line = match[0].lstrip()
        is_wrapped = last and text.count("\n", end, match.end()) < 2 and _is_wrapped(last, line)
        if not is_wrapped or (_TITLED.fullmatch(line) and _ROW_BELOW.match(text, match.end())):
            if last:
                yield start, end
            start = match.end() - len(line)
        end, last = match.end(), line
    if last:
        yield start, end


def _is_wrapped(line: str, following: str) -> bool:
    if line.endswith(":") or ":" in following[:25] or CELL_GAP.search(line) or CELL_GAP.search(following):
        return False
    if following[0].islower():
        return line.count(" ") > 2 and not following[-1].isdigit()
    return len(line) >= _FULL_LINE and not line[-1].isdigit()


def _spans(text: str, values: Sequence[Value], starts: list[int]) -> Iterator[Span]:
    for start, end in _paragraphs(text):
        is_row = end - start < 400 and CELL_GAP.search(text, start, end)
        for stop in () if is_row else _SENTENCE_END.finditer(text, start, end):
            at = stop.start()
            before = bisect_left(starts, at) - 1
            is_inside_value = before >= 0 and values[before].end > stop.end()
            if not is_inside_value and not _ABBREVIATION.search(text, max(0, at - 8), at):
                yield start, at
                start = stop.end()
        if start < end:
            yield start, end


def _is_bare(text: str, start: int, end: int, values: Sequence[Value]) -> bool:
    if not values:
        return False
    edges = [start, *(edge for value in values for edge in (value.start, value.end)), end]
    rest = " ".join(text[edges[at] : edges[at + 1]] for at in range(0, len(edges), 2))
    return not has_words(rest)


def has_words(text: str) -> bool:
    """Whether there is more than marks, currencies and one- or two-letter flags."""
    return bool(_WORDY.search(_CODE_WORD.sub(lambda code: "" if unit_of_name(code[0]) else code[0], text)))


def _mark_headings(text: str, segments: list[Segment]) -> None:
    """A line that opens a block heads it. A label alone on its line heads the plain lines under it."""
    heading, reach, is_label = None, 0, False
    for segment in segments:
        line = text[segment.start : segment.end]
        if reach <= 0 or segment.starts_block or (is_label and (":" in line or segment.is_bare)):
            heading = None
        is_line = text[segment.end : segment.end + 1] in "\r\n" and len(line.split()) <= _HEADING_WORDS
        is_title = segment.starts_block and line[-1] != "." and not segment.is_bare
        opens = line.endswith((":", "：", "{", "[")) or line.startswith("#")
        if is_line and (opens or is_title) and ":" not in line.rstrip(": {[") and has_words(line):
            heading, is_label = (segment.start, segment.end), line[-1] == ":" and not segment.starts_block
            reach = 4 if is_label else 9
        else:
            segment.heading = heading
        reach -= 1
