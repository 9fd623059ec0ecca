"""The shape of a source: sentences, label lines, stacked labels, table columns and headings."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from sayso_verifiers.values import Date, Quantity, Time, Value, unit_of_name

Span = tuple[int, int]

_LINE = re.compile(r"[^\n\r\f]*[^\s]")
_FULL_LINE = 60
_SENTENCE_END = re.compile(r"(?<=[.!?])[\"”’)]?\s+(?=[\"“(]?[A-ZÀ-Þ])|[。！？；]|(?<=\}),\s*(?=\{)")
_ABBREVIATION = re.compile(
    r"(?i)(?:\b(?:[a-z]|mrs?|ms|dr|st|no|nr|inc|co|corp|ltd|ref|tel|inv|incl|excl|approx|reg|qty|amt|vs))\.\Z"
)
_CELL = re.compile(r"[^\s|]+(?: [^\s|]+)*")
_CELL_GAP = re.compile(r"\||\t|[^\s.] {2,}\S")
_CSV_COMMA = re.compile(r"\"[^\"\n]*\"|[,;]")
_CSV_HEADER = re.compile(
    r"(?m)^[^\W\d][\w ()%$\"]{0,40}+(?:([,;])(?:(?![0-9])[\w\"][\w ()%$\"]{0,40}+|[12][0-9]{3}))++\r?$"
)
_WORDY = re.compile(r"[^\W\d_]{3}|[\u3400-\u9fff]")
_CODE_WORD = re.compile(r"\b[A-Z]{3}\b")
_RULE = re.compile(r"[\s|:=+_*-]+")
_COLUMN_WORD = re.compile(
    r"(?i)\b(?:(?:Q[1-4] )?(?:FY ?)?(?:19|20)[0-9]{2}|Q[1-4]|qty|quantity|hours|units"
    r"|(?:unit )?(?:price|cost)"
    r"|rate|discount|tax|vat|(?:line )?(?:amount|total)|debit|credit|balance|budget|actual)\b"
)
_MAX_LABEL = 60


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
    """The text's segments in order, each with its values and whatever labels it from outside."""
    starts = [value.start for value in values]
    segments: list[Segment] = []
    for start, end in _spans(text, values, starts):
        inside = values[bisect_left(starts, start) : bisect_left(starts, end)]
        starts_block = not segments or text.count("\n", segments[-1].end, start) > 1
        segments.append(Segment(start, end, inside, _is_bare(text, start, end, inside), starts_block))
    _mark_headings(text, segments)
    _mark_stacks(text, segments)
    _mark_columns(text, segments)
    return segments


def _paragraphs(text: str) -> Iterator[Span]:
    """Lines, with those that are only wrapped joined again."""
    start = end = -1
    last = ""
    for match in _LINE.finditer(text):
        line = match[0].lstrip()
        if not (last and text.count("\n", end, match.end()) < 2 and _is_wrapped(last, line)):
            if last:
                yield start, end
            start = match.end() - len(line)
        end, last = match.end(), line
    if last:
        yield start, end


def _is_wrapped(line: str, following: str) -> bool:
    if line.endswith(":") or ":" in following[:25] or _CELL_GAP.search(line) or _CELL_GAP.search(following):
        return False
    if following[0].islower():
        return line.count(" ") > 2 and not following[-1].isdigit()
    return len(line) >= _FULL_LINE and not line[-1].isdigit()


def _spans(text: str, values: Sequence[Value], starts: list[int]) -> Iterator[Span]:
    for start, end in _paragraphs(text):
        is_row = end - start < 400 and _CELL_GAP.search(text, start, end)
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


def _is_label(text: str, segment: Segment) -> bool:
    """A short line that has no value of its own. A rate, as in "VAT 20%", is part of a label."""
    return (
        segment.end - segment.start <= _MAX_LABEL
        and not segment.is_bare
        and all(isinstance(value, Quantity) and value.unit == "%" for value in segment.values)
        and has_words(text[segment.start : segment.end])
    )


def _mark_headings(text: str, segments: list[Segment]) -> None:
    heading, reach = None, 0
    for segment in segments:
        if reach <= 0 or (segment.starts_block and heading and segment.start - heading[1] > 4):
            heading = None
        line = text[segment.start : segment.end]
        opens = line.endswith((":", "：", "{", "[")) or line.startswith("#")
        if len(line) <= _MAX_LABEL and (
            opens or (segment.starts_block and ":" not in line and line[-1] != ".")
        ):
            heading, reach = (segment.start, segment.end), 9
        else:
            segment.heading = heading
        reach -= 1


def _mark_stacks(text: str, segments: list[Segment]) -> None:
    """Pairs a run of labels with the run of values under it, as text taken from a scan often has them."""
    labels: list[Segment] = []
    bare: list[Segment] = []
    for segment in [*segments, None]:
        if segment and segment.is_bare:
            bare.append(segment)
            continue
        if segment and not has_words(text[segment.start : segment.end]):
            continue
        if bare:
            for label, line in zip(labels[-len(bare) :], bare, strict=False):
                line.above = (label.start, label.end)
            labels, bare = [], []
        if segment and labels:
            segment.above = (labels[-1].start, labels[-1].end)
        if segment and _is_label(text, segment):
            labels.append(segment)
        else:
            labels = []


def _cells(text: str, segment: Segment) -> list[Span]:
    line = text[segment.start : segment.end]
    mark = "|" if "|" in line else "\t" if "\t" in line else None
    if mark is None:
        return [cell.span() for cell in _CELL.finditer(text, segment.start, segment.end)]
    bars = [segment.start + at for at, character in enumerate(line) if character == mark]
    edges = pairwise([segment.start - 1, *bars, segment.end])
    return [(left + 1, right) for left, right in edges if left >= segment.start or right > segment.start]


def _is_heading_value(value: Value) -> bool:
    if isinstance(value, Quantity):
        return value.end - value.start == 4 and 1900 <= value.amount <= 2100
    return not isinstance(value, Time) and (isinstance(value, Date) or value.end - value.start <= 6)


def _mark_columns(text: str, segments: list[Segment]) -> None:
    header: list[Span] = []
    number_header: list[Span] = []
    misses = 0
    for segment in segments:
        line = text[segment.start : segment.end]
        if _RULE.fullmatch(line):
            continue
        cells = _cells(text, segment) if _CELL_GAP.search(line) else []
        fits = len(cells) > 1 and len(cells) - len(header) in (0, 1) and len(header) > 1
        if all(map(_is_heading_value, segment.values)) and ":" not in line:
            named = [word.span() for word in _COLUMN_WORD.finditer(text, segment.start, segment.end)]
            is_text_row = fits and len(named) < 2 and not segment.starts_block
            could_head = len(cells) > 2 or "|" in line or (len(named) > 1 and len(line) < 100)
            if could_head and not is_text_row:
                header, number_header, misses = cells, named, 0
                continue
        if fits:
            segment.columns = list(zip(cells[-len(header) :], header, strict=True))
        elif len(number_header) > 1:
            last = [(value.start, value.end) for value in segment.values[-len(number_header) :]]
            gaps = "".join(text[left[1] : right[0]] for left, right in pairwise(last))
            if len(last) == len(number_header) and not has_words(gaps):
                segment.columns = list(zip(last, number_header, strict=True))
        misses = 0 if segment.columns else misses + 1
        if misses > 3:
            header, number_header = [], []
