"""Claims about opening hours, against fields that are kept by day of the week."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from sayso.gate.port import Verification
from sayso_verifiers.reading.facts import Fact, Record
from sayso_verifiers.reading.weekdays import DAY_NAMES, EVERY_DAY, Days, days_of_key, read_days
from sayso_verifiers.reading.words import NEGATIONS, word_set
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.values import Quantity, Time, compare

_ABOUT_HOURS = word_set("open close hours operate operation shut")
_EXPLAINED = _ABOUT_HOURS | word_set("every daily week weekday weekend except until")
_OTHER_HOURS = word_set("happy kitchen reviewer holiday")
_TO = re.compile(r" ?[-–—] ?| (?:to|until|till|through|and) | and clos\w+ at ")
_CLOSING = re.compile(r"\b(?:clos\w+|shuts?|until|till)(?: \w+){0,2} $")
_DAYS_A_WEEK = re.compile(r" (?:a|per|of the) week")
_ROUGHLY = re.compile(
    r"\b(?:var(?:y|ies|ying|ied)|depending|ranging|most days|generally|typically|usually|mostly"
    r"|as (?:late|early) as)\b"
)
_EXCEPTIONS = re.compile(
    r"\b(?:extended|shorter|longer|later|earlier|reduced|limited|different|other days|rest of)\b"
)
_MOST_SPANS = 6

_Week = dict[int, list[Fact]]


@dataclass(frozen=True)
class _Hours:
    """A range of hours in a claim, or one end of it."""

    start: int
    end: int
    opens: Time | None
    closes: Time | None


def check_schedule(inquiry: Inquiry) -> Iterator[Finding]:
    statement = inquiry.statement
    said = statement.stems | inquiry.heading_words
    if not said & _ABOUT_HOURS or said & _OTHER_HOURS or statement.denied:
        return
    days = read_days(statement.text)
    week = _week(inquiry) if days or "week" in said else None
    if week is None or inquiry.is_supposed(len(statement.text)):
        return
    hours = list(_read_hours(inquiry))
    covers = (*((span.start, span.end) for span in days), *((span.start, span.end) for span in hours))
    yield from _days_a_week(inquiry, week)
    if not days or len(hours) > _MOST_SPANS:
        return
    readings = [_check(inquiry, week, days, pairs) for pairs in _pairings(days, hours)]
    if not readings:
        return
    fault = min(readings, key=lambda found: found is not None)
    if fault is not None and _ROUGHLY.search(statement.text):
        yield replace(fault, verification="unsupported", is_sure=False, covers=covers)
    elif fault is not None:
        # With several ranges, or exceptions, the days may be meant to pair up in a way that was not tried.
        is_plain = len(hours) <= 2 and len(hours) <= len(days) and not _EXCEPTIONS.search(statement.text)
        yield replace(fault, verification=fault.verification if is_plain else "unsupported", covers=covers)
    elif hours or all(_is_about_opening(inquiry, span) for span in days):
        facts = tuple(fact for span in days for day in sorted(span.days) for fact in week.get(day, ()))
        is_denied = any(_is_shut(inquiry, span) for span in days)
        detail = "; ".join(fact.describe() for fact in facts[:2]) or "those days have no opening hours"
        label: Verification = "direct_observation" if len(facts) == 1 else "reasonable_inference"
        yield Finding(label, detail, facts, _EXPLAINED | (NEGATIONS if is_denied else set()), covers=covers)


def _week(inquiry: Inquiry) -> _Week | None:
    """The one schedule that the claim is about."""
    weeks: dict[tuple[Record | None, tuple[str, ...]], _Week] = defaultdict(dict)
    index = inquiry.index
    for name in (*DAY_NAMES, *(name[:3] for name in DAY_NAMES), "weekday", "weekend"):
        for fact in index.by_label.get(name, ()):
            at = next((at for at, key in enumerate(fact.keys) if days_of_key(key)), None)
            if at is not None and inquiry.is_current(fact):
                holder = (
                    fact.record.parent if fact.locator[-1:].isdigit() and "/" in fact.locator else fact.record
                )
                for day in days_of_key(fact.keys[at]):
                    facts = weeks[holder, fact.keys[:at]].setdefault(day, [])
                    facts += [] if fact in facts else [fact]
        for fact in index.by_phrase.get((name,), ()):
            if inquiry.is_current(fact) and len(fact.record.facts) > 1:
                for day in days_of_key(fact.text):
                    weeks[fact.record.parent, ()][day] = [f for f in fact.record.facts if f is not fact]
    timed = [week for week in weeks.values() if sum(len(_times(facts)) > 1 for facts in week.values()) > 1]
    named = inquiry.best_named([next(iter(week.values()))[0] for week in timed])
    meant = [week for week in timed if next(iter(week.values()))[0] in named]
    return meant[0] if len(meant) == 1 else None


def _times(facts: list[Fact]) -> list[Time]:
    return [value for fact in facts for value in fact.values if isinstance(value, Time)]


def _is_open(facts: list[Fact]) -> bool | None:
    """None where the entry does not tell, as "0:00-0:00" does not."""
    times = _times(facts)
    if len(times) > 1:
        return None if compare(times[0], times[-1]) == "same" else True
    is_shut = all(f.kind in ("null", "empty") or f.truth is False or "close" in f.words for f in facts)
    return False if is_shut else None


def _read_hours(inquiry: Inquiry) -> Iterator[_Hours]:
    text = inquiry.statement.text
    clocks = [
        value if isinstance(value, Time) else Time(value.start, value.end, int(value.amount), ambiguous=True)
        for value in inquiry.statement.values
        if isinstance(value, Time)
        or (isinstance(value, Quantity) and not value.unit and value.amount in range(25) and not value.worded)
    ]
    timed = {value.start for value in inquiry.statement.values if isinstance(value, Time)}
    while clocks:
        first = clocks.pop(0)
        if clocks and _TO.fullmatch(text, first.end, clocks[0].start):
            last = clocks.pop(0)
            yield _Hours(first.start, last.end, first, last)
        elif first.start in timed or text.endswith((" at ", " until "), 0, first.start):
            is_end = _CLOSING.search(text, max(first.start - 30, 0), first.start)
            yield _Hours(first.start, first.end, *((None, first) if is_end else (first, None)))


def _pairings(days: list[Days], hours: list[_Hours]) -> Iterator[list[tuple[Days, _Hours]]]:
    """Each way to give every range of hours to the days just before it or just after it."""
    choices = [
        [*[d for d in days if d.end <= span.start][-1:], *[d for d in days if d.start >= span.end][:1]]
        for span in hours
    ]
    for chosen in product(*choices):
        yield list(zip(chosen, hours, strict=True))


def _check(
    inquiry: Inquiry, week: _Week, days: list[Days], pairs: list[tuple[Days, _Hours]]
) -> Finding | None:
    """The first thing that is wrong with one reading of the claim."""
    text = inquiry.statement.text
    for span in days:
        hours = [hours for paired, hours in pairs if paired is span]
        if not hours and not _is_about_opening(inquiry, span):
            continue
        is_shut = not hours and _is_shut(inquiry, span)
        # "Daily 9 to 5, and 10 to 2 on Sunday" leaves Sunday to the narrower part.
        narrower = {day for other in days if other.days < span.days for day in other.days}
        for day in sorted(span.days - narrower):
            facts, said = week.get(day, []), text[span.start : span.end]
            is_open = _is_open(facts)
            if not facts and not is_shut:
                return Finding("unsupported", f"says {said}; the hours do not list {DAY_NAMES[day].title()}")
            if is_open is None:
                return Finding(
                    "unsupported", f"says {said}; {facts[0].describe()}", (facts[0],), is_sure=False
                )
            if is_open == is_shut:
                return Finding(
                    "contradicted",
                    f"says {'closed' if is_shut else 'open'} {said}; {facts[0].describe()}",
                    (*facts,),
                )
            for stated in hours:
                if not _agrees(stated, _times(facts)):
                    detail = f"says {text[stated.start : stated.end]} for {said}; {facts[0].describe()}"
                    return Finding("contradicted", detail, (*facts,))
    return None


def _agrees(stated: _Hours, times: list[Time]) -> bool:
    ends = ((stated.opens, times[::2]), (stated.closes, times[1::2]))
    return all(
        said is None
        or any(compare(replace(said, hour=said.hour % 24), time) != "different" for time in found)
        for said, found in ends
    )


def _state_words(inquiry: Inquiry, span: Days) -> list[str]:
    """The words that lead up to some days, or failing that the words that follow them."""
    words = inquiry.statement.words
    before = [word.stem for word in words if word.end <= span.start][-3:]
    after = [word.stem for word in words if word.start >= span.end][:4]
    return before if {"open", "close", "shut", "except", "oper"}.intersection(before) or before[1:] else after


def _is_about_opening(inquiry: Inquiry, span: Days) -> bool:
    words = _state_words(inquiry, span)
    is_compared = {"later", "earlier", "late", "earli", "longer"} & inquiry.statement.stems
    return bool({"open", "close", "shut", "except", "oper"}.intersection(words)) and not is_compared


def _is_shut(inquiry: Inquiry, span: Days) -> bool:
    words = _state_words(inquiry, span)
    return bool({"close", "shut", "except"}.intersection(words)) != bool(NEGATIONS.intersection(words))


def _days_a_week(inquiry: Inquiry, week: _Week) -> Iterator[Finding]:
    states = [_is_open(week.get(day, [])) for day in EVERY_DAY]
    for value in inquiry.statement.values:
        if (
            isinstance(value, Quantity)
            and value.unit == "day"
            and _DAYS_A_WEEK.match(inquiry.statement.text, value.end)
        ):
            count, facts = states.count(True), tuple(facts[0] for facts in week.values())
            holds = count <= value.amount <= count + states.count(None)
            detail = f"{facts[0].source.id} has opening hours for {count} days"
            covers = ((value.start, value.end),)
            if holds and None not in states:
                yield Finding("reasonable_inference", detail, facts, _EXPLAINED, covers=covers)
            else:
                yield Finding(
                    "contradicted",
                    f"says {value.amount} days; {detail}",
                    facts,
                    is_sure=not holds,
                    covers=covers,
                )
