"""Mends the sentences of one paragraph or list item after parts of it are withheld."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sayso.compose.reference import without_link
from sayso.gate.port import Claim, Span

_WIDE_STOPS = ("。", "！", "？")
_FINAL_STOP = re.compile(r"[.!?:,;。！？：，]?[*_]*(?: ?\|)?$")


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

    def after(self, start: int) -> "Piece":
        """What is left of it once the answer has been shown up to `start`."""
        return replace(self, text=self.text[max(start - self.span.start, 0) :])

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
    rest = without_link(text)
    is_a_word = rest != text and re.match(r"[a-z'’]+\b(?![@./_-]\w)", rest)
    return rest[0].upper() + rest[1:] if is_a_word else rest


def mend(pieces: Sequence[Piece]) -> str:
    """The kept pieces as running text."""
    texts = (cited(unlinked(p.text) if p.after_loss else p.text, p.refs) for p in pieces if p.kept)
    return _balanced(
        "".join(text if text.endswith(_WIDE_STOPS) else f"{text} " for text in texts).removesuffix(" ")
    )


def _balanced(text: str) -> str:
    """Bold that began or ended in a withheld piece would otherwise show as asterisks."""
    if text.count("**") % 2:
        text = text.replace("**", "")
    for mark in "*_":
        if text.replace("**", "").count(mark) == 1 and mark * 2 not in (text[:2], text[-2:]):
            text = text.strip(mark)
    return text
