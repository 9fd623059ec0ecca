"""What code settles about one value: where it occurs, and whether a label leaves no doubt of its role."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sayso_verifiers.fields.items import item_regions
from sayso_verifiers.fields.labels import Label
from sayso_verifiers.fields.layout import Span
from sayso_verifiers.fields.names import words_of
from sayso_verifiers.fields.query import Place, Query, Result, is_within
from sayso_verifiers.fields.revisions import may_be_revised
from sayso_verifiers.fields.source import Entry, Mention
from sayso_verifiers.fields.spelling import folded_words
from sayso_verifiers.fields.strings import find_currency, find_string, is_choice
from sayso_verifiers.fields.typed import comparable, find_typed, stated_values
from sayso_verifiers.values import Date, Quantity, Value, compare, dimension

_YES = re.compile(r"(?i)\W*(?:yes|y|true|[✓✔☑☒]|\[x\])\W*\Z")
_NO = re.compile(r"(?i)\W*(?:no|n|false)\W*\Z")
_NOTHING = re.compile(r"(?i)\W*(?:none|n/?a|nil|null|not (?:applicable|given|provided|stated)|unknown)?\W*\Z")
_CODE = re.compile(r"(?=\D*\d)\w[\w/-]*")
_UNIT_NOTE = re.compile(r"[(（][^()（）]*[)）]")


@dataclass(frozen=True, slots=True)
class Finding:
    result: Result
    places: Sequence[Place] = ()
    """Where the value stands, the likeliest place first."""
    rivals: Sequence[Mention | Entry] = ()
    """Other values whose labels are closer to the field's name than its own, the closest first."""
    is_misplaced: bool = False
    """It stands only outside its line item."""


def examine(query: Query) -> Finding:
    """`query` is one of `scalars`."""
    source, name = query.source, query.name
    if not source.segments:
        return Finding("not-addressed")
    if not query.is_empty and not isinstance(query.value, str | int | float):
        return Finding("ambiguous")
    if currency := find_currency(query):
        return Finding(currency[0], [Place(span, source.label_at(span)) for span in currency[1]])
    stated = stated_values(query)
    lines = item_regions(query)
    places = sorted(_places(query, stated), key=lambda place: _rank(query, place, lines))
    if not name.words:
        # A name such as "who" or "may" asks for a role, though it has no word to find a label by.
        if_there: Result = "open" if name.spoken else "supported"
        return Finding(if_there if any(each.match == "same" for each in places) else "not-addressed", places)
    others: Sequence[Mention | Entry] = (
        comparable(query, stated[0]) if stated else query.within(source.entries)
    )
    named = [
        each
        for each in others
        if name.words <= each.label.words and (not lines or is_within(lines, each.span[0]))
    ]
    if query.is_empty or isinstance(query.value, bool):
        return _answered(query, named)
    own = [place for place in places if not lines or is_within(lines, place.span[0])]
    starts = sorted(place.span[0] for place in places)[:200]
    rivals = [each for each in named if not any(each.span[0] <= start < each.span[1] for start in starts)]
    finding = Finding("open", places, _outranking(query, rivals, places), bool(places) and not own)
    if places and all(place.match == "ambiguous" for place in places):
        return replace(finding, result="ambiguous")
    is_spoken_of = query.description or not name.words.isdisjoint(source.segments_with)
    if not places and not is_choice(query) and not is_spoken_of:
        return replace(finding, result="not-addressed")
    exact = [each for each in named if _is_exact(query, each.label, len(lines) == 1)]
    if not exact or not _is_plain(query, named) or _is_taken_up_again(query, exact[-1], others):
        return finding
    if not rivals and any(_fills(query, place, each) for each in exact[:20] for place in own[:20]):
        return replace(finding, result="supported")
    is_elsewhere = finding.is_misplaced or all(
        place.label.is_sure and place.label.words and name.words.isdisjoint(place.label.words)
        for place in places
    )
    is_other = (
        is_elsewhere and len(exact) == len(named) and all(_differs(query, stated, each) for each in exact)
    )
    return replace(finding, result="contradicted") if is_other else finding


def _outranking(query: Query, rivals: list[Mention | Entry], places: list[Place]) -> list[Mention | Entry]:
    own = places[0].label.words if places else frozenset()
    most = len(own) if query.name.words <= own else len(query.name.words) + 3
    closer = [each for each in rivals if each.label.is_sure and len(each.label.words) < most]
    return [] if query.is_listed else sorted(closer, key=lambda each: len(each.label.words))


