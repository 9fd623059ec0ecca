"""Fields whose value is a number, a date or a time."""

import re
from dataclasses import replace
from decimal import Decimal
from typing import cast

from sayso.text.words import FUNCTION_WORDS, word_set
from sayso_verifiers.fields import concepts
from sayso_verifiers.fields.labels import Fit, fit
from sayso_verifiers.fields.layout import Span
from sayso_verifiers.fields.query import Finding, Query, Result, best_first, leaders
from sayso_verifiers.fields.source import Mention
from sayso_verifiers.fields.totals import total_amounts
from sayso_verifiers.values import Date, Identifier, Quantity, Time, Value, compare, dimension, read_values

_MONEY_WORDS = word_set("price cost fee charge rent salary deposit subtotal balance fare premium")
_PRICE_WORDS = word_set("price cost fee charge")
_COUNTED = re.compile(r" (?!(?:plus|less|was|this|includes|applies)\b)[a-z]{3,20}s\b")
_RATE_WORDS = word_set("rate percent percentage margin share ratio")
_CODE_WORDS = word_set("number no id code reference ref zip postcode phone account")
_FILLER = re.compile(r"(?i)[\s,.T]*(?:at|on)?[\s,.]*")
_HEAD_CHARACTERS = 1200
_MADE = re.compile(r"(?i)\b(?:dated|made|entered\sinto|executed|as\sof)(?:\s(?:on|as|of|this|the)){0,4}\s\Z")
_OWED = word_set("due payable balance")
_TIME_WORDS = word_set("date time day on at timestamp")


def stated_values(query: Query) -> list[Value]:
    """The value as typed values: one, or a date and its time. Empty for any other text."""
    value = query.value
    if isinstance(value, int | float):
        amount = Decimal(repr(value))
        step = Decimal(1).scaleb(min(0, int(amount.normalize().as_tuple().exponent)))
        return [Quantity(0, 0, amount * query.name.scale, step * query.name.scale, query.name.unit)]
    if len(value) > 80:
        return []
    values = read_values(value, query.source.conventions)
    if query.value_type == "date" and re.fullmatch(r"[0-9]{8}", value):
        return []
    edges = [0, *(edge for each in values for edge in (each.start, each.end)), len(value)]
    if not all(_FILLER.fullmatch(value, edges[at], edges[at + 1]) for at in range(0, len(edges), 2)):
        return []
    match values:
        case [Quantity() as number]:
            is_code = number.unit is None and query.value_type != "number" and query.name.own & _CODE_WORDS
            is_word = number.worded and number.unit is None and query.value_type != "number"
            return [] if is_code or is_word else [replace(number, unit=number.unit or query.name.unit)]
        case [Date()] | [Time()] | [Date(), Time()] | [Identifier(kind="phone" | "url" | "email")]:
            return values
    return []


def judge_typed(query: Query, stated: list[Value]) -> Finding:
    """Compare the value with those that the source gives under the field's name."""
    finding = _judge_one(query, stated[0])
    if len(stated) == 1 or finding.result != "supported":
        return finding
    time = stated[1]
    segment = query.source.segment_at(finding.places[0][0])
    matches = [compare(time, found) for found in segment.values if isinstance(found, Time)]
    is_midnight = isinstance(time, Time) and (time.hour, time.minute) == (0, 0)
    if "same" in matches or "converted" in matches or (is_midnight and not matches):
        return finding
    return replace(finding, result="contradicted" if matches else "ambiguous")


def _judge_one(query: Query, stated: Value) -> Finding:
    mentions = [each for each in query.within(query.source.mentions) if _is_comparable(query, stated, each)]
    agreement = {mention.span: _agrees(query, stated, mention) for mention in mentions}
    fits = [(mention.span, _fit(query, stated, mention)) for mention in mentions]
    places = best_first([each for each in fits if agreement[each[0]] != "contradicted"])
    rivals = best_first([each for each in fits if agreement[each[0]] == "contradicted"])
    best = _total_places(query, stated, mentions) or leaders(fits)
    places.sort(key=lambda place: place not in best)
    if best:
        return Finding(_among_leaders(query, best, agreement, fits), places, rivals)
    usable = {place for place, found in fits if not found.is_other}
    if usable.intersection(places):
        is_ambiguous = all(agreement[place] == "ambiguous" for place in places)
        return Finding("ambiguous" if is_ambiguous else "open", places, rivals)
    is_hinted = any(found.is_partial for _, found in fits)
    return Finding("open" if is_hinted and not places else "not-addressed", places, rivals)


