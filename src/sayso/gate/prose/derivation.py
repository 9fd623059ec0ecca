"""Divides an answer into claims and parts that assert nothing."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from sayso.gate.port import Citation, Claim, Evidence, Span
from sayso.gate.prose.layout import Block, read_blocks, trimmed
from sayso.gate.prose.outline import find_parents, is_title
from sayso.gate.prose.parts import Derivation, NonClaim
from sayso.gate.prose.reading import Part, Reader, Setting
from sayso.gate.prose.thinking import thinking_spans
from sayso.gate.prose.wording import tidy

_Form = Literal["sentence", "item", "cell", "heading", "code"]

_PRECEDING = 12
_CODE_CHUNK = 600
# Context is repeated for every claim under it. Its own claims are checked whole.
_LONGEST_CONTEXT = 400
_MOST_INHERITED_REFS = 50
_SOURCE_LISTS = ("source", "sources", "reference", "references", "citations")
_LABEL = re.compile(r"([^:.!?]{1,60}): \S")


def derive(answer: str, evidence: Sequence[Evidence], *, question: str | None = None) -> Derivation:
    """Divide `answer`, prose or Markdown, into claims and non-claims.

    The parts never overlap, and every character that is not white space lies in one. A value that is in
    neither `evidence` nor `question` makes a claim of whatever holds it. A citation that names nothing is
    kept for the Gatekeeper to reject. `evidence_ids` are left empty. Never raises.
    """
    hidden = thinking_spans(answer)
    blocks = read_blocks(answer, hidden)
    parents = find_parents(answer, blocks)
    children = Counter(parents)
    walk = _Walk(Reader(answer, evidence, question))
    contexts: list[_Context] = []
    for index, (block, parent) in enumerate(zip(blocks, parents, strict=True)):
        contexts.append(walk.read(block, _Context() if parent is None else contexts[parent], children[index]))
    claims = tuple(walk.claims())
    others = [NonClaim(span, "thinking") for span in hidden] + list(walk.non_claims())
    others += _markup(answer, [*(claim.span for claim in claims if claim.span), *(o.span for o in others)])
    return Derivation(claims, tuple(sorted(others, key=lambda other: other.span.start)))


def single_claim(text: str) -> Claim:
    """Make exactly one claim of `text`, as written, whatever its mood or length."""
    return Claim("c1", text.strip(), span=trimmed(text, 0, len(text)))


@dataclass(frozen=True)
class _Context:
    """What a block hands down to those under it."""

    headings: tuple[str, ...] = ()
    refs: tuple[str, ...] = ()
    asked_by: Part | None = None

    def under(self, heading: str, refs: Sequence[str] = (), asked_by: Part | None = None) -> "_Context":
        heading = _shortened(heading.rstrip(":： "))
        headings = (*self.headings, heading) if heading else self.headings
        inherited = tuple(dict.fromkeys(refs))
        return _Context(
            headings, inherited if 0 < len(inherited) <= _MOST_INHERITED_REFS else self.refs, asked_by
        )


def _shortened(context: str) -> str:
    return context if len(context) <= _LONGEST_CONTEXT else context[:_LONGEST_CONTEXT] + "…"


class _Walk:
    """Collects the parts of each block in turn."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._parts: list[tuple[Part, _Context, _Form]] = []
        self._columns: list[str] = []
        self._last_claim: Part | None = None
        self._cites_for_itself = False

    def read(self, block: Block, context: _Context, children: int) -> _Context:
        """Take in one block, and return the context of those under it."""
        if block.kind in ("text", "heading"):
            return self._read_text(block, context, children)
        if block.kind == "header":
            self._read_header(block, context)
        elif block.kind == "row":
            self._read_row(block, context)
        elif block.kind == "code":
            for chunk in _chunks(block.lines):
                self._add(Part(chunk, "claim", self._reader.answer[chunk.start : chunk.end]), context, "code")
        return context

    def _add(self, part: Part, context: _Context, form: _Form) -> None:
        self._parts.append((part, context, form))
        if part.mood == "claim":
            self._last_claim, self._cites_for_itself = part, bool(part.refs)

    def _read_text(self, block: Block, context: _Context, children: int) -> _Context:
        title = is_title(self._reader.answer, block)
        in_source_list = bool(context.headings) and context.headings[-1].lower() in _SOURCE_LISTS
        setting = Setting(title, children, in_source_list, context.asked_by if block.marker else None)
        parts = self._reader.parts(block.lines, setting)
        form: _Form = "item" if block.depth else "heading" if title and children else "sentence"
        label = _LABEL.match(parts[0].text) if block.marker and len(parts) > 1 else None
        for place, part in enumerate(parts):
            if part.mood == "citation":
                self._cite_back(part, backwards=not children)
            self._add(part, context.under(label[1]) if label and place else context, form)
        spoken = [part for part in parts if part.mood != "markup"]
        if not children or not spoken:
            return context
        over = spoken if block.marker or title else spoken[-1:]
        asks = over[-1].mood in ("request", "question", "offer")
        heading = " ".join(part.text for part in over if part.mood != "citation")
        return context.under(heading, [ref for part in over for ref in part.refs], over[-1] if asks else None)

    def _cite_back(self, part: Part, *, backwards: bool) -> None:
        """A line such as "Source: [2]" cites for the claim before it, unless that has its own citation."""
        dangling = [ref for ref in part.refs if not self._reader.references.resolve(ref)]
        if backwards and self._last_claim:
            self._last_claim.refs += dangling if self._cites_for_itself else part.refs
        elif dangling:
            part.mood, part.text = "claim", tidy(self._reader.answer[part.span.start : part.span.end])

    def _read_header(self, block: Block, context: _Context) -> None:
        names = [self._reader.label(cell) for cell in block.cells]
        self._columns = [_shortened(name.text) for name in names]
        for name in names:
            if name.text:
                self._add(name, context, "heading")

    def _read_row(self, block: Block, context: _Context) -> None:
        for place, cell in enumerate(block.cells):
            part = self._reader.whole(cell)
            if not part.text.strip("-–— "):
                if part.refs:
                    part.mood = "citation"
                    self._cite_back(part, backwards=True)
                    self._add(part, context, "cell")
                continue
            column = self._columns[place] if place < len(self._columns) else ""
            is_row_number = (
                not place and column.lower() in ("#", "no.", "option", "step") and len(part.text) < 3
            )
            part.text = f"{column}: {part.text}" if column else part.text
            if is_row_number and not part.refs:
                part.mood = "heading"
            self._add(part, context, "cell")
            if not place:
                context = context.under(part.text)

    def claims(self) -> Iterator[Claim]:
        texts: list[str] = []
        siblings, last_place = 0, None
        for part, context, form in self._parts:
            if part.mood == "claim":
                place = (context.headings, form) if form in ("item", "cell") else None
                siblings, last_place = siblings + 1 if place and place == last_place else 0, place
                text = part.text or tidy(self._reader.answer[part.span.start : part.span.end])
                yield Claim(
                    id=f"c{len(texts) + 1}",
                    text=text,
                    citations=tuple(Citation(ref) for ref in dict.fromkeys(part.refs or context.refs)),
                    span=part.span,
                    headings=context.headings,
                    preceding=tuple(texts[-_PRECEDING:]),
                    form=form,
                    siblings=min(siblings, _PRECEDING),
                )
                texts.append(text)

    def non_claims(self) -> Iterator[NonClaim]:
        for part, _, _ in self._parts:
            if part.mood != "claim":
                yield NonClaim(part.span, part.mood)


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