def _places(query: Query, stated: list[Value]) -> list[Place]:
    if query.is_empty or isinstance(query.value, bool):
        return []
    places = find_typed(query, stated) if stated else []
    # The source may print the very same characters in a way that is not read as a value.
    is_amount = bool(stated) and isinstance(stated[0], Quantity)
    if places or (is_amount and len(str(query.value)) < 4):
        return places
    spans = find_string(query, str(query.value))
    if is_amount:
        text = query.source.text
        spans = [span for span in spans if text[slice(*span)] == str(query.value) and _is_unread(query, span)]
    return [Place(span, query.source.label_at(span)) for span in spans]


def _is_unread(query: Query, span: Span) -> bool:
    values = query.source.segment_at(span[0]).values
    return not any(isinstance(each, Quantity) and each.start <= span[0] < each.end for each in values)


def _rank(query: Query, place: Place, lines: Sequence[Span]) -> tuple[bool, bool, int, int]:
    wanted = query.name.words | words_of(query.description) | words_of(query.subject)
    shared = len(wanted & place.label.words)
    extra = len(place.label.words - wanted) if shared else 0
    return not is_within(lines, place.span[0]), place.match == "ambiguous", -shared, extra


def _is_exact(query: Query, label: Label, is_on_its_line: bool = False) -> bool:
    """Whether the label is the field's name, and no more."""
    name, row = (
        words_of(_UNIT_NOTE.sub("", each) if query.name.unit else each) for each in (label.name, label.row)
    )
    return label.is_sure and query.name.words == (name if is_on_its_line else name | row)


def _is_plain(query: Query, named: Sequence[Mention | Entry]) -> bool:
    """Whether nothing else in the source, or in what the user said of the field, could overrule a label."""
    source = query.source
    if words_of(query.description) - query.name.words or query.is_listed:
        return False
    firsts = [source.segments_with.get(word, [-1])[0] for word in words_of(query.subject)]
    if firsts and min(firsts) >= 0 and max(firsts) > source.index_at(named[0].span[0]):
        return False
    holders = set.intersection(*(set(source.segments_with.get(word, ())) for word in query.name.words))
    return not may_be_revised(source) and len(holders) <= len(named)


def _is_taken_up_again(query: Query, labelled: Mention | Entry, others: Sequence[Mention | Entry]) -> bool:
    """Whether later running text puts a word of the name to another value, as a correction would."""
    return any(
        each.span > labelled.span
        and not each.label.is_sure
        and not each.label.is_apart
        and not query.name.words.isdisjoint(each.label.words)
        for each in others
    )


def _fills(query: Query, place: Place, labelled: Mention | Entry) -> bool:
    """Whether the value is all that stands under the label."""
    if isinstance(labelled, Mention):
        return place.span == labelled.span and place.match == "same"
    text = query.source.text
    is_inside = labelled.span[0] <= place.span[0] < labelled.span[1]
    is_alike = folded_words(text[slice(*labelled.span)]) == folded_words(text[slice(*place.span)])
    return is_inside and is_alike and not labelled.label.is_apart


def _differs(query: Query, stated: list[Value], labelled: Mention | Entry) -> bool:
    """Whether what stands under the label cannot be the value in other words, units or precision."""
    if isinstance(labelled, Entry):
        written = query.source.text[slice(*labelled.span)].strip(' ."')
        code = str(query.value)
        return bool(_CODE.fullmatch(written) and _CODE.fullmatch(code)) and len(written) == len(code)
    value, found = stated[0], labelled.value
    if isinstance(value, Quantity) and isinstance(found, Quantity):
        is_measure = dimension(found.unit) not in (None, "money")
        if (is_measure and not value.unit) or (value.unit and not found.unit and value.unit in ("%", "cent")):
            return False
    return (
        len(stated) == 1 and isinstance(found, Quantity | Date) and compare(stated[0], found) == "different"
    )


def _answered(query: Query, named: Sequence[Mention | Entry]) -> Finding:
    """A yes, a no or nothing at all is sure only where the source says just that under the field's name."""
    exact = [each for each in named if _is_exact(query, each.label)]
    texts = [query.source.text[slice(*each.span)] for each in exact]
    places = [Place(each.span, each.label) for each in exact or named]
    unsure: Result = "ambiguous" if query.is_empty else "open"
    if not exact or not _is_plain(query, named):
        return Finding(unsure, places)
    if query.is_empty:
        is_nothing = all(map(_NOTHING.match, texts))
        is_denial = any(re.match(r"(?i)\W*(?:no|not|none|tb[acd])\b", text) for text in texts)
        return Finding("supported" if is_nothing else unsure if is_denial else "contradicted", places)
    for answer, pattern in ((True, _YES), (False, _NO)):
        if all(map(pattern.match, texts)):
            return Finding("supported" if query.value is answer else "contradicted", places)
    return Finding(unsure, places)