def _among_leaders(
    query: Query, best: set[Span], agreement: dict[Span, Result], fits: list[tuple[Span, Fit]]
) -> Result:
    source = query.source
    agreeing = [place for place in best if agreement[place] == "supported"]
    disagreeing = {source.index_at(place[0]) for place in best if agreement[place] == "contradicted"}
    if agreeing:
        # Two values under one label, as in a row without headers, leave it open which is meant.
        is_alone = any(source.index_at(place[0]) not in disagreeing for place in agreeing)
        return "supported" if is_alone or _is_listed(query) else "open"
    if any(agreement[place] == "ambiguous" for place in best):
        return "ambiguous"
    top = max(found.score for place, found in fits if place in best)
    is_close = any(
        found.is_full and found.score > top - 0.16 and agreement[place] == "supported"
        for place, found in fits
    )
    is_explicit = any(each.label.is_explicit for each in query.within(source.mentions) if each.span in best)
    return "open" if is_close and not is_explicit else "contradicted"


def _is_listed(query: Query) -> bool:
    return query.value_type == "member"


def _total_places(query: Query, stated: Value, mentions: list[Mention]) -> set[Span]:
    if not isinstance(stated, Quantity) or not query.name.is_just("total") or query.is_in_item:
        return set()
    amounts, claims = total_amounts(query.source, is_owed=bool(query.name.own & _OWED))
    if query.subject_words and any(query.subject_words <= each.label.wide for each in claims):
        return set()
    holders = [each for each in mentions if isinstance(each.value, Quantity) and each.value.amount in amounts]
    claimed = {each.span for each in claims}
    holders = [each for each in holders if each.span in claimed] or holders
    # Of totals that rank alike in one excerpt, the larger is the one with tax and charges added.
    largest: set[Span] = set()
    for start, end in query.regions:
        own = {
            each.span: abs(cast("Quantity", each.value).amount)
            for each in holders
            if start <= each.value.start < end
        }
        top = max(own.values(), default=0)
        largest.update(span for span, amount in own.items() if amount == top)
    return largest


def _is_comparable(query: Query, stated: Value, mention: Mention) -> bool:
    found = mention.value
    if type(found) is not type(stated):
        return isinstance(found, Date) and isinstance(stated, Quantity) and "year" in query.name.own
    if isinstance(stated, Quantity) and isinstance(found, Quantity):
        measures = dimension(found.unit)
        is_money = dimension(stated.unit) == "money" or not query.name.own.isdisjoint(_MONEY_WORDS)
        if is_money and measures is None and found.step == 1 and _COUNTED.match(query.source.text, found.end):
            return False
        if stated.unit:
            needs_unit = dimension(stated.unit) != "money" and not mention.label.is_explicit
            return measures == dimension(stated.unit) or (measures is None and not needs_unit)
        return not (is_money or query.name.is_just("total")) or measures in (None, "money", "percent")
    if isinstance(found, Date) and isinstance(stated, Date):
        return found.month is not None or stated.month is None
    return compare(stated, found) is not None


def _agrees(query: Query, stated: Value, mention: Mention) -> Result:
    found = mention.value
    if isinstance(stated, Quantity) and isinstance(found, Quantity):
        return _amounts_agree(query, stated, found, mention.sign_is_open)
    if isinstance(stated, Quantity) and isinstance(found, Date):
        return "supported" if stated.amount == found.year else "contradicted"
    if compare(stated, found) not in ("same", "converted"):
        return "contradicted"
    if isinstance(stated, Date) and isinstance(found, Date):
        is_as_printed = stated.ambiguous and (stated.month, stated.day) == (found.month, found.day)
        if (found.ambiguous or stated.ambiguous) and not is_as_printed:
            return "contradicted" if found.ambiguous and stated.ambiguous else "ambiguous"
        if stated.day and not found.day:
            return "ambiguous"
        if stated.year and not found.year and str(stated.year) not in query.source.text:
            return "ambiguous"
    return "supported"


