"""Claims about time that follow from dates: before and after, how long ago, how old."""

import re
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal

from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.reading.moments import Moment, moment_of
from sayso_verifiers.reading.words import stem, word_set
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.mentions import Mention, is_year
from sayso_verifiers.values import Date, Quantity, Time, convert, dimension

_ORDER = re.compile(r"\b(?:(?P<before>before|prior to|earlier than|ahead of)|after|later than) ")
_PUNCTUAL = re.compile(r"\b(?:(?P<on_time>on time)|(?P<early>early)|late)(?=[.!,]|$)")
_WITHIN_LAST = re.compile(r"\b(?:within|in) the (?:last|past) $")
_DEADLINES = word_set("due deadline promised expected scheduled")
_BIRTH = word_set("birth birthday dob birthdate")
_EXPLAINED = word_set(
    "before prior earlier ahead after later than early late ago last past old age more less"
)
_THEN = word_set("was were had when died will")
_NAMED = 0.45
_AGO, _OLD = " ago", (" old", "-old")


def check_chronology(inquiry: Inquiry) -> Iterator[Finding]:
    text = inquiry.statement.text
    order = _ORDER.search(text) or _PUNCTUAL.search(text)
    for mention in inquiry.mentions:
        value = mention.value
        if isinstance(value, Quantity) and dimension(value.unit) == "time":
            yield from _elapsed(inquiry, mention, value)
        elif order and (isinstance(value, Date | Time) or is_year(value)) and not mention.facts:
            yield from _against_stated(inquiry, mention)
    if order and not any(m.value and m.start >= order.end() for m in inquiry.mentions):
        yield from _between_fields(inquiry, order)


def _dated(inquiry: Inquiry) -> dict[Fact, Moment]:
    found = ((fact, moment_of(fact.values)) for fact in inquiry.near_fields if fact.values)
    return {fact: moment for fact, moment in found if moment}


def _meant(inquiry: Inquiry, facts: list[Fact], mention: Mention) -> list[Fact]:
    """The fields that the claim names best, by key and then by record."""
    best = max((inquiry.field_fit(fact, mention) for fact in facts), default=0.0)
    named = [fact for fact in facts if inquiry.field_fit(fact, mention) >= max(best - 0.1, _NAMED)]
    return inquiry.best_named(named, mention)


def _verdict(
    inquiry: Inquiry,
    at: int,
    outcomes: set[bool | None],
    detail: str,
    facts: tuple[Fact, ...],
    covers: tuple[tuple[int, int], ...] = (),
) -> Iterator[Finding]:
    """A finding, if every field that may be meant gives the same outcome."""
    if len(outcomes) != 1 or None in outcomes or inquiry.is_supposed(at):
        return
    if any(word.stem in ("not", "never", "must", "should", "can") for word in inquiry.statement.clause(at)):
        yield Finding("unsupported", detail, facts, is_sure=False, covers=covers)
    elif outcomes == {True}:
        yield Finding("reasonable_inference", detail, facts, _EXPLAINED, covers=covers)
    else:
        is_plain = len({*inquiry.strange_words(at, _EXPLAINED)} & {*inquiry.statement.clause(at)}) <= 1
        yield Finding(
            "contradicted", f"the dates say otherwise: {detail}", facts, is_sure=is_plain, covers=covers
        )


def _precedes(first: Moment, second: Moment) -> bool | None:
    return True if first.last < second.first else False if first.first > second.last else None


def _against_stated(inquiry: Inquiry, mention: Mention) -> Iterator[Finding]:
    """ "Before 15 May" needs no field to hold 15 May."""
    orders = _ORDER.finditer(inquiry.statement.text, max(mention.start - 20, 0), mention.start)
    order = next((found for found in orders if found.end() == mention.start), None)
    if order is None or mention.value is None:
        return
    value, covers = mention.value, ((mention.start, mention.end),)
    pairs: dict[Fact, tuple[Moment | None, Moment | None]] = {}
    if isinstance(value, Time):
        day = Date(0, 0, 2000, 1, 1)
        for fact in inquiry.near_fields:
            if times := [found for found in fact.values if isinstance(found, Time)]:
                pairs[fact] = moment_of([day, *times]), moment_of([day, value])
    else:
        pairs = {
            fact: (found, moment_of([value], found.first.year)) for fact, found in _dated(inquiry).items()
        }
    meant = _meant(inquiry, list(pairs), mention)
    outcomes = {
        _precedes(*((found, said) if order["before"] else (said, found))) if found and said else None
        for found, said in map(pairs.__getitem__, meant)
    }
    detail = meant[-1].describe() if meant else ""
    findings = list(_verdict(inquiry, mention.start, outcomes, detail, tuple(meant[-1:]), covers))
    unseen = Finding("unsupported", f"{mention.text} is not in the evidence", is_sure=False, covers=covers)
    yield from findings or ([unseen] if pairs else [])


