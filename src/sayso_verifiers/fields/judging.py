"""Sends a query to the rules for its sort of value."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sayso_verifiers.fields.booleans import judge_boolean, judge_nothing
from sayso_verifiers.fields.items import item_regions
from sayso_verifiers.fields.labels import fit
from sayso_verifiers.fields.names import read_name
from sayso_verifiers.fields.query import Finding, Query, combine
from sayso_verifiers.fields.strings import find_string, judge_string
from sayso_verifiers.fields.typed import judge_typed, stated_values
from sayso_verifiers.values import Date, Identifier, Quantity

_MAX_DEPTH = 16
_MAX_ITEM_MEMBERS = 64


def judge(query: Query, target: str, item: Mapping[str, Any], depth: int = 0) -> Finding:
    """What the rules find for the value at `target`. `item` holds the other members of its line item."""
    value = query.value
    if value is None or value in ("", [], {}, ()):
        return judge_nothing(query)
    if isinstance(value, Mapping | list | tuple):
        return _judge_members(query, target, item, depth) if depth < _MAX_DEPTH else Finding("ambiguous")
    if target.endswith("]") and query.value_type != "enum":
        query = replace(query, value_type="member")
    regions = item_regions(query, item) if item else ()
    return (
        _judge_in_item(query, replace(query, regions=regions, is_in_item=True), item)
        if regions
        else _judge_scalar(query)
    )


def _judge_members(query: Query, target: str, item: Mapping[str, Any], depth: int) -> Finding:
    members: list[tuple[str, Any, Mapping[str, Any]]]
    if isinstance(query.value, Mapping):
        is_item = target.endswith("]") or any(type(each) in (int, float) for each in query.value.values())
        siblings = list(query.value.items())[:_MAX_ITEM_MEMBERS] if is_item else []
        members = [
            (f"{target}.{key}", member, {other: each for other, each in siblings if other != key} or item)
            for key, member in query.value.items()
            if member is not None
        ]
    else:
        members = [(f"{target}[{index}]", member, item) for index, member in enumerate(query.value)]
    parts = []
    for path, member, others in members:
        part = replace(query, name=read_name(path), value=member, value_type=None)
        parts.append((part, judge(part, path, others, depth + 1)))
    places = [finding.places[0] for _, finding in parts if finding.places]
    result = combine([finding.result for _, finding in parts]) if parts else "ambiguous"
    return Finding(result, places, parts=parts)


def _judge_scalar(query: Query) -> Finding:
    if isinstance(query.value, bool):
        return judge_boolean(query)
    stated = stated_values(query)
    if not stated:
        return _unnamed(query, judge_string(query))
    finding = judge_typed(query, stated)
    # The source may print the very same characters in a way that is not read as a value.
    is_written = isinstance(query.value, str) and not isinstance(stated[0], Quantity)
    is_number_in_code = type(query.value) is int and query.name.has("number", "postcode", "phone")
    if not finding.places and (is_written or is_number_in_code):
        as_text = judge_string(replace(query, value=str(query.value)))
        if as_text.places and (as_text.result == "supported" or isinstance(stated[0], Date | Identifier)):
            return _unnamed(query, as_text)
    return _unnamed(query, finding)


def _unnamed(query: Query, finding: Finding) -> Finding:
    """Without a name, all that can be asked is whether the value is there."""
    if query.name.terms or finding.result == "ambiguous":
        return finding
    return replace(finding, result="supported" if finding.places else "not-addressed")


def _judge_in_item(whole: Query, query: Query, item: Mapping[str, Any]) -> Finding:
    finding = _judge_scalar(query)
    if finding.result in ("supported", "ambiguous") or isinstance(query.value, bool):
        return finding
    if finding.places:
        if finding.result != "contradicted" and _is_unclaimed(query, finding, item):
            return replace(finding, result="supported")
        return finding
    elsewhere = _judge_scalar(whole)
    if finding.result == "contradicted":
        return replace(finding, places=elsewhere.places)
    if not elsewhere.places:
        has_own = finding.rivals or isinstance(query.value, str)
        return replace(finding, result="contradicted" if has_own and len(item) > 1 else finding.result)
    if elsewhere.result == "supported" and not elsewhere.rivals and not _is_row(query, elsewhere):
        return elsewhere  # Said once for all items, like a currency.
    is_same_sentence = any(
        query.source.index_at(start) == query.source.index_at(elsewhere.places[0][0])
        for start, _ in query.regions
    )
    return replace(
        elsewhere, result="ambiguous" if is_same_sentence and not finding.rivals else "contradicted"
    )


def _is_row(query: Query, finding: Finding) -> bool:
    return bool(query.source.segment_at(finding.places[0][0]).columns)


def _is_unclaimed(query: Query, finding: Finding, item: Mapping[str, Any]) -> bool:
    """Whether a value on the item's line, with no label of its own, can only be this member."""
    source = query.source
    if isinstance(query.value, str):
        return bool(find_string(query, query.value)) or bool(stated_values(query))
    mentions = query.within(source.mentions)
    for mention in mentions:
        if mention.span in finding.places and isinstance(value := mention.value, Quantity):
            if any(
                fit(read_name(key), mention.label).is_full and other != query.value
                for key, other in item.items()
            ):
                continue
            numbers = [each.value for each in mentions if each.segment is mention.segment]
            if _suits(query, value, [each for each in numbers if isinstance(each, Quantity)]):
                return True
    return False


def _suits(query: Query, value: Quantity, numbers: list[Quantity]) -> bool:
    """A count is no sum of money, and of two sums the unit price comes before the line's amount."""
    sums = [each for each in numbers if each.step < 1 or each.unit]
    if query.name.has("quantity"):
        return value not in sums or (len(sums) == len(numbers) > 2 and value is numbers[-3])
    if query.name.has("unit_price") and sums:
        return value is sums[-2:][0]
    if query.name.has("line_total", "total") or query.name.own == {"amount"}:
        return value is numbers[-1]
    return not (query.name.has("price") and sums) or value in sums