def _amounts_agree(query: Query, stated: Quantity, found: Quantity, sign_is_open: bool) -> Result:
    stated, found = replace(stated, bound="exact"), replace(found, bound="exact")
    if sign_is_open or query.name.own & concepts.DEDUCTIONS:
        found = replace(found, amount=abs(found.amount)) if stated.amount > 0 else found
    if found.unit == "%" and stated.unit is None and stated.amount * 100 == found.amount:
        return "supported"
    match = compare(stated, found)
    is_converted = stated.unit != found.unit and dimension(stated.unit) not in (None, "money", "time")
    if match == "rounded" and is_converted and found.unit and stated.step * 50 <= abs(stated.amount):
        return "supported"
    if match not in ("same", "converted"):
        return "contradicted"
    is_other_reading = (
        found.alternative is not None and compare(stated, replace(found, alternative=None)) != match
    )
    return "ambiguous" if is_other_reading else "supported"


def _fit(query: Query, stated: Value, mention: Mention) -> Fit:
    name, label = query.name, mention.label
    if isinstance(stated, Date | Time) and name.needed:
        label = replace(label, implied=label.implied | {"date", "time"})
    if label.is_explicit and len(name.needed) > 1 and name.has("price") and _is_sum(mention.value):
        label = replace(label, implied=label.implied | _PRICE_WORDS)  # "Labour: $60" is the labour cost.
    found = fit(name, label, query.subject_words)
    if isinstance(mention.value, Quantity) and isinstance(stated, Quantity):
        return _fit_by_unit(query, stated, mention.value, found)
    if found.is_full or found.is_other:
        return found
    # A date, a time or an e-mail address says what it is, and a document's own date often has no label.
    is_general = not name.needed or name.is_just("effective", "issue", "signing", "email", "phone", "website")
    others = label.key - name.vocabulary - FUNCTION_WORDS - concepts.DOCUMENT_WORDS - _TIME_WORDS
    if is_general and isinstance(stated, Date) and _dates_the_document(query, mention):
        return Fit(0.5 if name.needed else 0.4, True, True, False)
    is_in_sentence = others and not label.is_explicit and len(FUNCTION_WORDS.intersection(label.lead)) > 1
    if is_in_sentence and isinstance(stated, Date):
        return found
    if is_general and (not name.needed or not others or isinstance(stated, Identifier)):
        return Fit(0.3 if label.key & _TIME_WORDS or not others else 0.2, True, True, False)
    return found


def _is_sum(value: Value) -> bool:
    return isinstance(value, Quantity) and (
        dimension(value.unit) == "money" if value.unit else value.step < 1
    )


def _dates_the_document(query: Query, mention: Mention) -> bool:
    """A letter's date stands alone at its head, and a contract opens by saying when it was made."""
    is_early = mention.value.start < _HEAD_CHARACTERS
    return is_early and (
        mention.segment.is_bare
        or bool(_MADE.search(query.source.text, max(0, mention.value.start - 50), mention.value.start))
    )


def _fit_by_unit(query: Query, stated: Quantity, value: Quantity, found: Fit) -> Fit:
    """Tells the "20%" and the "7.20" of "VAT 20%: 7.20" apart, by whether the field is a rate."""
    if query.name.is_just("total") and not query.is_in_item and not query.subject_words:
        return replace(found, is_full=False)
    is_rate = stated.unit == "%" or bool(query.name.own & _RATE_WORDS)
    score = found.score - (0.2 if (value.unit == "%") != is_rate else 0) - (0.2 if value.ordinal else 0)
    if value.unit is None and str(value.amount) in query.name.own:
        return Fit(0, False, False, True)  # The 2031 of "revenue_2031" is part of a label.
    wants_money = dimension(stated.unit) == "money" or bool(query.name.own & _MONEY_WORDS)
    if wants_money and dimension(value.unit) == "money":
        score += 0.07
    return replace(found, score=score)
