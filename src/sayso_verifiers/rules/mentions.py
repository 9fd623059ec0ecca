"""The values and field contents that a text mentions, and the facts that hold them."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.reading.index import MOST_PHRASE_WORDS, EvidenceIndex, value_keys
from sayso_verifiers.reading.shortenings import is_code
from sayso_verifiers.reading.statement import Statement
from sayso_verifiers.reading.words import FUNCTION_WORDS, find_run, stem, stems
from sayso_verifiers.values import (
    UNSETTLED,
    Date,
    Identifier,
    Match,
    Quantity,
    Value,
    compare,
    dimension,
    read_values,
)

_SHORTEST_ID_PART = 3
_CENTURY = re.compile(r"[ -]century\b", re.IGNORECASE)
_TWICE = re.compile(r"\btwice\b(?! (?:as|an?|the|per|daily|weekly)\b)")
_COUNTED = re.compile(r" (people|[a-z]{3,}s)\b")
_ENDING = re.compile(
    r"(?:\bend(?:s|ing)(?: in| with)?|\blast (?:four|4)(?: digits)?:?|[*•]) ?$", re.IGNORECASE
)
_OPENS_NAME = re.compile(r"[A-Z][a-z]{1,3} [A-Z]")
_BEST_FIRST: tuple[Match, ...] = ("same", "converted", "rounded", "within", "different")


@dataclass(frozen=True, eq=False)
class Mention:
    """A typed value or, where `value` is None, words that are the whole content of some field."""

    text: str
    start: int
    end: int
    value: Value | None
    facts: dict[Fact, Match]
    """The facts that hold it as written."""

    def held_by(self, facts: dict[Fact, Match]) -> "Mention":
        return Mention(self.text, self.start, self.end, self.value, facts)

    @property
    def is_id(self) -> bool:
        """Whether it is an id, which may be all capital letters."""
        is_lettered = (
            self.value is None and len(self.text) > 4 and self.text.isalpha() and self.text.isupper()
        )
        return is_lettered or isinstance(self.value, Identifier)

    @property
    def is_vague(self) -> bool:
        """Whether it is a number word that is often no figure at all, as in "one reader" or "the first"."""
        value = self.value
        return (
            isinstance(value, Quantity)
            and value.worded
            and not value.unit
            and (value.ordinal or value.amount <= 10)
        )


def read_mentions(statement: Statement, index: EvidenceIndex) -> list[Mention]:
    text = statement.text
    mentions = []
    for value in _values(statement, index):
        written = text[value.start : value.end]
        holders = _holders(value, written, index)
        holders = {fact: match for fact, match in holders.items() if may_count(fact, value, text)}
        if (
            written.isdigit()
            and len(written) >= _SHORTEST_ID_PART
            and _ENDING.search(text[: value.start][-30:])
        ):
            holders |= dict.fromkeys(_ending_in(written, index), "converted")
        mentions.append(Mention(written, value.start, value.end, value, holders))
    phrases = list(_phrases(statement, index))
    # The 66 of "Route 66" is part of a name.
    mentions = [
        m for m in mentions if not any(p.start <= m.start and m.end <= p.end and _is_name(p) for p in phrases)
    ]
    return sorted([*mentions, *phrases], key=lambda mention: mention.start)


def _ending_in(digits: str, index: EvidenceIndex) -> Iterator[Fact]:
    return (fact for word, facts in index.by_word.items() if word.endswith(digits) for fact in facts)


def _values(statement: Statement, index: EvidenceIndex) -> Iterator[Value]:
    text = statement.text
    local = (
        {} if index.conventions == UNSETTLED else {v.start: v for v in read_values(text, index.conventions)}
    )
    for value in statement.values:
        if isinstance(value, Quantity) and value.ordinal and (century := _CENTURY.match(text, value.end)):
            yield Quantity(value.start, century.end(), (value.amount - 1) * 100, Decimal(100))
        elif (
            isinstance(value, Quantity)
            and value.step == 10
            and value.amount % 100 == 0
            and text[value.end - 1] == "s"
        ):
            yield replace(value, step=Decimal(100))
        elif isinstance(value, Quantity) and isinstance(settled := local.get(value.start), Quantity):
            yield replace(settled, bound=value.bound)
        else:
            yield local.get(value.start, value)
    if "twice" in text and stem("twice") not in index.by_word and (twice := _TWICE.search(text)):
        yield Quantity(*twice.span(), Decimal(2), worded=True)


def may_count(fact: Fact, stated: Value, text: str) -> bool:
    """The 14 of "14 months" does not count people."""
    counted = None if fact.is_field else _COUNTED.match(text, stated.end)
    if not counted or not isinstance(stated, Quantity) or stated.unit:
        return True
    same = [v for v in fact.values if isinstance(v, Quantity) and v.amount == stated.amount]
    return stem(counted[1]) in fact.words or not same or not all(value.unit for value in same)


def is_heading_of(mention: Mention, fact: Fact) -> bool:
    """Whether a value is the fact's key, as a month or a year at the head of a column is."""
    return bool(mention.value and fact.keys) and fact.label.issuperset(stems(mention.text))


def is_period(value: Value | None) -> bool:
    """Whether it may be a decade or a century."""
    return (
        isinstance(value, Quantity)
        and value.step in (10, 100)
        and not value.unit
        and 900 <= value.amount <= 2100
    )


def _is_name(phrase: Mention) -> bool:
    return not any(fact.quantity for fact in phrase.facts)


