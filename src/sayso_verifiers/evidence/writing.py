"""Writes picked evidence as the premise that a model reads: under its call, in call order."""

import re
from collections import defaultdict

from sayso.text.words import unspaced_letters
from sayso_verifiers.evidence.library import Source
from sayso_verifiers.evidence.nodes import Node
from sayso_verifiers.evidence.picking import Picked

_ENDINGS = {"succeeded": "succeeded", "failed": "failed", "unknown": "returned"}
_OPENINGS = {"system": "Instructions", "user": "The user said"}
_QUESTION_WORDS = 30
_DECORATION = re.compile(r"([=*_#~.─━-])\1{3,}")
_GAP = "…"
_WIDE_STOPS = "。？！"


def write_premise(picked: Picked, question: str | None) -> str:
    children: defaultdict[Node | None, list[Node]] = defaultdict(list)
    for node in picked.nodes:
        children[node.parent].append(node)
    writer = _Writer(children)
    parts = [writer.source(picked.library.sources[number]) for number in sorted(picked.sources)]
    asked = (question or "").split()
    users = [source for source in picked.library.sources if source.evidence.kind == "user"]
    if asked and not (users and users[-1].content in picked.nodes):
        shown = (
            asked if len(asked) <= _QUESTION_WORDS else [*asked[:10], _GAP, *asked[10 - _QUESTION_WORDS :]]
        )
        parts.insert(0, f"The user asked: {' '.join(map(_clipped, shown))}")
    return " ".join(_DECORATION.sub(r"\1", " ".join(map(_closed, parts))).split())


def spoken(key: str) -> str:
    return key.replace("_", " ")


def _clipped(word: str) -> str:
    return word[-2 * _QUESTION_WORDS :] if unspaced_letters(word) else word[:40]


def _closed(part: str) -> str:
    return part if part.endswith((".", "?", "!", "}", "]", *_WIDE_STOPS)) else f"{part}."


class _Writer:
    def __init__(self, children: defaultdict[Node | None, list[Node]]) -> None:
        self._children = children

    def source(self, source: Source) -> str:
        content = self._root(source.content)
        if not source.is_call:
            name = source.evidence.id if source.evidence.id.isdigit() else ""
            return f"{_OPENINGS.get(source.evidence.kind, f'Passage {name}'.strip())}: {content}"
        call = f"{spoken(source.evidence.tool or 'tool')}({self._root(source.arguments, bare=True)})"
        return f"Call {call} {_ENDINGS[source.outcome]}: {content or 'no output'}"

    def _root(self, node: Node, *, bare: bool = False) -> str:
        if node not in self._children[None]:
            return _GAP if node.children or node.value else ""
        return self._inside(node) if bare and node.shape == "record" else self._node(node)

    def _node(self, node: Node) -> str:
        key = f"{spoken(node.key)}: " if node.key else ""
        if node.shape == "field":
            return key + (node.value or '""')
        inside = self._inside(node)
        if node.shape == "line":
            line = node.value + (f" ({node.repeats} times)" if node.repeats > 1 else "")
            return f"{line} {{{inside}}}" if self._children[node] else line
        if node.shape == "list":
            count = f"{node.length} items " if node.length > 1 else ""
            return f"{key}{count}[{inside}]" if node.length else f"{key}[] (empty)"
        return f"{key}{{{inside}}}" if node.shape == "record" or node.parent else inside

    def _inside(self, node: Node) -> str:
        """Gaps between lines and list members are marked. A record's are not, since its keys say enough."""
        shown = sorted(self._children[node], key=lambda child: child.place)
        text, expected = "", 0
        for child in shown:
            if child.place > expected and node.shape != "record":
                text += f" {_GAP} "
            elif text:
                is_closed = text.endswith((".", "?", "!", ":", "}", ",", *_WIDE_STOPS))
                text += " " if is_closed else "; " if child.shape == "line" else ", "
            text, expected = text + self._node(child), child.place + 1
        is_cut = len(shown) < len(node.children) if node.shape == "record" else expected < len(node.children)
        return f"{text} {_GAP}".strip() if is_cut else text.strip()
