"""Evidence as facts: the fields of its records and the sentences of its text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from sayso.gate.port import Evidence
from sayso_verifiers.values import Quantity, Value

FactKind = Literal["sentence", "scalar", "flag", "null", "empty"]


@dataclass(eq=False, slots=True)
class Source:
    """One piece of evidence, read."""

    evidence: Evidence
    tool_words: frozenset[str]
    changes: bool
    """Its tool does something, as "cancel_order" does and "get_order" does not."""
    facts: list[Fact] = field(default_factory=list)
    """What it says, in order."""
    arguments: list[Fact] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.evidence.id

    @property
    def failed(self) -> bool:
        return self.evidence.status == "error"


@dataclass(eq=False, slots=True)
class Record:
    """One thing described: an object, a table row or a sentence. A call's arguments are the outermost."""

    parent: Record | None
    facts: list[Fact] = field(default_factory=list)
    _children: list[Record] | None = None
    """Most hold none, and in large evidence their empty lists would slow the garbage collector."""

    def __post_init__(self) -> None:
        if self.parent:
            self.parent._children = self.parent._children or []
            self.parent._children.append(self)

    @property
    def children(self) -> Sequence[Record]:
        return self._children or ()

    def lineage(self) -> Iterator[Record]:
        """This record, then each that holds it."""
        record: Record | None = self
        while record is not None:
            yield record
            record = record.parent


@dataclass(eq=False, slots=True)
class Group:
    """The rows of one list or table."""

    source: Source
    holder: Record
    name: str
    locator: str
    rows: list[Record]


@dataclass(eq=False, slots=True)
class Fact:
    """One field or one sentence."""

    source: Source
    record: Record
    kind: FactKind
    text: str
    locator: str
    keys: tuple[str, ...]
    """The keys that lead to it from its record, or for a list member the list's key."""
    label: frozenset[str]
    """The stems of `keys`."""
    outer_label: frozenset[str]
    """The stems of the keys that lead to its record."""
    words: tuple[str, ...]
    values: tuple[Value, ...]
    truth: bool | None = None
    is_argument: bool = False
    position: int = 0
    """Its place among its source's facts."""
    replaced_by: Fact | None = None
    """What a later result says of the same record, where that differs."""
    quantity: Quantity | None = field(init=False, default=None)
    """The number that this field holds, if it holds just one."""

    def __post_init__(self) -> None:
        if self.is_field and len(self.values) == 1 and isinstance(value := self.values[0], Quantity):
            # "12 crates" is a number, and "12 Mill Lane" is a name.
            rest = self.text[: value.start] + self.text[value.end :]
            self.quantity = value if rest == rest.lower() and len(rest.split()) < 3 else None

    @property
    def is_field(self) -> bool:
        return self.kind != "sentence"

    def describe(self) -> str:
        """Where it is and what it holds, for a reason that a person can act on."""
        if self.is_argument:
            return f"{self.source.id} was called with {self.text} as {'.'.join(self.keys) or 'its argument'}"
        if self.is_field:
            return f"{self.source.id} has {self.text} at {self.locator or 'its root'}"
        return f'{self.source.id} says "{self.text}"'
