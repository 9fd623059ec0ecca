"""Notes such as "in thousands", and which figures they govern."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from sayso.text.words import FUNCTION_WORDS
from sayso_verifiers.fields.labels import Label, is_year
from sayso_verifiers.fields.layout import CELL_GAP, Segment
from sayso_verifiers.fields.names import words_of
from sayso_verifiers.values import Quantity, dimension

SCALE_NOTE = re.compile(
    r"(?i)(?:\bin (?:[A-Z$€£]{1,3} )?|\((?:[A-Z$€£]{1,3} ?)?|[$€£] ?|\b(?-i:[A-Z]{3}) )"
    r"(thousand|million|billion)s?\b|\b(thousand|million|billion)s of (?:\w+ )?(?:dollars|euros|pounds)"
    r"|(?:[$€£(]|\b(?-i:[A-Z]{2,3}) ?(?=['’])|\bin )['’]?(000)s?\b|[$€£](m|bn|k)\b"
)
_SCALES = {"thousand": 3, "000": 3, "k": 3, "million": 6, "m": 6, "billion": 9, "bn": 9}
_EXCEPT = re.compile(r"(?i)[^\n.]{0,40}?\bexcept\b([^\n.)]{0,80})")
_NEXT_WORD = re.compile(r"\s([a-z]{3,})\b")
_SENTENCE_WORDS = 4


@dataclass(frozen=True, slots=True)
class Scale:
    """The last note before the end of a segment, or else the first."""

    note: re.Match[str]
    is_past_table: bool
    """The segment is running text, and the rows that the note was written for stand before it."""

    def power(self, value: Quantity, label: Label) -> int:
        text, note = self.note.string, self.note
        has_own_scale = value.worded or text[value.end - 1].isalpha()
        is_measure = dimension(value.unit) not in (None, "money") or value.ordinal
        if has_own_scale or is_measure or (is_year(value) and not label.is_apart):
            return 0
        counted = _NEXT_WORD.match(text, value.end)
        if self.is_in_doubt(value) and counted and counted[1] not in FUNCTION_WORDS:
            return 0
        excepted = _EXCEPT.match(text, note.end())
        if excepted and label.words & words_of(excepted[1]):
            return 0
        return _SCALES[note[note.lastindex or 0].lower()]

    def is_in_doubt(self, value: Quantity) -> bool:
        """Whether it may be a plain count."""
        return self.is_past_table and value.unit is None and value.step >= 1


def scales_of(text: str, segments: list[Segment]) -> Iterator[Scale | None]:
    """One for each segment."""
    notes = list(SCALE_NOTE.finditer(text))
    starts = [note.start() for note in notes]
    last_row = -1
    for segment in segments:
        if not notes:
            yield None
            continue
        note = notes[max(0, bisect_right(starts, segment.end) - 1)]
        is_prose = _is_prose(text, segment)
        yield Scale(note, is_prose and note.end() <= last_row)
        if segment.values and not is_prose:
            last_row = segment.start


def _is_prose(text: str, segment: Segment) -> bool:
    line = text[segment.start : segment.end]
    if segment.columns or segment.header or segment.is_bare or CELL_GAP.search(line):
        return False
    is_closed = line.endswith((".", "!", "?")) or line[-1].islower()
    return is_closed and len(line.split()) >= _SENTENCE_WORDS and ": " not in line[-12:]
