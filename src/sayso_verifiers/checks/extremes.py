"""Finds the highest and lowest of a column, over all its rows, for a claim with a superlative."""

import re
from collections.abc import Iterator

from sayso_verifiers.checks.case import Case, Working
from sayso_verifiers.checks.columns import Column, columns, row_name
from sayso_verifiers.evidence.languages import is_foreign, own_words
from sayso_verifiers.evidence.nodes import Node
from sayso_verifiers.evidence.terms import is_word, terms_of

# This only decides whether the working is worth its tokens. The model decides what the claim means.
_SUPERLATIVE = re.compile(
    r"\b(?!(?:re|te|que|gue|inge|sugge|intere|reque|manife|inve|fore|dige)st\b)"
    r"(?:\w{2,}est|most|least|top|best|worst|max(?:imum)?|minimum|peak\w*|lead(?:s|ing)|led)\b",
    re.IGNORECASE,
)
_STAMP = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d:\d\d(?::\d\d)?")
_OFFSET = re.compile(r"[+-](?!00:?00)\d\d:?\d\d$")
_MOST_COLUMNS = 2


def check(case: Case) -> Iterator[Working]:
    if not _has_a_superlative(case):
        return
    stated = {found.node for found in case.found.values() if found}
    ordered = [(column, ends) for column in columns(case) if (ends := _ends(case, column))]
    ordered.sort(key=lambda pair: (not _is_named(case, pair[0]), stated.isdisjoint(pair[0].cells)))
    for column, (low, high) in ordered[:_MOST_COLUMNS]:
        reason = f"the highest {column.name} is {_cell(high)}, the lowest {_cell(low)}"
        yield Working(f"{reason.removeprefix('the ')}.", reason, high)


def _has_a_superlative(case: Case) -> bool:
    text = " ".join([*case.claim.headings[-1:], case.claim.text])
    if not is_foreign(case.language):
        return bool(_SUPERLATIVE.search(text))
    pattern = own_words(case.language, "superlative")
    return bool(pattern and re.search(pattern, text, re.IGNORECASE))


def _is_named(case: Case, column: Column) -> bool:
    return any(map(is_word, (case.terms | case.glosses.keys()) & terms_of(column.name)))


def _ends(case: Case, column: Column) -> tuple[Node, Node] | None:
    if all(_STAMP.fullmatch(cell.value) for cell in column.cells):
        # Stamps sort as text only within one zone.
        is_one_zone = len({tuple(_OFFSET.findall(cell.value[10:])) for cell in column.cells}) == 1
        cells = sorted(column.cells, key=lambda cell: cell.value) if is_one_zone else []
    else:
        amounts = column.amounts(case)
        cells = sorted(amounts, key=amounts.__getitem__)
    return (cells[0], cells[-1]) if cells and cells[0].value != cells[-1].value else None


def _cell(cell: Node) -> str:
    name = row_name(cell)
    return f"{cell.value} ({name})" if name else cell.value
