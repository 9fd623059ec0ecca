"""Finds an excerpt in evidence, allowing for white space, Unicode form and JSON escaping."""

import re
import unicodedata
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from sayso.gate.port import Evidence
from sayso.text.json_places import JsonPlaces
from sayso.text.questions import only_asks

# A run of backslashes is one escape, because JSON held in a JSON string doubles them at every level.
_ESCAPE = re.compile(r'\\+(u[0-9a-fA-F]{4}|["\'/nrt])?')
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", None: "\\"}
# A space between two words, or inside "1, 2", changes the meaning; one beside other punctuation does not.
_IDLE_SPACE = re.compile(r" (?:(?!\w)|(?<!\w )(?:(?<!\d[.,] )|(?!\d)))")
# Unicode normalisation is quadratic in a run of combining marks, so a joiner breaks up long runs.
_MANY_MARKS = re.compile(r"(?:[^\w\x00-\x7f]|[\uff9e\uff9f]){30}")
_JOINER = "\u034f"
_CHUNK = re.compile(r"\S+")
_OCCURRENCES_TRIED = 50


def normalise(text: str) -> str:
    """Reduce text to the form in which an excerpt and its evidence are compared."""
    if "\\" in text:
        halves = _ESCAPE.sub(_unescape, text)
        text = halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _MANY_MARKS.sub(rf"\g<0>{_JOINER}", text)).replace(_JOINER, "")
    return _IDLE_SPACE.sub("", " ".join(text.split()))


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    return chr(int(code[1:], 16)) if code and code[0] == "u" else _ESCAPED.get(code, code)


class Source:
    """One piece of evidence, normalised and indexed at most once, and only if an excerpt needs it."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self._text = evidence.text

    @cached_property
    def is_blank(self) -> bool:
        """Whether it shows nothing. A failed call shows at least that it failed."""
        return self.evidence.status == "ok" and not self._text.strip()

    @cached_property
    def states_something(self) -> bool:
        """What the user asked supports nothing, so questions alone are no evidence."""
        return not (self.is_blank or (self.evidence.kind == "user" and only_asks(self._text)))

    def holds(self, excerpt: str) -> bool:
        """Whether the excerpt is in this evidence."""
        return excerpt in self._text or normalise(excerpt) in self._normalised

    def locate(self, excerpt: str) -> str | None:
        """Return a JSON Pointer to the excerpt or, outside JSON, `chars:START-END`."""
        excerpt = excerpt.strip()
        found = (self._find_exactly(excerpt) or self._find_loosely(excerpt)) if excerpt else None
        if found is None:
            return None
        return self.places.pointer_to(*found) or f"chars:{found[0]}-{found[1]}"

    def _find_exactly(self, excerpt: str) -> tuple[int, int] | None:
        """Prefer an occurrence that is not inside a longer word or number: 41, not the start of 410."""
        text = self._text
        start = first = text.find(excerpt)
        for _ in range(_OCCURRENCES_TRIED):
            if start < 0:
                break
            end = start + len(excerpt)
            beside = text[max(start - 1, 0) : start] + text[end : end + 1]
            if not any(character.isalnum() or character == "_" for character in beside):
                return start, end
            start = text.find(excerpt, end)
        return None if first < 0 else (first, first + len(excerpt))

    def _find_loosely(self, excerpt: str) -> tuple[int, int] | None:
        """Find the excerpt to the nearest white space."""
        squeezed, ends, spans = self._chunks
        needle = normalise(excerpt).replace(" ", "")
        start = squeezed.find(needle)
        if start < 0 or not needle:
            return None
        return spans[bisect_right(ends, start)][0], spans[bisect_right(ends, start + len(needle) - 1)][1]

    @cached_property
    def _normalised(self) -> str:
        return normalise(self._text)

    @cached_property
    def _chunks(self) -> tuple[str, list[int], list[tuple[int, int]]]:
        spans = [chunk.span() for chunk in _CHUNK.finditer(self._text)]
        parts = [normalise(self._text[start:end]).replace(" ", "") for start, end in spans]
        return "".join(parts), list(accumulate(map(len, parts))), spans

    @cached_property
    def places(self) -> JsonPlaces:
        return JsonPlaces(self._text)
