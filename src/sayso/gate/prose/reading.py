"""Reads one block's text into parts: claims and stretches that assert nothing."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

from sayso.gate.port import Evidence, Span
from sayso.gate.prose.citations import Marker, only_points, take_citing_words, take_markers
from sayso.gate.prose.clauses import LONGEST_SENTENCE, Mood, split_clauses
from sayso.gate.prose.inline import Plain, plain_text, wrapper_tags
from sayso.gate.prose.labels import is_requested, only_introduces, only_names
from sayso.gate.prose.references import References
from sayso.gate.prose.sentences import sentence_ranges
from sayso.gate.prose.values import KnownValues
from sayso.gate.prose.wording import statement, tidy

_WORD_CHARACTER = re.compile(r"[^\W_]")
_TAG = re.compile(r"</?[A-Za-z][\w-]{0,30} ?/?>")


@dataclass
class Part:
    """A claim or non-claim in the making."""

    span: Span
    mood: Mood
    text: str
    refs: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Setting:
    """What a block's place in the answer says about it."""

    is_title: bool = False
    children: int = 0
    in_source_list: bool = False
    asked_by: Part | None = None
    """The request, question or offer whose list it is in."""


class Reader:
    """Reads the blocks of one answer against one run's evidence."""

    def __init__(self, answer: str, evidence: Sequence[Evidence], question: str | None) -> None:
        self.answer = answer
        self.references = References(evidence)
        self._tags = wrapper_tags(answer)
        arguments = [item.arguments for item in evidence if item.arguments and item.status == "ok"]
        self._known = KnownValues([question or "", *arguments, *(item.text for item in evidence)])
        self._used_tools = [item.status for item in evidence if item.kind == "invocation"][-1:] == ["ok"]

    def whole(self, span: Span) -> Part:
        """All of `span` as one claim."""
        plain, markers = take_markers(plain_text(self.answer, [span], self._tags), self.references)
        text, refs = self._without_citing_words(plain.text)
        return Part(
            span, "claim", tidy(text).lstrip(",: "), [ref for _, cited in markers for ref in cited] + refs
        )

    def label(self, span: Span) -> Part:
        """All of `span` as a column's name, or as a claim if it brings a value of its own."""
        part = self.whole(span)
        # "SKU" or "APR" is checked where it means something: in the claim of each of its cells.
        is_acronym = part.text.isalpha() and part.text.isupper()
        if len(part.text) <= LONGEST_SENTENCE and (is_acronym or not self._brings_value(part)):
            part.mood = "heading"
        return part

    def parts(self, lines: Sequence[Span], setting: Setting) -> list[Part]:
        """The parts of a paragraph, heading or list item, in order."""
        plain, markers = take_markers(plain_text(self.answer, lines, self._tags), self.references)
        parts: list[Part] = []
        ranges = list(sentence_ranges(plain))
        for start, end in ranges:
            parts += self._sentence(plain, start, end, setting, is_only=len(ranges) == 1)
        if not parts and markers:
            parts = [Part(Span(lines[0].start, lines[-1].end), "citation", "")]
        self._widen(parts, Span(lines[0].start, lines[-1].end))
        _hand_out(markers, parts)
        if markers and parts[0].text and self.answer[lines[0].start].isupper():
            parts[0].text = parts[0].text[0].upper() + parts[0].text[1:]
        for part in parts:
            is_entry = setting.in_source_list and only_names(part.text) and not self._brings_value(part)
            if is_entry or (part.refs and only_points(part.text)):
                part.mood = "citation"
            elif part.mood != "claim" and self._brings_value(part, setting.children):
                part.mood = "claim"
        return parts

    def _without_citing_words(self, text: str) -> tuple[str, list[str]]:
        return take_citing_words(text, self.references) if len(text) <= 4 * LONGEST_SENTENCE else (text, [])

    def _brings_value(self, part: Part, count: int | None = None) -> bool:
        cites_nothing = not all(self.references.resolve(ref) for ref in part.refs)
        return cites_nothing or self._known.lacks(part.text, count=count)

    def _sentence(self, plain: Plain, start: int, end: int, setting: Setting, *, is_only: bool) -> list[Part]:
        sentence = plain.text[start:end]
        if not _WORD_CHARACTER.search(sentence):
            return [Part(Span(plain.offsets[start], plain.offsets[end - 1] + 1), "markup", "")]
        uncited, refs = self._without_citing_words(sentence)
        clauses = split_clauses(sentence, used_tools=self._used_tools)
        if refs and len(clauses) == 1:
            # "Passage 2 does not say …" shows its mood only once the number is gone.
            moods = {clause.mood for clause in split_clauses(tidy(uncited), used_tools=self._used_tools)}
            clauses[0].mood = moods.pop() if len(moods) == 1 else "claim"
        parts: list[Part] = []
        for clause in clauses:
            raw = sentence[clause.start : clause.end].rstrip()
            text = self._without_citing_words(raw)[0] if refs else raw
            mood = clause.mood
            if mood == "claim" and len(text) <= LONGEST_SENTENCE:
                mood = _by_place(
                    tidy(text), setting, is_only and len(clauses) == 1, clause.end == len(sentence)
                )
            if mood == "claim" or refs:
                text = statement(text, before=sentence[: clause.start], is_fragment=len(clauses) > 1)
                text = text[:1].upper() + text[1:] if refs and sentence[0].isupper() else text
            first = start + clause.start
            span = Span(plain.offsets[first], plain.offsets[first + max(len(raw), 1) - 1] + 1)
            parts.append(Part(span, mood, tidy(text), list(refs)))
        return parts

    def _widen(self, parts: list[Part], block: Span) -> None:
        """Grow each part over the emphasis and citation markers around it, but not over wrapper tags."""
        edges = [
            block.start,
            *(edge for part in parts for edge in (part.span.start, part.span.end)),
            block.end,
        ]
        for place in range(0, len(edges), 2):
            start, end = edges[place : place + 2]
            gap = self.answer[start:end]
            tags = [
                tag for tag in _TAG.finditer(gap) if tag[0].strip("</ >").lower() not in ("sup", "b", "i")
            ]
            if tags:
                left, right = tags[0].start(), tags[-1].end()
            elif place in (0, len(edges) - 2):
                left = right = len(gap) if place else 0
            else:
                left = right = max(gap.rfind(" "), gap.rfind("\n")) + 1 or len(gap)
            if place:
                edges[place] = start + len(
                    gap[:left].rstrip("> \t\r\n") if "\n" in gap else gap[:left].rstrip()
                )
            edges[place + 1] = end - len(gap[right:].lstrip())
        for place, part in enumerate(parts):
            part.span = Span(edges[2 * place + 1], edges[2 * place + 2])


def _by_place(text: str, setting: Setting, is_whole_block: bool, ends_sentence: bool) -> Mood:
    """The mood of words that would be a claim if they stood in running text."""
    if ends_sentence and text.endswith((":", "：")) and only_introduces(text):
        return "heading" if setting.is_title else "lead_in"
    if is_whole_block and setting.children and not text.endswith((".", ":")) and only_names(text):
        return "heading"
    if is_whole_block and setting.asked_by and is_requested(text, setting.asked_by.text):
        return setting.asked_by.mood
    return "claim"


def _hand_out(markers: list[Marker], parts: list[Part]) -> None:
    """Give each marker to the part that it stands in or after."""
    starts = [part.span.start for part in parts]
    for offset, refs in markers:
        place = max(bisect_right(starts, offset) - 1, 0)
        if place and parts[place].mood == "markup":
            place -= 1
        parts[place].refs += refs
