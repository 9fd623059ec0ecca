"""Mends the sentences of one paragraph or list item after parts of it are withheld."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sayso.gate.port import Claim, Span
from sayso.gate.prose import phrases

_ENDS_MID_SENTENCE = re.compile(r"[\w,;:，；—–-][*_`]*$")
_LOOSE_END = re.compile(r"[,;:，；—–\s-]+([*_`]*)$")
_FINAL_STOP = re.compile(r"[.!?:,;。！？：，]?[*_]*$")
_ADDS_NOTHING_ALONE = re.compile(r"(?:which|who|where|due to|because)\b")
_RELATIVE = re.compile(r"\b(?:which|who)\b")
_NOT_A_LINK = re.compile(r"unfortunately|regrettably|sadly|first|now|to |just |great|good", re.IGNORECASE)


@dataclass
class Piece:
    """A claim or non-claim, and what is to become of it."""

    span: Span
    text: str
    kind: str
    claim: Claim | None = None
    kept: bool = True
    after_loss: bool = False
    """Whether what came just before it is gone."""
    refs: Sequence[str] = ()
    """Citations to add."""

    @property
    def statement(self) -> str | None:
        """The claim as a sentence of its own, unless that borrows its subject from another piece."""
        return self.claim.text if self.claim and not _RELATIVE.search(self.text[:40]) else None

    @property
    def introduces(self) -> bool:
        return self.kind in ("lead_in", "heading") or self.text.rstrip("*_ ").endswith((":", "："))


def cited(text: str, refs: Sequence[str]) -> str:
    """`text` with a marker for `refs` before its final punctuation."""
    if not refs:
        return text
    stop = _FINAL_STOP.search(text, max(len(text) - 6, 0))
    place = stop.start() if stop else len(text)
    return f"{text[:place]} [{', '.join(dict.fromkeys(refs))}]{text[place:]}"


def unlinked(text: str) -> str:
    """`text` without an opening "However," or "and" that tied it to something now gone."""
    start = text
    for _ in range(3):
        found = phrases.CONNECTIVE.match(text)
        if not found or _NOT_A_LINK.match(text) or not re.match(r",? (?!of |far )\S", text[found.end() :]):
            break
        text = text[found.end() :].lstrip(", ")
    return start if text == start else _capitalised(text)


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:] if re.match(r"[a-z'’]+\b(?![@./_-]\w)", text) else text


def mend(pieces: Sequence[Piece]) -> str:
    """The kept pieces as running text. Half a sentence is made whole, or dropped if it cannot be."""
    texts: list[str] = []
    for place, piece in enumerate(pieces):
        if not piece.kept:
            continue
        before = pieces[place - 1] if place else None
        after = pieces[place + 1] if place + 1 < len(pieces) else None
        lost_start = before is not None and not before.kept and _runs_into(before, piece)
        lost_end = after is not None and not after.kept and _runs_into(piece, after)
        if text := _completed(piece, lost_start, lost_end):
            texts.append(cited(text, piece.refs))
    return _balanced(" ".join(texts))


def _runs_into(first: Piece, second: Piece) -> bool:
    """Whether two pieces are clauses of one sentence."""
    is_adjacent = second.span.start - first.span.end < 4
    return is_adjacent and _ENDS_MID_SENTENCE.search(first.text[-6:]) is not None


def _completed(piece: Piece, lost_start: bool, lost_end: bool) -> str:
    text = piece.text
    if lost_start and _ADDS_NOTHING_ALONE.match(text) and piece.kind != "question":
        return ""
    if lost_end and piece.statement:
        return piece.statement
    if lost_start or piece.after_loss:
        text = unlinked(text)
    if lost_start:
        text = _capitalised(text)
        text = text[:-1] + "." if text.endswith("?") and piece.kind == "offer" else text
    if lost_end:
        stop = "?" if piece.kind == "question" else "。" if text.endswith("，") else "."
        text = text[:-8] + _LOOSE_END.sub(r"\1", text[-8:]) + stop
    return text


def _balanced(text: str) -> str:
    """Bold that began or ended in a withheld piece would otherwise show as asterisks."""
    if text.count("**") % 2:
        text = text.replace("**", "")
    for mark in "*_":
        if text.replace("**", "").count(mark) == 1 and mark * 2 not in (text[:2], text[-2:]):
            text = text.strip(mark)
    return text
