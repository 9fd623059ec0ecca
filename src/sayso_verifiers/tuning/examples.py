"""Labelled claims as the model reads them: one premise, and the claims that share it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sayso.gate.port import Claim, ClaimRequest
from sayso.text.words import pieces
from sayso_verifiers.checks import Case, run_checks
from sayso_verifiers.evidence.picking import Picked, pick
from sayso_verifiers.evidence.writing import write_premise
from sayso_verifiers.model.glossary import Glossary
from sayso_verifiers.model.marks import Mark
from sayso_verifiers.reading.crossing import pick_across
from sayso_verifiers.reading.pairs import pair_for
from sayso_verifiers.values import UNSETTLED

_FIGURE = re.compile(r"[1-9][\d,.:]*[1-9]|[1-9][\d,]{2}")
"""More exact than a reader could guess."""
_CLAIMS_TO_A_PICKED_PREMISE = 6
_CLAIMS_TO_A_WIDER_PREMISE = 4
_ROOM_FOR_EACH_FURTHER_CLAIM = 0.08


@dataclass(frozen=True)
class Labelled:
    claim: Claim
    labels: tuple[str, ...]
    """Any of these labels of the adapter's is right."""
    deciding: str = ""
    """Characters of the line of evidence that decides it, where that is known."""
    kind: str = ""


@dataclass(frozen=True)
class Example:
    notes: str
    hypothesis: str
    labels: tuple[str, ...]
    kind: str = ""
    marks: tuple[int, ...] = ()


@dataclass(frozen=True)
class Group:
    premise: str
    examples: list[Example]


_Member = tuple[Labelled, Case]


def groups_of(
    request: ClaimRequest, labelled: Sequence[Labelled], glossary: Glossary | None = None
) -> Iterator[Group]:
    """Premises are made as in checking, but neighbours pool their picked lines, which halves the cost.

    Rows for the multilingual model need its `glossary`.
    """
    request = replace(request, claims=tuple(each.claim for each in labelled))
    by_premise: dict[str, list[_Member]] = {}
    for each in labelled:
        case = Case(each.claim, request, UNSETTLED)
        if glossary and case.is_multilingual:
            pick_across(case, glossary)
        by_premise.setdefault(write_premise(case.picked, request.question), []).append((each, case))
    by_sources: dict[frozenset[int], list[_Member]] = {}
    for members in by_premise.values():
        first = members[0][1]
        if len(members) > 3 or len(by_premise) == 1:
            yield from _group(first.picked, members)
        else:
            by_sources.setdefault(frozenset(first.sources), []).extend(members)
    for members in by_sources.values():
        most = _CLAIMS_TO_A_PICKED_PREMISE if members[0][1].wider == 1 else _CLAIMS_TO_A_WIDER_PREMISE
        for start in range(0, len(members), most):
            pooled = members[start : start + most]
            first, rankings = pooled[0][1], [case.ranking for _, case in pooled]
            wider = max(first.wider, 1 + _ROOM_FOR_EACH_FURTHER_CLAIM * (len(pooled) - 1))
            yield from _group(pick(first.library, first.sources, rankings, wider=wider), pooled)


def _group(picked: Picked, members: list[_Member]) -> Iterator[Group]:
    """A true claim whose line or figure is not shown would teach the model to pass what it cannot see."""
    examples = ((_example(each, case), each.deciding) for each, case in members)
    seen = [
        example
        for example, deciding in examples
        if example.labels[0] != "entailment" or (picked.shows(deciding) and not _has_unshown_figure(example))
    ]
    if seen:
        yield Group(write_premise(picked, members[0][1].question), seen)


def _has_unshown_figure(example: Example) -> bool:
    marked = zip(reversed(example.marks), reversed([*pieces(example.hypothesis)]), strict=False)
    return any(mark == Mark.VALUE_ABSENT and _FIGURE.search(word[0]) for mark, word in marked)


def _example(labelled: Labelled, case: Case) -> Example:
    read = pair_for(case, run_checks(case))
    return Example(read.notes, read.hypothesis, labelled.labels, labelled.kind, read.marks)
