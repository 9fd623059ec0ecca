"""Writes a safe answer a piece at a time. What it has written it cannot take back."""

from collections.abc import Sequence
from dataclasses import replace

from sayso.claims.layout import read_blocks
from sayso.claims.outline import is_title
from sayso.compose.composer import as_written, divide
from sayso.compose.options import ComposeOptions
from sayso.compose.pruning import prune
from sayso.compose.repair import Piece
from sayso.gate.conclusion import Assessment
from sayso.gate.port import Span


class Release:
    """Is shown ever more of one answer, and returns what may follow the text that it has already returned."""

    def __init__(self, options: ComposeOptions) -> None:
        self.text = ""
        self.reach = 0
        """How far into the original answer `text` goes."""
        self.is_over = False
        self._given = self._options = options
        self._has_lost = False

    def more(self, original: str, found: Assessment, *, is_whole: bool) -> str:
        """`found` covers the answer as far as it is settled. A stream that is over gives nothing more."""
        if self.is_over:
            return ""
        self._options = self._given.for_answer(found.claims)
        pieces = divide(original, found.claims, list(found.non_claims), found.allowed, self._options)
        is_rejected = found.verdict == "REJECT"
        if is_rejected:
            pieces = _before_rejection(pieces, found)
        end = len(original) if is_whole and not is_rejected else _resting_place(original, pieces)
        text = self._write(original[:end], pieces) if end > self.reach else ""
        self.text += text
        self.is_over = is_rejected or is_whole
        if is_rejected:
            return text + self._notice(self._options.rejected_notice)
        if is_whole and (found.verdict != "PASS" or self._has_lost):
            options = self._options
            return text + self._notice(options.withheld_notice if self.text else options.unverified_notice)
        return text

    def _write(self, original: str, pieces: Sequence[Piece]) -> str:
        pieces = [_up_to(len(original), piece) for piece in pieces if piece.span.start < len(original)]
        self._has_lost |= any(not piece.kept and piece.span.end > self.reach for piece in pieces)
        if self._has_lost:
            text, self.reach = prune(original, pieces, self._options, self.reach)
            return text.rstrip() if self.text else text.strip()
        text, self.reach = as_written(original, pieces, self.reach), len(original)
        has_thought = any(piece.kind == "thinking" for piece in pieces)
        return text.lstrip() if has_thought and not self.text else text

    def _notice(self, notice: str) -> str:
        text = f"\n\n{notice}" if self.text and notice else notice
        self.text += text
        return text


def _up_to(end: int, piece: Piece) -> Piece:
    """Only markup can run past a resting place."""
    if piece.span.end <= end:
        return piece
    return replace(piece, span=Span(piece.span.start, end), text=piece.text[: end - piece.span.start])


def _before_rejection(pieces: Sequence[Piece], found: Assessment) -> list[Piece]:
    rows = [row for row in found.evaluation.downgrades if row.at_best == "REJECT"]
    rejected = {name for row in rows for name in row.claim_ids}
    if not all(row.claim_ids for row in rows):
        return []
    first = next(at for at, piece in enumerate(pieces) if piece.claim and piece.claim.id in rejected)
    return list(pieces[:first])


def _resting_place(original: str, pieces: Sequence[Piece]) -> int:
    """The end of the last kept piece that can stand last, as a lead-in or half a code block cannot."""
    spoken = [piece for piece in pieces if piece.kind not in ("markup", "thinking")]
    blocks = read_blocks(original, [piece.span for piece in pieces if piece.kind == "thinking"])
    for piece in reversed(spoken):
        while len(blocks) > 1 and blocks[-1].extent.start > piece.span.start:
            blocks.pop()
        block = blocks[-1]
        if not piece.kept or (piece.introduces and block.kind != "code"):
            continue
        if block.kind == "code" and piece.span.end == block.content.end:
            return block.extent.end
        if block.kind in ("text", "row") and not is_title(original, block):
            return piece.span.end
    return 0
