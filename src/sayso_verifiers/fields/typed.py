"""Whether a source has a number, a date or a time, as it stands or converted."""

import re
from dataclasses import replace
from decimal import Decimal

from sayso.text.words import stem
from sayso_verifiers.fields.query import Place, Query
from sayso_verifiers.fields.source import Mention
from sayso_verifiers.values import Date, Identifier, Quantity, Time, Value, compare, dimension, read_values

_FILLER = re.compile(r"(?i)[\s,.T]*(?:at|on)?[\s,.]*")
_LONGEST_TYPED = 80


def stated_values(query: Query) -> list[Value]:
    """The value as typed values: one, or a date and its time. Empty for any other value."""
    value, name = query.value, query.name
    if type(value) in (int, float):
        amount = Decimal(repr(value))
        step = Decimal(1).scaleb(min(0, int(amount.normalize().as_tuple().exponent)))
        return [Quantity(0, 0, amount * name.scale, step * name.scale, name.unit)]
    if not isinstance(value, str) or len(value) > _LONGEST_TYPED:
        return []
    values = read_values(value, query.source.conventions)
    edges = [0, *(edge for each in values for edge in (each.start, each.end)), len(value)]
    if not all(_FILLER.fullmatch(value, edges[at], edges[at + 1]) for at in range(0, len(edges), 2)):
        return []
    match values:
        case [Quantity() as number]:
            # Digits alone may be a code, whose leading zeros count.
            is_text = (value.isdigit() or number.worded) and not (number.unit or name.unit)
            is_text = is_text and query.value_type != "number" and not _is_amount(query, number)
            return [] if is_text else [replace(number, unit=number.unit or name.unit)]
        case [Date()] | [Time()] | [Date(), Time()] | [Identifier(kind="phone" | "url" | "email")]:
            return values
    return []


def _is_amount(query: Query, number: Quantity) -> bool:
    """Whether the source has these digits grouped or with decimals, as "1,500.00" for "1500"."""
    return query.value[0] != "0" and any(
        isinstance(each.value, Quantity)
        and each.value.amount == number.amount
        and not query.source.text[slice(*each.span)].isdigit()
        for each in query.source.mentions
    )


def comparable(query: Query, stated: Value) -> list[Mention]:
    """The source's values of the same sort."""
    return [each for each in query.within(query.source.mentions) if _is_comparable(query, stated, each.value)]


def find_typed(query: Query, stated: list[Value]) -> list[Place]:
    places = (_place(query, stated[0], mention) for mention in comparable(query, stated[0]))
    found = [place for place in places if place and (len(stated) == 1 or _has_time(query, place, stated[1]))]
    if isinstance(stated[0], Quantity) and dimension(stated[0].unit) not in (None, "money"):
        # The 12 of "Section 12" is no match for "12 months".
        bare = [place for place in found if place.label.is_sure or not isinstance(query.value, str)]
        return [place for place in found if place.has_unit] or bare
    return found


def _has_time(query: Query, place: Place, time: Value) -> bool:
    index = query.source.index_at(place.span[0])
    near = [value for segment in query.source.segments[index : index + 2] for value in segment.values]
    matches = [compare(time, found) for found in near if isinstance(found, Time)]
    is_midnight = isinstance(time, Time) and (time.hour, time.minute) == (0, 0)
    return "same" in matches or "converted" in matches or (is_midnight and not matches)


def _is_comparable(query: Query, stated: Value, found: Value) -> bool:
    if type(found) is not type(stated):
        return isinstance(found, Date) and isinstance(stated, Quantity) and stem("year") in query.name.words
    if isinstance(found, Date) and isinstance(stated, Date):
        return found.month is not None or stated.month is None
    if isinstance(stated, Quantity) and isinstance(found, Quantity):
        return not (stated.unit and found.unit) or dimension(stated.unit) == dimension(found.unit)
    return compare(stated, found) is not None


def _place(query: Query, stated: Value, mention: Mention) -> Place | None:
    found = mention.value
    if isinstance(stated, Quantity) and isinstance(found, Quantity):
        return _amount_place(stated, found, mention)
    place = Place(mention.span, mention.label)
    if isinstance(stated, Quantity) and isinstance(found, Date):
        return place if stated.amount == found.year else None
    if compare(stated, found) not in ("same", "converted"):
        return None
    if isinstance(stated, Date) and isinstance(found, Date):
        is_as_printed = stated.ambiguous and (stated.month, stated.day) == (found.month, found.day)
        if found.ambiguous and stated.ambiguous and not is_as_printed:
            return None
        lacks_year = stated.year and not found.year and str(stated.year) not in query.source.text
        is_open = (found.ambiguous or stated.ambiguous) and not is_as_printed
        if is_open or lacks_year or (stated.day and not found.day):
            return replace(place, match="ambiguous")
    return place


def _amount_place(stated: Quantity, found: Quantity, mention: Mention) -> Place | None:
    stated, found = replace(stated, bound="exact"), replace(found, bound="exact")
    for power in (mention.power, 0) if mention.power else (0,):
        for sign in (1, -1):
            factor = sign * Decimal(10) ** power
            other = found.alternative and found.alternative * factor
            read = replace(
                found, amount=found.amount * factor, step=found.step * abs(factor), alternative=other
            )
            if not _is_same(stated, read):
                continue
            place = Place(mention.span, mention.label, "same", mention.power, found.unit is not None)
            if other and not _is_same(stated, replace(read, alternative=None)):
                return replace(place, match="ambiguous")
            if power != mention.power:
                if not mention.may_be_plain:
                    return replace(place, match="unscaled")
                place = replace(place, power=0)
            return place if sign > 0 else replace(place, match="unsigned")
    return None


def _is_same(stated: Quantity, found: Quantity) -> bool:
    if found.unit == "%" and stated.unit is None and stated.amount * 100 == found.amount:
        return True
    match = compare(stated, found)
    is_converted = stated.unit != found.unit and dimension(stated.unit) not in (None, "money", "time")
    if match == "rounded" and is_converted and found.unit and stated.step * 50 <= abs(stated.amount):
        return True
    return match in ("same", "converted")
