"""SHA-256 over RFC 8785 canonical JSON."""

import hashlib
import json
from typing import Any

import rfc8785

from sayso.records.errors import InputError

_NOT_UNICODE = "text holds a lone surrogate, which canonical JSON cannot carry"
_TEXT_ENCODER = json.JSONEncoder(ensure_ascii=False, sort_keys=True, separators=(",", ":"))


def value_digest(value: Any) -> str:
    """Return `sha256:…` for a JSON value. `1` and `1.0` are one value; `1`, `"1"` and `True` are three.

    Raises `InputError` for a value that canonical JSON cannot carry exactly.
    """
    if isinstance(value, str):
        return text_digest(value)
    try:
        return _sha256(rfc8785.dumps(value))
    except (rfc8785.IntegerDomainError, rfc8785.FloatDomainError) as error:
        raise InputError(
            "canonical JSON cannot carry NaN, infinity or an integer beyond 2^53 - 1 exactly: "
            "pass it as a string"
        ) from error
    except RecursionError:
        raise InputError("the value is nested too deeply, or contains itself") from None
    except ValueError as error:
        raise InputError(f"the value is not JSON ({error}): pass it as a string") from error


def text_digest(tree: Any) -> str:
    """`value_digest` for a tree with ASCII keys and no floats, such as an input with long excerpts.

    For such a tree the standard encoder writes canonical JSON, several times faster.
    """
    try:
        return _sha256(_TEXT_ENCODER.encode(tree).encode())
    except UnicodeEncodeError:
        raise InputError(_NOT_UNICODE) from None


def utf16_order(text: str) -> bytes:
    """A sort key that orders text as JavaScript does."""
    return text.encode("utf-16-be", "surrogatepass")


def _sha256(data: bytes) -> str:
    return "sha256:" + hashlib.sha256(data).hexdigest()
