"""A field's sources, arranged for the fields view. All that is said of records comes from the presenter."""

from sayso.fields import Field, present_field
from sayso.page.json_text import Span
from sayso.page.passages import choose_passages
from sayso.records import SupportEvidence


def sources_of(field: Field) -> list[SupportEvidence]:
    """Return the candidates' evidence. A text that several of them share under one id is there once."""
    found: dict[tuple[str, str], SupportEvidence] = {}
    for candidate in field.candidates:
        for entry in candidate.evidence:
            found.setdefault((entry.id, entry.excerpt), entry)
    return list(found.values())


class FieldPage:
    """It keeps the presenter's view and not the field, so that no template can reach a record."""

    def __init__(self, field: Field) -> None:
        self.view, self.decisions, self.sources = present_field(field), field.decisions, sources_of(field)
        index_of = {(entry.id, entry.excerpt): index for index, entry in enumerate(self.sources)}
        self.source_of = [
            {entry.id: index_of[entry.id, entry.excerpt] for entry in candidate.evidence}
            for candidate in field.candidates
        ]
        """For each candidate, where each of its evidence ids is in `sources`."""
        spans: list[set[Span]] = [set() for _ in self.sources]
        for candidate, own in zip(self.view.candidates, self.source_of, strict=True):
            for place in candidate.places:
                spans[own[place.evidence_id]].add((place.start, place.end))
        self.passages = choose_passages([entry.excerpt for entry in self.sources], spans)
        self.number_of = {each.id: number for number, each in enumerate(self.view.candidates, 1)}
