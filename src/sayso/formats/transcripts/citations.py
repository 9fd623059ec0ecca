"""Reads the citations that providers attach to a text block."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

from sayso.formats.events import Cited
from sayso.formats.json_values import members_of
from sayso.formats.nodes import Node

_MARKER_OPENINGS = ("([", "[", "【", "\ue200")


def read_citations(block: Node, text: str) -> Iterator[Cited]:
    """Yield Anthropic's `citations` and OpenAI's `annotations`, with offsets into `text`."""
    for key, read in (("citations", _anthropic), ("annotations", _openai)):
        # Other formats keep other things under these keys, such as bare addresses.
        listed = block.get(key)
        for index, item in enumerate(listed if isinstance(listed, list | tuple) else ()):
            if members := members_of(item):
                yield from read(Node(members, f"{block.place(key)}[{index}]"), text)


def _anthropic(citation: Node, text: str) -> Iterator[Cited]:
    if (index := citation.number("search_result_index")) is not None:
        name = f"search result {index}"
    elif (index := citation.number("document_index")) is not None:
        name = f"document {index}"
    else:
        name = citation.text("url") if citation.has("cited_text") else ""
    if name:
        yield Cited(0, len(text), name, citation.text("cited_text"), must_exist=True)


def _openai(annotation: Node, text: str) -> Iterator[Cited]:
    if annotation.text("type") not in ("url_citation", "file_citation", "citation"):
        return
    annotation = annotation.child("url_citation") or annotation
    start, end = annotation.number("start_index", "index"), annotation.number("end_index")
    if start is None:
        start, end = 0, len(text)
    elif end is None or text.startswith(_MARKER_OPENINGS, start):
        # The offsets are those of a marker, which speaks for the words before it.
        end = start
    if name := annotation.name("url", "file_id"):
        yield Cited(min(start, len(text)), min(end, len(text)), name)


class ByteOffsets:
    """Turns offsets that count UTF-8 bytes into ones that count characters."""

    def __init__(self, text: str) -> None:
        self._starts = list(accumulate((len(character.encode()) for character in text), initial=0))

    def __call__(self, offset: int) -> int:
        return min(bisect_left(self._starts, offset), len(self._starts) - 1)

    def bytes_before(self, character: int) -> int:
        return self._starts[character]
