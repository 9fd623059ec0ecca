"""What a command expects of a table, and the lists that people store in its cells."""

import ast
import json
import re
import unicodedata
import warnings
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any, Protocol

from sayso.records import InputError

HEADER_WITHIN_LINES = 20
_LONGEST_NAME = 60
_STRING = r"""'(?:[^'\\]++|\\.)*+'?|"(?:[^"\\]++|\\.)*+"?"""
_STRINGS = re.compile(_STRING, re.DOTALL)
# NumPy prints a list without commas, and Python would join its strings into one.
_ITEM_END = re.compile(rf"""({_STRING}|[}}\]])(\s++(?=['"{{\[]))?""", re.DOTALL)
_LIST_OPENING = re.compile(r"""\[\s*+['"{]""")
# Python's parser needs about a hundred times the size of what stands outside the strings.
_MOST_SYNTAX = 1_000_000


class Columns(Protocol):
    """Turns the rows of CSV or Parquet into what their JSON twins would hold."""

    @property
    def expected(self) -> str:
        """The columns that a header needs, in words."""

    def key_of(self, name: str) -> str | None:
        """Return the key that a column stands for, if any."""

    def is_header(self, keys: Collection[str | None]) -> bool: ...

    def read(self, cells: dict[str, Any], *, decimal_commas: bool) -> dict[str, Any]:
        """Read one row's cells, by key. Raises `InputError`."""


def letters(name: str) -> str:
    """Return what is left of a name without its case, spaces and marks."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name))).lower()


def keys_of(cells: list[str], columns: Columns) -> list[str | None]:
    """Return the key that each cell would stand for in a header."""
    return [columns.key_of(cell) if len(cell) <= _LONGEST_NAME else None for cell in cells]


def check_header(keys: Sequence[str | None]) -> None:
    """Raise `InputError` if two columns stand for one key."""
    named = list(filter(None, keys))
    if len(set(named)) < len(named):
        raise InputError(f"the header has two columns for {max(set(named), key=named.count)}")


def nested_in(cell: str) -> object:
    """Read a list or an object, as JSON or as pandas writes one. `None` if the cell holds neither."""
    cell = cell.strip()
    if not cell.startswith(("[", "{")):
        return None
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    if len(cell) > _MOST_SYNTAX and len(_STRINGS.sub("''", cell)) > _MOST_SYNTAX:
        return None
    with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        value = ast.literal_eval(_ITEM_END.sub(lambda end: end[1] + ("," if end[2] else ""), cell))
        json.dumps(value)  # A set, or the dots that stand for what NumPy left out.
        return value
    return None


def passages_in(cell: str, key: str) -> list[Any] | None:
    """Read a list of passages. `None` if the cell is one text; `InputError` if it is a damaged list."""
    listed = nested_in(cell)
    if isinstance(listed, list) and all(isinstance(entry, str | dict | list) for entry in listed):
        return listed
    if listed is None and _LIST_OPENING.match(cell.lstrip()):
        raise InputError(f"{key} starts like a list but is not a whole one: the cell may have been cut short")
    return None
