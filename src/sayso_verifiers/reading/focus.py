"""The few lines that a claim is about, repeated beside it.

The premise is read before any claim, so in a long one the model loses track of whose value is whose.
"""

from sayso_verifiers.checks.case import Case
from sayso_verifiers.evidence.nodes import Node
from sayso_verifiers.evidence.terms import terms_of
from sayso_verifiers.evidence.writing import spoken

_SHORT_PREMISE = 60
_ROOM = 36
_SHORT_LINE = 12


def focus_of(case: Case) -> str:
    if not case.ranking.core or sum(node.size for node in case.picked.nodes) <= _SHORT_PREMISE:
        return ""
    taken, room = dict[Node, None](), _ROOM
    close = [node for node in case.ranking.nodes[:4] if case.terms & terms_of(node.text)]
    for node in dict.fromkeys([*case.ranking.core[:4], *close]):
        if node.has_text and case.is_shown(node):
            new = [each for each in dict.fromkeys([*_whose(node), node]) if each not in taken]
            if (cost := sum(each.size for each in new)) <= room:
                taken, room = taken | dict.fromkeys(new), room - cost
    together: dict[Node | None, list[Node]] = {}
    for node in taken:
        together.setdefault(node.parent if node.shape == "field" else node, []).append(node)
    return " … ".join(_written(nodes) for nodes in together.values())


def _whose(node: Node) -> list[Node]:
    """A record's first field, or the short line that a line stands under."""
    parent = node.parent
    if parent and parent.shape == "record":
        return [field for field in parent.fields()[:1] if field.size < _SHORT_LINE]
    return [parent] if parent and parent.shape == "line" and parent.size < _SHORT_LINE else []


def _written(nodes: list[Node]) -> str:
    parent = nodes[0].parent
    above = f"{spoken(parent.key)}: " if parent and parent.key and nodes[0].shape == "field" else ""
    ordered = sorted(nodes, key=lambda node: node.place)
    text = ", ".join(f"{spoken(node.key)}: {node.value}" if node.key else node.value for node in ordered)
    return " ".join((above + text).split())
