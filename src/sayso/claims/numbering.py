"""Keeps track of the numbers that only number or count the answer's own parts."""

import re

from sayso.claims.layout import Block

_NUMBERED = re.compile(r"[^\w$€£¥₹]{0,4}(?:([^\W\d]{1,12}\.?|#) #?)?(\d\d?)(?:[.):]?$|[.):] | [-–—(])")


class Numbering:
    """The items' numbers so far, and the length of the latest list."""

    def __init__(self) -> None:
        self._labels: set[tuple[str, int]] = set()
        self._numbers: set[int] = set()
        self._items = 0
        self._in_list = False

    def so_far(self) -> set[int]:
        return self._numbers | {self._items} if self._items else self._numbers

    def enter(self, block: Block) -> None:
        """Move on to the next block."""
        if (block.marker and block.depth == 1) or block.kind == "row":
            self._items = self._items + 1 if self._in_list else 1
        self._in_list = bool(block.depth) or block.kind == "row"
        if (number := block.marker.strip("().")).isdecimal():
            self.notice(number)

    def notice(self, text: str) -> None:
        """An opening such as "Step 2:" is numbering if it counts on from 1, as "Order 82:" does not."""
        if found := _NUMBERED.match(text):
            word, number = (found[1] or "").lower(), int(found[2])
            if number == 1 or (word, number - 1) in self._labels:
                self._labels.add((word, number))
                self._numbers.add(number)