def match_in(value: Value, fact: Fact) -> Match | None:
    """How a fact bears on a value: its closest match, "different", or None if it holds nothing comparable."""
    if len(fact.values) == 1:
        return _compare(value, fact.values[0], fact)
    matches = {_compare(value, found, fact) for found in fact.values}
    return next((match for match in _BEST_FIRST if match in matches), None)


def _compare(stated: Value, found: Value, fact: Fact) -> Match | None:
    if isinstance(stated, Quantity):
        if isinstance(found, Date) and found.year and (is_year(stated) or is_period(stated)):
            found = Quantity(0, 0, Decimal(found.year))
        return _compare_numbers(stated, found, fact) if isinstance(found, Quantity) else None
    match = compare(stated, found)
    if isinstance(stated, Date) and isinstance(found, Date) and not _covers(found, stated):
        return "different" if match == "different" else None
    return match


def _compare_numbers(stated: Quantity, found: Quantity, fact: Fact) -> Match | None:
    if is_period(stated) and is_year(found) and 0 <= found.amount - stated.amount < stated.step:
        return "within"
    match = compare(stated, found)
    if not fact.is_field:
        return match
    if stated.unit == "cent" and not found.unit and found.step < 1 and found.amount * 100 == stated.amount:
        return "converted"
    # A debit of -40 is spoken of as 40.
    if (
        match == "different"
        and stated.amount == -found.amount > 0
        and dimension(stated.unit or found.unit) != "temperature"
    ):
        return "converted"
    if (
        match == "different"
        and stated.unit == "%"
        and not found.unit
        and 0 < found.amount <= 1
        and found.step < 1
    ):
        scaled = compare(stated, Quantity(0, 0, found.amount * 100, unit="%"))
        return "converted" if scaled == "same" else scaled
    return match


def _covers(found: Date, stated: Date) -> bool:
    """Whether the found date is precise enough to show the stated one. The year may go unsaid."""
    if stated.day is None and stated.month is None:
        return True
    return (stated.day is None or found.day is not None) and (stated.month is None or found.month is not None)


def is_year(value: Value | None) -> bool:
    if not isinstance(value, Quantity) or value.unit or value.step != 1:
        return False
    return 1000 <= value.amount <= 2200 and value.end - value.start in (0, 4)


def _holders(value: Value, written: str, index: EvidenceIndex) -> dict[Fact, Match]:
    keys: list[Hashable] = ["date"] if isinstance(value, Date) else list(value_keys(value))
    if isinstance(value, Quantity) and is_period(value):
        keys += range(int(value.amount), int(value.amount + value.step))
    candidates = dict.fromkeys(fact for key in keys for fact in index.by_value.get(key, ()))
    matches = ((fact, match_in(value, fact)) for fact in candidates)
    holders: dict[Fact, Match] = {fact: match for fact, match in matches if match and match != "different"}
    for fact in _spelled_out(value, stems(written), index):
        holders.setdefault(fact, "same")
    return holders


def _spelled_out(value: Value, words: tuple[str, ...], index: EvidenceIndex) -> Iterator[Fact]:
    """Facts that have the same characters read another way: 7334 in card_7334, "B 12" for B-12, a key."""
    if not words:
        return
    is_part = isinstance(value, Quantity) and len(words) == 1 and len(words[0]) >= _SHORTEST_ID_PART
    for fact in min(
        (index.by_word.get(word, ()) for word in words if word not in FUNCTION_WORDS), key=len, default=()
    ):
        codes = [stems(fact.text[v.start : v.end]) for v in fact.values if isinstance(v, Identifier)]
        inside_code = any(len(code) > len(words) and find_run(words, code) is not None for code in codes)
        is_century = is_period(value) and len(words) > 1 and find_run(words, fact.words) is not None
        if is_century or (is_part and inside_code and isinstance(value, Quantity) and not value.unit):
            yield fact
        elif isinstance(value, Identifier) and find_run(words, fact.words) is not None:
            is_path_end = any(code[-len(words) :] == words for code in codes) and "/" in fact.text
            if is_path_end or not inside_code:
                yield fact
    if isinstance(value, Identifier | Date) or is_part:
        yield from (fact for fact in index.by_label.get(words[-1], ()) if fact.label.issuperset(words))


def _phrases(statement: Statement, index: EvidenceIndex) -> Iterator[Mention]:
    words = [word for word in statement.words if word.start >= statement.label_end]
    months = (word for word in words if word.start and statement.text[word.start : word.end] == "May")
    free = {*statement.content, *months}
    said = tuple(word.stem for word in words)
    at = 0
    while at < len(words):
        longest = min(MOST_PHRASE_WORDS, len(words) - at) if said[at] in index.field_words else 0
        for length in range(longest, 0, -1):
            run, facts = words[at : at + length], index.by_phrase.get(said[at : at + length])
            if facts and _OPENS_NAME.match(statement.text, run[0].start):
                # The "Las" of "Las Vegas" is not the code LAS.
                facts = [fact for fact in facts if not is_code(fact.text)]
            if facts and free.intersection(run) and not _cuts_value(statement, run[0].start, run[-1].end):
                start, end = run[0].start, run[-1].end
                yield Mention(statement.text[start:end], start, end, None, dict.fromkeys(facts, "same"))
                at += length - 1
                break
        at += 1


def _cuts_value(statement: Statement, start: int, end: int) -> bool:
    return any(value.start < edge < value.end for value in statement.values for edge in (start, end))
