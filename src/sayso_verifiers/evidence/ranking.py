"""Orders the lines of the evidence by how much each adds about a claim."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from sayso.gate.port import Claim
from sayso_verifiers.evidence.library import Library
from sayso_verifiers.evidence.nodes import Node
from sayso_verifiers.evidence.terms import is_word, terms_of, value_terms
from sayso_verifiers.values import Value, read_values

_LOOSE, _HEADING, _PRECEDING, _QUESTION, _SAME_KEY = 0.35, 0.6, 0.3, 0.12, 0.3
"""What a term weighs beside one of the claim's own."""
_NEARBY = 0.45
"""What a term counts for when it is in a line's record, and not in the line."""
_COVERED, _SAME_RECORD, _SAME_PATTERN = 0.45, 0.93, 0.75
"""What is left of a line's worth after one like it has been taken."""
_MOST_NODES_FOR_A_TERM = 300
_LEADERS = 12
_MOST_SIBLINGS = 30
_MOST_RANKED = 70
_DIGITS = re.compile(r"\d+")

Weights = dict[str, float]


@dataclass(frozen=True)
class Ranking:
    nodes: list[Node]
    """The best first."""
    core: list[Node]
    """Those that each bring words or values of the claim that no better one has."""


def rank(
    library: Library,
    claim: Claim,
    question: str | None,
    sources: set[int],
    *,
    values: Sequence[Value] | None = None,
    glosses: Weights | None = None,
) -> Ranking:
    """Only the sources with these numbers are searched.

    For another language, `values` are the claim's, and `glosses` are terms that may translate its words.
    """
    stated = terms_of(claim.text).union(
        *map(value_terms, read_values(claim.text) if values is None else values)
    )
    weights = _weights(library, claim, question, stated)
    for term, share in sorted((glosses or {}).items()):
        weights[term] = max(weights.get(term, 0), share * library.rarity(term))
    own = _matches(library, weights, sources)
    leaders = heapq.nlargest(_LEADERS, own, key=lambda node: _worth(own[node], weights))
    for node in leaders:
        # "Shipped" under `status` in one record makes `status` matter in every record.
        if node.key and node.shape == "field" and own[node] & stated & terms_of(node.value):
            for term in filter(is_word, terms_of(node.key)):
                weights.setdefault(term, _SAME_KEY * library.rarity(term))
    for node in (near for leader in leaders for near in _around(leader)):
        own[node] = library.sources[node.source].terms(node) & weights.keys()
    ranked = _by_gain(library, own, _nearby_worth(library, own, weights), weights)
    core, missing = [], {term for term in stated if term[0] != "~"}
    for node in ranked:
        new = own[node] & missing
        is_context = library.sources[node.source].is_context
        if len(new) > is_context or not all(map(is_word, new)):
            core.append(node)
            missing -= new
    return Ranking(ranked, core)


def _weights(library: Library, claim: Claim, question: str | None, stated: set[str]) -> Weights:
    before = claim.preceding[-max(claim.siblings, 1) :]
    shares = dict.fromkeys(terms_of((question or "")[-600:]), _QUESTION)
    shares |= dict.fromkeys(terms_of(" ".join(before[:1] + before[-1:])), _PRECEDING)
    shares |= dict.fromkeys(terms_of(" ".join(claim.headings[-2:])), _HEADING)
    shares |= dict.fromkeys(terms_of(" ".join(each.excerpt or "" for each in claim.citations)), _HEADING)
    shares |= dict.fromkeys(stated, 1.0)
    return {
        term: shares[term] * library.rarity(term) * (_LOOSE if term[0] == "~" else 1)
        for term in sorted(shares)
    }


