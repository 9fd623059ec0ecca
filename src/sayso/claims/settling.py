"""Tells how much of an unfinished answer is already cut as it will be when the rest has come."""

import re
from collections.abc import Iterator, Sequence

from sayso.claims.inline import wrapper_tags
from sayso.claims.layout import Block
from sayso.claims.parts import Claim, NonClaim, Span
from sayso.text.sentences import line_sentences

_WIDE_STOPS = "。！？"
_ENCLOSED = re.compile(
    r"(`++)[^`]*+(?P<code>`++)?|\*\*(?=\S)(?:[^*]|\*(?!\*))*+(?P<bold>\*\*)?"
    r"|(?<![\w*/])\*(?=[^\s*])[^*]*+(?P<stars>\*)?|(?<![\w/])_++(?=\S)[^_]*+(?P<lines>_++)?"
    r'|(?<!\w)"(?=\S)[^"]*+(?P<quote>")?|“[^“”]*+(?P<curly>”)?'
    r"|\([^()]*+(?P<round>\)|(?=\())?|[\[【][^\]】]*+(?P<square>[\]】])?"
)
_CLOSINGS = tuple(_ENCLOSED.groupindex)
_OPENING_TAG = re.compile(r"(?<![\w`])<([A-Za-z][\w-]{0,30}) ?>")
_MAY_CITE = re.compile(
    r"[\s*_]*(?:[\[(【]|(?:sources?|references?|citations?|see|passages?)\b)", re.IGNORECASE
)
_BLANK_LINE = re.compile(r"(?:\r\n|\n|\r(?!\n))[ \t]*[\r\n]")
_ONLY_A_MARKER = re.compile(r"[-=*+#>\s]*+(?:\d{1,3}[.)]\s*+)?")
_NEXT_WORDS = ("x", "5", "Smith")


def whole_words(text: str) -> str:
    """`text` less a last word that may still grow. In a script without spaces, less its last sentence."""
    end = len(text)
    while end and not text[end - 1].isspace():
        if text[end - 1].isalnum() and text[end - 2 : end - 1] in tuple(_WIDE_STOPS):
            break
        end -= 1
    line_start = max(text.rfind("\n", 0, end), text.rfind("\r", 0, end)) + 1
    # A list's dash with nothing after it yet would underline the line above.
    return text[: line_start if _ONLY_A_MARKER.fullmatch(text, line_start, end) else end]


def settled_end(
    text: str,
    blocks: Sequence[Block],
    parts: Sequence[tuple[Span, Claim | NonClaim]],
    *,
    may_be_cited: bool,
    at_most: int,
) -> int:
    """Where the last part ends that more text would not change. `parts` are in order, and not markup.

    With `may_be_cited`, a sentence is not over until what follows has shown itself not to be a citation.
    """
    if not parts or not blocks:
        return 0
    limit = min([at_most, *_open_places(text, blocks)])
    count = len(parts)
    if may_be_cited or not _is_over(text, parts[-1][0], blocks[-1]):
        count -= 1
        while count and _may_cite(text, *parts[count]):
            count -= 1
    enclosed = _enclosed(text, blocks[-1])
    for at in reversed(range(count)):
        span = parts[at][0]
        if any(isinstance(part, Claim) and part.continues for _, part in parts[at + 1 : at + 2]):
            continue
        while enclosed and enclosed[-1].start >= span.end:
            enclosed.pop()
        if span.end <= limit and not (enclosed and span.end < enclosed[-1].end):
            return span.end
    return 0


def _open_places(text: str, blocks: Sequence[Block]) -> Iterator[int]:
    """Where something begins whose meaning hangs on what is still to come."""
    if blocks[-1].kind == "code":
        yield blocks[-1].extent.start
    ends_a_line = text[blocks[-1].extent.end :] != ""
    for back, block in enumerate(reversed(blocks[-3:])):
        lacks_its_first_row = block.kind == "header" and (back < 2 or not ends_a_line)
        may_be_a_header = back < 2 and block.kind == "text"
        if lacks_its_first_row or (may_be_a_header and "|" in text[block.extent.start : block.extent.end]):
            yield block.extent.start
    known = wrapper_tags(text) | {"think", "thinking"}
    for span in (block.extent for block in blocks if block.kind != "code"):
        for tag in _OPENING_TAG.finditer(text, span.start, span.end):
            if tag[1].lower() not in known:
                yield tag.start()


def _enclosed(text: str, block: Block) -> list[Span]:
    """The last block's quotations, brackets, code and emphasis. One that is open reaches past the text."""
    if block.kind not in ("text", "heading") or _BLANK_LINE.search(text, block.extent.end):
        return []
    return [
        Span(found.start(), found.end() + all(found[name] is None for name in _CLOSINGS) * len(text))
        for found in _ENCLOSED.finditer(text, block.content.start, block.content.end)
    ]


def _is_over(text: str, last: Span, block: Block) -> bool:
    """Whether the last part has ended, whatever word comes next."""
    after = text[last.end :]
    if _BLANK_LINE.search(after) or (block.kind != "text" and after.lstrip(" \t")[:1] in ("\r", "\n")):
        return True
    if block.kind != "text" or not after.isspace():
        return False
    trials = (f"{text[last.start : last.end]} {word}" for word in _NEXT_WORDS)
    return all(trial[list(line_sentences(trial, 0, len(trial)))[-1][0] :] in _NEXT_WORDS for trial in trials)


def _may_cite(text: str, span: Span, part: Claim | NonClaim) -> bool:
    """Whether it is, or may grow into, a citation for the claim before it."""
    if isinstance(part, NonClaim):
        return part.kind == "citation"
    return bool(_MAY_CITE.match(text, span.start) or any(map(_MAY_CITE.fullmatch, part.headings[-1:])))
