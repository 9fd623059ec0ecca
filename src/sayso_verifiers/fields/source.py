"""A source, read once for all of its fields."""

import re
import threading
from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from sayso_verifiers.fields import concepts
from sayso_verifiers.fields.labels import Label, label_of, words_of
from sayso_verifiers.fields.layout import Segment, Span, has_words, read_layout, with_plain_columns
from sayso_verifiers.fields.spelling import Spelling
from sayso_verifiers.values import (
    Conventions,
    Date,
    Identifier,
    Quantity,
    Value,
    dimension,
    infer_conventions,
    read_values,
    unit_of_name,
)

_MAX_CACHED_SOURCES = 256
_MAX_CACHED_CHARACTERS = 4_000_000
_SCALE_NOTE = re.compile(
    r"(?i)(?:\bin (?:[A-Z$€£]{1,3} )?|\((?:[A-Z$€£]{1,3} ?)?|[$€£] ?)(thousand|million|billion)s?\b"
    r"|(?:[$€£(]|\b(?-i:[A-Z]{2,3}) ?(?=['’]))['’]?(000)s?\b|[$€£](m|bn|k)\b"
)
_SCALES = {"thousand": 3, "000": 3, "k": 3, "million": 6, "m": 6, "billion": 9, "bn": 9}
_NEVER_SCALED = frozenset(
    words_of("per eps employees headcount staff number count ratio margin note year page")
)
_UNIT_NOTE = re.compile(r"[(（][^()（）]{1,24}[)）]|\w*_\w+")
_CHANGED = re.compile(
    r"(?i)\b(?:rais|increas|reduc|decreas|lower|chang|mov|ris|rose|fell|fall|cut|drop|gr[eo]w|extend|postpon"
    r"|reschedul|revis|amend|updat|correct|went|goes|up\b|down\b)"
)
_FROM = re.compile(r"(?i)\b(?:from|between) \Z")
_SUPERSEDED = re.compile(
    r"(?i)(?:\b(?:previously|formerly|originally|used to be|instead of|rather than"
    r"|(?:up|down) from|not|replac\w+)"
    r"|\(was|, was)(?: (?:set |scheduled |due )?(?:at|on|for))?:? \Z"
)
_NOW = re.compile(r"(?i)\b(?:now|(?:moved|changed|corrected|revised|raised|reduced|postponed|extended) to)\b")
_TO = re.compile(r"(?i) ?[-–] ?| (?:to|until|through|and) ")
_ANNIVERSARY = re.compile(r"(?i)\s(?:year\s)?anniversary")
_PROSE_GOES_ON = re.compile(r",| [a-z]")
_LOW_END = frozenset({concepts.MINIMUM, concepts.START})
_HIGH_END = frozenset({concepts.MAXIMUM, concepts.END})


@dataclass(frozen=True, slots=True)
class Mention:
    """A typed value in the source, as its heading and label make it."""

    value: Value
    label: Label
    segment: Segment
    sign_is_open: bool = False
    """Its brackets may be an aside in a sentence rather than a minus."""

    @property
    def span(self) -> Span:
        return self.value.start, self.value.end


