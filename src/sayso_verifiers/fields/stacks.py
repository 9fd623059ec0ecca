"""Pairs a run of labels with the run of values under it, as text taken from a scan often has them."""

import re

from sayso_verifiers.fields.layout import Segment, has_words
from sayso_verifiers.values import Date, Quantity

_MAX_LABEL = 60
_TITLE_LINES = 3
_PRICED = re.compile(r"(?i)\s(?:at|@|x|×)\s*\W?[0-9]")


def mark_stacks(text: str, segments: list[Segment]) -> None:
    lines: list[Segment] = []
    labels: list[Segment] = []
    bare: list[Segment] = []
    for segment in [*segments, None]:
        if segment and segment.is_bare and not _is_priced_measure(text, segment):
            bare.append(segment)
            continue
        if segment and not has_words(text[segment.start : segment.end]):
            continue
        if bare:
            for label, line in zip(_labels_for(text, lines, labels, bare), bare, strict=False):
                line.above, line.is_guessed = (label.start, label.end), len(labels) != len(bare)
            lines, labels, bare = [], [], []
        if segment is None:
            break
        if labels:
            segment.above = (labels[-1].start, labels[-1].end)
            segment.is_guessed = len(labels) > 1 or text[labels[-1].end - 1] not in ":："
        lines.append(segment)
        if _is_label(text, segment):
            labels.append(segment)
        else:
            labels = []
    _mark_runs(text, segments)


def _is_priced_measure(text: str, line: Segment) -> bool:
    """All the words of "7 days at 34.00" are in its values, and it is still a label."""
    return (
        bool(_PRICED.search(text, line.start, line.end))
        and has_words(text[line.start : line.end])
        and all(isinstance(value, Quantity) for value in line.values)
    )


def _labels_for(text: str, lines: list[Segment], labels: list[Segment], bare: list[Segment]) -> list[Segment]:
    """The labels of the first values, or none in doubt. `labels` are the last `lines`, with no numbers."""
    count = len(bare)
    if len(labels) == count:
        return labels
    if len(labels) > count:
        is_sound = count == 1 or _adds_up(bare) or _begins_at(text, labels, len(labels) - count)
        return labels[-count:] if is_sound else []
    if _are_numbered_labels(text, lines[-count:], bare):
        return lines[-count:]
    # The values that are left over are of another sort, as a date under a column of amounts is.
    sorts = [_sort(line) for line in bare[: len(labels) + 1]]
    return labels if len(labels) == 1 or (len(set(sorts[:-1])) == 1 and sorts[-1] != sorts[0]) else []


def _begins_at(text: str, labels: list[Segment], at: int) -> bool:
    """Whether the lines before this one are titles, and not labels whose values are missing."""
    written = (text[each.start : each.end] for each in labels[at - 1 :])
    title, *styles = ((line.isupper(), line[-1] in ":：") for line in written)
    is_set_apart = len(set(styles)) == 1 and title != styles[0]
    return is_set_apart or labels[at].starts_block or (labels[at - 1].starts_block and not title[1])


def _are_numbered_labels(text: str, lines: list[Segment], bare: list[Segment]) -> bool:
    """Whether these lines label the values though some hold numbers, as "7 days at 34.00" does."""
    if len(lines) != len(bare) or any(line.starts_block for line in lines[1:]):
        return False
    numbered = [line for line in lines if not _is_label(text, line)]
    if not all(_lacks_its_value(text, line, _sort(bare[0])) for line in numbered):
        return False
    first = lines[0]
    is_begun = first not in numbered or first.starts_block or _PRICED.search(text, first.start, first.end)
    is_measured = any(isinstance(each, Date) or getattr(each, "unit", None) for each in first.values)
    is_column = len(lines) - len(numbered) > 1 and len(set(map(_sort, bare))) == 1
    return _adds_up(bare) or (is_column and bool(is_begun or is_measured))


def _lacks_its_value(text: str, line: Segment, sort: object) -> bool:
    if line.end - line.start > _MAX_LABEL or ": " in text[line.start : line.end] or not line.values:
        return False
    is_whole = line.values[-1].end == line.end and _sort(line) == sort
    return not is_whole or bool(_PRICED.search(text, line.start, line.end))


def _sort(line: Segment) -> object:
    """The type of the line's last value, and of a number whether it has decimals."""
    value = line.values[-1]
    return value.step < 1 if isinstance(value, Quantity) else type(value)


def _adds_up(bare: list[Segment]) -> bool:
    """Whether the last figure is a total or a difference of those above, so that the run is whole."""
    figures = [line.values[-1] for line in bare]
    amounts = [each.amount for each in figures if isinstance(each, Quantity)]
    if len(amounts) < max(3, len(figures)):
        return False
    return amounts[-1] in (sum(amounts[:-1]), abs(amounts[-2] - amounts[-3]))


def _is_label(text: str, segment: Segment) -> bool:
    """A short line that has no value of its own. A rate, as in "VAT 20%", is part of a label."""
    return (
        segment.end - segment.start <= _MAX_LABEL
        and not segment.is_bare
        and all(isinstance(value, Quantity) and value.unit == "%" for value in segment.values)
        and has_words(text[segment.start : segment.end])
    )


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
