"""Claims that a row is the greatest or least of its list, or greater or less than another."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sayso.gate.port import Verification
from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.reading.lexicon import synonyms
from sayso_verifiers.reading.words import stem, word_set
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.rows import all_columns
from sayso_verifiers.values import Quantity, dimension

# The direction of each degree word, and the kind of field that it speaks of if it has one.
_DEGREES = {
    word: (sign, field)
    for sign, field, words in (
        (1, "", "highest higher largest larger biggest bigger greatest greater most more top busiest"),
        (-1, "", "lowest lower smallest smaller least less fewest fewer"),
        (1, "price", "dearest priciest pricier costliest"),
        (-1, "price", "cheapest cheaper"),
        (1, "duration", "longest longer slowest slower"),
        (-1, "duration", "shortest shorter fastest faster quickest quicker"),
        (1, "weight", "heaviest heavier"),
        (-1, "weight", "lightest lighter"),
        (1, "temperature", "warmest warmer hottest hotter"),
        (-1, "temperature", "coldest colder coolest cooler"),
        (1, "age", "oldest older eldest"),
        (-1, "age", "youngest younger"),
        (1, "rain", "wettest wetter"),
        (-1, "rain", "driest drier"),
        (1, "distance", "farthest furthest farther"),
        (-1, "distance", "nearest closest nearer closer"),
        (1, "rating", "best better"),
        (-1, "rating", "worst worse"),
    )
    for word in words.split()
}
_DEGREE = re.compile(rf"(?<!\bat )\b({'|'.join(_DEGREES)})\b(?! recent)( expensive| costly)?", re.IGNORECASE)
_TRENDS = dict.fromkeys(word_set("rose grew increased climbed"), 1) | dict.fromkeys(
    word_set("fell dropped decreased declined"), -1
)
_DIMENSIONS = {"price": "money", "duration": "time", "weight": "mass", "temperature": "temperature"}
_DIMENSIONS |= {"rain": "length", "distance": "length", "performance": "percent"}
_PERFORMING = stem("performing")
_CHANGES = (
    _TRENDS
    | dict.fromkeys(word_set("up higher more"), 1)
    | dict.fromkeys(word_set("down lower less fewer"), -1)
)
_LATER, _EARLIER = word_set("this current new now today"), word_set("last previous old prior yesterday")
_NOT_THE_FIRST = word_set("second third next one among")


def check_comparisons(inquiry: Inquiry) -> Iterator[Finding]:
    statement = inquiry.statement
    if not statement.is_negative:
        yield from _trend(inquiry)
        yield from _change(inquiry)
    degree = _DEGREE.search(statement.text)
    if degree is None or statement.is_negative or statement.stems & _NOT_THE_FIRST:
        return
    word = degree[1].lower()
    sign, field = _DEGREES[word]
    if field == "rating" and _PERFORMING in statement.stems:
        field = "performance"
    # "Most readers" ranks nothing, and "top bid" may be a field of its own.
    is_ranking = word != "most" or degree[2] or statement.text.endswith("the ", 0, degree.start())
    if not is_ranking or stem(word) in inquiry.index.by_label:
        return
    columns = [
        column for column in all_columns(inquiry) if _measures(column[0], "price" if degree[2] else field)
    ]
    columns.sort(key=lambda column: -inquiry.field_fit(column[0]))
    is_clear = len(columns) == 1 or (
        len(columns) > 1 and inquiry.field_fit(columns[0][0]) > inquiry.field_fit(columns[1][0]) + 0.2
    )
    if not is_clear:
        return
    explains = word_set(degree[0]) | {"than", _PERFORMING}
    than = statement.text.find(" than ", degree.start())
    if word.endswith(("est", "ost", "ast", "rst", "top")):
        findings = _extreme(inquiry, columns[0], sign, explains)
    else:
        findings = _pair(inquiry, columns[0], sign, than, explains) if than > 0 else iter(())
    is_plain = len(inquiry.strange_words(degree.start(), explains)) <= 2 and not inquiry.is_supposed(
        degree.start()
    )
    yield from (replace(finding, is_sure=finding.supports or is_plain) for finding in findings)


def _measures(fact: Fact, field: str) -> bool:
    unit = fact.quantity.unit if fact.quantity else None
    return (
        not field or bool(fact.label & synonyms(stem(field))) or dimension(unit) == _DIMENSIONS.get(field, "")
    )


def _change(inquiry: Inquiry) -> Iterator[Finding]:
    """Whether a figure went up or down, where one record has it for now and for before."""
    said = inquiry.statement.stems
    moves = _CHANGES.keys() & said
    numbers = [fact for fact in inquiry.near_fields if fact.quantity] if len(moves) == 1 else []
    pairs = [
        (later, earlier)
        for later in inquiry.best_named([fact for fact in numbers if fact.label & _LATER])
        for earlier in later.record.facts
        if earlier.quantity and earlier.label & _EARLIER and len(earlier.keys) == len(later.keys)
    ]
    order = [
        word.stem in _EARLIER
        for word in inquiry.statement.words
        if word.stem in _EARLIER or word.stem in moves
    ]
    if len(pairs) == 1 and not order[0]:
        [(later, earlier)] = pairs
        is_bound = any(
            isinstance(v, Quantity) and v.bound not in ("exact", "about") for v in inquiry.statement.values
        )
        if (
            not is_bound
            and "up to" not in inquiry.statement.text
            and len(inquiry.strange_words(None, frozenset(moves))) <= 1
        ):
            holds = _CHANGES[next(iter(moves))] * (_amount(later) - _amount(earlier)) > 0
            detail = f"{later.describe()} and {earlier.text} at {earlier.locator}"
            label: Verification = "reasonable_inference" if holds else "contradicted"
            yield Finding(label, detail, (later, earlier), frozenset({*moves, "than"}))


def _trend(inquiry: Inquiry) -> Iterator[Finding]:
    """Whether a column rose or fell between the two rows that the claim names, the earlier first."""
    moves = _TRENDS.keys() & inquiry.statement.stems
    columns = all_columns(inquiry) if len(moves) == 1 else []
    column = max(columns, key=lambda column: inquiry.field_fit(column[0]), default=None)
    if column is None or inquiry.field_fit(column[0]) < 0.5:
        return
    rows = _named(inquiry, column, 0, len(inquiry.statement.text))
    if len(rows) == 2 and {"from", "to"} <= inquiry.statement.stems:
        rows.sort(
            key=lambda fact: min(
                (a.span for a in inquiry.anchors if a.span and fact.record in a.records), default=(0, 0)
            )
        )
        holds = _TRENDS[next(iter(moves))] * (_amount(rows[1]) - _amount(rows[0])) > 0
        detail = f"{rows[0].describe()}, then {rows[1].text} at {rows[1].locator}"
        yield Finding(
            "reasonable_inference" if holds else "contradicted", detail, tuple(rows), frozenset(moves)
        )


def _amount(fact: Fact) -> float:
    return float(fact.quantity.amount) if fact.quantity else 0.0


def _named(inquiry: Inquiry, column: list[Fact], start: int, end: int) -> list[Fact]:
    """The rows of a column that the words between two places name."""
    anchors = [anchor for anchor in inquiry.anchors if start <= (anchor.span or (0, 0))[0] < end]
    fits = {
        fact: sum(a.weight for a in anchors if not a.records.isdisjoint(fact.record.lineage()))
        for fact in column
    }
    best = max(fits.values())
    return [fact for fact in column if fits[fact] == best] if best > min(fits.values()) else []


def _extreme(inquiry: Inquiry, column: list[Fact], sign: int, explains: frozenset[str]) -> Iterator[Finding]:
    stated = [
        fact for m in inquiry.mentions if isinstance(m.value, Quantity) for fact in m.facts if fact in column
    ]
    named = _named(inquiry, column, 0, len(inquiry.statement.text)) or stated
    if not named:
        return
    best = max(column, key=lambda fact: sign * _amount(fact))
    detail = f"the {'greatest' if sign > 0 else 'least'} of {len(column)} rows: {best.describe()}"
    if any(_amount(fact) == _amount(best) for fact in named):
        yield Finding("reasonable_inference", detail, (best,), explains)
    else:
        yield Finding("contradicted", f"speaks of the row with {named[0].text}; {detail}", (best, named[0]))


def _pair(
    inquiry: Inquiry, column: list[Fact], sign: int, than: int, explains: frozenset[str]
) -> Iterator[Finding]:
    first, second = (
        _named(inquiry, column, 0, than),
        _named(inquiry, column, than, len(inquiry.statement.text)),
    )
    if len(first) == len(second) == 1 and first != second:
        detail = f"{first[0].describe()} and {second[0].describe()}"
        holds = sign * (_amount(first[0]) - _amount(second[0])) > 0
        yield Finding(
            "reasonable_inference" if holds else "contradicted", detail, (*first, *second), explains
        )
