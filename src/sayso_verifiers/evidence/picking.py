"""Chooses what a model reads of the evidence: whole results where they fit, else the best lines."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest

from sayso.text.words import stems
from sayso_verifiers.evidence.library import Library, Source
from sayso_verifiers.evidence.nodes import Node, estimate_tokens
from sayso_verifiers.evidence.ranking import Ranking

WHOLE = 380
"""Evidence of up to this many tokens is read whole, once for all the claims of an answer."""
PICKED = 240
_SMALL_RECORD = 32
_SHORT_ARGUMENTS = 30
_SHORT_RESULT = 24
_LAST_CALLS = 4


class Picked:
    """Nodes, each with all that it stands under, and the sources that are named."""

    def __init__(self, library: Library, budget: int) -> None:
        self.library = library
        self.nodes: dict[Node, None] = {}
        self.sources: set[int] = set()
        self.room = budget

    def take(self, nodes: Iterable[Node]) -> bool:
        """Take all of them if they fit, and otherwise none."""
        new: dict[Node, None] = {}
        sources, cost = set(), 0
        for node in nodes:
            wanted = [node, *node.ancestors()]
            if node.source not in self.sources and node.source not in sources:
                source = self.library.sources[node.source]
                sources.add(node.source)
                cost += estimate_tokens(source.name) + 3
                wanted += _short_arguments(source)
            for each in wanted:
                if each not in self.nodes and each not in new:
                    new[each] = None
                    cost += each.size if each.parent else each.size - 3 * (not each.has_text)
            if cost > self.room:
                return False
        self.nodes |= new
        self.sources |= sources
        self.room -= cost
        return True

    def take_whole(self, sources: Iterable[int]) -> bool:
        roots = ((each.arguments, each.content) for each in map(self.library.sources.__getitem__, sources))
        return self.take(node for root in chain.from_iterable(roots) for node in root.walk())

    def shows(self, quote: str) -> bool:
        """Whether it has the words and numbers of a quote from the evidence."""
        shown = " ".join(
            [*(node.text for node in self.nodes), *(self.library.sources[at].name for at in self.sources)]
        )
        return set(stems(re.sub(r"\\[nt]|\bNone\b", " ", quote))) <= set(stems(shown))


def pick(
    library: Library, sources: set[int], rankings: Sequence[Ranking], *, scale: float = 1, wider: float = 1
) -> Picked:
    """What to read for claims with these rankings. Only training gives several, with `wider` room."""
    numbers = sorted(sources)
    picked = Picked(library, int(WHOLE * scale))
    if picked.take_whole(numbers):
        return picked
    results = [number for number in numbers if not library.sources[number].is_context]
    core = _in_turn([ranking.core for ranking in rankings])
    context = [node for node in core if library.sources[node.source].is_context]
    touched = sorted({node.source for node in core}.intersection(results))
    # Claims that get the same whole results share one reading of them.
    for whole in filter(None, (results, touched)):
        picked = Picked(library, int(WHOLE * scale))
        if (
            picked.take_whole(whole)
            and picked.take(context[: 2 * len(rankings)])
            and _show_calls(picked, results)
        ):
            picked.take(context)
            return picked
    picked = Picked(library, int(PICKED * scale * wider))
    ranked = _in_turn([ranking.nodes for ranking in rankings])
    for at, node in enumerate(ranked or [library.sources[numbers[-1]].content]):
        _ = picked.take(_with_its_record(node)) or picked.take([node])
        if at == min(2, len(ranked) - 1):
            _show_calls(picked, results)
    # A claim in other words than the evidence's is most often about the last result.
    for number in reversed((results or numbers)[-2:]):
        for node in islice(library.sources[number].content.walk(), 60):
            if not picked.take([node]):
                break
    return picked


def pick_line(library: Library, node: Node) -> Picked:
    """One line, with no more than says whose it is."""
    picked = Picked(library, PICKED)
    records = [above for above in node.ancestors() if above.shape == "record"]
    picked.take([node, *(field for record in records for field in record.fields()[:1] if field.size < 20)])
    return picked


def _in_turn(rankings: list[list[Node]]) -> list[Node]:
    return list(dict.fromkeys(node for nodes in zip_longest(*rankings) for node in nodes if node))


def _show_calls(picked: Picked, results: list[int]) -> bool:
    """The last calls and how each ended, with its result if that is short. Says whether the last one fit."""
    calls = [source for source in map(picked.library.sources.__getitem__, results) if source.is_call]
    fitted = []
    for source in reversed(calls[-_LAST_CALLS:]):
        is_short = source.content.size_within(_SHORT_RESULT) <= _SHORT_RESULT
        shown = 2 if source.outcome == "failed" else 1
        if is_short or source.outcome == "failed" or source is calls[-1]:
            fitted.append(picked.take(islice(source.content.walk(), None if is_short else shown)))
    return all(fitted[:1])


def _short_arguments(source: Source) -> list[Node]:
    shown, room = [], _SHORT_ARGUMENTS
    for node in islice(source.arguments.walk(), 12):
        if node.size <= room and (node.parent is None or node.parent in shown):
            shown.append(node)
            room -= node.size
    return shown


def _with_its_record(node: Node) -> list[Node]:
    """A line with what says whose it is: a small record whole, or else its first fields."""
    nodes = list(node.walk()) if node.size_within(_SMALL_RECORD) <= _SMALL_RECORD else [node]
    for step, parent in enumerate(node.ancestors()):
        if parent.shape != "text" and not step and parent.size_within(_SMALL_RECORD) <= _SMALL_RECORD:
            nodes += parent.walk()
        elif parent.shape == "record":
            first = [child for child in parent.children[:4] if child.shape == "field" and child.size < 20]
            nodes += first[: 1 if step else 2]
    return nodes
