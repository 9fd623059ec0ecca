"""Finds the material that a label, a heading or a lead-in opens, and where the person's words take over."""

# ruff: noqa: SIM905

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from sayso.formats.events import Passage
from sayso.formats.prompts.marks import EVERYDAY, FETCHED, MATERIAL, OWN

_NAME = r"[^\W\d_][\w'-]{0,30}+(?:[ ][\w'-]{1,30}+){0,3}?"
_LABEL = re.compile(
    rf"""(?: ^[ \t]*+(?:\#{{1,6}}[ ]*+|=++[ ]*+|\[)[*_]*+(?P<heading>{_NAME})[*_:]*+[ ]*+[\#=\]]*+[ \t\r]*+$
           | (?:^[ \t]*+(?:\#{{1,6}}[ ]*+)?|(?<=[.?!][ ]))[*_]*+
             (?P<label>{_NAME})(?P<number>[ ]?[\[\#]?\d{{1,4}}\]?)?
             [*_]*+[ ]?[:：](?!//)[*_]*+
           | ^[ \t]*+(?P<first>\[[01]\])(?=[ :]) )""",
    re.VERBOSE | re.MULTILINE,
)
_NUMBERED = re.compile(r"^[ \t]*+(?:\[(\d{1,4})\]:?|[^\W\d]{1,12} ?[\[#]?(\d{1,4})\]?[:：])", re.MULTILINE)
_POINTER = re.compile(
    r"\b(?:following|each|attached|provided|given|pasted|summari[sz]e (?:this|the)) (\w+)"
    r"|\b(\w+) (?:below|above)\b",
    re.IGNORECASE,
)
_TO_REWORK = re.compile(r"\b(?:summari[sz]e|summary of|tl;?dr|translate|proofread)\b", re.IGNORECASE)
_TO_READ = re.compile(
    rf"{_TO_REWORK.pattern}|\b(?:read|review|extract|analy[sz]e|based on|according to|in each|from)\b",
    re.IGNORECASE,
)
_POINTS_ON = re.compile(
    r"\b(?:following|below|these|this|here(?:'s| is| are)|based on|given|using)\b", re.IGNORECASE
)
_POINTS_DOWN = re.compile(r"\b(?:following|below|summari[sz]e this)\b", re.IGNORECASE)
_LEAD_IN = re.compile(r"(?:^|(?<=[.?!] ))((?:[^\n:.?!]|\.(?=\w)){1,240}+)(:(?!\S)|[.?!]|$)", re.MULTILINE)
_FENCE = re.compile(r"\s*+(?:(`{3,}+|~{3,}+)[^\n`]*+\n|(\"\"\"|'''|```)|([-=#*_]{3,}+)[ \t\r]*+\n)")
_FIRST_PERSON = re.compile(r"\b(?:I(?=[ '’][a-z])|[Mm]y|me|[Ii]ch|[Mm]eine?|[Jj]e|[Mm]on|[Mm]i|[Yy]o)\b|我")
_NOT_STATED = re.compile(r'"[^"\n]*+"|“[^”\n]{0,500}+”|(?:^|(?<=[.!?\n]))[^.!?\n]*+\?')
_UNITS = tuple(map(re.compile, (r"\n[ \t\r]*+\n\s*+", r"\n\s*+", r"(?<=[.?!]) +")))
_NO_MATERIAL = frozenset(
    """the a an is are of to and see as in by that it order account situation details issue problem
    steps""".split()
)
_LONGEST_ASIDE = 400


class Section(NamedTuple):
    """Characters of a turn that are not the person's own words."""

    start: int
    end: int
    passages: list[Passage]


def names_pointed_at(text: str) -> frozenset[str]:
    """What a prompt calls its material, as in "the following lease" or "each note"."""
    sentences = (each[1] for each in _LEAD_IN.finditer(text) if _TO_READ.search(each[1]))
    found = {(each[1] or each[2]).lower() for sentence in sentences for each in _POINTER.finditer(sentence)}
    return frozenset(name for name in found - _NO_MATERIAL if name.removesuffix("s") not in OWN)


def labelled_sections(turn: str, start: int, end: int, names: frozenset[str]) -> Iterator[Section]:
    """Yield what follows "Context:", "## Documents", "Passage 1:" or "[1]", between `start` and `end`."""
    layout, at = _Layout(turn[start:end]), 0
    for label in layout.labels:
        words = _words_of(label)
        if label.start() < at or not (label["first"] or _is_material(words, names, layout.has_question)):
            continue
        is_numbered = bool(label["first"] or label["number"])
        opening = label.start() if is_numbered else label.end()
        body, at = layout.body_from(opening, is_sure=is_numbered)
        if passages := passages_in(body):
            yield Section(start + opening, start + at, passages)


def led_in_sections(turn: str, names: frozenset[str]) -> Iterator[Section]:
    """Yield the text that "Summarise this:" or "Use the article below." points at, or "the text above"."""
    layout, at = _Layout(turn), 0
    for sentence in _LEAD_IN.finditer(turn):
        if sentence.start() < at:
            continue
        said, has_colon = sentence[1], sentence[2] == ":"
        is_task = _TO_REWORK.search(said) is not None
        if not is_task and not _names_material(said, names):
            continue
        start = sentence.end() if has_colon else turn.find("\n", sentence.end()) + 1
        if start and (_POINTS_DOWN.search(said) or (has_colon and (is_task or _POINTS_ON.search(said)))):
            body, at = layout.body_from(start, is_sure=is_task)
            if passages := passages_in(body):
                yield Section(start, at, passages)
                continue
        is_last = len(turn) - sentence.start() < _LONGEST_ASIDE
        if is_last and not at and re.search(r"(?i)\babove\b|^\W*tl;?dr", said):
            above = turn[: turn.rfind("\n", 0, sentence.start()) + 1]
            if (is_task or not _is_personal(above)) and (passages := passages_in(above)):
                yield Section(0, len(above), passages)
            return
        if not start:
            return


