"""The words that a source's layout puts to one place in it."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from sayso_verifiers.fields.layout import Segment, Span, has_words
from sayso_verifiers.fields.names import words_of
from sayso_verifiers.values import Quantity, Value

NEXT_LABEL = re.compile(r"(?:[,;|，]\s*|\s{2,})[^\s:：,;|][^:：,;|]{0,30}[:：]")
_NEAR = 110
_SHORT_LABEL = 6
_NEW_LABEL = re.compile(r";|\s{2,}(?=\w.*\S)(?=[^:：]*\w)|, (?=\w)|[,{]\s*(?=\")|，")
_KEY_END = re.compile(r"[:：=#][\s\"'*\[]*\Z")
_COLON = re.compile(r"[:：]")
_EDGE = " \t\r\n:：=|*\"'.-[{"


@dataclass(frozen=True, slots=True)
class Label:
    name: str
    """The words before the value, its column's header, or the line above it."""
    row: str = ""
    is_apart: bool = False
    """The name stands on another line."""
    is_sure: bool = False
    """It is a short label, and can only belong to this value."""

    @property
    def words(self) -> frozenset[str]:
        return words_of(self.name) | words_of(self.row)


def label_of(text: str, segment: Segment, place: Span) -> Label:
    start, end = place
    index = bisect_right(segment.columns, start, key=lambda column: column[0][0]) - 1
    if index >= 0 and start < segment.columns[index][0][1]:
        first = segment.columns[0][0]
        row = text[segment.start : first[0]].strip(_EDGE) or (text[slice(*first)] if index else "")
        if segment.row_names is not None:
            row = text[slice(*segment.row_names[index])] if segment.row_names else ""
        row = row.strip(_EDGE)[:_NEAR] if has_words(row) else ""
        return Label(text[slice(*segment.columns[index][1])].strip(_EDGE), row, True, not segment.is_guessed)
    at = bisect_left(segment.values, start, key=lambda value: value.start)
    before = [value for value in segment.values[max(0, at - 3) : at] if not _is_in_label(value)]
    lead = text[max(before[-1].end if before else segment.start, start - _NEAR) : start]
    lead = _NEW_LABEL.split(lead)[-1]
    if _KEY_END.search(lead):
        lead = _COLON.split(lead.rstrip(_EDGE))[-1]
    rest = text[end : min(segment.end, end + _NEAR)].lstrip("\"'*")
    is_whole = not rest.strip(_EDGE + "},") or bool(NEXT_LABEL.match(rest))
    is_first = not before and not segment.columns
    if segment.above and is_first and not has_words(text[max(segment.start, start - _NEAR) : start]):
        return Label(text[slice(*segment.above)].strip(_EDGE), "", True, is_whole and not segment.is_guessed)
    return Label(lead.strip(_EDGE), is_sure=is_whole and len(lead.split()) <= _SHORT_LABEL)


def _is_in_label(value: Value) -> bool:
    """As the rate of "VAT 20%: 7.20" and the year of "Sales 2031: 40" are."""
    return isinstance(value, Quantity) and (value.unit == "%" or value.ordinal or is_year(value))


def is_year(value: Quantity) -> bool:
    return value.end - value.start == 4 and value.unit is None and 1900 <= value.amount <= 2100
