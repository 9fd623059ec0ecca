"""What every review surface shows of a field. Views hold no record and no score, so none can leak one.

Their strings are users' text, unescaped: each surface escapes them in its own way.
"""

import json
import re
from dataclasses import asdict, dataclass
from typing import Any

from sayso.fields.candidate import Location, ReviewCandidate
from sayso.fields.decision import Decision
from sayso.fields.field import ContentState, Field, FieldStatus
from sayso.records import CandidateVerification

VERIFIER_NOTICE = "This is what a verifier said. It is not proof and not a review decision."
_CONTEXT_CHARACTERS = 40
_LINE_CHARACTERS = 400
_SPACES = re.compile(r"\s+")


@dataclass(frozen=True)
class Statement:
    """What one verifier said about the current value."""

    verifier: str
    version: str
    method: str
    result: str
    abstain_reason: str | None

    @property
    def said(self) -> str:
        return f"abstained ({self.abstain_reason})" if self.abstain_reason else self.result

    def __str__(self) -> str:
        return f"{self.verifier} {self.version} ({self.method}): {self.said}"


@dataclass(frozen=True)
class Place:
    """A location, with its line number and the text around it on that line."""

    evidence_id: str
    start: int
    end: int
    page: int | None
    """Where form feeds part the text into pages, as in a PDF's. `line` then counts from the page's top."""
    line: int
    before: str
    match: str
    after: str

    @property
    def label(self) -> str:
        name = f"evidence {self.evidence_id}" if self.evidence_id.isdigit() else self.evidence_id
        return f"{name}, {self.line_label}"

    @property
    def line_label(self) -> str:
        return f"page {self.page}, line {self.line}" if self.page else f"line {self.line}"


@dataclass(frozen=True)
class CandidateView:
    """One candidate, with its current value."""

    id: str
    value: Any
    value_text: str
    edited_from: str | None
    """The producer's value as text, if a person changed it."""
    confidence: Any
    places: tuple[Place, ...]
    statements: tuple[Statement, ...]
    inapplicable_count: int
    invalid_count: int
    notes: tuple[str, ...]
    """To show after the statements: that there is none, and the two counts where they are not zero."""


@dataclass(frozen=True)
class FieldView:
    """One field as a reviewer may see it. A surface shows `notice` with the statements."""

    id: str
    name: str
    subject: str | None
    content_state: ContentState
    status: FieldStatus
    decision: Decision | None
    candidates: tuple[CandidateView, ...]
    notice: str = VERIFIER_NOTICE

    def to_dict(self) -> dict[str, Any]:
        """Return the view as plain data, for a surface that speaks JSON."""
        return asdict(self)


def present_field(field: Field) -> FieldView:
    """Return what a reviewer may see. Candidates keep their input order, whatever the records say."""
    return FieldView(
        id=field.id,
        name=field.name,
        subject=field.subject,
        content_state=field.content_state,
        status=field.status,
        decision=field.decision,
        candidates=tuple(map(_present_candidate, field.current_candidates, field.candidates)),
    )


def value_text(value: Any) -> str:
    """Return a string as it is, and any other value, or a blank string, as JSON."""
    return value if isinstance(value, str) and value.strip() else json.dumps(value, ensure_ascii=False)


def _present_candidate(candidate: ReviewCandidate, proposed: ReviewCandidate) -> CandidateView:
    fold = candidate.fold()
    # Not by record id: that depends on the score and the time, and would shuffle verifiers between rows.
    statements = sorted(map(_statement, fold.applicable), key=lambda each: (each.method, str(each)))
    excerpts = {entry.id: entry.excerpt for entry in candidate.evidence}
    return CandidateView(
        id=candidate.id,
        value=candidate.value,
        value_text=value_text(candidate.value),
        edited_from=None if candidate is proposed else value_text(proposed.value),
        confidence=candidate.confidence,
        places=tuple(_place(each, excerpts[each.evidence_id]) for each in candidate.locations),
        statements=tuple(statements),
        inapplicable_count=len(fold.inapplicable),
        invalid_count=len(fold.rejected),
        notes=_notes(len(statements), len(fold.inapplicable), len(fold.rejected)),
    )


def _statement(record: CandidateVerification) -> Statement:
    verifier = record.verifier
    return Statement(verifier.id, verifier.version, verifier.method, record.result, record.abstain_reason)


def _notes(applicable: int, inapplicable: int, invalid: int) -> tuple[str, ...]:
    notes = [] if applicable else ["No verifier has evaluated this value."]
    if inapplicable:
        records_do = "record does" if inapplicable == 1 else "records do"
        notes.append(f"{inapplicable} {records_do} not apply to this value.")
    if invalid:
        notes.append(f"{invalid} {'record' if invalid == 1 else 'records'} failed validation.")
    return tuple(notes)


def _place(location: Location, text: str) -> Place:
    start, end = location.start, location.end
    # Runs of spaces are closed up first, or a padded column would push the value's label out of view.
    before = _SPACES.sub(" ", text[max(start - _LINE_CHARACTERS, 0) : start].rpartition("\n")[2])
    after = _SPACES.sub(" ", text[end : end + _LINE_CHARACTERS].partition("\n")[0])
    if len(before) > _CONTEXT_CHARACTERS:
        before = "…" + before[-_CONTEXT_CHARACTERS:]
    if len(after) > _CONTEXT_CHARACTERS:
        after = after[:_CONTEXT_CHARACTERS] + "…"
    page = text.count("\f", 0, start) + 1 if "\f" in text else None
    line = text.count("\n", text.rfind("\f", 0, start) + 1, start) + 1
    return Place(
        location.evidence_id, start, end, page, line, before.lstrip(), text[start:end], after.rstrip()
    )
