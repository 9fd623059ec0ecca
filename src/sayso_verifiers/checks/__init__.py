"""Exact checks. Each is one file with a `check(case)`, and one line of `CHECKS`."""

from collections.abc import Callable, Iterator

from sayso_verifiers.checks import (
    arithmetic,
    counts,
    extremes,
    failures,
    ids,
    links,
    pages,
    placement,
    stale,
    values,
)
from sayso_verifiers.checks.case import Case, Working

__all__ = ["CHECKS", "Case", "run_checks"]

CHECKS: dict[str, Callable[[Case], Iterator[Working]]] = {
    "links": links.check,
    "ids": ids.check,
    "failures": failures.check,
    "stale": stale.check,
    "pages": pages.check,
    "counts": counts.check,
    "arithmetic": arithmetic.check,
    "values": values.check,
    "placement": placement.check,
    "extremes": extremes.check,
}
"""In order of precedence: the first to account for a value, or to settle the claim, has the last word."""
_OVER_THE_WHOLE = ("counts", "extremes")


def run_checks(case: Case) -> list[tuple[str, Working]]:
    """Each working, with the name of its check."""
    workings, derived = [], set()
    for name, check in CHECKS.items():
        for working in check(case):
            if name in _OVER_THE_WHOLE and _is_of_one_page(case, working):
                continue
            if working.derives is None or working.derives not in derived:
                workings.append((name, working))
                derived.add(working.derives)
    return workings


def _is_of_one_page(case: Case, working: Working) -> bool:
    return working.node is not None and pages.sign_of_more(case.source(working.node).content) is not None
