"""Reports that were made earlier: carried by the row itself, or in a file that is joined by id."""

from collections.abc import Mapping
from typing import Any

from sayso.evaluation.truth import is_field_row
from sayso.records import InputError, validate_candidate_verification, value_digest

_ANSWER_REPORT_KEYS = ("self_evaluation", "claim_checks", "facts_checked")


def carried_report(row: Mapping[str, Any]) -> Mapping[str, Any] | None:
    """Return the row's `report`, or the row itself where it is a report with a label added."""
    report = row.get("report")
    if isinstance(report, Mapping):
        return report
    keys = ("verifications",) if is_field_row(row) else _ANSWER_REPORT_KEYS
    return row if any(row.get(key) is not None for key in keys) else None


def require_matching_records(row: Mapping[str, Any], report: Mapping[str, Any]) -> None:
    """Raise `InputError` unless a field's stored records are valid and about the value in the row."""
    if not isinstance(report.get("verifications"), list):
        raise InputError("report.verifications: missing, so this is not the report of a field")
    for index, stored in enumerate(report["verifications"]):
        try:
            record = validate_candidate_verification(stored)
        except InputError as error:
            raise InputError(f"report.verifications.{index}: {error}") from error
        if "value" in row and record.value_digest != value_digest(row["value"]):
            raise InputError("value: the stored records are about another value")


class StoredReports:
    """Reports by id. An id that is missing or repeated is an error for the row, never a guess."""

    def __init__(self) -> None:
        self._reports: dict[str, list[Mapping[str, Any]]] = {}
        self._taken: set[str] = set()

    def add(self, report: Mapping[str, Any]) -> None:
        """Keep a report. Raises `InputError` where it has no id."""
        self._reports.setdefault(_id_of(report), []).append(report)

    def take(self, row: Mapping[str, Any]) -> Mapping[str, Any]:
        """Return the one report with the row's id. Raises `InputError`."""
        row_id = _id_of(row)
        found = self._reports.get(row_id, [])
        if len(found) != 1:
            raise InputError(f"id: {len(found) or 'no'} stored reports have the id {row_id!r}")
        if row_id in self._taken:
            raise InputError(f"id: an earlier row also has the id {row_id!r}, and took its report")
        self._taken.add(row_id)
        return found[0]


def _id_of(row: Mapping[str, Any]) -> str:
    if row.get("id") is None:
        raise InputError("id: missing; stored reports are joined to rows by id")
    return str(row["id"])
