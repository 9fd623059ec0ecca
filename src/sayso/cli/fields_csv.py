"""Fields as CSV that a spreadsheet shows as it is, and never runs."""

import csv
import io
import re
from collections.abc import Iterable
from typing import TextIO

from sayso.cli.terminal import inert
from sayso.fields import CandidateView, FieldView
from sayso.fields.presenter import value_text

_COLUMNS = (
    *("id", "subject", "field", "value", "content_state", "status", "producer_confidence"),
    *("verifiers_said", "where_to_look", "notice"),
)
# The start of a formula, or digits that would lose their leading zeros or their tail as a number.
_NOT_LEFT_ALONE = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]|(0\d+|\d{16,})$")
# Where lists are separated by semicolons, a spreadsheet starts a new cell after one, and ignores our quotes.
_FORMULA_WITHIN = re.compile(r"""([;\t\n])(?=[ "]{0,8}[=+\-@])""")


def spreadsheet_cell(value: object) -> str:
    """Return a cell's text. An apostrophe makes a spreadsheet keep as text what it would run or alter."""
    if isinstance(value, int | float):
        return value_text(value)
    text = _FORMULA_WITHIN.sub(r"\1'", inert(value if isinstance(value, str) else value_text(value)))
    return "'" + text if _NOT_LEFT_ALONE.match(text) else text


def write_csv(views: Iterable[FieldView], out: TextIO) -> None:
    """Write one row for each candidate."""
    table = io.StringIO()
    writer = csv.writer(table, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerow(_COLUMNS)
    writer.writerows(map(spreadsheet_cell, _row(view, each)) for view in views for each in view.candidates)
    text = table.getvalue()
    if isinstance(out, io.TextIOWrapper):
        out.reconfigure(encoding="utf-8")
    # Without the mark, Excel reads anything beyond ASCII in a local code page.
    out.write(text if text.isascii() else "\ufeff" + text)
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
