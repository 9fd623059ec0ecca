"""The "Label: text" entries of a source."""

import re
from dataclasses import dataclass
from typing import cast

from sayso.text.words import word_set
from sayso_verifiers.fields.labels import Fit, Label, fit
from sayso_verifiers.fields.layout import Span
from sayso_verifiers.fields.query import Query, leaders
from sayso_verifiers.fields.source import Source

_COLON = re.compile(r"(?<=[^\W\d]|[\"*.#)\s])[:：](?!//)[\s*]*|(?<=[^\W\d]) ?# ?(?=\w)")
_NEXT_LABEL = re.compile(r"(?:[,;|，]\s*|\s{2,})[^\s:：,;|][^:：,;|]{0,30}[:：]")
_SORTS = word_set("no number id code address phone email date")
_ONLY_DIGITS = re.compile(r"[\s0-9()+,.-]+(?:[A-Z]{3})?")
_MAX_LINES = 8
_MAX_LENGTH = 2000


@dataclass(frozen=True, slots=True)
class Entry:
    span: Span
    label: Label


def entries_of(source: Source) -> list[Entry]:
    """Each labelled stretch of text and each cell under a header."""
    if "entries" not in source.derived:
        spans = [_entry_span(source, colon.end()) for colon in _COLON.finditer(source.text)]
        spans += [cell for segment in source.segments for cell, _ in segment.columns]
        entries = (
            Entry(span, source.label_at(span)) for span in sorted(spans) if source.text[slice(*span)].strip()
        )
        source.derived["entries"] = [entry for entry in entries if entry.label.is_explicit]
    return cast("list[Entry]", source.derived["entries"])


def _entry_span(source: Source, start: int) -> Span:
    index = source.index_at(start)
    segment = source.segments[index]
    end = min(segment.end, start + _MAX_LENGTH)
    if following := _NEXT_LABEL.search(source.text, start, end):
        return start, following.start()
    if start == segment.start:
        if ":" in source.text[start:end]:
            return start, start
        # The label stands alone on its line, so the entry is the block under it.
        for line in source.segments[index + 1 : index + _MAX_LINES]:
            if line.starts_block or ":" in source.text[line.start : line.end]:
                break
            end = line.end
    return start, max(start, end)


def _holds_other_sort(query: Query, entry: Entry) -> bool:
    """ "Company no: 1234" and "Customer address: ..." give no company's or customer's name."""
    is_wordy = isinstance(query.value, str) and not any(map(str.isdigit, query.value))
    sorts = (entry.label.key & _SORTS) - query.name.vocabulary
    return (
        is_wordy
        and not query.name.has("number")
        and bool(sorts or _ONLY_DIGITS.fullmatch(query.source.text, *entry.span))
    )


def fitting_entries(query: Query) -> list[tuple[Span, Fit]]:
    """The entries that are labelled as the field is named."""
    fits = [
        (entry.span, fit(query.name, entry.label, query.subject_words))
        for entry in query.within(entries_of(query.source))
        if not _holds_other_sort(query, entry)
    ]
    best = leaders(fits)
    return [each for each in fits if each[0] in best]
