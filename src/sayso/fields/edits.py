"""Reads what a person typed as a value of the field's own type, or says why it is not one."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Any

from sayso.fields.candidate import ReviewCandidate
from sayso.records import InputError

_NUMBER = re.compile(r"[-+]?(\d+(\.\d+)?|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
# With a decimal point as well, a comma can only part thousands.
_GROUPED = re.compile(r"[-+]?\d{1,3}(,\d{3})+\.\d+", re.ASCII)
_DAY = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)


def kinds_for(candidate: ReviewCandidate) -> tuple[str, ...]:
    """Return the ways in which an edit may be read, the usual one first. `""` means that none is usual."""
    declared = "string" if candidate.value_type == "enum" else candidate.value_type
    if declared in _READERS:
        return str(declared), "null"
    usual = "" if candidate.value is None else "string" if isinstance(candidate.value, str) else "json"
    return tuple(dict.fromkeys((usual, "string", "json", "null")))


def read_edit(typed: str, candidate: ReviewCandidate, kind: str | None = None) -> Any:
    """Return the edited value. A declared type holds whatever `kind` says. Raises `InputError`."""
    if kind == "null":
        return None
    kinds = kinds_for(candidate)
    if not (kind := kind if kind in kinds else kinds[0]):
        raise InputError("This field has no type, so say how to read the edited value.")
    if not (text := typed.replace("\r\n", "\n").strip()):
        raise InputError("Give the edited value, or read it as “No value”.")
    return _json(text) if kind == "json" else _READERS[kind](text)


def _number(text: str) -> int | float:
    text = text.replace(",", "") if _GROUPED.fullmatch(text) else text
    if not _NUMBER.fullmatch(text):
        raise InputError("This field is a number. Write it as 1284.5, with no unit and no other separator.")
    number = Decimal(text)
    if number.copy_abs() >= 2**53 or Decimal(repr(float(number))) != number:
        raise InputError("That number has too many digits to be kept exactly.")
    return int(number) if text.lstrip("+-").isdigit() else float(number)


def _date(text: str) -> str:
    if not _DAY.fullmatch(text):
        raise InputError("This field is a date. Write it as year-month-day, such as 2031-03-04.")
    try:
        return date.fromisoformat(text).isoformat()
    except ValueError:
        raise InputError(f"The calendar has no day {text}.") from None


def _boolean(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise InputError("This field is true or false.")
    return text.lower() == "true"


def _json(text: str, kind: type = object, wanted: str = "a number or JSON, such as 1284.5") -> Any:
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(text), kind):
            return value
    raise InputError(f"The edited value must be {wanted}.")


_READERS: dict[str, Callable[[str], Any]] = {
    "string": str,
    "number": _number,
    "date": _date,
    "boolean": _boolean,
    "array": lambda text: _json(text, list, 'a JSON list, such as ["a", "b"]'),
    "object": lambda text: _json(text, dict, 'a JSON object, such as {"a": 1}'),
}
