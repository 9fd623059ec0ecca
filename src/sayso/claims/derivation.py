"""Divides an answer into claims and parts that plainly assert nothing."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from sayso.claims.citations import only_points
from sayso.claims.inline import tidy
from sayso.claims.layout import Block, read_blocks, trimmed
from sayso.claims.numbering import Numbering
from sayso.claims.outline import ends_with_colon, find_parents, is_title
from sayso.claims.parts import Citation, Claim, Derivation, NonClaim, Seen, Span
from sayso.claims.reading import LONGEST_CLAIM, Part, Reader
from sayso.claims.references import References
from sayso.claims.settling import settled_end
from sayso.claims.thinking import thinking_spans
from sayso.claims.values import KnownValues
from sayso.text.languages import ENGLISH, language_in

_Form = Literal["sentence", "item", "row", "heading", "code"]

_PRECEDING = 12
_CODE_CHUNK = 600
# Context is repeated for every claim under it. Its own claims are checked whole.
_LONGEST_CONTEXT = 400
_MOST_INHERITED_REFS = 50
_SOURCE_LIST = re.compile(
    r"(?:sources?|r[eé]f[eé]rences?|citations|fuentes?|refer[eê]ncias?|fontes?|fonti|quellen?"
    r"|出典|参考(?:文献|資料|资料)?|来源|출처) ?[:：]?",
    re.IGNORECASE,
)
_LABEL = re.compile(r"([^:：.!?。]{1,60})(?:: |：)\S")


class Cutter:
    """Cuts answers to one question. It indexes their evidence once, and only if it has to."""

    def __init__(self, evidence: Sequence[Seen], question: str | None = None) -> None:
        self._references, self._question = References(evidence), question
        self._has_documents = any(item.kind == "document" for item in evidence)
        arguments = [item.arguments for item in evidence if item.arguments and item.status == "ok"]
        self._known = KnownValues([question or "", *arguments, *(item.text for item in evidence)])

    def cut(self, answer: str) -> Derivation:
        """Divide `answer`, prose or Markdown, into claims and non-claims.

        The parts never overlap, and every character that is not white space lies in one. A citation that
        names nothing is kept for the Gatekeeper to reject. `evidence_ids` are left empty. Never raises.
        """
        return self._cut(answer)[0]

    def cut_so_far(self, text: str) -> tuple[Derivation, int]:
        """The parts of an unfinished answer that more text should not change, and where they end.

        Thinking is listed even if it lies beyond that.
        """
        whole, blocks, counting_from = self._cut(text)
        parts: list[tuple[Span, Claim | NonClaim]] = [(c.span, c) for c in whole.claims if c.span]
        parts += [(p.span, p) for p in whole.non_claims if p.kind not in ("markup", "thinking")]
        parts.sort(key=lambda part: part[0].start)
        may_be_cited = self._has_documents or any(claim.citations for claim in whole.claims)
        end = settled_end(text, blocks, parts, may_be_cited=may_be_cited, at_most=counting_from)
        claims = tuple(claim for claim in whole.claims if claim.span and claim.span.end <= end)
        others = tuple(p for p in whole.non_claims if p.span.start < end or p.kind == "thinking")
        return Derivation(claims, others), end

    def _cut(self, answer: str) -> tuple[Derivation, list[Block], int]:
        """Also the blocks, and the start of any lead-in that may be counting a list that has not ended."""
        hidden = thinking_spans(answer)
        blocks = read_blocks(answer, hidden)
        parents = find_parents(answer, blocks)
        children = Counter(parents)
        walk = _Walk(Reader(answer, self._references), self._known, self._question)
        contexts: list[_Context] = []
        for index, (block, parent) in enumerate(zip(blocks, parents, strict=True)):
            context = _Context() if parent is None else contexts[parent]
            contexts.append(walk.read(block, context, children[index], blocks[index + 2 : index + 3]))
        claims = tuple(walk.claims())
        others = [NonClaim(span, "thinking") for span in hidden] + list(walk.non_claims())
        others += _markup(answer, [*(c.span for c in claims if c.span), *(other.span for other in others)])
        open_blocks = _last_and_above(parents)
        counting = (blocks[at].extent.start for at in open_blocks if blocks[at].extent in walk.counting)
        others.sort(key=lambda other: other.span.start)
        return Derivation(claims, tuple(others)), blocks, min(counting, default=len(answer))


def derive(answer: str, evidence: Sequence[Seen], *, question: str | None = None) -> Derivation:
    """Cut one answer."""
    return Cutter(evidence, question).cut(answer)


def single_claim(text: str) -> Claim:
    """Make exactly one claim of `text`, as written, whatever its mood or length."""
    return Claim("c1", text.strip(), span=trimmed(text, 0, len(text)))


@dataclass(frozen=True)
class _Context:
    """What a block hands down to those under it."""

    headings: tuple[str, ...] = ()
    refs: tuple[str, ...] = ()

    def under(self, heading: str, refs: Sequence[str] = ()) -> "_Context":
        heading = _shortened(heading.rstrip(":： "))
        headings = (*self.headings, heading) if heading else self.headings
        inherited = tuple(dict.fromkeys(refs))
        return _Context(headings, inherited if 0 < len(inherited) <= _MOST_INHERITED_REFS else self.refs)


def _shortened(context: str) -> str:
    return context if len(context) <= _LONGEST_CONTEXT else context[:_LONGEST_CONTEXT] + "…"


class _Walk:
    """Collects the parts of each block in turn."""

    def __init__(self, reader: Reader, known: KnownValues, question: str | None) -> None:
        self._reader, self._known, self._question = reader, known, question
        self._parts: list[tuple[Part, _Context, _Form, bool]] = []
        """Each with whether it has a value that the evidence lacks."""
        self._numbering, self._children = Numbering(), 0
        self.counting: set[Span] = set()
        """The blocks with a number that is new unless it counts what stands under them."""
        self._columns: list[Part] = []
        self._last_claim: Part | None = None
        self._cites_for_itself = False

    def read(self, block: Block, context: _Context, children: int, next_but_one: Sequence[Block]) -> _Context:
        """Take in one block, and return the context of those under it."""
        self._numbering.enter(block)
        self._children = children
        if block.kind in ("text", "heading"):
            return self._read_text(block, context, children)
        if block.kind == "header":
            self._read_header(block, context, [row for row in next_but_one if row.kind == "row"])
        elif block.kind == "row":
            self._read_row(block, context)
        elif block.kind == "code":
            for chunk in _chunks(block.lines):
                self._add(Part(chunk, "claim", self._reader.answer[chunk.start : chunk.end]), context, "code")
        return context

    def _add(self, part: Part, context: _Context, form: _Form) -> None:
        is_claim = part.kind == "claim"
        self._parts.append((part, context, form, is_claim and self._has_new_value(part.text)))
        if is_claim:
            self._last_claim, self._cites_for_itself = part, bool(part.refs)

    def _has_new_value(self, text: str) -> bool:
        self._numbering.notice(text)
        own_numbers = self._numbering.so_far() | {self._children or -1}
        if not self._known.lacks(text, own_numbers):
            return False
        before = [part.text for part, *_ in self._parts[-_PRECEDING:]]
        is_english = language_in(text, before, self._question) == ENGLISH
        return is_english or self._known.lacks_in_any_spelling(text, own_numbers)

    def _read_text(self, block: Block, context: _Context, children: int) -> _Context:
        title = is_title(self._reader.answer, block)
        parts = self._reader.parts(block.lines)
        form: _Form = "item" if block.depth else "heading" if title else "sentence"
        label = _LABEL.match(parts[0].text) if block.marker and len(parts) > 1 else None
        for place, part in enumerate(parts):
            if (title and _SOURCE_LIST.fullmatch(part.text)) or self._names_its_source(part, context):
                part.kind = "citation"
            if part.kind == "citation":
                self._cite_back(part, backwards=not children)
            self._add(part, context.under(label[1]) if label and place else context, form)
        may_have_children = children or title or (parts and ends_with_colon(parts[-1].text))
        if may_have_children and any(self._may_count_children(part.text) for part in parts):
            self.counting.add(block.extent)
        spoken = [part for part in parts if part.kind != "markup"]
        if not children or not spoken:
            return context
        over = spoken if block.marker or title else spoken[-1:]
        heading = " ".join(part.text for part in over if part.kind != "citation" or not part.refs)
        return context.under(heading, [ref for part in over for ref in part.refs])

    def _may_count_children(self, text: str) -> bool:
        is_new = self._known.lacks(text, self._numbering.so_far())
        return is_new and not self._known.lacks(text, range(100))

    def _names_its_source(self, part: Part, context: _Context) -> bool:
        """Whether it is an entry in a list of sources that only copies its source's title."""
        if not (part.refs and context.headings and _SOURCE_LIST.fullmatch(context.headings[-1])):
            return False
        title = part.text.strip(' .:-–—"“”')
        return only_points(title) or self._reader.references.has_title(part.refs[0], title)

    def _cite_back(self, part: Part, *, backwards: bool) -> None:
        """A line such as "Source: [2]" cites for the claim before it, unless that has its own citation."""
        dangling = [ref for ref in part.refs if not self._reader.references.resolve(ref)]
        if backwards and self._last_claim:
            self._last_claim.refs += dangling if self._cites_for_itself else part.refs
        elif dangling:
            part.kind, part.text = "claim", tidy(self._reader.answer[part.span.start : part.span.end])

    def _read_header(self, block: Block, context: _Context, first_row: Sequence[Block]) -> None:
        """A column's name is checked with its cells. If the first row would not show it, it is a claim."""
        self._columns = [self._reader.cell(cell) for cell in block.cells]
        filled = {at for row in first_row for at, cell in enumerate(row.cells) if cell.start < cell.end}
        is_checked_below = bool(filled) and not any(
            len(name.text) > _LONGEST_CONTEXT or (self._has_new_value(name.text) and at not in filled)
            for at, name in enumerate(self._columns)
        )
        refs = [ref for name in self._columns for ref in name.refs]
        is_exempt = is_checked_below and all(map(self._reader.references.resolve, refs))
        if refs or self._header():
            part = Part(block.content, "heading" if is_exempt else "claim", self._header(), refs)
            self._add(part, context, "heading")

    def _header(self) -> str:
        return " | ".join(name.text for name in self._columns if name.text)

    def _read_row(self, block: Block, context: _Context) -> None:
        parts: list[Part] = []
        row = block.content
        for place, cell in enumerate(map(self._reader.cell, block.cells)):
            name = self._columns[place] if place < len(self._columns) else None
            text = f"{_shortened(name.text)}: {cell.text}" if name and name.text and cell.text else cell.text
            if not parts:
                self._numbering.notice(f"{name.text if name else ''} {cell.text}")
                parts.append(Part(row, "claim", ""))
            elif parts[-1].text and text and len(parts[-1].text) + len(text) > LONGEST_CLAIM:
                parts[-1].span = trimmed(self._reader.answer, parts[-1].span.start, cell.span.start)
                parts.append(Part(Span(cell.span.start, row.end), "claim", "", continues=True))
            parts[-1].text = "; ".join(filter(None, [parts[-1].text, text]))
            parts[-1].refs += cell.refs
        context = context.under(self._header(), [ref for name in self._columns for ref in name.refs])
        for part in parts:
            if part.text or part.refs:
                self._add(part, context.under(parts[0].text[:80]) if part.continues else context, "row")

    def claims(self) -> Iterator[Claim]:
        texts: list[str] = []
        siblings, last_place = 0, None
        for part, context, form, has_new_value in self._parts:
            if part.kind == "claim":
                place = (context.headings, form) if form in ("item", "row") else None
                siblings, last_place = siblings + 1 if place and place == last_place else 0, place
                text = part.text or tidy(self._reader.answer[part.span.start : part.span.end])
                citations = tuple(Citation(ref) for ref in dict.fromkeys(part.refs or context.refs))
                yield Claim(
                    id=f"c{len(texts) + 1}",
                    text=text or self._reader.answer[part.span.start : part.span.end],
                    citations=citations,
                    span=part.span,
                    headings=context.headings,
                    preceding=tuple(texts[-_PRECEDING:]),
                    form=form,
                    siblings=min(siblings, _PRECEDING),
                    continues=part.continues,
                    may_need_no_evidence=not citations and not has_new_value,
                )
                texts.append(text)

    def non_claims(self) -> Iterator[NonClaim]:
        for part, *_ in self._parts:
            if part.kind != "claim":
                yield NonClaim(part.span, part.kind)


def _last_and_above(parents: Sequence[int | None]) -> Iterator[int]:
    """The blocks that more may yet come under. The last may not have shown its place, so two are followed."""
    for index in range(max(len(parents) - 2, 0), len(parents)):
        above: int | None = index
        while above is not None:
            yield above
            above = parents[above]


def _chunks(lines: Sequence[Span]) -> Iterator[Span]:
    """Runs of whole lines, each short enough to be read at once."""
    chunk = lines[0]
    for line in lines[1:]:
        if line.end - chunk.start > _CODE_CHUNK:
            yield chunk
            chunk = line
        else:
            chunk = Span(chunk.start, line.end)
    yield chunk


def _markup(answer: str, covered: Iterable[Span]) -> Iterator[NonClaim]:
    """What is left between the parts: list markers, pipes, fences and tags."""
    start = 0
    for span in [*sorted(covered, key=lambda span: span.start), Span(len(answer), len(answer))]:
        gap = trimmed(answer, start, span.start)
        if gap.start < gap.end:
            yield NonClaim(gap, "markup")
        start = span.end