def passages_in(body: str) -> list[Passage]:
    """One passage or, where they are numbered in order, one for each number, so that "[2]" cites it."""
    body, marks = body.strip(), list[tuple[int, re.Match[str]]]()
    for mark in _NUMBERED.finditer(body):
        number = int(mark[1] or mark[2])
        if number == marks[-1][0] + 1 if marks else mark.start() == 0:
            marks.append((number, mark))
    if not marks:
        # A label before an address or a code names a detail of the person's.
        return (
            [Passage(body)]
            if len(body.split(None, 3)) > 3 or len(body) > 60 or (len(body) > 8 and not body.isascii())
            else []
        )
    ends = [*(mark.start() for _, mark in marks[1:]), len(body)]
    texts = [body[mark.end() : end].strip() for (_, mark), end in zip(marks, ends, strict=True)]
    return [Passage(text, id=str(number)) for (number, _), text in zip(marks, texts, strict=True) if text]


class _Layout:
    """The labels of a text, and which of them give the word back to the person."""

    def __init__(self, text: str) -> None:
        self._text, self.labels = text, list(_LABEL.finditer(text))
        own = [label for label in self.labels if _is_own(_words_of(label))]
        self._stops = [
            label.start()
            for label, after in zip(own, [*own[1:], None], strict=False)
            # A question with its answer filled in is a part of the material, as in a list of common ones.
            if not (self._is_filled_answer(label) or (after and self._is_filled_answer(after)))
        ]
        self.has_question = bool(self._stops)
        if self.labels and not text[self.labels[-1].end() :].strip():
            self._stops = sorted({*self._stops, self.labels[-1].start()})  # It is the cue for the reply.

    def body_from(self, start: int, *, is_sure: bool) -> tuple[str, int]:
        """Return the material that starts here, and its end. If `is_sure`, it may be in the first person."""
        following = bisect_left(self._stops, start)
        end = self._stops[following] if following < len(self._stops) else len(self._text)
        if fence := _FENCE.match(self._text, start):
            mark = fence[1] or fence[2] or f"\n{fence[3]}"
            close = (
                self._text.rfind(mark, fence.end(), end) if fence[3] else self._text.find(mark, fence.end())
            )
            if close >= 0:
                return self._text[fence.end() : close], close + len(mark)
        body = self._without_aside(self._text[start:end].rstrip(), is_sure)
        return body, start + len(body) if body.strip() else end

    def _is_filled_answer(self, label: re.Match[str]) -> bool:
        rest = self._text[label.end() : label.end() + 40]
        return _words_of(label) == ["answer"] and len(rest.split()) > 1

    def _without_aside(self, body: str, is_sure: bool) -> str:
        """A closing question, or a closing remark in the first person, is the person's own."""
        begin, may_ask = len(body) - len(body.lstrip()), not self.has_question
        for separator in _UNITS:
            starts = [begin, *(gap.end() for gap in separator.finditer(body, begin))]
            if len(starts) == 1:
                continue
            opens_personally, limit = _is_personal(body[: starts[1]]), len(body) - _LONGEST_ASIDE
            if opens_personally and not is_sure and (not self.has_question or separator is _UNITS[-1]):
                return ""
            end = len(body)
            for start in reversed(starts[1:]):
                unit = body[start:end]
                asks = may_ask and ("?" in unit or "\uff1f" in unit)
                if start < limit or _NUMBERED.match(unit):
                    break
                if asks or (not opens_personally and _is_personal(unit) and not _LABEL.match(unit)):
                    body, may_ask = body[:start].rstrip(), may_ask and not asks
                end = start
            if len(body) > starts[1]:
                return body
        return "" if _is_personal(body) and not is_sure else body


def _words_of(label: re.Match[str]) -> list[str]:
    return (label["heading"] or label["label"] or "").lower().replace("_", " ").split()


def _is_own(words: list[str]) -> bool:
    asks = ("question", "query", "task", "instruction", "instructions", "answer", "frage", "pregunta", "问题")
    is_users = len(words) > 1 and words[0] in ("user", "user's") and words[-1] in OWN
    return is_users or (bool(words) and words[-1] in asks and len(words) < 4)


def _is_material(words: list[str], names: frozenset[str], is_template: bool) -> bool:
    if not words or not {"for", "my", "our", "user", "customer", "example", "sample", "please"}.isdisjoint(
        words
    ):
        return False
    is_plain = words[-1] not in EVERYDAY or is_template or not FETCHED.isdisjoint(words)
    return words[-1] in names or (words[-1] in MATERIAL and is_plain)


def _names_material(sentence: str, names: frozenset[str]) -> bool:
    words = re.findall(r"\w+", sentence.lower())
    pairs = zip(["", *words], words, strict=False)
    return any((word in MATERIAL or word in names) and before not in ("my", "our") for before, word in pairs)


def _is_personal(text: str) -> bool:
    """Whether it states something in the first person, outside quotation marks."""
    return _FIRST_PERSON.search(_NOT_STATED.sub("", text[:2000])) is not None