def _matches(library: Library, weights: Weights, sources: set[int]) -> dict[Node, set[str]]:
    """Of a very common term's lines, the first and last are candidates, and any that a rarer term finds."""
    found: dict[Node, set[str]] = {}
    is_cut, half = False, _MOST_NODES_FOR_A_TERM // 8
    for term in weights:
        nodes = library.nodes_with.get(term, [])
        if len(sources) < len(library.sources):
            nodes = [node for node in nodes if node.source in sources]
        if len(nodes) > _MOST_NODES_FOR_A_TERM:
            nodes, is_cut = nodes[:half] + nodes[-half:], True
        for node in nodes:
            found.setdefault(node, set()).add(term)
    if is_cut:
        return {node: library.sources[node.source].terms(node) & weights.keys() for node in found}
    return found


def _worth(terms: set[str], weights: Weights) -> float:
    return sum(weights[term] for term in sorted(terms))


def _around(node: Node) -> list[Node]:
    near = [each for child in node.children[:_MOST_SIBLINGS] for each in (child, *child.children[:4])]
    if node.parent:
        reach = _MOST_SIBLINGS if _binds(node.parent) else 2
        near += node.parent.children[max(0, node.place - reach) : node.place + reach + 1]
    return near


def _binds(parent: Node) -> bool:
    """Whether its children are about one thing."""
    return parent.shape == "record" or (parent.shape != "list" and len(parent.children) <= 12)


def _nearby_worth(library: Library, own: dict[Node, set[str]], weights: Weights) -> dict[Node, float]:
    """For each node, the worth of the terms that stand in its record, its call or the lines beside it."""
    under: defaultdict[Node, Weights] = defaultdict(dict)

    def spread(terms: set[str], node: Node, strength: float) -> None:
        held = under[node]
        held.update({term: strength for term in terms if held.get(term, 0) < strength})

    for node, terms in own.items():
        strength = 1.0
        spread(terms, node, strength)
        for step, parent in enumerate(node.ancestors()):
            strength *= (0.7 if step or node.children else 1) if _binds(parent) else 0.3
            if strength < 0.1:
                break
            spread(terms, parent, strength)
    for number in {node.source for node in own}:
        source = library.sources[number]
        call = terms_of(f"{source.evidence.tool or ''} {(source.evidence.arguments or '')[:200]}")
        spread(call & weights.keys(), source.content, 1.0)

    def nearby(node: Node) -> float:
        seen: Weights = {}
        places = [(parent, max(0.75**step, 0.5)) for step, parent in enumerate(node.ancestors())]
        if node.parent and node.shape == "line":
            places += [(line, 0.6) for line in node.parent.children[max(0, node.place - 1) : node.place + 2]]
        for place, share in places:
            for term, strength in under.get(place, {}).items():
                seen[term] = max(seen.get(term, 0), strength * share)
        return sum(weights[term] * seen[term] for term in sorted(seen.keys() - own[node]))

    return {node: _NEARBY * nearby(node) for node in own}


def _by_gain(
    library: Library, own: dict[Node, set[str]], nearby: dict[Node, float], weights: Weights
) -> list[Node]:
    left, ranked = dict(weights), list[Node]()
    taken: Counter[object] = Counter()

    @cache
    def pattern(node: Node) -> str:
        return _DIGITS.sub("", node.text) if node.shape == "line" else ""

    def gain(node: Node) -> float:
        worth = _worth(own[node], left) + nearby[node] * _SAME_RECORD ** taken[node.parent]
        worth *= _SAME_PATTERN ** taken[pattern(node) or node]
        worth *= 0.7 if library.sources[node.source].is_context else 1
        # Of equals, the later result holds.
        return float(worth / (1 + node.size / 150) * (1 + node.source / len(library.sources) / 20))

    nodes = list(own)
    heap = [(-gain(node), at) for at, node in enumerate(nodes)]
    heapq.heapify(heap)
    while heap and len(ranked) < _MOST_RANKED:
        _, at = heapq.heappop(heap)
        node = nodes[at]
        current = (-gain(node), at)
        if heap and current > heap[0]:
            heapq.heappush(heap, current)
            continue
        ranked.append(node)
        taken.update([node.parent, pattern(node)])
        left.update({term: left[term] * _COVERED for term in own[node]})
    return ranked
