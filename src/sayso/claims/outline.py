"""Works out which heading, lead-in or list item each block stands under."""

import re
from collections.abc import Sequence

from sayso.claims.layout import Block
from sayso.text.sentences import sentence_spans

# Lower ranks govern higher ones. Headings take 1 to 6.
_OVER_TITLES, _TITLE, _LEAD_IN, _ITEM = 7.0, 8.0, 9.0, 10.0
_BOLD_LINE = re.compile(r"(\*\*|__)(?:(?!\1).){1,120}(?<![.!?])\1:?")
_TITLE_WORDS = 4


def ends_with_colon(text: str) -> bool:
    return text.rstrip("*_ ").endswith((":", "："))


def is_title(answer: str, block: Block) -> bool:
    """Whether a block is a heading, or a bold line or short label that acts as one."""
    if block.kind != "text":
        return block.kind == "heading"
    text = answer[block.content.start : block.content.end]
    is_label = ends_with_colon(text) and len(text.split()) <= _TITLE_WORDS and len(sentence_spans(text)) == 1
    return is_label or bool(_BOLD_LINE.fullmatch(text))


def find_parents(answer: str, blocks: Sequence[Block]) -> list[int | None]:
    """For each block, the index of the earlier block that it stands under, if any."""
    parents: list[int | None] = [None] * len(blocks)
    stack: list[tuple[float, int]] = []
    shown = [index for index, block in enumerate(blocks) if block.kind != "markup"]
    depths = _depths(blocks)
    for place, index in enumerate(shown):
        block, previous = blocks[index], shown[max(place - 1, 0)]
        following = blocks[shown[place + 1]] if place + 1 < len(shown) else None
        rank = _rank(answer, block, depths[index], following)
        is_first_child = bool(stack) and stack[-1][1] == previous and not blocks[previous].depth
        limit = _ITEM + 2 * depths[index] if rank is None else rank
        if block.kind == "text" and not block.depth and block.after_gap and not is_first_child:
            limit = min(limit, _paragraph_limit(answer, block, blocks[previous]))
        while stack and stack[-1][0] >= limit:
            stack.pop()
        parents[index] = stack[-1][1] if stack else None
        if rank is not None:
            stack.append((rank, index))
    return parents


def _paragraph_limit(answer: str, block: Block, previous: Block) -> float:
    """A new paragraph ends a lead-in's reach and, after a list or table, a title's too."""
    after_structure = previous.depth or previous.kind != "text"
    return _OVER_TITLES if after_structure and not is_title(answer, block) else _LEAD_IN


def _depths(blocks: Sequence[Block]) -> list[int]:
    """List depths, counting bullets under a numbered item as nested even when indented too little."""
    depths: list[int] = []
    under_number = False
    for block in blocks:
        if block.numbered and block.depth == 1:
            under_number = True
        elif not block.depth:
            under_number = False
        elif under_number and block.marker and block.depth == 1:
            depths.append(2)
            continue
        depths.append(block.depth)
    return depths


def _rank(answer: str, block: Block, depth: int, following: Block | None) -> float | None:
    """The rank of a block that may have others under it."""
    if block.marker and depth and block.kind in ("text", "heading"):
        return _ITEM + 2 * (depth - 1)
    if block.kind != "text":
        return block.level if block.kind == "heading" else None
    title = is_title(answer, block)
    if following is None or not (title or _introduces(answer, block, following)):
        return None
    if depth:
        return _ITEM + 2 * depth - 1
    if following.kind == "heading":
        return following.level - 0.5
    if not following.depth and is_title(answer, following):
        return _OVER_TITLES
    return _TITLE if title else _LEAD_IN


def _introduces(answer: str, block: Block, following: Block) -> bool:
    text = answer[block.content.start : block.content.end]
    return ends_with_colon(text) or (text.endswith("?") and following.depth > block.depth)
