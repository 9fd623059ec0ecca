"""Reads a field row: `{id?, subject?, field, value, valueType?, confidence?, evidence}`."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sayso.fields import Proposal, ReviewCandidate
from sayso.formats.files.columns import letters
from sayso.formats.files.sources import whole_text
from sayso.formats.json_values import json_value
from sayso.records import InputError, SupportEvidence, value_digest

_KEYS = {
    key.lower(): key for key in ("id", "subject", "field", "value", "valueType", "confidence", "evidence")
}
_TYPES = {"string", "number", "date", "boolean", "enum", "array", "object"}
_TYPE_ALIASES = {
    **dict.fromkeys(["int", "integer", "float", "decimal"], "number"),
    "str": "string",
    "text": "string",
    "bool": "boolean",
    "list": "array",
    "dict": "object",
}
_ENTRY_KEYS = {"id", "text", "excerpt", "locator", "context"}


def row_key(name: object) -> str | None:
    """Return the key that a column or member stands for, so that `Value type` is `valueType`."""
    return _KEYS.get(letters(str(name)))


def read_value_type(name: str | None) -> str | None:
    """Return a `valueType` in its usual spelling. One that we do not know may be another verifier's own."""
    plain = letters(name or "")
    return _TYPE_ALIASES.get(plain, plain if plain in _TYPES else name or None)


def is_field_row(thing: object) -> bool:
    """Tell a field row from an extracted object, which may have a `field` and a `value` among its own."""
    keys = set(map(row_key, thing)) if isinstance(thing, Mapping) else set()
    return {"field", "value"} <= keys and ("evidence" in keys or None not in keys)


def read_field_row(row: Mapping[str, Any], sources: Sequence[SupportEvidence] = ()) -> Proposal:
    """Read one row; `sources` stand in where it has no evidence. Raises `InputError`, naming the key.

    Other keys are ignored. That includes `verifications`: a producer cannot bring its own records.
    """
    given = _known_members(row)
    name, subject = _name(given, "field"), _name(given, "subject")
    if "field" not in given:
        raise InputError("field is missing. For an extracted object, give its source too (--source)")
    if name is None:
        raise InputError("field is empty")
    if "value" not in given:
        raise InputError("value is missing")
    evidence = _evidence(given.get("evidence")) or sources
    if not evidence:
        raise InputError("there is no evidence: give the row some, or give a source")
    value, value_type = json_value(given["value"]), _name(given, "valueType")
    described = row.get("description")
    evidence = with_context(evidence, subject=subject, description=isinstance(described, str) and described)
    identity = _name(given, "id") or _id_from_content(name, value, evidence, given.get("confidence"))
    candidate = ReviewCandidate(
        id=identity,
        value=value,
        value_type=read_value_type(value_type),
        evidence=evidence,
        confidence=json_value(given.get("confidence")),
    )
    return Proposal(name, candidate, subject)


def with_context(evidence: Sequence[SupportEvidence], **about: Any) -> tuple[SupportEvidence, ...]:
    """Tell verifiers a value's `subject`, line `item` or `description`, as JSON in each `context`."""
    about = {key: member for key, member in about.items() if member}
    if not about:
        return tuple(evidence)
    contexts = ({**about, "context": entry.context} if entry.context else about for entry in evidence)
    return tuple(
        replace(entry, context=json.dumps(context, ensure_ascii=False))
        for entry, context in zip(evidence, contexts, strict=True)
    )


def _known_members(row: Mapping[str, Any]) -> dict[str, Any]:
    """Read the row's own keys. An exact spelling wins over a loose one."""
    loose = {key: member for name, member in row.items() if (key := row_key(name))}
    given = {key: row.get(key, member) for key, member in loose.items()}
    return {key: None if key != "value" and _is_gap(member) else member for key, member in given.items()}


def _is_gap(member: object) -> bool:
    """pandas writes NaN for a cell with nothing in it."""
    return isinstance(member, float) and math.isnan(member)


def _name(given: Mapping[str, Any], key: str) -> str | None:
    name = json_value(given.get(key))
    if isinstance(name, bool) or not isinstance(name, str | int | None):
        raise InputError(f"{key} must be a string")
    return None if name is None else str(name).strip() or None


def _id_from_content(name: str, value: Any, evidence: Sequence[SupportEvidence], confidence: Any) -> str:
    parts = [value_digest(value), repr(confidence), *(value_digest(entry.excerpt) for entry in evidence)]
    return f"{name}-{value_digest([*parts, evidence[0].context])[-12:]}"


def _evidence(given: object) -> tuple[SupportEvidence, ...]:
    if given is None or given == {} or (isinstance(given, str) and not given.strip()):
        return ()
    entries = given if isinstance(given, list | tuple) else [given]
    return tuple(_entry(entry, number) for number, entry in enumerate(entries, 1))


def _entry(entry: object, number: int) -> SupportEvidence:
    if isinstance(entry, str):
        return whole_text(str(number), entry)
    if not isinstance(entry, Mapping | list):
        raise InputError(f"evidence[{number - 1}] must be a string, an object or a list")
    if isinstance(entry, Mapping) and set(entry) <= _ENTRY_KEYS:
        text = entry.get("excerpt", entry.get("text"))
        if isinstance(text, str):
            whole = whole_text(_name(entry, "id") or str(number), text)
            return replace(whole, locator=entry.get("locator", whole.locator), context=entry.get("context"))
    return whole_text(str(number), json.dumps(json_value(entry), ensure_ascii=False))
