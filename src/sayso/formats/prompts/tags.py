"""Finds the XML-like tags that prompts are laid out with. They need not be well formed."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from sayso.text.words import spaced, words

_TAG = re.compile(r"<(/?)([^\W\d][\w.-]{0,40})(\s[^<>]{0,500})?>")
_DIGITS = re.compile(r"\d+")


@dataclass
class Element:
    """A pair of tags. `start` and `end` take in the tags, `inner` does not."""

    name: str
    attributes: str
    start: int
    end: int
    inner: slice
    children: list["Element"] = field(default_factory=list)

    @property
    def words(self) -> list[str]:
        return [word.lower() for word in words(spaced(_DIGITS.sub(" ", self.name)))]


def elements_in(text: str) -> list[Element]:
    """Return the outermost elements, in order. A tag that is never closed is plain text."""
    opened: defaultdict[str, list[re.Match[str]]] = defaultdict(list)
    found: list[Element] = []
    for tag in _TAG.finditer(text):
        waiting = opened[tag[2].lower()]
        if not tag[1]:
            waiting.append(tag)
        elif waiting:
            first, children = waiting.pop(), list[Element]()
            while found and found[-1].start > first.start():
                children.append(found.pop())
            if found and found[-1].end > first.start():  # The two overlap, and the earlier one stands.
                found += reversed(children)
                continue
            inner = slice(first.end(), tag.start())
            found.append(Element(first[2], first[3] or "", first.start(), tag.end(), inner, children[::-1]))
    return found
