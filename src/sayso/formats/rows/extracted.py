"""Reads an extracted object: each value in it becomes a field, named by its path."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from sayso.fields import Proposal, ReviewCandidate
from sayso.fields.paths import Path, path_of
from sayso.formats.json_values import check_depth, json_value, members_of, value_type_of
from sayso.formats.rows.field_rows import with_context
from sayso.records import InputError, SupportEvidence

# A line has few values. The cap keeps one huge object in a list from costing its size squared.
_MAX_ITEM_MEMBERS = 64
_Item = Mapping[str, tuple[str, Any]]


def read_extracted(
    extracted: object, sources: Sequence[SupportEvidence], *, document: str | None = None
) -> Iterator[Proposal | InputError]:
    """Yield a proposal for each scalar or empty container, or the reason that this one value has none.

    Raises `InputError` if `extracted` is not an object or list with something in it.
    """
    if not _children(extracted, ""):
        raise InputError("expected an object or a list with extracted values in it")
    seen: dict[str, int] = {}
    id_prefix = f"{document}:" if document else ""
    for path, steps, value, item in list(_leaves(extracted, "", (), {})):
        # A key with a dot in it can spell the same path as a nested one.
        seen[path] = seen.get(path, 0) + 1
        others = dict(member for place, member in item.items() if place != path)
        try:
            candidate = ReviewCandidate(
                id=id_prefix + path + (f"#{seen[path]}" if seen[path] > 1 else ""),
                value=json_value(value),
                value_type=value_type_of(value),
                evidence=with_context(sources, item=others, description=_description(extracted, steps)),
            )
            yield Proposal(path, candidate, None, document, None if path_of(path) == steps else steps)
        except InputError as error:
            yield InputError(f"{path}: {error}")


def _description(thing: Any, steps: Path) -> str | None:
    """What a pydantic field, or a dataclass field's metadata, says of the value or of its list."""
    described = None
    for step in steps:
        if isinstance(step, int):
            thing = thing[step] if isinstance(thing, list | tuple) and step < len(thing) else None
            continue
        described = getattr(getattr(type(thing), "model_fields", {}).get(step), "description", None)
        if dataclasses.is_dataclass(thing):
            declared = {field.name: dict(field.metadata) for field in dataclasses.fields(thing)}
            described = declared.get(step, {}).get("description")
        thing = thing.get(step) if isinstance(thing, Mapping) else getattr(thing, step, None)
    return described if isinstance(described, str) else None


def _children(thing: object, path: str) -> list[tuple[str, str | int, object]]:
    if isinstance(thing, list | tuple):
        return [(f"{path}[{index}]", index, entry) for index, entry in enumerate(thing)]
    return [(_join(path, str(key)), str(key), member) for key, member in (members_of(thing) or {}).items()]


def _join(path: str, key: str) -> str:
    if not key.strip():
        return f'{path}["{key}"]'
    return f"{path}.{key}" if path else key


def _leaves(thing: object, path: str, steps: Path, item: _Item) -> Iterator[tuple[str, Path, object, _Item]]:
    """Yield each value with its path and the members of the nearest line item around it."""
    check_depth(depth := len(steps))
    children = _children(thing, path)
    if not children:
        yield path, steps, thing, item
    for place, step, child in children:
        is_line_item = isinstance(thing, list | tuple) and members_of(child) is not None
        yield from _leaves(child, place, (*steps, step), _item(child, place, depth) if is_line_item else item)


def _item(line_item: object, path: str, depth: int) -> _Item:
    """Map the path of each scalar in a line item to its name there and its value."""
    scalars = islice(_scalars(line_item, path, depth), _MAX_ITEM_MEMBERS)
    return {place: (place[len(path) :].removeprefix("."), value) for place, value in scalars}


def _scalars(thing: object, path: str, depth: int) -> Iterator[tuple[str, Any]]:
    check_depth(depth)
    if members_of(thing) is not None:
        for place, _, child in _children(thing, path):
            yield from _scalars(child, place, depth + 1)
    elif thing is not None and not isinstance(thing, list | tuple | set | frozenset):
        try:
            yield path, json_value(thing)
        except InputError:
            return  # It gets an error of its own as a field.
