"""The rows that a claim is about: their columns, and how many there are."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from sayso_verifiers.reading.facts import Fact, Group, Record
from sayso_verifiers.reading.lexicon import synonyms
from sayso_verifiers.reading.words import FUNCTION_WORDS, name_stems, stem, word_set
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.mentions import Mention, is_year, match_in
from sayso_verifiers.values import Quantity, dimension

_MEASURE_NAMES = {
    "money": synonyms(stem("price"))
    | word_set(
        """balance refund tax salary revenue budget subtotal discount gross net credit debit deposit value
        payout deductible premium principal rent income outstanding"""
    ),
    "time": synonyms(stem("duration")) | word_set("time age term delay latency timeout ttl lag"),
}
_COUNT_NAMES = word_set("id number count quantity qty zip code year")
_SHARE_NAMES = word_set("rate ratio share level usage progress humidity battery discount margin cpu memory")
_COUNTING = word_set("twice only total profile account")
_OUT_OF = re.compile(r"\bof (?:the |your |its |these )?$")
_PARTITIVE = word_set("of the your")
_MOST_COLUMNS = 4
_MOST_GROUPS = 3


@dataclass(frozen=True)
class Tally:
    count: int
    facts: tuple[Fact, ...]
    working: str
    is_named: bool
    """The claim names this very list, so another count contradicts it."""


@dataclass(frozen=True)
class Condition:
    """Something that the claim says of rows, with the rows that it is true of."""

    at: int
    keys: tuple[str, ...]
    rows: frozenset[Record]


def may_measure(fact: Fact, stated: Quantity) -> bool:
    """Whether a field can be the kind of thing that a number measures: a count of bags is not dollars."""
    quantity = fact.quantity
    if quantity is None:
        return False
    if is_year(stated) and not is_year(quantity) and not 500 < quantity.amount < 5000:
        return False
    if quantity.unit or not stated.unit:
        return dimension(quantity.unit) == dimension(stated.unit) or not stated.unit
    if stated.unit == "%":
        return 0 < quantity.amount < 1 or bool(fact.label & _SHARE_NAMES)
    names = _MEASURE_NAMES.get(dimension(stated.unit) or "")
    if names is None:
        return not fact.label & _COUNT_NAMES
    return bool(fact.label & names) or len(fact.keys) < 1 or fact.label == {"total"}


def columns(inquiry: Inquiry, mention: Mention | None) -> list[list[Fact]]:
    """The numeric columns that the claim may be about, over the rows that it picks out, best first."""
    stated = mention.value if mention and isinstance(mention.value, Quantity) else None
    found: list[tuple[float, list[Fact]]] = []
    for group, rows in _row_sets(inquiry, mention):
        by_key: dict[tuple[str, ...], list[Fact]] = defaultdict(list)
        for fact in (fact for row in rows for fact in row.facts):
            if fact.quantity and (stated is None or stated.unit == "%" or may_measure(fact, stated)):
                by_key[fact.keys].append(fact)
        for column in by_key.values():
            if len(column) > 1:
                found.append((inquiry.field_fit(column[0], mention) + _group_fit(inquiry, group), column))
    found += [(inquiry.field_fit(column[0], mention), column) for column in _across_calls(inquiry, stated)]
    named = max((inquiry.field_fit(column[0], mention) for _, column in found), default=0.0)
    found = [(fit, column) for fit, column in found if inquiry.field_fit(column[0], mention) >= named - 0.5]
    best = max((fit for fit, _ in found), default=0.0)
    return [column for fit, column in sorted(found, key=lambda pair: -pair[0]) if fit >= 0.6 * best][
        :_MOST_COLUMNS
    ]


def counts(inquiry: Inquiry, mention: Mention | None) -> Iterator[Tally]:
    """The sizes of the lists that the claim names: after the number if there is one, else anywhere."""
    statement = inquiry.statement
    words = statement.content
    if mention is not None:
        after = [word for word in words if word.start >= mention.end][:3]
        unit = [word for word in statement.words if mention.start < word.start < mention.end]
        words = after + unit + [word for word in words if word.start < statement.label_end]
    # The "three" of "two of the three are running" counts every row.
    is_all = mention is not None and _OUT_OF.search(statement.text[: mention.start][-12:])
    wholes = [(group, group.rows) for group in named_groups(inquiry)] if is_all else []
    for group, rows in (*wholes, *_row_sets(inquiry, mention)):
        names = name_stems(group.name) | (
            frozenset() if group.holder.parent and group.holder.parent.parent else group.source.tool_words
        )
        names |= frozenset[str]().union(*(fact.label for fact in group.rows[0].facts[:1]))
        is_named = any(names.intersection(inquiry.kin(word.stem)) for word in words)
        is_whole = len(rows) == len(group.rows)
        if is_named or (mention is not None and not is_whole):
            where = f"{group.source.id}{' at ' + group.locator if group.locator else ''}"
            working = f"the rows of {where}" if is_whole else f"the matching rows of {where}"
            facts = tuple(row.facts[0] for row in rows if row.facts)
            is_sure = mention is not None and _is_plain_count(
                inquiry, mention, group, names, is_named=is_named
            )
            # "Two of the days" picks rows by something that was not understood.
            is_sure &= not (mention and is_whole and statement.text.startswith(" of ", mention.end))
            yield Tally(len(rows), facts, working, is_sure)


def _is_plain_count(
    inquiry: Inquiry, mention: Mention, group: Group, names: frozenset[str], *, is_named: bool
) -> bool:
    """Whether a number counts these rows and no part of them that the rules cannot see."""
    statement = inquiry.statement
    strange = inquiry.strange_words(mention.start, _COUNTING)
    is_times = mention.text == "twice" or statement.text.startswith(" times", mention.end)
    has_prose = any(not fact.is_field for inner in group.rows[0].children for fact in inner.facts)
    # "One reader" is seldom a count, and "two reviewers complained" is about what the rows' text says.
    if mention.text.lower() == "one" and "only" not in statement.text:
        return False
    if any(word.start > mention.start or has_prose for word in strange):
        return False
    # "Three nights at the hotel" does not count hotels.
    phrase = takewhile(
        lambda word: word.is_content or word.stem in _PARTITIVE, statement.words_after(mention.end)
    )
    counted = [word for word in phrase if word.is_content]
    if counted and not any(names.intersection(inquiry.kin(word.stem)) for word in counted):
        is_named = False
    return is_times or (is_named and not (has_prose and len(statement.content) > 3))


def named_groups(inquiry: Inquiry) -> list[Group]:
    """The lists that the claim may be about. Of equals, the latest comes first."""
    fits = {
        group: _group_fit(inquiry, group)
        for source in reversed(inquiry.sources)
        for group in source.groups
        if not source.failed and any(row.facts for row in group.rows[:1])
    }
    best = max(fits.values(), default=0.0)
    return sorted((group for group in fits if fits[group] >= 0.6 * best), key=lambda group: -fits[group])[
        :_MOST_GROUPS
    ]


def _group_fit(inquiry: Inquiry, group: Group) -> float:
    first = group.rows[0].facts
    lineage = set(group.holder.lineage())
    named = sum(
        a.weight for a in inquiry.anchors if group.holder in a.holders or not a.records.isdisjoint(lineage)
    )
    return named + max((inquiry.field_fit(fact) for fact in first), default=0.0)


def _row_sets(inquiry: Inquiry, mention: Mention | None) -> Iterator[tuple[Group, list[Record]]]:
    """Each list, narrowed to the rows that have what the claim says of them."""
    for group in named_groups(inquiry):
        rows = group.rows
        by_field: dict[tuple[str, ...], set[Record]] = defaultdict(set)
        for condition in conditions(inquiry, mention, group):
            by_field[condition.keys] |= condition.rows
        # Two values of one field are alternatives; values of different fields must all hold.
        for chosen in by_field.values():
            rows = [row for row in rows if row in chosen]
        if rows:
            yield group, rows
        if len(rows) < len(group.rows) and inquiry.statement.is_negative:
            kept = set(rows)
            yield group, [row for row in group.rows if row not in kept]


def conditions(inquiry: Inquiry, counted: Mention | None, group: Group) -> Iterator[Condition]:
    """What the claim says of a list's rows: a field's content, a bound on a number, a flag."""
    statement = inquiry.statement
    rows = set(group.rows)
    others = [mention for mention in inquiry.mentions if counted is None or mention.start != counted.start]
    if counted and sum(isinstance(m.value, Quantity) for m in inquiry.mentions) > 1:
        others = [m for m in others if statement.segment(m.start) == statement.segment(counted.start)]
    for other in others:
        value = other.value
        if not isinstance(value, Quantity):
            held = [fact for fact in other.facts if fact.record in rows]
            for keys in dict.fromkeys(fact.keys for fact in held):
                yield Condition(other.start, keys, frozenset(f.record for f in held if f.keys == keys))
        elif value.bound not in ("exact", "about"):
            measures = [f for row in group.rows for f in row.facts if may_measure(f, value)]
            if measures:
                keys = max(measures[:20], key=lambda fact: inquiry.field_fit(fact, other)).keys
                within = (f for f in measures if f.keys == keys and match_in(value, f) in ("within", "same"))
                yield Condition(other.start, keys, frozenset(fact.record for fact in within))
    for flag in (fact for fact in group.rows[0].facts if fact.kind == "flag"):
        names = flag.label - FUNCTION_WORDS
        answers = {"yes": True, "no": False} if flag.text.lower() in ("yes", "no") else {}
        for word in (*statement.content, *(word for word in statement.words[-1:] if word.stem in answers)):
            is_answer = word.stem in answers and word == statement.words[-1]
            if is_answer or word.stem in names or (word.stem.startswith("un") and word.stem[2:] in names):
                truth = answers.get(statement.words[-1].stem, word.stem in names)
                flags = (
                    f for row in group.rows for f in row.facts if f.keys == flag.keys and f.truth is truth
                )
                yield Condition(word.start, flag.keys, frozenset(fact.record for fact in flags))
                break


def _across_calls(inquiry: Inquiry, stated: Quantity | None) -> Iterator[list[Fact]]:
    """One field over several calls of a tool, as when each account is fetched by its own call."""
    by_field: dict[tuple[object, ...], list[Fact]] = defaultdict(list)
    for source in inquiry.sources:
        for fact in source.facts if source.evidence.tool and not source.failed else ():
            if fact.quantity and not fact.replaced_by and (stated is None or may_measure(fact, stated)):
                by_field[source.evidence.tool, fact.outer_label, fact.keys, fact.quantity.amount < 0].append(
                    fact
                )
    for column in by_field.values():
        if len({fact.source for fact in column}) == len(column) > 1:
            yield column


def all_columns(inquiry: Inquiry) -> list[list[Fact]]:
    """The numeric columns of the list that the claim is most about, over all its rows, or else over calls."""
    by_key: dict[tuple[str, ...], list[Fact]] = defaultdict(list)
    for group in named_groups(inquiry)[:1]:
        for fact in (fact for row in group.rows for fact in row.facts):
            if fact.quantity and not fact.label & word_set("id number"):
                by_key[fact.keys].append(fact)
    return [column for column in by_key.values() if len(column) > 1] or list(_across_calls(inquiry, None))
