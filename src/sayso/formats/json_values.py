"""Turns Python objects that extractors return into JSON values, keeping what their types say."""

import dataclasses
import re
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from enum import Enum
from typing import Any

from sayso.records import InputError

MAX_DEPTH = 200
"""The most that `Limits.nesting` can be: much deeper, code that recurses runs out of stack."""
_ISO_DATE = re.compile(r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])", re.ASCII)


def members_of(thing: object) -> Mapping[Any, Any] | None:
    """Return the members of a mapping, pydantic model or dataclass; `None` for anything else."""
    if isinstance(thing, Mapping):
        return thing
    if isinstance(thing, type):
        return None
    if callable(dump := getattr(thing, "model_dump", None)):
        dumped = dump()
        return dumped if isinstance(dumped, Mapping) else {"root": dumped}
    if dataclasses.is_dataclass(thing):
        return {field.name: getattr(thing, field.name) for field in dataclasses.fields(thing)}
    return None


def check_depth(depth: int) -> None:
    """Raise `InputError` past `MAX_DEPTH`."""
    if depth > MAX_DEPTH:
        raise InputError(f"values are nested more than {MAX_DEPTH} levels deep")


def json_value(thing: object, depth: int = 0) -> Any:
    """Return the JSON value that stands for `thing`, or raise `InputError`."""
    check_depth(depth)
    if isinstance(thing, Enum):
        return json_value(thing.value, depth + 1)
    if thing is None or isinstance(thing, str | int | float):
        return thing
    if isinstance(thing, Decimal):
        return _exact_number(thing)
    if isinstance(thing, list | tuple):
        return [json_value(entry, depth + 1) for entry in thing]
    if (members := members_of(thing)) is not None:
        return {str(key): json_value(member, depth + 1) for key, member in members.items()}
    from pydantic_core import PydanticSerializationError, to_jsonable_python

    try:
        return to_jsonable_python(thing)
    except (PydanticSerializationError, UnicodeDecodeError):
        raise InputError(f"a {type(thing).__name__} is not a JSON value: pass it as a string") from None


def value_type_of(thing: object) -> str | None:
    """Return the `valueType` that a value's own type implies. A string is a date only in ISO form."""
    if isinstance(thing, str) and not isinstance(thing, Enum):
        return "date" if _ISO_DATE.fullmatch(thing) else "string"
    kinds: dict[str, Any] = {
        "enum": Enum,
        "boolean": bool,
        "number": int | float | Decimal,
        "date": date,
        "array": list | tuple | set | frozenset,
        "object": Mapping,
    }
    return next((name for name, kind in kinds.items() if isinstance(thing, kind)), None)


def _exact_number(number: Decimal) -> int | float | str:
    """A decimal that a JSON number would round stays text."""
    if not number.is_finite() or number.copy_abs() >= 2**53 or Decimal(repr(float(number))) != number:
        return str(number)
    return int(number) if number == int(number) else float(number)
