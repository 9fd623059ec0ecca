"""Reports that were made earlier: carried by the row itself, or in a file that is joined by id."""

from collections.abc import Mapping
from typing import Any

from sayso.evaluation.truth import is_field_row
from sayso.records import InputError, validate_candidate_verification, value_digest

_ANSWER_REPORT_KEYS = ("self_evaluation", "claim_checks", "facts_checked")


def carried_report(row: Mapping[str, Any]) -> Mapping[str, Any] | None:
    """Return the row's `report`, or the row itself where it is a report with a label added."""
    keys = ("verifications",) if is_field_row(row) else _ANSWER_REPORT_KEYS
    for holder in (row.get("report"), row):
        if isinstance(holder, Mapping) and any(holder.get(key) is not None for key in keys):
            return holder
    return None


def require_matching_records(row: Mapping[str, Any], report: Mapping[str, Any]) -> None:
    """Raise `InputError` unless a field's stored records are valid and about the value in the row."""
    if not isinstance(report.get("verifications"), list):
        raise InputError("report.verifications is missing, so this is not the report of a field")
    for index, stored in enumerate(report["verifications"]):
        try:
            record = validate_candidate_verification(stored)
        except InputError as error:
            raise InputError(f"report.verifications[{index}]: {error}") from error
        if "value" in row and record.value_digest != value_digest(row["value"]):
            raise InputError("value is not the one that the stored records are about")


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
            raise InputError(f"id {row_id!r} has {len(found) or 'no'} stored reports")
        if row_id in self._taken:
            raise InputError(f"id {row_id!r} is also that of an earlier row, so its report is ambiguous")
        self._taken.add(row_id)
        return found[0]


def _id_of(row: Mapping[str, Any]) -> str:
    if row.get("id") is None:
        raise InputError("id is missing; stored reports are joined to rows by id")
    return str(row["id"])
