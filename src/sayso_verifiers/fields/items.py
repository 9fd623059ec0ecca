"""Finds the lines of one line item from its other members."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from typing import Any, cast

from sayso_verifiers.fields.layout import Segment, Span
from sayso_verifiers.fields.query import Query
from sayso_verifiers.fields.source import Source
from sayso_verifiers.fields.strings import find_string
from sayso_verifiers.fields.typed import stated_values
from sayso_verifiers.values import Date, Quantity, Value

_KEY = re.compile(r"[\s\"*-]*([^\W\d][\w ]{0,30})\"?[:：]")
_NEXT_ITEM = re.compile(r";|,? (?:and|plus) |, (?=[0-9]+ (?:x |[a-z]+s\b))")
_DIGIT = re.compile(r"[0-9]")


class _Items:
    """A source cut into stretches that each could be one item, with the values in each."""

    def __init__(self, source: Source) -> None:
        self.spans = [piece for span in _item_spans(source) for piece in _split_prose(source, span)]
        self._starts = [start for start, _ in self.spans]
        self.holders: dict[object, set[int]] = {}
        for mention in source.mentions:
            self.holders.setdefault(_key(mention.value), set()).add(self.index_at(mention.value.start))

    def index_at(self, position: int) -> int:
        return max(0, bisect_right(self._starts, position) - 1)


def _key(value: Value) -> object:
    if isinstance(value, Quantity):
        return abs(value.amount)
    return (value.year, frozenset((value.month, value.day))) if isinstance(value, Date) else None


def _item_spans(source: Source) -> list[Span]:
    """A line, with the bare numbers or the "Label: value" lines that go on from it."""
    spans: list[Span] = []
    keys: set[str] = set()
    takes_keys = False
    for segment in source.segments:
        key = _KEY.match(source.text, segment.start, segment.end)
        is_new_key = key is not None and key[1].lower() not in keys and takes_keys
        if spans and not segment.starts_block and (is_new_key or _goes_on(source, segment, spans[-1])):
            spans[-1] = (spans[-1][0], segment.end)
        else:
            spans.append((segment.start, segment.end))
            keys, takes_keys = set(), not segment.columns and (key is not None or not segment.values)
        if key:
            keys.add(key[1].lower())
    return spans


def _goes_on(source: Source, segment: Segment, item: Span) -> bool:
    last = source.segment_at(item[1] - 1)
    return segment.is_bare and not (segment.columns and last.columns)


def _split_prose(source: Source, span: Span) -> list[Span]:
    """Cuts "2 pens at $3 and 5 pads at $4" in two."""
    text, (start, end) = source.text, span
    if source.segment_at(start).columns:
        return [span]
    pieces, searched = [], start
    for joint in _NEXT_ITEM.finditer(text, start, end):
        has_number = _DIGIT.search(text, searched, joint.start())
        searched = joint.start()
        if has_number and _DIGIT.search(text, joint.end(), min(end, joint.end() + 60)):
            pieces.append((start, joint.start()))
            start = joint.end()
    return [*pieces, (start, end)]


def item_regions(query: Query) -> tuple[Span, ...]:
    """The stretches that hold most of the item's other members. A name counts for more than numbers do."""
    source = query.source
    if not query.item:
        return ()
    if "items" not in source.derived:
        source.derived["items"] = _Items(source)
    items = cast("_Items", source.derived["items"])
    votes: Counter[int] = Counter()
    for member in query.item.values():
        holders, weight = _holders(query, items, member)
        votes.update(dict.fromkeys(holders, weight))
    best = max(votes.values(), default=0)
    return tuple(items.spans[index] for index in sorted(votes) if votes[index] == best)[:200]


def _holders(query: Query, items: _Items, member: Any) -> tuple[set[int], int]:
    if isinstance(member, bool) or not isinstance(member, str | int | float):
        return set(), 0
    if not isinstance(member, str):
        return items.holders.get(abs(Decimal(repr(member))), set()), 1
    typed = stated_values(replace(query, value=member, value_type=None))
    if typed and (key := _key(typed[0])) is not None:
        return items.holders.get(key, set()), 1
    return {items.index_at(start) for start, _ in find_string(query, member)}, 4


def item_name(query: Query) -> str:
    """The member by which the source tells the item from others: of its strings, the first of the rarest."""
    strings = [each for each in query.item.values() if isinstance(each, str) and len(each) < 100]
    counts = {each: len(find_string(query, each)) for each in strings[:8]}
    return min(filter(counts.get, counts), key=counts.__getitem__, default="")
