"""The shape of a source: its sentences and lines, their headings, and labels that stand above values."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sayso_verifiers.values import Quantity, Value, unit_of_name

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
_WORDY = re.compile(r"[^\W\d_]{3}|[\u3400-\u9fff]")
_CODE_WORD = re.compile(r"\b[A-Z]{3}\b")
_MAX_LABEL = 60
_HEADING_WORDS = 6
_TITLE_LINES = 3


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
    """The text's segments in order, each with its values and whatever labels it from outside."""
    starts = [value.start for value in values]
    segments: list[Segment] = []
    for start, end in _spans(text, values, starts):
        inside = values[bisect_left(starts, start) : bisect_left(starts, end)]
        starts_block = not segments or text.count("\n", segments[-1].end, start) > 1
        segments.append(Segment(start, end, inside, _is_bare(text, start, end, inside), starts_block))
    _mark_headings(text, segments)
    _mark_stacks(text, segments)
    _mark_runs(text, segments)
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


def _is_label(text: str, segment: Segment) -> bool:
    """A short line that has no value of its own. A rate, as in "VAT 20%", is part of a label."""
    return (
        segment.end - segment.start <= _MAX_LABEL
        and not segment.is_bare
        and all(isinstance(value, Quantity) and value.unit == "%" for value in segment.values)
        and has_words(text[segment.start : segment.end])
    )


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
                line.above, line.is_guessed = (label.start, label.end), len(labels) != len(bare)
            labels, bare = [], []
        if segment and labels:
            segment.above = (labels[-1].start, labels[-1].end)
            segment.is_guessed = len(labels) > 1 or text[labels[-1].end - 1] not in ":："
        if segment and _is_label(text, segment):
            labels.append(segment)
        else:
            labels = []


def _mark_runs(text: str, segments: list[Segment]) -> None:
    """Pairs runs whose values are words too. Colons, or an empty line, show where the labels end."""
    blocks: list[list[Segment]] = []
    for segment in segments:
        if segment.starts_block:
            blocks.append([])
        blocks[-1].append(segment)
    for block, following in zip(blocks, [*blocks[1:], []], strict=False):
        half = len(block) // 2
        last = block[-len(following) :] if len(block) <= len(following) + _TITLE_LINES else []
        if _are_runs(text, last, following):
            _pair(last, following)
        elif _are_runs(text, block[:half], block[half:]):
            _pair(block[:half], block[half:])
    run = 0
    for at, segment in enumerate(segments):
        if text[segment.end - 1] in ":：" and _is_label(text, segment):
            run += 1
            continue
        lines = segments[at : at + run]
        if 1 < run == len(lines) and all(text[line.end - 1] not in ":：" for line in lines):
            _pair(segments[at - run : at], lines, is_guessed=False)
        run = 0


def _are_runs(text: str, labels: list[Segment], lines: list[Segment]) -> bool:
    return (
        2 < len(labels) == len(lines)
        and all(_is_label(text, each) and ":" not in text[each.start : each.end - 1] for each in labels)
        and not any(": " in text[line.start : line.end] for line in lines)
        and 3 * sum(line.is_bare for line in lines) >= len(lines)
    )


def _pair(labels: list[Segment], lines: list[Segment], *, is_guessed: bool = True) -> None:
    is_guessed = is_guessed and not all(line.is_bare for line in lines)
    for label, line in zip(labels, lines, strict=True):
        label.above, line.above, line.heading = None, (label.start, label.end), None
        line.is_guessed = is_guessed
