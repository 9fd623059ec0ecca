"""Later lines that may replace a value."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import cast

from sayso_verifiers.evidence.languages import is_foreign, own_words
from sayso_verifiers.fields.labels import Label
from sayso_verifiers.fields.layout import Segment, Span
from sayso_verifiers.fields.names import words_of
from sayso_verifiers.fields.query import Place, Query
from sayso_verifiers.fields.source import Source
from sayso_verifiers.values import Date, Quantity, Value, compare, dimension

REVISION = re.compile(
    r"(?i)\b(?:amend|addend|correct(?:ion|ed)|corrigend|errat|revis|supersed|replac|instead"
    r"|should (?:read|be|have)|updated?\b|changed|resched|postpon|moved|extended"
    r"|increased|reduced|raised|adjust(?![eo]r)|round|void|now\b)"
)
"""Only a reason to leave the question to a reader: a text with such a word may take back what it said."""
_NAME = re.compile(r"(?<=[a-z] )[A-Z][\w-]+")
_MOST_LINES = 50
_MOST_VALUES = 12
_MOST_EARLIER = 200
_NEAR = 400
_WORD_REACH = 50
_TITLE_WORDS = 3


@dataclass(frozen=True, slots=True)
class _Change:
    """A segment that is marked as a change."""

    line: Segment
    words: frozenset[str]
    reach: Span
    """Where its new value may stand: all of a notice such as "Correction: ...", or else near the marker."""
    is_notice: bool


def may_be_revised(source: Source) -> bool:
    if "is revised" not in source.derived:
        marker = _marker(source)
        source.derived["is revised"] = marker is None or bool(marker.search(source.text))
    return bool(source.derived["is revised"])


def replacement(query: Query, places: Sequence[Place]) -> Span | None:
    """Another value of the same type, on a later line that is marked as a change and may speak of this."""
    source, place = query.source, places[0]
    if "changes" not in source.derived:
        source.derived["changes"] = list(_changes(source))
    changes, own = cast("list[_Change]", source.derived["changes"]), source.segment_at(place.span[0])
    at = bisect_right(changes, own.start, key=lambda change: change.line.start)
    value = next((each for each in own.values if (each.start, each.end) == place.span), None)
    named = query.name.words | place.label.words
    near = source.text[max(own.start, place.span[0] - _NEAR) : min(own.end, place.span[1] + _NEAR)]
    wanted = _telling(named | words_of(near) if value else named)
    found = []
    for change in changes[at:][-_MOST_LINES:]:
        line, shared = change.line, len(wanted & change.words)
        if not query.covers(line.start) or any(line.start <= each.span[0] < line.end for each in places):
            continue
        if value:
            others = _other_values(source.text, change, value, is_named=bool(shared))
            is_ours = others and not _is_of_another(source, change, others, place.label)
            spans = [(each.start, each.end) for each in others if is_ours]
        else:
            names = _NAME.finditer(source.text, *change.reach) if shared and place.label.is_sure else ()
            spans = [name.span() for name in islice(names, _MOST_VALUES)]
        if spans:
            closest = max(spans, key=lambda span: (len(named & source.label_at(span).words), span))
            found.append((len(named & change.words), shared, closest))
    if not found:
        return None
    _, shared, span = max(found)
    return span if shared or len(found) == 1 else None


def _telling(words: frozenset[str]) -> frozenset[str]:
    return frozenset(word for word in words if len(word) > 2 and word.isalpha())


def _marker(source: Source) -> re.Pattern[str] | None:
    """`None` for a language whose words of revision are not known."""
    if source.language and is_foreign(source.language):
        own = own_words(source.language, "revision")
        return re.compile(own, re.IGNORECASE) if own else None
    return REVISION


def _changes(source: Source) -> Iterator[_Change]:
    """The segments that have a word of revision, stand under one, or share a line that opens with one."""
    text, marker = source.text, _marker(source)
    if marker is None or not may_be_revised(source):
        return
    is_opened, end = False, 0
    for line in source.segments:
        marks = list(marker.finditer(text, line.start, line.end))
        opens = bool(marks) and marks[0].start() == line.start
        is_opened, end = opens or (is_opened and "\n" not in text[end : line.start]), line.end
        # A document's own title, such as "Revised quote", takes nothing back.
        is_headed = line.heading and line.heading[0] and marker.search(text, *line.heading)
        if is_opened or is_headed:
            reach = (line.start, line.end)
        elif marks:
            reach = (
                max(line.start, marks[0].start() - _WORD_REACH),
                min(line.end, marks[-1].end() + _WORD_REACH),
            )
        else:
            continue
        words = words_of(text[max(line.start, reach[0] - _NEAR) : reach[1]][: 2 * _NEAR])
        # Two amounts do not speak of one thing because both are in millions.
        figures = " ".join(
            text[each.start : each.end]
            for each in line.values[:_MOST_VALUES]
            if isinstance(each, Date)
            or (isinstance(each, Quantity) and dimension(each.unit) in (None, "money"))
        )
        yield _Change(line, words - words_of(figures), reach, bool(is_opened or is_headed))


def _other_values(text: str, change: _Change, value: Value, *, is_named: bool) -> list[Value]:
    line, (start, end) = change.line, change.reach
    is_worded = len(_telling(change.words)) > 2 or ": " in text[start:end] or text[line.end - 1] == "."
    if not (is_named or is_worded):
        return []  # A line such as "Rounding 0.02" is an entry of its own.
    values = [
        each
        for each in line.values
        if start <= each.start < end and not _numbers_the_notice(text, line, each)
    ]
    if not (is_named or change.is_notice) and len(values) > 2:
        return []
    return [
        other
        for other in values[:_MOST_VALUES]
        if _is_alike(value, other, is_named)
        and compare(value, other) not in ("same", "converted")
        and (is_named or not _is_far(value, other))
    ]


def _is_of_another(source: Source, change: _Change, values: list[Value], label: Label) -> bool:
    """Whether the change gives the whole label of another entry, or quotes its value as the old one."""
    own = _telling(label.words)
    naming = _telling(words_of(label.row)) if label.row else own if label.is_sure else frozenset()
    if (own and own <= change.words) or naming & change.words:
        return False
    at = bisect_left(source.mentions, change.line.start, key=lambda mention: mention.span[0])
    return any(
        (
            (each.label.is_sure or each.label.is_apart)
            and _telling(each.label.words)
            and each.label.words <= change.words
        )
        or (each.label.row != label.row and frozenset() < _telling(words_of(each.label.row)) <= change.words)
        or (len(values) == 2 and any(compare(each.value, value) == "same" for value in values))
        for each in source.mentions[max(0, at - _MOST_EARLIER) : at]
        if _is_alike(each.value, values[0], False) and label.words != each.label.words
    )


def _is_alike(value: Value, other: Value, is_named: bool) -> bool:
    if not (isinstance(value, Quantity) and isinstance(other, Quantity)):
        return type(value) is type(other)
    if value.ordinal != other.ordinal:
        return False
    if value.unit and other.unit:
        return dimension(value.unit) == dimension(other.unit)
    if dimension(value.unit) not in (None, "money"):
        return False
    return is_named or (value.unit == other.unit and (value.step < 1) == (other.step < 1))


def _is_far(value: Value, other: Value) -> bool:
    """A change that names nothing is not taken to make a number more than ten times larger or smaller."""
    if not (isinstance(value, Quantity) and isinstance(other, Quantity)):
        return False
    least, most = sorted((abs(value.amount), abs(other.amount)))
    return 0 < 10 * least < most


def _numbers_the_notice(text: str, line: Segment, value: Value) -> bool:
    """Whether it is the change's own date or number, as in "Amendment 2, 4 May 2031: ..."."""
    before, after = text[line.start : value.start][:_NEAR], text[value.end : line.end][:_NEAR]
    if ": " in before or len(_telling(words_of(before))) > _TITLE_WORDS:
        return False
    is_title = (
        len(before.split()) <= 2 and not _telling(words_of(after)) and not before.endswith(("to ", "now "))
    )
    is_whole_number = isinstance(value, Quantity) and value.unit is None and value.step == 1
    return ": " in after[:30] or (is_title and (isinstance(value, Date) or is_whole_number))
