"""Counts the rows that have each value, which a model cannot do and a part of a list does not show."""

from collections import Counter
from collections.abc import Iterator

from sayso_verifiers.checks.case import Case, Working
from sayso_verifiers.checks.columns import columns
from sayso_verifiers.evidence.terms import is_word, terms_of
from sayso_verifiers.evidence.writing import spoken
from sayso_verifiers.values import Quantity

_MOST_KINDS = 4
_MOST_TALLIES = 2


def check(case: Case) -> Iterator[Working]:
    counts = {
        int(value.amount): value
        for value in case.stated
        if isinstance(value, Quantity) and value.unit is None and not value.ordinal
        if value.step >= 1 and 0 <= value.amount < 10**6 and (value.amount < 30 or not case.found[value])
    }
    lists = {
        above: None for node in case.nodes[:8] for above in (node, *node.ancestors()) if above.length > 1
    }
    for listed in lists:
        if listed.length in counts and not case.found[counts[listed.length]]:
            reason = f"{spoken(listed.key) or 'the list'} has {listed.length} items"
            yield Working(f"{reason}.", reason, listed, derives=counts[listed.length])
    tallies = 0
    for column in columns(case):
        kinds = Counter(cell.value for cell in column.cells)
        is_named = any(map(is_word, case.terms & terms_of(" ".join([column.name, *list(kinds)[:20]]))))
        is_named = is_named or (bool(counts) and case.crosses)
        is_needed = counts or not all(cell in case.picked.nodes for cell in column.cells)
        is_category = len(kinds) <= min(_MOST_KINDS, len(column.cells) - 1) and max(map(len, kinds)) < 32
        if is_named and is_needed and is_category:
            tallies += 1
            reason = f"{column.name}: " + ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
            given = next((counts[count] for count in kinds.values() if count in counts), None)
            if tallies <= _MOST_TALLIES:
                yield Working(f"Count of {reason}.", reason, column.best, derives=given)
    if not tallies:
        yield from _lines(case, counts)


def _lines(case: Case, counts: dict[int, Quantity]) -> Iterator[Working]:
    best = next((node for node in case.nodes[:3] if node.shape == "line"), None)
    if best is None or not counts:
        return
    for term in sorted(term for term in case.terms & terms_of(best.text) if term[0] not in "~@"):
        lines = [node for node in case.library.nodes_with[term] if node.source == best.source]
        count = sum(node.repeats for node in lines if node.shape == "line")
        if count > 1 and count in counts:
            reason = f'{count} lines have "{term.lstrip("#")}"'
            yield Working(f"{reason}.", reason, best, derives=counts[count])
            return
