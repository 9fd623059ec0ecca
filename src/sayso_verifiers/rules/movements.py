"""Claims that something went up or down, or changed from one value to another."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from sayso.gate.port import Verification
from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.reading.words import word_set
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.grounding import Grounding
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.mentions import Mention, is_heading_of, is_year
from sayso_verifiers.rules.rows import all_columns
from sayso_verifiers.values import Date, Identifier, Quantity, compare

_UP = word_set("up rose grew growth increased climbed jumped gained higher more")
_DOWN = word_set("down fell dropped decreased declined shrank slipped lost loss lower less fewer")
_SIGNED = word_set("change delta return growth ytd yoy mom variance pnl gain trend")
_CHANGED = word_set("change move switch update reassign reschedule")
_BASE = re.compile(r"\b(?:than|from|versus|vs\.?|compared (?:to|with)|since|over)(?: (?:in|on|for|the))* $")
_LEADS_TO_SIZE = re.compile(r"(?: by| of)?(?: (?:about|around|roughly|nearly|almost))? ")


def check_movement(inquiry: Inquiry) -> Iterator[Finding]:
    if not inquiry.statement.is_negative and not inquiry.is_supposed(len(inquiry.statement.text)):
        yield from _between_periods(inquiry)
        yield from _replacement(inquiry)


def _between_periods(inquiry: Inquiry) -> Iterator[Finding]:
    """The way and the size of a move between two periods, which head two columns or name two rows."""
    statement = inquiry.statement
    moves = [word for word in statement.words if word.stem in _UP | _DOWN]
    periods = [m for m in inquiry.mentions if isinstance(m.value, Date | Identifier) or is_year(m.value)]
    signs = {1 if word.stem in _UP else -1 for word in moves}
    if len(signs) != 1 or len(periods) != 2 or "up to" in statement.text:
        return
    if _BASE.search(statement.text, 0, periods[1].start):
        periods.reverse()
    elif not (_BASE.search(statement.text, 0, periods[0].start) or "between" in statement.stems):
        return
    base, later = (_figure_for(inquiry, period) for period in periods)
    if not (base and later and base.quantity and later.quantity) or base is later:
        return
    if (base.record is later.record) == (
        base.keys == later.keys
    ) or base.quantity.unit != later.quantity.unit:
        return
    change, facts = later.quantity.amount - base.quantity.amount, (base, later)
    detail = f"{base.describe()} and {later.text} at {later.locator}"
    explains = frozenset({"than", "between", *(word.stem for word in moves)}) | word_set("compared versus")
    is_plain = len(inquiry.strange_words(None, explains)) <= 2
    covers = [(period.start, period.end) for period in periods]
    holds = change * signs.pop() > 0
    for size in (m for m in inquiry.mentions if m not in periods and _is_size(inquiry, m, facts)):
        assert isinstance(size.value, Quantity)
        sizes = list(_sizes(size.value, change, base.quantity))
        matches = {compare(size.value, found) for found in sizes} - {None}
        holds &= matches != {"different"}
        if matches:
            covers.append((size.start, size.end))
            detail += f", a change of {round(sizes[0].amount, 2).normalize():f}{'%' * (sizes[0].unit == '%')}"
    label: Verification = "reasonable_inference" if holds else "contradicted" if is_plain else "unsupported"
    yield Finding(label, detail, facts, explains, covers=tuple(covers))


def _sizes(said: Quantity, change: Decimal, base: Quantity) -> Iterator[Quantity]:
    if said.unit == "%" and base.amount:
        yield Quantity(0, 0, abs(100 * change / base.amount), unit="%")
    if said.unit != "%" or base.unit == "%":
        yield Quantity(0, 0, abs(change), unit=base.unit)


def _is_size(inquiry: Inquiry, mention: Mention, ends: Sequence[Fact]) -> bool:
    """Whether a number says how far it moved: "up 15%", "fell by $200", "$200 less"."""
    statement = inquiry.statement
    if not isinstance(mention.value, Quantity) or any(
        f.record is ends[1].record and f not in ends for f in mention.facts
    ):
        return False
    is_after = any(word.stem in _UP | _DOWN for word in statement.words_after(mention.end)[:1])
    return (
        is_after or statement.text.endswith(" by ", 0, mention.start) or _move_before(inquiry, mention) != ""
    )


def _move_before(inquiry: Inquiry, mention: Mention) -> str:
    statement = inquiry.statement
    moves = (word for word in statement.words if word.stem in _UP | _DOWN and word.end < mention.start)
    return next((w.stem for w in moves if _LEADS_TO_SIZE.fullmatch(statement.text, w.end, mention.start)), "")


def _figure_for(inquiry: Inquiry, period: Mention) -> Fact | None:
    cells = [fact for fact in period.facts if fact.quantity and is_heading_of(period, fact)]
    if not cells:
        rows = {fact.record for fact in period.facts if fact.is_field}
        columns = [column for column in all_columns(inquiry) if not is_year(column[0].quantity)]
        cells = [fact for column in columns for fact in column if fact.record in rows]
    cells = inquiry.best_named([fact for fact in cells if inquiry.is_current(fact)], period)
    best = max(map(inquiry.field_fit, cells), default=0.0)
    cells = [fact for fact in cells if inquiry.field_fit(fact) >= best - 0.1]
    return cells[0] if len(cells) == 1 else None


def _replacement(inquiry: Inquiry) -> Iterator[Finding]:
    """ "Changed from A to B", where a later result replaced an earlier one."""
    statement = inquiry.statement
    if not {"from", "to"} <= statement.stems or not statement.stems & _CHANGED:
        return
    ends = {word.stem: m for m in inquiry.mentions if (word := statement.word_before(m.start))}
    if "from" not in ends or "to" not in ends:
        return
    for old, new, holds in ((ends["from"], ends["to"], True), (ends["to"], ends["from"], False)):
        for fact in old.facts:
            if (later := fact.replaced_by) and later in new.facts:
                detail = f"{fact.describe()}, and the later {later.describe()}"
                label: Verification = "reasonable_inference" if holds else "contradicted"
                yield Finding(label, detail, (later, fact), _CHANGED)
                return


def check_signs(inquiry: Inquiry, groundings: Sequence[Grounding]) -> Iterator[Finding]:
    """ "Lost 3.2%" is a change of -3.2, and "gained 3.2%" is not."""
    for grounding in () if inquiry.statement.is_negative else groundings:
        fact, mention = grounding.fact, grounding.mention
        if not (fact and fact.quantity and isinstance(mention.value, Quantity)) or mention.value.amount <= 0:
            continue
        after = [word.stem for word in inquiry.statement.words_after(mention.end)[:1]]
        move = _move_before(inquiry, mention) or next((word for word in after if word in _UP | _DOWN), "")
        # A key such as "weight_lost" has a direction of its own.
        if not move or fact.label & _DOWN or inquiry.is_supposed(mention.start):
            continue
        fellows = (other.quantity for other in inquiry.near_fields if other.keys == fact.keys)
        is_signed = fact.label & _SIGNED or any(found and found.amount < 0 for found in fellows)
        if not is_signed and not fact.text.startswith("+"):
            continue
        if (move in _UP) == (fact.quantity.amount > 0):
            yield Finding("direct_observation", fact.describe(), (fact,), frozenset([move]))
        else:
            way = "a rise" if move in _UP else "a fall"
            is_change = mention.value.unit == "%" or bool(fact.label & _SIGNED)
            yield Finding("contradicted", f"says {way}; {fact.describe()}", (fact,), is_sure=is_change)