class Source:
    """A text with its values, layout and labels. Each is worked out on first use."""

    def __init__(self, text: str, conventions: Conventions) -> None:
        self.text = with_plain_columns(text)
        self.conventions = replace(infer_conventions(self.text, conventions), accounting=True)
        self.segments = read_layout(self.text, read_values(self.text, self.conventions))
        self._starts = [segment.start for segment in self.segments]
        self.derived: dict[str, object] = {}
        """What other modules have worked out from it, by their own keys."""

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling(self.text)

    @cached_property
    def mentions(self) -> list[Mention]:
        notes = list(_SCALE_NOTE.finditer(self.text))
        starts = [note.start() for note in notes]
        mentions = []
        for segment in self.segments:
            note = notes[max(0, bisect_right(starts, segment.end) - 1)] if notes else None
            power = _SCALES[note[note.lastindex or 0].lower()] if note else 0
            for value, label in self._labelled(segment):
                mentions.append(self._mention(value, label, segment, power))
        return mentions

    def index_at(self, position: int) -> int:
        """The number of the segment that holds a position."""
        return max(0, bisect_right(self._starts, position) - 1)

    def segment_at(self, position: int) -> Segment:
        return self.segments[self.index_at(position)]

    def label_at(self, place: Span) -> Label:
        """The label of any stretch of text."""
        segment = self.segment_at(place[0])
        superseded = _SUPERSEDED.search(self.text, max(0, place[0] - 30), place[0])
        implied = frozenset({concepts.PREVIOUS} if superseded else ())
        return label_of(self.text, segment, place, (segment.start, segment.end), implied)

    def _labelled(self, segment: Segment) -> Iterator[tuple[Value, Label]]:
        values = segment.values
        last: Label | None = None
        for index, value in enumerate(values):
            before = [other for other in values[max(0, index - 4) : index] if _competes(other, value)]
            after = [other for other in values[index + 1 : index + 5] if _competes(other, value)]
            room = before[-1].end if before else segment.start, after[0].start if after else segment.end
            implied = self._implied(value, room, bool(before), bool(after))
            if before:
                room = self._after_own_noun(room[0], value.start), room[1]
            label = label_of(self.text, segment, (value.start, value.end), room, implied)
            between = self.text[room[0] : value.start] if value.start - room[0] < 40 else None
            if last and before and between is not None and not segment.columns and _continues(between):
                label = replace(last, near=last.before + label.near[len(label.before) :], implied=implied)
            yield value, label
            last = label

    def _after_own_noun(self, end: int, following: int) -> int:
        """Skips the "bedrooms" of "3 bedrooms and 2 baths", which belongs to the value before."""
        joint = re.search(r", | and ", self.text[end : min(following, end + 60)])
        return end + joint.start() if joint else end

    def _implied(self, value: Value, room: Span, has_before: bool, has_after: bool) -> frozenset[str]:
        text = self.text
        lead_start = max(room[0], value.start - 80)
        if _SUPERSEDED.search(text, max(lead_start, value.start - 30), value.start):
            return frozenset({concepts.PREVIOUS})
        if has_after and _NOW.search(text, value.end, min(room[1], value.end + 50)):
            return frozenset({concepts.PREVIOUS})
        if has_after and (joint := _TO.fullmatch(text, value.end, room[1])):
            is_from = _FROM.search(text, max(lead_start, value.start - 9), value.start)
            if is_from and _CHANGED.search(text, lead_start, value.start):
                return frozenset({concepts.PREVIOUS})
            return _LOW_END if is_from or "and" not in joint[0] else frozenset()
        if has_before and (joint := _TO.fullmatch(text, room[0], value.start)):
            earlier = text[max(0, room[0] - 80) : room[0]]
            is_range = not _CHANGED.search(earlier) and ("and" not in joint[0] or "between" in earlier)
            return _HIGH_END if is_range else frozenset()
        return frozenset()

    def _mention(self, value: Value, label: Label, segment: Segment, power: int) -> Mention:
        if not isinstance(value, Quantity):
            return Mention(value, label, segment)
        written = self.text[value.start : value.end]
        if value.ordinal and _ANNIVERSARY.match(self.text, value.end):
            value = replace(value, ordinal=False, unit="year")
        if value.unit is None and label.is_explicit:
            value = replace(value, unit=self._unit_in_label(value, segment))
        is_plain = not value.worded and not written[-1].isalpha() and dimension(value.unit) in (None, "money")
        if power and is_plain and label.is_explicit and _NEVER_SCALED.isdisjoint(label.key):
            scale = Decimal(10) ** power
            alternative = value.alternative and value.alternative * scale
            value = replace(
                value, amount=value.amount * scale, step=value.step * scale, alternative=alternative
            )
        is_aside = written.endswith(")") and bool(
            not label.is_explicit or _PROSE_GOES_ON.match(self.text, value.end)
        )
        return Mention(value, label, segment, is_aside)

    def _unit_in_label(self, value: Value, segment: Segment) -> str | None:
        """The "kg" of "Weight (kg): 12", or of a column so headed."""
        headers = (header for cell, header in segment.columns[:64] if cell[0] <= value.start < cell[1])
        start, end = next(headers, (max(segment.start, value.start - 40), value.start))
        notes = _UNIT_NOTE.findall(self.text, start, min(end, start + 80))
        return unit_of_name(notes[-1]) if notes else None


def _competes(other: Value, value: Value) -> bool:
    """Whether a neighbour takes the words on its far side. A rate or a code is part of a label."""
    if isinstance(other, Quantity) and isinstance(value, Quantity):
        is_year = other.end - other.start == 4 and 1900 <= other.amount <= 2100 and other.unit is None
        return not (other.ordinal or is_year) and (other.unit != "%" or value.unit == "%")
    return type(other) is type(value) or (isinstance(value, Date | Identifier) and isinstance(other, Date))


def _continues(between: str) -> bool:
    """Whether the words between two values leave the second under the label of the first."""
    return bool(_TO.fullmatch(between) or _NOW.search(between)) or (
        not has_words(between) and ":" not in between and "," not in between
    )


_cache: OrderedDict[tuple[str, Conventions], Source] = OrderedDict()
_cache_lock = threading.Lock()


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
