"""Helpers for data that comes from outside."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, is_dataclass
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, StrictStr, ValidationError

from sayso.records.errors import InputError

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_PLAIN_WORDS = {
    "missing": "is missing",
    "string_type": "must be a string",
    "bool_type": "must be true or false",
    "list_type": "must be a list",
    "tuple_type": "must be a list",
    "dict_type": "must be an object",
    "model_type": "must be an object",
}


def well_formed(text: str) -> str:
    """Replace the halves of characters that a cut-off log leaves, which no encoder takes. Offsets hold."""
    return text if text.isascii() else _LONE_SURROGATE.sub("\ufffd", text)


def json_text(value: object) -> str:
    """Return a string as it is, `None` as nothing, and any other value as JSON."""
    if value is None or isinstance(value, str):
        return well_formed(value or "")
    return to_json(value)


def to_json(value: object) -> str:
    """Write any value as JSON. Raises `ValueError` if it holds itself or is nested too deeply."""
    try:
        return well_formed(_ENCODER.encode(value))
    except (RecursionError, TypeError) as error:
        raise ValueError(f"cannot be written as JSON ({error})") from None


def _plain(value: Any) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, BaseModel):
        return value.model_dump()
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    return str(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, default=_plain)


def _text(value: object) -> object:
    return well_formed(value) if isinstance(value, str) else value


def _name(value: object) -> object:
    if isinstance(value, str) and not value.strip():
        raise ValueError("must not be blank")
    return _text(value)


def _id(value: object) -> object:
    return str(value) if type(value) is int else _name(value)


Text = Annotated[StrictStr, BeforeValidator(_text)]
NonBlank = Annotated[StrictStr, BeforeValidator(_name)]
Id = Annotated[StrictStr, BeforeValidator(_id)]
JsonText = Annotated[str, BeforeValidator(json_text)]


class Shape(BaseModel):
    """An immutable model that ignores unknown keys and costs nothing until it is first used."""

    model_config = ConfigDict(frozen=True, defer_build=True)


_Model = TypeVar("_Model", bound=BaseModel)


def describe(error: ValidationError, where: str = "") -> list[str]:
    """Name each field at fault and what is wrong with it, without repeating its value."""
    lines = []
    for fault in error.errors(include_url=False, include_input=False):
        path = where + "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"])
        message = fault["msg"].removeprefix("Value error, ").replace("Input should", "must")
        lines.append(f"{path.lstrip('.') or 'the value'} {_PLAIN_WORDS.get(fault['type'], message)}")
    return lines


def read_shape(model: type[_Model], value: object, where: str = "") -> _Model:
    """Validate `value`. Raises `InputError`, naming the first few fields at fault."""
    try:
        return model.model_validate(value)
    except ValidationError as error:
        raise InputError("; ".join(describe(error, where)[:3])) from None
