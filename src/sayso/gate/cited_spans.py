"""Gives claims the citations that a provider attached to spans of the answer."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from sayso.gate.port import Citation, Claim, Span
from sayso.gate.run import CitedSpan

_WORD = re.compile(r"\w")


def with_citations(claims: Sequence[Claim], cited: Sequence[CitedSpan], answer: str) -> tuple[Claim, ...]:
    """Add each citation to the claims that share a word with its span. An empty span cites backwards."""
    spans = [claim.span or Span(0, 0) for claim in claims]
    starts, ends = [span.start for span in spans], [span.end for span in spans]
    added: defaultdict[int, list[Citation]] = defaultdict(list)
    for span in cited:
        citation = Citation(span.invocation_ref, span.excerpt)
        if span.start >= span.end:
            added[bisect_left(starts, span.start) - 1].append(citation)
            continue
        for index in range(bisect_right(ends, span.start), bisect_left(starts, span.end)):
            if _WORD.search(answer, max(span.start, starts[index]), min(span.end, ends[index])):
                added[index].append(citation)
    return tuple(_citing(claim, added[at]) if at in added else claim for at, claim in enumerate(claims))


def _citing(claim: Claim, citations: Sequence[Citation]) -> Claim:
    return replace(claim, citations=(*claim.citations, *_distinct(citations)), may_need_no_evidence=False)


def _distinct(citations: Sequence[Citation]) -> list[Citation]:
    return list({(each.invocation_ref, each.excerpt): each for each in citations}.values())
