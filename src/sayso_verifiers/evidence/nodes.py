"""Evidence as a tree of lines, fields, records and lists."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

Shape = Literal["text", "line", "record", "list", "field"]

_TOKEN = re.compile(r"[A-Za-z]{1,9}|\d{1,3}|[^\s_]")


def estimate_tokens(text: str) -> int:
    """About what a model's tokenizer would count. It needs no model, so every verifier picks alike."""
    return len(_TOKEN.findall(text))


@dataclass(slots=True, eq=False)
class Node:
    """A line has the lines indented under it as children, and a table's row has its cells."""

    shape: Shape
    key: str = ""
    value: str = ""
    """A field's value, or a line or row as it came."""
    locator: str | None = None
    """Where it is in its evidence: a JSON Pointer or `chars:START-END`."""
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)
    place: int = 0
    """Its index among its parent's children."""
    repeats: int = 1
    length: int = 0
    """A list's members. Runs of plain values share a child, so there may be fewer children."""
    source: int = 0
    _size: int = 0

    def add(self, child: "Node") -> "Node":
        child.parent, child.place = self, len(self.children)
        self.children.append(child)
        return child

    @property
    def has_text(self) -> bool:
        return self.shape in ("line", "field")

    @property
    def text(self) -> str:
        """What it says itself, without its children."""
        if not self.has_text:
            return self.key
        return f"{self.key}: {self.value}" if self.key else self.value

    @property
    def size(self) -> int:
        self._size = self._size or estimate_tokens(self.text) + (1 if self.has_text else 3)
        return self._size

    def size_within(self, limit: int) -> int:
        """The size of all that is under it, or some size over `limit`."""
        total = 0
        for node in self.walk():
            total += node.size
            if total > limit:
                break
        return total

    def walk(self) -> Iterator["Node"]:
        stack = [iter([self])]
        while stack:
            if (node := next(stack[-1], None)) is None:
                stack.pop()
            else:
                yield node
                if node.children:
                    stack.append(iter(node.children))

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node is not None:
            yield node
            node = node.parent

    def fields(self) -> list["Node"]:
        return [child for child in self.children if child.shape == "field"]
