"""Finds the records in a stored row: a bare record, a list of them, a report, a field or a field row."""

from collections.abc import Iterator, Mapping

_RECORD_KEYS = {"kind", "schemaVersion", "candidateId", "evidenceIds", "valueDigest", "inputDigest"}


def find_records(row: object) -> Iterator[tuple[str, object]]:
    """Yield each thing that stands where a record should, with its path in the row. None is validated.

    An unknown shape is yielded whole, so that it fails validation and is not passed over.
    """
    if isinstance(row, list):
        for index, entry in enumerate(row):
            yield from ((f"[{index}]{path and '.'}{path}", found) for path, found in _in_object(entry))
    else:
        yield from _in_object(row)


def _in_object(row: object) -> Iterator[tuple[str, object]]:
    if not isinstance(row, Mapping) or _RECORD_KEYS & set(row):
        yield "", row
    elif "verifications" in row:
        yield from _listed(row, "")
    elif isinstance(row.get("candidates"), list):
        for index, candidate in enumerate(row["candidates"]):
            yield from _listed(candidate, f"candidates[{index}].")
    elif set(row) != {"line", "error"}:  # An error line stands for a row that never had a record.
        yield "", row


def _listed(owner: object, prefix: str) -> Iterator[tuple[str, object]]:
    entries = owner.get("verifications", []) if isinstance(owner, Mapping) else owner
    if isinstance(entries, list):
        yield from ((f"{prefix}verifications[{index}]", entry) for index, entry in enumerate(entries))
    else:
        yield f"{prefix}verifications", entries
