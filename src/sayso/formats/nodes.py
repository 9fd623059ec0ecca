"""Reads objects from logs and from SDKs alike, and names the place of any fault."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from sayso.formats.json_values import members_of
from sayso.gate.shapes import json_text
from sayso.records.errors import InputError


@cache
def _camel(key: str) -> str:
    first, *rest = key.split("_")
    return first + "".join(word.capitalize() for word in rest)


class Node:
    """A JSON object, pydantic model or dataclass. A key may be in camelCase, and a null member is absent."""

    __slots__ = ("members", "where")

    def __init__(self, value: Any, where: str = "") -> None:
        members = members_of(value)
        if members is None:
            raise InputError(f"{where or 'the value'} must be an object")
        self.members: Mapping[str, Any] = members
        self.where = where

    def has(self, *keys: str) -> bool:
        """Whether any of the keys is there, even as null."""
        return any(key in self.members or _camel(key) in self.members for key in keys)

    def get(self, *keys: str) -> Any:
        """The first of these members that has a value."""
        for key in keys:
            for spelling in (key, _camel(key)):
                if (value := self.members.get(spelling)) is not None:
                    return value
        return None

    def text(self, *keys: str) -> str:
        """A member as text: a string as it is, and anything else as JSON."""
        try:
            return json_text(self.get(*keys))
        except ValueError as error:
            raise self.fault(keys[0], str(error)) from None

    def name(self, *keys: str) -> str | None:
        """An id or a name, unless it is blank."""
        return self.text(*keys).strip() or None

    def number(self, *keys: str) -> int | None:
        """An index, offset or time, which protobuf's JSON may write as a string."""
        value = self.get(*keys)
        if isinstance(value, str) and value.isdecimal() and len(value) <= 20:
            return int(value)
        if value is None or (type(value) is int and value >= 0):
            return value
        raise self.fault(keys[0], "must be a whole number from 0")

    def one_of(self, key: str, *choices: str) -> str:
        value = self.get(key)
        if value is None:
            raise self.fault(key, "is missing")
        if not isinstance(value, str) or value not in choices:
            raise self.fault(key, f"must be one of {', '.join(choices)}")
        return value

    def child(self, *keys: str) -> "Node":
        """A member that is an object. An absent one is empty, and false."""
        value = self.get(*keys)
        return Node({} if value is None else value, self.place(keys[0]))

    def object(self, *keys: str) -> "Node":
        """A member that may be an object. If it is anything else, this is empty, and false."""
        return Node(members_of(self.get(*keys)) or {}, self.place(keys[0]))

    def items(self, *keys: str) -> list[Any]:
        value = self.get(*keys)
        if value is not None and not isinstance(value, list | tuple):
            raise self.fault(keys[0], "must be a list")
        return list(value or ())

    def children(self, *keys: str) -> Iterator["Node"]:
        place = self.place(keys[0])
        return (Node(item, f"{place}[{index}]") for index, item in enumerate(self.items(*keys)))

    def place(self, key: str) -> str:
        spelling = _camel(key) if _camel(key) in self.members else key
        return f"{self.where}.{spelling}".lstrip(".")

    def fault(self, key: str, what: str) -> InputError:
        return InputError(f"{self.place(key)} {what}")

    def __bool__(self) -> bool:
        return bool(self.members)
