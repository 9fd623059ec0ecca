"""Finds sentence boundaries."""

import re
from collections.abc import Iterator

from sentencex import get_sentence_boundaries

from sayso.gate.prose.inline import Plain

# The splitter's cost grows faster than its input on some punctuation, so it gets a window at a time.
_WINDOW = 4000
# The splitter panics on non-ASCII white space near an initial, and cannot be given a lone surrogate.
_UNSAFE = re.compile(r"[^\S ]|[\ud800-\udfff]")
_RUN = re.compile(r"[^\n]+")
_ONLY_A_NUMBER = re.compile(r"\s*(?:step )?\d{1,2}[.)]\s*", re.IGNORECASE)


def sentence_ranges(plain: Plain) -> Iterator[tuple[int, int]]:
    """Ranges of `plain.text` that cover all but its white space, each trimmed."""
    for run in _RUN.finditer(plain.text):
        start = run.start()
        for end in _ends(plain, *run.span()):
            text = plain.text[start:end]
            if stripped := text.strip():
                first = start + len(text) - len(text.lstrip())
                yield first, first + len(stripped)
            start = end


def _ends(plain: Plain, start: int, stop: int) -> Iterator[int]:
    while start < stop:
        window = plain.text[start : min(start + _WINDOW, stop)]
        found = get_sentence_boundaries("en", _UNSAFE.sub(" ", window))
        ends = [
            start + item["end_index"] for item in found[:-1] if not _ONLY_A_NUMBER.fullmatch(item["text"])
        ]
        yield from (end for end in ends if _is_boundary(plain, end))
        if start + _WINDOW >= stop:
            break
        start = max(ends[-1] if ends else 0, start + _WINDOW // 2)
    yield stop


def _is_boundary(plain: Plain, end: int) -> bool:
    """Not inside code, a URL or a name such as "Node.JS"."""
    before, after = plain.text[end - 1], plain.text[end : end + 1]
    if plain.offsets[end - 1] in plain.code:
        return False
    return before.isspace() or after.isspace() or not before.isascii()
