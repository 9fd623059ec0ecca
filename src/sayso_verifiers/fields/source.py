"""A source, read once for all of its fields."""

import re
from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from sayso_verifiers.evidence.languages import is_foreign, is_mostly_english, language_of_tree
from sayso_verifiers.evidence.reader import read_tree
from sayso_verifiers.fields.columns import mark_columns
from sayso_verifiers.fields.labels import NEXT_LABEL, Label, label_of
from sayso_verifiers.fields.layout import Segment, Span, read_layout, with_plain_columns
from sayso_verifiers.fields.names import words_of
from sayso_verifiers.fields.scales import Scale, scales_of
from sayso_verifiers.fields.spelling import Spelling
from sayso_verifiers.fields.stacks import mark_stacks
from sayso_verifiers.locks import ForkSafeLock
from sayso_verifiers.values import (
    Conventions,
    Quantity,
    Value,
    infer_conventions,
    read_values,
    unit_of_name,
)

_MAX_CACHED_SOURCES = 256
_MAX_CACHED_CHARACTERS = 4_000_000
_UNIT_NOTE = re.compile(r"[(（][^()（）]{1,24}[)）]|\w*_\w+")
_ANNIVERSARY = re.compile(r"(?i)\s(?:year\s)?anniversary")
_COLON = re.compile(r"(?<=[^\W\d]|[\"*.#)\s])[:：](?!//)[ \t*]*|(?<=[^\W\d]) ?# ?(?=\w)")
_LONGEST_ENTRY = 2000
_OPENING = 4_000


@dataclass(frozen=True, slots=True)
class Mention:
    """A typed value in the source, with the unit that its label gives it."""

    value: Value
    label: Label
    power: int = 0
    """3 where a note such as "in thousands" may govern it."""
    may_be_plain: bool = False
    """It reads as well without that scale."""

    @property
    def span(self) -> Span:
        return self.value.start, self.value.end


@dataclass(frozen=True, slots=True)
class Entry:
    """All the text that stands under one label: after a colon, in a cell, or on the line below."""

    span: Span
    label: Label


class Source:
    """A text with its values, layout and labels. Each is worked out on first use."""

    def __init__(self, text: str, conventions: Conventions) -> None:
        self.text = with_plain_columns(text)
        self.language = language_of_tree(read_tree(text[:_OPENING]))
        self.conventions = replace(_conventions(self.text, conventions, self.language), accounting=True)
        self.segments = read_layout(self.text, read_values(self.text, self.conventions))
        mark_stacks(self.text, self.segments)
        mark_columns(self.text, self.segments)
        self._starts = [segment.start for segment in self.segments]
        self.derived: dict[str, object] = {}
        """What other modules have worked out from it, by their own keys."""

    @cached_property
    def is_foreign_throughout(self) -> bool:
        """`language` is that of its beginning, which may be only a letterhead."""
        return is_foreign(self.language) and not is_mostly_english([("", self.text)])

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling(self.text)

    @cached_property
    def segments_with(self) -> dict[str, list[int]]:
        """For each stem, the numbers of the segments that have it."""
        found: dict[str, list[int]] = {}
        for index, segment in enumerate(self.segments):
            for word in words_of.__wrapped__(self.text[segment.start : segment.end]):
                found.setdefault(word, []).append(index)
        return found

    @cached_property
    def mentions(self) -> list[Mention]:
        scales = scales_of(self.text, self.segments)
        return [
            self._mention(value, segment, scale)
            for segment, scale in zip(self.segments, scales, strict=True)
            for value in segment.values
        ]

    @cached_property
    def entries(self) -> list[Entry]:
        spans = sorted({span for segment in self.segments for span in self._entry_spans(segment)})
        return [Entry(span, self.label_at(span)) for span in spans if self.text[slice(*span)].strip()]

    def index_at(self, position: int) -> int:
        """The number of the segment that holds a position."""
        return max(0, bisect_right(self._starts, position) - 1)

    def segment_at(self, position: int) -> Segment:
        return self.segments[self.index_at(position)]

    def label_at(self, place: Span) -> Label:
        return label_of(self.text, self.segment_at(place[0]), place)

    def _entry_spans(self, segment: Segment) -> Iterator[Span]:
        yield from (cell for cell, _ in segment.columns)
        colons = list(_COLON.finditer(self.text, segment.start, segment.end))
        for colon in colons:
            end = min(segment.end, colon.end() + _LONGEST_ENTRY)
            following = NEXT_LABEL.search(self.text, colon.end(), end)
            yield colon.end(), following.start() if following else end
        if segment.above and not colons and not segment.is_guessed:
            yield segment.start, segment.end

    def _mention(self, value: Value, segment: Segment, scale: Scale | None) -> Mention:
        label = label_of(self.text, segment, (value.start, value.end))
        if not isinstance(value, Quantity):
            return Mention(value, label)
        if value.ordinal and _ANNIVERSARY.match(self.text, value.end):
            value = replace(value, ordinal=False, unit="year")
        if value.unit is None and (units := _UNIT_NOTE.findall(f"{label.row} {label.name}")):
            value = replace(value, unit=unit_of_name(units[-1]))
        if not scale or not (power := scale.power(value, label)):
            return Mention(value, label)
        if scale.is_in_doubt(value):
            return Mention(value, replace(label, is_sure=False), power, may_be_plain=True)
        return Mention(value, label, power)


def _conventions(text: str, given: Conventions, language: str | None) -> Conventions:
    usual = given.in_language(language)
    shown = infer_conventions(text, usual)
    if is_foreign(language) and usual.decimal_comma not in (None, shown.decimal_comma):
        # "14.30 Uhr" and "am 12.06." look like decimals, so both readings stay open.
        return replace(shown, decimal_comma=None, either_mark=False)
    is_settled = infer_conventions(text).decimal_comma is not None if usual.either_mark else False
    return replace(shown, either_mark=False) if is_settled else shown


_cache: OrderedDict[tuple[str, Conventions], Source] = OrderedDict()
_cache_lock = ForkSafeLock()


def source_of(text: str, conventions: Conventions) -> Source:
    """The source for a text, from a cache that is bounded in entries and in characters."""
    with _cache_lock:
        key = (text, conventions)
        if key not in _cache:
            _cache[key] = Source(text, conventions)
            size = sum(len(kept) for kept, _ in _cache)
            while len(_cache) > _MAX_CACHED_SOURCES or (size > _MAX_CACHED_CHARACTERS and len(_cache) > 1):
                size -= len(_cache.popitem(last=False)[0][0])
        _cache.move_to_end(key)
        return _cache[key]
