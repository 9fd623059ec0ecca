"""What a run says about where it came from. It is stored, and no verifier or verdict ever sees it."""

from collections.abc import Mapping

from sayso.gate.shapes import well_formed
from sayso.records import InputError

FILTERED = ("agent", "version", "environment")
"""The names that a store can filter on."""
LONGEST = 200
_MOST_NAMES = 50


def check_metadata(given: object) -> dict[str, str]:
    """Return a caller's metadata as text, less what is `None` or blank. Raises `InputError`."""
    if given is None:
        return {}
    if not isinstance(given, Mapping) or not all(isinstance(name, str) and name for name in given):
        raise InputError('metadata must map names to values, such as {"agent": "shop", "version": "2"}')
    if len(given) > _MOST_NAMES:
        raise InputError(f"metadata can have at most {_MOST_NAMES} names")
    for name, value in given.items():
        if not isinstance(value, str | int | float | None) or max(len(name), len(str(value))) > LONGEST:
            raise InputError(f"metadata {name[:LONGEST]!r} must be a number, or up to {LONGEST} characters")
    texts = {name: "" if value is None else str(value).strip() for name, value in given.items()}
    return {well_formed(name): well_formed(text) for name, text in texts.items() if text}


def metadata_in(row: Mapping[str, object]) -> dict[str, str]:
    """Other programs keep anything under a row's `metadata`, users' ids included. Only ours is taken."""
    given = row.get("metadata")
    found = {name: given.get(name) for name in FILTERED} if isinstance(given, Mapping) else {}
    return check_metadata(
        {name: str(value)[:LONGEST] for name, value in found.items() if isinstance(value, str | int | float)}
    )
