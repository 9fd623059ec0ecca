"""Finds where a claim's quotes stand in the evidence."""

import re

from sayso.gate import Evidence
from sayso.gate.excerpts import Source
from sayso.gate.report import QuotedEvidence
from sayso.text.json_places import Span

_CHARACTERS = re.compile(r"chars:([0-9]{1,12})-([0-9]{1,12})")


class QuoteFinder:
    """Follows a quote's locator. A verifier may have written it, so the quote must really be there."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._text, self._source = evidence, evidence.text, Source(evidence)

    def find(self, quote: QuotedEvidence) -> Span | None:
        excerpt = quote.excerpt.strip()
        if not excerpt:
            return None
        if span := self._at(quote.locator, excerpt):
            return span
        if (start := self._text.find(excerpt)) >= 0:
            return start, start + len(excerpt)
        return self._at(self._source.locate(excerpt), excerpt)

    def _at(self, locator: str | None, excerpt: str) -> Span | None:
        if offsets := _CHARACTERS.fullmatch(locator or ""):
            start, end = int(offsets[1]), min(int(offsets[2]), len(self._text))
        else:
            start, end = self._source.places.span_of(locator or "") or (0, 0)
        # From the right, since a member's key may repeat its value.
        if (found := self._text.rfind(excerpt, start, end)) >= 0:
            return found, found + len(excerpt)
        within = Evidence(self._evidence.id, self._evidence.kind, self._text[start:end])
        return (start, end) if start < end and Source(within).holds(excerpt) else None