def _between_fields(inquiry: Inquiry, order: re.Match[str]) -> Iterator[Finding]:
    """ "Filed before the due date", or "delivered late"."""
    dated, is_punctual = _dated(inquiry), order.re is _PUNCTUAL
    if len(dated) < 2:
        return

    def named_by(start: int, end: int) -> list[Fact]:
        words = [word.stem for word in inquiry.statement.content if start <= word.start < end]
        names = {kin for word in words for kin in inquiry.kin(word)} - {stem("date"), stem("time")}
        return inquiry.best_named([fact for fact in dated if fact.label & names])

    if is_punctual:
        limits = inquiry.best_named([fact for fact in dated if fact.label & _DEADLINES])
    else:
        limits = named_by(order.end(), order.end() + 30)
    events = [fact for fact in named_by(0, order.start()) if fact not in limits]
    if len(events) != 1 or len(limits) != 1:
        return
    event, limit = dated[events[0]], dated[limits[0]]
    if is_punctual and order["on_time"]:
        holds: bool | None = event.first <= limit.last
    else:
        is_first = order["early" if is_punctual else "before"]
        holds = _precedes(event, limit) if is_first else _precedes(limit, event)
    detail = f"{events[0].describe()} and {limits[0].describe()}"
    yield from _verdict(inquiry, order.start(), {holds}, detail, (events[0], limits[0]))


def _elapsed(inquiry: Inquiry, mention: Mention, said: Quantity) -> Iterator[Finding]:
    """ "Two days ago", "within the last 24 hours" and "40 years old", against the stated current time."""
    text = inquiry.statement.text
    is_within = bool(_WITHIN_LAST.search(text, max(mention.start - 20, 0), mention.start))
    is_age = text.startswith(_OLD, mention.end) and said.unit == "year"
    if not (is_within or is_age or text.startswith(_AGO, mention.end)) or inquiry.index.now is None:
        return
    clock, now = inquiry.index.now
    dated = {f: found for f, found in _dated(inquiry).items() if f is not clock and found.first <= now.last}
    if is_age:
        born = [fact for word in _BIRTH for fact in inquiry.index.by_label.get(word, ())[-50:]]
        dated = {
            fact: found for fact in born if inquiry.is_current(fact) and (found := moment_of(fact.values))
        }
        is_living = not inquiry.statement.stems & _THEN and not any(fact.is_field for fact in mention.facts)
        meant = (
            inquiry.best_named(sorted(dated, key=lambda fact: fact.position), mention) if is_living else []
        )
    else:
        meant = _meant(inquiry, list(dated), mention)
    if meant and inquiry.may_use(clock):
        outcomes = {_is_elapsed(said, dated[fact], now, is_within, is_age) for fact in meant}
        detail = f"{meant[-1].describe()}, and it is now {now.first:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
        yield from _verdict(
            inquiry, mention.start, outcomes, detail, (meant[-1], clock), ((mention.start, mention.end),)
        )


def _is_elapsed(said: Quantity, then: Moment, now: Moment, is_within: bool, is_age: bool) -> bool | None:
    def length(start: datetime, end: datetime) -> Decimal:
        if is_age:
            return Decimal(end.year - start.year - ((end.month, end.day) < (start.month, start.day)))
        return convert(Decimal((end - start).total_seconds()), "s", said.unit) or Decimal(0)

    least, most = length(then.last, now.first), length(then.first, now.last)
    if then.zone and now.zone and then.zone != now.zone:
        slack = convert(Decimal(14), "h", said.unit) or Decimal(0)
        least, most = least - slack, most + slack
    if is_within or said.bound in ("under", "at_most"):
        return True if most < said.amount else False if least > said.amount else None
    if said.bound in ("over", "at_least"):
        return True if least > said.amount else False if most < said.amount else None
    if is_age and said.bound == "exact":
        return None if least != most and least <= said.amount <= most else least == said.amount
    if least - 1 < said.amount <= most + Decimal("0.5"):
        return True
    return None if said.bound == "about" or said.amount < most + 1 else False
