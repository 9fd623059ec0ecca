"""Checks shared by everything that is read from its wire spelling."""

import reprlib
from collections.abc import Collection, Mapping
from typing import Any

from sayso.records.errors import InputError


def members(
    thing: object, name: str, required: Collection[str], optional: Collection[str] = ()
) -> Mapping[str, Any]:
    """Return `thing` if it is a mapping with all the required keys and no unknown one."""
    if not isinstance(thing, Mapping):
        raise InputError(f"{name} must be an object, not {type(thing).__name__}")
    for key in thing:
        if key not in required and key not in optional:
            raise InputError(f"{name} has an unknown key, {reprlib.repr(key)}")
    for key in required:
        if key not in thing:
            raise InputError(f"{name} has no {key}")
    return thing


def text(thing: object, name: str) -> str:
    """Return `thing` if it is a string."""
    if not isinstance(thing, str):
        raise InputError(f"{name} must be a string, not {type(thing).__name__}")
    return thing


def label(thing: object, name: str) -> str:
    """Return `thing` if it is a string that is not blank."""
    found = text(thing, name)
    if not found.strip():
        raise InputError(f"{name} must not be blank")
    return found


def one_of(thing: object, name: str, choices: tuple[str, ...]) -> Any:
    """Return the choice that `thing` equals, as a plain string."""
    if not isinstance(thing, str) or thing not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}")
    return choices[choices.index(thing)]
