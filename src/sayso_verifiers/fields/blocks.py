"""Finds lines that look like a table and are not: blocks side by side, and forms of label and value."""

from itertools import groupby, takewhile

from sayso_verifiers.fields.cells import LONGEST_ROW, are_aligned, cells_of, contents_of, is_pairs, values_in
from sayso_verifiers.fields.layout import Segment, has_words

_MOST_BLOCK_LINES = 6


def mark_forms(text: str, segments: list[Segment]) -> None:
    """A table's column holds one type of value. A form's has a name, then a date, then an amount."""

    def width(segment: Segment) -> int:
        contents = contents_of(text, segment)
        return len(contents) if len(contents) in (4, 6) and set(contents[::2]) == {"words"} else 0

    for count, group in groupby(segments, width):
        lines = list(group)
        types = [
            [tuple(map(type, values_in(line, cell)[:1])) for cell in cells_of(text, line)[1::2]]
            for line in (lines[1:] if count else ())
        ]
        if types and all(len(set(column)) > 1 for column in zip(*types, strict=True)):
            for line in lines:
                line.is_form = True


def mark_side_by_side(text: str, segments: list[Segment], at: int) -> int:
    """Puts two blocks under the two names on this line, if it heads them. Returns their number of lines."""
    header = segments[at]
    names = cells_of(text, header)
    if len(names) != 2 or header.values or contents_of(text, header) != ["words", "words"]:
        return 0
    following = segments[at + 1 : at + 1 + _MOST_BLOCK_LINES]
    lines = list(takewhile(lambda line: _is_of_two_blocks(text, line), following))
    if not lines or lines[0].is_bare or not all(any(map(str.isalpha, text[slice(*each)])) for each in names):
        return 0
    written, below = [text[slice(*name)] for name in names], text[lines[0].start : lines[0].end]
    has_colons = all(name.endswith(":") for name in written)
    has_capitals = all(map(str.isupper, written)) and not any(map(str.isupper, below.split("  ", 1)))
    aligned = list(takewhile(lambda line: are_aligned(text, cells_of(text, line), names), lines))
    # Two values with no label show that the first column is not one of labels.
    has_twins = any(line.is_bare for line in lines)
    is_plain = has_colons or (has_capitals and (has_twins or "|" not in below))
    if not (has_colons or (has_capitals and has_twins)):
        lines = aligned
    if not is_plain and not (len(lines) > 1 and lines[1].is_bare and not below.isupper()):
        return 0
    for line in lines:
        line.columns = list(zip(cells_of(text, line), names, strict=True))
        # The line between may be the real header, so it stays in sight.
        line.row_names = cells_of(text, lines[0]) if line.is_bare and not is_plain else []
        line.is_guessed = True
    return len(lines)


def _is_of_two_blocks(text: str, line: Segment) -> bool:
    if line.starts_block or line.end - line.start > LONGEST_ROW:
        return False
    contents = contents_of(text, line)
    if len(contents) != 2 or is_pairs(text, line) or ": " in text[line.start : line.end]:
        return False
    is_labelled = contents[0] in ("words", "pair") and contents[1] == "value"
    return not is_labelled and (line.is_bare or has_words(text[line.start : line.end]))
