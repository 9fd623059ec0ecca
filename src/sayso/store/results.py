"""What the store hands back. Their strings are users' text, unescaped."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sayso.fields import Field
from sayso.fields.field import ContentState, FieldStatus
from sayso.gate import Report, Run, Verdict
from sayso.labels import Label


@dataclass(frozen=True)
class ReportSummary:
    """One line in a list of reports. Long texts are cut, and then end in an ellipsis."""

    key: str
    stored_at: datetime
    verdict: Verdict
    id: str
    question: str | None
    preview: str
    """The start of what the agent said, withheld claims included."""
    verifier: str | None
    claims: int
    supported: int
    metadata: dict[str, str]
    """The run's `agent`, `version` and `environment`, where it has them."""
    label: str | None
    """What people's labels make of the whole answer."""


@dataclass(frozen=True)
class StoredReport:
    """A report with the run that it is about."""

    key: str
    stored_at: datetime
    report: Report
    """Its `verifications` hold only the records that still validate."""
    run: Run | None
    """`None` for a report that was imported without its run."""
    invalid_records: int
    as_json: dict[str, Any]
    """The report as it was given, except that a record that fails validation is only counted."""
    labels: tuple[Label, ...] = ()
    """Oldest first."""


@dataclass(frozen=True)
class FieldSummary:
    """One line in the queue of fields."""

    key: str
    stored_at: datetime
    id: str
    name: str
    subject: str | None
    status: FieldStatus
    content_state: ContentState
    values: tuple[Any, ...]
    """Each candidate's current value."""
    cursor: str
    """As `after` or `before`, gives the fields next to this one."""
    document: str
    """Its document's name."""
    accepted: int | None
    """The place in `values` of the one that a person accepted."""
    superseded_by: str | None
    """The key of the field's latest version, unless this is it."""


@dataclass(frozen=True)
class StoredField:
    """A field with its candidates, their sources and records, and its decisions."""

    key: str
    stored_at: datetime
    field: Field
    cursor: str
    """As `after` or `before`, gives the fields next to this one."""
    document: str
    """Its document's name."""
    document_key: str
    superseded_by: str | None
    """The key of the field's latest version, unless this is it."""

    @property
    def seen(self) -> int:
        """What to pass to `Store.decide`, to show which decisions the person had before them."""
        return len(self.field.decisions)


@dataclass(frozen=True)
class DocumentSummary:
    """One line in the queue of documents."""

    key: str
    name: str
    stored_at: datetime
    fields: int
    pending: int
    flagged: int
    """How many of the pending fields are unsupported or conflicting."""


@dataclass(frozen=True)
class StoredDocument:
    """The latest version of each field of one document, in input order."""

    key: str
    name: str
    fields: tuple[StoredField, ...]
    size: int
    """How many fields it has, where only a part was asked for."""

    def cursor(self, *, flagged_first: bool) -> str:
        """As `after`, gives the pending documents that follow this one."""
        pending = [each for each in self.fields if each.field.status == "pending"]
        flagged = [each for each in pending if flagged_first and each.field.content_state != "value"]
        place = min(int(each.cursor) for each in flagged or pending or self.fields)
        return f"{int(flagged_first and not flagged)}.{place}"


@dataclass(frozen=True)
class Deleted:
    """What a deletion removed, or would remove."""

    runs: int
    fields: int
    sources: int
    unmatched: tuple[str, ...]
    """The ids and subjects that named nothing."""
    scrubbed: bool = True
    """False if SQLite's files may still hold copies, because they were busy or the disk was full."""


@dataclass(frozen=True)
class Imported:
    """What came of importing one line."""

    changed: bool = False
    invalid_records: int = 0
    """They are kept, and count as failed wherever they are shown."""
    error: str | None = None
    """Why nothing of the line was imported."""
