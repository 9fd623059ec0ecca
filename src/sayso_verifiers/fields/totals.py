"""Which amount is the total of a bill, among its subtotals, taxes and payments."""

import re
from collections import defaultdict
from decimal import Decimal
from typing import cast

from sayso.text.words import word_set
from sayso_verifiers.fields import concepts
from sayso_verifiers.fields.source import Mention, Source
from sayso_verifiers.values import Quantity, dimension

_NOT_THE_TOTAL = word_set(
    "sub subtotal excl excluding exclusive exclude ex before tax vat gst hst discount disc saving qty "
    "quantity item count change tender adj adjustment points weight previous deposit tip taxable ht"
)
_FINAL = word_set("grand final rounded rounding round payable net nett")
_OWED = word_set("due balance outstanding")
_PAID = word_set("cash paid tender tendered payment received")
_BY_CARD = word_set("card visa mastercard master amex debit credit")
_CHANGE = word_set("change")
_TAX_TABLE = re.compile(r"(?i)\b(?:tax|vat|gst) (?:summary|analysis|breakdown)")
_TOTALS = [frozenset(phrase) for phrase in concepts.WORDINGS["total"]]
_TOTAL = word_set("total")
_REACH = 6


def total_amounts(source: Source, *, is_owed: bool) -> tuple[set[Decimal], list[Mention]]:
    """The amounts with the best claim to be the total, and every mention that has some claim.

    With `is_owed`, a balance that is still due outranks the total before payments.
    """
    key = f"total {is_owed}"
    if key not in source.derived:
        source.derived[key] = _total_amounts(source, is_owed)
    return cast("tuple[set[Decimal], list[Mention]]", source.derived[key])


def _amount(mention: Mention) -> Decimal:
    return cast("Quantity", mention.value).amount


def _total_amounts(source: Source, is_owed: bool) -> tuple[set[Decimal], list[Mention]]:
    sums = [mention for mention in source.mentions if _could_be_money(mention)]
    if sum(cast("Quantity", mention.value).step < 1 for mention in sums) > 3:
        # Where prices have cents, a bare whole number is a count.
        sums = [
            each
            for each in sums
            if cast("Quantity", each.value).step < 1 or cast("Quantity", each.value).unit
        ]
    table = _TAX_TABLE.search(source.text)
    points: defaultdict[Decimal, float] = defaultdict(float)
    claims = []
    for mention in sums:
        if rank := _rank(mention, is_owed):
            is_in_table = table is not None and mention.value.start > table.start()
            points[_amount(mention)] = max(points[_amount(mention)], rank / 2 if is_in_table else rank)
            claims.append(mention)
    for amount in _settled_amounts(source, sums):
        points[amount] += 2.5
    for amount in {
        abs(_amount(each)) for each in sums if each.label.key & (_PAID | _BY_CARD)
    } & points.keys():
        points[amount] += 0.4
    if len(points) > 1 and not is_owed:
        points.pop(Decimal(0), None)
    best = max(points.values(), default=0)
    return {amount for amount, score in points.items() if score == best}, claims


def _could_be_money(mention: Mention) -> bool:
    value = mention.value
    return isinstance(value, Quantity) and not value.ordinal and dimension(value.unit) in (None, "money")


def _rank(mention: Mention, is_owed: bool) -> float:
    label = mention.label
    words = label.key if label.is_explicit else frozenset(label.near)
    if concepts.PREVIOUS in label.implied or label.key & _NOT_THE_TOTAL:
        return 0
    if not any(words >= phrase for phrase in _TOTALS) or (words & _PAID and not words & _TOTAL):
        return 0
    if words & _PAID or (mention.segment.columns and not mention.segment.is_bare and _is_item_row(mention)):
        return 1
    if words & _OWED:
        return 4 if is_owed else 2.5 if words & _TOTAL else 1.5
    if words & _FINAL:
        return 2 if words & word_set("net") else 3
    others = words - _TOTAL - concepts.KIND_WORDS - concepts.DOCUMENT_WORDS
    return 1.9 if label.is_explicit and any(len(word) > 3 for word in others) else 2


def _is_item_row(mention: Mention) -> bool:
    """Whether "total" is only the header of its column."""
    return _TOTAL.isdisjoint(mention.label.lead)


def _settled_amounts(source: Source, sums: list[Mention]) -> set[Decimal]:
    """Amounts that are followed by a payment and the change from it, even where labels are adrift."""
    if "change" not in source.text.lower():
        return set()
    amounts = [abs(_amount(mention)) for mention in sums]
    settled = set()
    for at, paid in enumerate(amounts):
        for step, change in enumerate(amounts[at + 1 : at + 4], at + 1):
            is_change = bool(sums[step].label.key & _CHANGE)
            is_adrift = change > 0 and paid % 1 == 0 and _follows_change_label(source, sums[step])
            if (
                (is_change or is_adrift)
                and paid > change
                and paid - change in amounts[max(0, at - _REACH) : at]
            ):
                settled.add(paid - change)
    return settled


def _follows_change_label(source: Source, mention: Mention) -> bool:
    start = mention.value.start
    return mention.segment.is_bare and "change" in source.text[max(0, start - 100) : start + 40].lower()
