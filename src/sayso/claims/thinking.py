"""Finds a model's private reasoning."""

import re

from sayso.claims.parts import Span

# A tag between backticks is being talked about, not used.
_TAG = re.compile(r"(?<!`)<(/?)think(?:ing)?>|<(/?)think(?:ing)?>(?!`)", re.IGNORECASE)


def thinking_spans(answer: str) -> list[Span]:
    """The `<think>` blocks, tags included.

    An unclosed block runs to the end. A closing tag alone, as left by chat templates that write the
    opening one themselves, ends a block that began at the start or after the block before.
    """
    spans: list[Span] = []
    depth = start = 0
    for tag in _TAG.finditer(answer):
        if not (tag[1] or tag[2]):
            if depth == 0:
                start = tag.start()
            depth += 1
            continue
        depth = max(depth - 1, 0)
        if depth == 0:
            spans.append(Span(start, tag.end()))
            start = tag.end()
    if depth:
        spans.append(Span(start, len(answer)))
    return spans
