"""Where two results describe one record, the later holds, whichever the claim cites."""

from collections.abc import Iterator

from sayso_verifiers.checks.case import Case, Working
from sayso_verifiers.checks.columns import tells_its_row
from sayso_verifiers.evidence.nodes import Node
from sayso_verifiers.evidence.terms import terms_of
from sayso_verifiers.evidence.writing import spoken

_NEAREST = 8
_MOST_SEARCHED = 2_000


def check(case: Case) -> Iterator[Working]:
    for node in case.nodes[:_NEAREST]:
        is_stated = node.shape == "field" and node.key and case.terms & terms_of(node.value)
        if is_stated and case.source(node).is_call and case.is_shown(node) and (later := _latest(case, node)):
            old, new = node.value[:40], later.value[:40]
            reason = f"{spoken(node.key)} was {old}, but {case.source(later).name} later gave {new}."
            yield Working(f"{spoken(node.key)} was {old}, later {new}.", reason, later, is_against=True)
            return


def _latest(case: Case, node: Node) -> Node | None:
    """The same field of the same record in the last result that has it, if its value has changed."""
    namesakes = min((case.library.nodes_with[term] for term in terms_of(node.key)), key=len, default=[])
    for other in reversed(namesakes[-_MOST_SEARCHED:]):
        if other.source <= node.source:
            break
        is_alike = other.key == node.key and other.shape == "field" and case.is_shown(other)
        if is_alike and case.source(other).outcome != "failed" and _is_same_record(case, node, other):
            is_one_of_several = not all(tells_its_row(_first(field)) for field in (node, other))
            return None if other.value == node.value or is_one_of_several else other
    return None


def _is_same_record(case: Case, one: Node, other: Node) -> bool:
    """Records are the same if they open with the same id, or answer the same call at the same place."""
    first, second = _first(one), _first(other)
    earlier, later = case.source(one).evidence, case.source(other).evidence
    is_same_call = (earlier.tool, earlier.arguments) == (later.tool, later.arguments)
    is_listed = any(above.shape == "list" for above in one.ancestors())
    if first is one or not any(map(str.isdigit, first.value)):
        return is_same_call and one.locator == other.locator and not is_listed
    # One tool that is asked about two things may open both replies alike, as with `"code": 200`.
    may_be_shared = earlier.tool == later.tool and not is_same_call and not is_listed
    is_asked_for = first.value in (later.arguments or "")
    return (first.key, first.value) == (second.key, second.value) and (is_asked_for or not may_be_shared)


def _first(field: Node) -> Node:
    return next(each for each in field.parent.children if each.shape == "field") if field.parent else field
