"""Reads one block's text into parts: claims and stretches that assert nothing."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from sayso.claims.citations import Marker, only_points, take_citing_words, take_markers
from sayso.claims.contentless import contentless_kind
from sayso.claims.inline import Plain, plain_text, tidy, wrapper_tags
from sayso.claims.parts import NonClaimKind, Span
from sayso.claims.references import References
from sayso.text.sentences import cut, line_sentences

LONGEST_CLAIM = 800

_WORD_CHARACTER = re.compile(r"[^\W_]")
_RUN = re.compile(r"[^\n]+")
_TAG = re.compile(r"</?[A-Za-z][\w-]{0,30} ?/?>")


@dataclass
class Part:
    """A claim or non-claim in the making."""

    span: Span
    kind: NonClaimKind | Literal["claim"]
    text: str
    refs: list[str] = field(default_factory=list)
    continues: bool = False


class Reader:
    """Reads the blocks of one answer."""

    def __init__(self, answer: str, references: References) -> None:
        self.answer = answer
        self.references = references
        self._tags = wrapper_tags(answer)

    def cell(self, span: Span) -> Part:
        """All of `span` as one claim."""
        plain, markers = take_markers(plain_text(self.answer, [span], self._tags), self.references)
        text, refs = self._without_citing_words(plain.text)
        return Part(span, "claim", text, [ref for _, cited in markers for ref in cited] + refs)

    def parts(self, lines: Sequence[Span]) -> list[Part]:
        """The sentences of a paragraph, heading or list item, in order."""
        plain, markers = take_markers(plain_text(self.answer, lines, self._tags), self.references)
        parts = [part for start, end in _sentences(plain) for part in self._sentence(plain, start, end)]
        if not parts and markers:
            parts = [Part(Span(lines[0].start, lines[-1].end), "citation", "")]
        self._widen(parts, Span(lines[0].start, lines[-1].end))
        _hand_out(markers, parts)
        for part in parts:
            if part.refs and only_points(part.text):
                part.kind = "citation"
            elif part.refs:
                part.kind = "claim"
                if self.answer[part.span.start].isupper():
                    part.text = part.text[:1].upper() + part.text[1:]
        return parts

    def _without_citing_words(self, text: str) -> tuple[str, list[str]]:
        rest, refs = take_citing_words(text, self.references) if len(text) <= LONGEST_CLAIM else (text, [])
        return tidy(rest).lstrip(",: ") if refs else tidy(rest).removeprefix(", "), refs

    def _sentence(self, plain: Plain, start: int, end: int) -> Iterator[Part]:
        is_whole = end - start <= LONGEST_CLAIM
        for first, last in cut(plain.text, start, end, LONGEST_CLAIM):
            written = plain.text[first:last]
            text, refs = self._without_citing_words(written)
            kind = "markup" if _is_punctuation(written) else contentless_kind(text) if is_whole else None
            span = Span(plain.offsets[first], plain.offsets[last - 1] + 1)
            yield Part(span, kind or "claim", text, refs, continues=first > start)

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


def _sentences(plain: Plain) -> Iterator[tuple[int, int]]:
    """Ranges of the text. Code ends no sentence, and an emoji after a sentence belongs to it."""
    text = plain.text
    if plain.code:
        pairs = zip(text, plain.offsets, strict=True)
        text = "".join("X" if at in plain.code and not each.isspace() else each for each, at in pairs)
    for run in _RUN.finditer(text):
        ranges: list[tuple[int, int]] = []
        for start, end in line_sentences(text, *run.span()):
            is_wordless = ranges and not _WORD_CHARACTER.search(text, start, end)
            ranges.append((ranges.pop()[0] if is_wordless else start, end))
        yield from ranges


def _is_punctuation(text: str) -> bool:
    """A symbol is not: a tick can answer a question."""
    return all(unicodedata.category(character)[0] in "PZC" or character in "`|>~=+" for character in text)


def _hand_out(markers: list[Marker], parts: list[Part]) -> None:
    """Give each marker to the part that it stands in or after."""
    starts = [part.span.start for part in parts]
    for offset, refs in markers:
        place = max(bisect_right(starts, offset) - 1, 0)
        if place and parts[place].kind == "markup":
            place -= 1
        parts[place].refs += refs
