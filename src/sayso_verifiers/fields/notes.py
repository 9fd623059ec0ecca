"""Code's exact working about a value, in words: where it stands, under what, and how it is printed."""

import re
from collections import Counter
from collections.abc import Sequence

from sayso_verifiers.fields.cells import last_values
from sayso_verifiers.fields.clauses import own_part
from sayso_verifiers.fields.finding import Finding
from sayso_verifiers.fields.labels import Label
from sayso_verifiers.fields.layout import Span
from sayso_verifiers.fields.query import Place, Query
from sayso_verifiers.fields.revisions import replacement
from sayso_verifiers.fields.strings import is_choice

_MOST_PLACES = 4
_ROOM = 330
"""No further place is shown after this many characters."""
_WORDS_BEFORE, _WORDS_AFTER = 13, 6
_REACH = 160
_FIRST_LINES = 3
_DEFINED_TERM = re.compile(r"[^()\"“;]{0,220}(\([^()\"“]{0,50}[\"“'‘][^()\"“”]{1,40}[\"”'’])")
_SCALE_WORDS = {3: "thousands", 6: "millions", 9: "billions"}
_LEADERS = re.compile(r"([=*_#~.-])\1{2,}")


def notes_for(query: Query, finding: Finding) -> str:
    shown: list[str] = []
    for place in _chosen(query, finding.places):
        if sum(map(len, shown)) < _ROOM and (note := _standing(query, place.span, place.label)) not in shown:
            shown.append(note)
    if not shown and (isinstance(query.value, bool) or is_choice(query)):
        shown = _closest_line(query)
    shown += [_printing(query, place) for place in finding.places[:1]]
    later = replacement(query, finding.places) if finding.places else None
    shown += [
        f"But {_standing(query, rival.span, rival.label, is_brief=True)}"
        for rival in finding.rivals[:1]
        if rival.span != later
    ]
    if later:
        shown.append(f"But {_standing(query, later, query.source.label_at(later))}")
    return " ".join(_LEADERS.sub(" ", " ".join(shown)).split())


def written(query: Query, span: Span) -> str:
    return " ".join(query.source.text[span[0] : min(span[1], span[0] + _REACH)].split())


def _closest_line(query: Query) -> list[str]:
    """The last of the lines that have most of the name's words."""
    lines = query.source.segments_with
    counts = Counter(index for word in query.name.words for index in lines.get(word, ()))
    best = max(counts, key=lambda index: (counts[index], index), default=None)
    segment = None if best is None else query.source.segments[best]
    return [f"{written(query, (segment.start, segment.end)).rstrip('.')}."] if segment else []


def _chosen(query: Query, places: Sequence[Place]) -> list[Place]:
    """The two likeliest and, as labels in other words than the name's do not rank, a spread of the rest."""
    if query.item and places and places[0].label.is_apart:
        return [places[0]]
    rest = sorted(places[2:], key=lambda place: place.span)
    return [*places[:2], *rest[-1:], *rest[len(rest) // 2 :]][:_MOST_PLACES]


def _standing(query: Query, span: Span, label: Label, *, is_brief: bool = False) -> str:
    source, value = query.source, written(query, span)
    text, index = source.text, source.index_at(span[0])
    segment = source.segments[index]
    if segment.columns and label.is_apart:
        return f"{label.row}, {label.name}: {value}.".lstrip(", ")
    if is_brief:
        return f"{label.name}: {value}."
    last = source.segment_at(span[1] - 1)
    is_whole = query.item or segment.header or last is not segment
    start, end = (segment.start, last.end) if is_whole else own_part(text, segment, span)
    before = text[max(start, span[0] - _REACH) : span[0]]
    after = text[span[1] : min(end, span[1] + _REACH)]
    start = span[0] - len("".join(re.findall(r"\S+\s*", before)[-_WORDS_BEFORE:]))
    end = span[1] + len("".join(re.findall(r"\s*\S+", after)[:_WORDS_AFTER]))
    # Half of a date would read as another value.
    start = next((each.start for each in segment.values if each.start < start < each.end), start)
    end = next((each.end for each in last.values if each.start < end < each.end), end)
    lead = text[start : span[0]]
    line = lead + value + text[span[1] : end]
    term = _DEFINED_TERM.match(text, span[1]) if not any(map(str.isdigit, value)) else None
    if term and term[1] not in line and term.end() <= last.end:
        line = f"{lead}{value} … {term[1]})"
    if segment.header and any(each.start == span[0] for each in last_values(text, segment)):
        place = sum(each.start >= span[0] for each in segment.values)
        line = f'{line} (figure {place} from the end, under "{written(query, segment.header)}")'
    elif label.is_apart and (segment.is_bare or not segment.is_guessed or index > _FIRST_LINES):
        line = f"{label.name}: {line.lstrip(': ')}"
    if (
        index < _FIRST_LINES
        and len(source.segments) > 2 * _FIRST_LINES
        and not before
        and not segment.is_bare
    ):
        line = f"At the top: {line}"
    elif (
        segment.heading
        and segment.heading[0] > source.segments[0].start
        and not (label.is_apart and segment.heading == segment.above)
    ):
        line = f"{written(query, segment.heading).rstrip(':')}: {line}"
    return f"{line.rstrip('.,; ')}."


def _printing(query: Query, place: Place) -> str:
    value = written(query, place.span)
    notes = []
    if value.endswith(")") and not value[0].isalpha():
        is_negative = place.match != "unsigned"
        notes.append(
            "Brackets make it negative." if is_negative else "It is in brackets, and this has no minus."
        )
    elif place.match == "unsigned":
        notes.append("It has the other sign.")
    if place.power:
        outcome = "this leaves that out" if place.match == "unscaled" else "this is the full amount"
        notes.append(f"Figures are in {_SCALE_WORDS[place.power]}, and {outcome}.")
    return " ".join(notes)
