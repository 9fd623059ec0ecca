"""Looks up each number, date and time, however written, and says where one is missing or only hearsay."""

import re
from collections.abc import Iterator

from sayso_verifiers.checks.case import Case, Working
from sayso_verifiers.evidence.languages import is_foreign
from sayso_verifiers.evidence.nodes import Node
from sayso_verifiers.evidence.terms import value_terms
from sayso_verifiers.evidence.writing import spoken
from sayso_verifiers.values import (
    UNSETTLED,
    Date,
    Identifier,
    Quantity,
    Value,
    compare,
    dimension,
    read_values,
)

_DIGITS = re.compile(r"\d+")
_VAGUE = re.compile(r"(?:an?|half) ", re.IGNORECASE)
_NEAREST = 12


def check(case: Case) -> Iterator[Working]:
    for value, found in case.found.items():
        written = case.written(value)
        if isinstance(value, Quantity) and (
            value.ordinal or (value.worded and not value.unit and value.amount < 13)
        ):
            continue
        if found and not case.is_shown(found.node):
            whose = "the call" if case.library.is_argument(found.node) else "the user"
            yield Working(f"Only {whose} has {written}.")
        elif found and (found.match != "same" or _is_spelt_otherwise(written, found.written)):
            reason = f"{found.written} is {written}"
            yield Working(f"{reason}.", reason, found.node, derives=value if found.match != "same" else None)
        elif not found and not isinstance(value, Identifier):
            yield from _unfound(case, value)


def _is_spelt_otherwise(stated: str, found: str) -> bool:
    said, seen = (
        {run.strip("0") for run in _DIGITS.findall(text.replace(",", ""))} for text in (stated, found)
    )
    return not said <= seen | {""} or not said or (len(said) < len(seen) and "-" in found)


def _unfound(case: Case, value: Value) -> Iterator[Working]:
    written = case.written(value)
    if any(compare(value, asked) == "same" for asked in _asked(case)):
        yield Working(f"Only the user has {written}.")
    elif isinstance(value, Quantity) and (working := _rescaled(case, value) or _bounded(case, value)):
        yield working
    elif isinstance(value, Quantity) and (literal := _literal(case, value)):
        if unit := _other_unit(case, literal, value):
            amount = f"{value.amount.normalize():f}"
            reason = f"{case.source(literal).name} gives {amount} in {unit}, not as {written}."
            yield Working(f"{amount} is in {unit}.", reason, literal, is_against=True)
    elif not _is_abbreviated(case, value) and not _is_vague(case, value):
        yield Working(
            f"Not found: {written}.", f"No result or document has {written}.", derives=value, is_against=True
        )


def _asked(case: Case) -> list[Value]:
    return read_values(
        (case.question or "")[-2000:], case.conventions if is_foreign(case.language) else UNSETTLED
    )


def _is_vague(case: Case, value: Value) -> bool:
    """ "A day" may be any day. Other languages have one word for "a" and "one"."""
    if is_foreign(case.language):
        return isinstance(value, Quantity) and value.worded and value.amount <= 1
    return bool(_VAGUE.match(case.written(value)))


def _is_abbreviated(case: Case, value: Value) -> bool:
    """Whether a lone month or weekday stands in the evidence by its first letters."""
    name = case.written(value).lower()
    return isinstance(value, Date) and name.isalpha() and any(case.holding({name[:3], f"~{name[:4]}"}))


def _quantities(case: Case, nodes: list[Node]) -> Iterator[tuple[Node, Quantity]]:
    return ((node, each) for node in nodes for each in case.values(node) if isinstance(each, Quantity))


def _rescaled(case: Case, value: Quantity) -> Working | None:
    """A share may be written as a fraction, and money in minor units. The model judges whether it is."""
    kind = dimension(value.unit)
    for node, seen in _quantities(case, case.nodes):
        if seen.unit is None or dimension(seen.unit) == kind == "money":
            for factor, sign in (
                ((100, "×"),)
                if kind == "percent"
                else ((100, "×" if value.unit == "cent" else "÷"), (1000, "÷"), (1000, "×"))
            ):
                scaled = seen.amount * factor if sign == "×" else seen.amount / factor
                is_near = abs(scaled - value.amount) * 2 <= value.step and kind == "percent"
                if value.amount and kind and (scaled == value.amount or is_near):
                    reason = (
                        f"{spoken(node.key)} {seen.amount} {sign} {factor} is {case.written(value)}".strip()
                    )
                    return Working(f"{reason}.", reason, node, derives=value)
    if value.amount and value.amount == value.amount.copy_abs():
        for node, seen in _quantities(case, case.nodes):
            if seen.amount == -value.amount:
                return Working(f"It is negative: {seen.amount}.", "", node)
    return None


def _bounded(case: Case, value: Quantity) -> Working | None:
    if value.bound in ("exact", "about"):
        return None
    comparable = [pair for pair in _quantities(case, case.nodes[:_NEAREST]) if compare(value, pair[1])]
    alike = [pair for pair in comparable if value.amount / 10 <= pair[1].amount <= value.amount * 10]
    for node, seen in alike[:1]:
        holds = compare(value, seen) == "within"
        reason = f"{node.value[seen.start : seen.end]} is {'' if holds else 'not '}{case.written(value)}"
        return Working(f"{reason}.", reason if holds else "", node, derives=value if holds else None)
    return None


def _literal(case: Case, value: Quantity) -> Node | None:
    """A line that has its digits, if only as a part of an id or date, or in another unit."""
    return next(case.holding({term for term in value_terms(value) if term[0] == "#"}), None)


def _other_unit(case: Case, node: Node, value: Quantity) -> str | None:
    same_digits = [seen for _, seen in _quantities(case, [node]) if seen.amount == value.amount]
    units = [
        seen.unit for seen in same_digits if value.unit and dimension(seen.unit) == dimension(value.unit)
    ]
    return units[0] if units else None
