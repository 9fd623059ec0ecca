"""Fields as CSV that a spreadsheet shows as it is, and never runs."""

import io
from collections.abc import Iterable
from typing import TextIO

from sayso.fields import CandidateView, FieldView
from sayso.fields.spreadsheet import BYTE_ORDER_MARK, csv_line

_COLUMNS = (
    *("id", "subject", "field", "value", "content_state", "status", "producer_confidence"),
    *("verifiers_said", "where_to_look", "notice"),
)


def write_csv(views: Iterable[FieldView], out: TextIO) -> None:
    """Write one row for each candidate."""
    rows = [_row(view, each) for view in views for each in view.candidates]
    text = "".join(map(csv_line, [_COLUMNS, *rows]))
    if isinstance(out, io.TextIOWrapper):
        out.reconfigure(encoding="utf-8")
    out.write(text if text.isascii() else BYTE_ORDER_MARK + text)
    out.flush()


def _row(view: FieldView, candidate: CandidateView) -> tuple[object, ...]:
    return (
        candidate.id,
        view.subject or "",
        view.name,
        candidate.value,
        view.content_state,
        view.status,
        "" if candidate.confidence is None else candidate.confidence,
        " | ".join([*map(str, candidate.statements), *candidate.notes]),
        " | ".join(f"{place.label}, chars {place.start}-{place.end}" for place in candidate.places),
        view.notice,
    )
