"""Fields whose value is a name, a code, an address or one of a set of words."""

import re
from itertools import islice

from sayso.text.words import stem
from sayso_verifiers.fields import concepts
from sayso_verifiers.fields.entries import fitting_entries
from sayso_verifiers.fields.labels import Fit, fit, words_of
from sayso_verifiers.fields.layout import Span
from sayso_verifiers.fields.query import Finding, Query, Result, best_first
from sayso_verifiers.fields.roles import judge_role
from sayso_verifiers.fields.spelling import folded_words
from sayso_verifiers.values import Quantity, convert, dimension, read_values, unit_of_name

_MAX_PLACES = 500
_DENIED_BEFORE = re.compile(
    r"(?i)(?:\b(?:no|not|non|never|without|except|excluding|free (?:from|of)|neither|nor)|n't)"
    r"(?:[ -](?:yet|been|be|contain|include|have|any|a|an|in|by|accept|\w+,|\w+ or)){0,4}[ -]\Z"
)
_DENIED_AFTER = re.compile(r"(?i)[- ]free\b| (?:is|are|was|were) not\b")
_CODE_GOES_ON = re.compile(r"[-/][A-Z0-9]")
_CODE_BEGAN = re.compile(r"[A-Za-z0-9][-/]")
_OTHER_NAME_BETWEEN = re.compile(r"\b[A-Z][a-z]+\b.*(?:,|\b(?:and|to|for|with|by|from|at)\b)", re.S)


def find_string(query: Query, value: str) -> list[Span]:
    """Where the string stands as whole words, and not as a piece of a longer code or double name."""
    text, words = query.source.text, folded_words(value)
    is_code = " " not in value.strip()
    places = (
        (start, end)
        for start, end in query.source.spelling.find(words)
        if query.covers(start)
        and not (is_code and _CODE_GOES_ON.match(text, end))
        and not (is_code and start > 1 and not value.isdigit() and _CODE_BEGAN.match(text, start - 2))
    )
    return list(islice(places, _MAX_PLACES))


def judge_string(query: Query) -> Finding:
    """A string is supported where it stands under the field's name, or where its role puts it."""
    if stem("currency") in query.name.own and (finding := _judge_currency(query)):
        return finding
    found = find_string(query, query.value)
    denied = {place for place in found if _is_denied(query, place)}
    fits = [(place, fit(query.name, query.source.label_at(place), query.subject_words)) for place in found]
    affirmed = [each for each in fits if each[0] not in denied]
    entries = fitting_entries(query)
    holders = [
        place
        for place, _ in affirmed
        if any(start <= place[0] < end for (start, end), _ in entries[:_MAX_PLACES])
    ]
    places = list(dict.fromkeys(holders + best_first(affirmed) + found))
    rivals = [span for span, _ in entries]
    if holders:
        return Finding("supported" if _is_right_part(query, holders, rivals) else "contradicted", places)
    if denied and not affirmed:
        return Finding("contradicted" if entries or any(each.is_full for _, each in fits) else "open", places)
    return Finding(_without_entry(query, affirmed, entries), places, rivals)


def _without_entry(query: Query, fits: list[tuple[Span, Fit]], entries: list[tuple[Span, Fit]]) -> Result:
    entry_score = max((found.score for _, found in entries), default=None)
    role = judge_role(
        query, [place for place, found in fits if not found.is_other or query.name.has("law", "party")]
    )
    is_plain_entry = entry_score is not None and (entry_score > 0.7 or bool(query.name.needed))
    if role and (
        not is_plain_entry
        or query.name.has("party")
        or (role == "supported" and query.name.has("law"))
        or not query.name.needed
    ):
        return role
    named = [found.score for place, found in fits if found.is_full and _is_tied(query, place)]
    if named and max(named) >= (entry_score or 0) - 0.05:
        return "supported"
    is_choice = query.value_type == "enum"
    if entries and role is None:
        is_terse = all(len(query.source.text[slice(*span)].split()) <= 2 for span, _ in entries[:20])
        return "open" if (is_choice and not is_terse) or (fits and not is_plain_entry) else "contradicted"
    if any(not found.is_other for _, found in fits) or is_choice:
        return "open"
    return "contradicted" if is_plain_entry else "not-addressed"


def _is_denied(query: Query, place: Span) -> bool:
    text = query.source.text
    if query.value[:1].isdigit():
        return False  # "No 12" is a number.
    before = _DENIED_BEFORE.search(text, max(0, place[0] - 60), place[0])
    is_number_label = before is not None and before[0].lower() == "no " and any(map(str.isdigit, query.value))
    return bool((before and not is_number_label) or _DENIED_AFTER.match(text, place[1]))


def _is_tied(query: Query, place: Span) -> bool:
    """Whether the field's word is next to the value, with no other name between them."""
    text = query.source.text
    segment = query.source.segment_at(place[0])
    label = query.source.label_at(place)
    if label.is_explicit or query.value_type in ("enum", "member"):
        return True
    lead = text[max(segment.start, place[0] - 80) : place[0]]
    wanted = {word for term in query.name.needed or query.name.terms for word in term.words}
    wanted |= query.name.vocabulary - concepts.KIND_WORDS
    pieces = lead.split()
    for count, piece in enumerate(reversed(pieces[-6:])):
        if wanted.intersection(words_of(piece)) - {"to", "by", "of", "in", "at", "a"} or (
            count == 0 and piece.lower() in wanted
        ):
            return not _OTHER_NAME_BETWEEN.search(" ".join(pieces[len(pieces) - count :]))
    after = re.match(r"[.,]?\s?(?:\(|is |as |, )[^,.;()]{0,30}", text[place[1] : place[1] + 40])
    return bool(after and wanted.intersection(words_of(after[0])) - {"to", "by", "of", "in", "at", "a"})


def _is_right_part(query: Query, holders: list[Span], entries: list[Span]) -> bool:
    """In "Name: Ann Lee" the first name is not "Lee"."""
    if not query.name.has("forename", "surname"):
        return True
    text = query.source.text
    for start, end in entries:
        whole = text[start:end].strip(' ."')
        parts = folded_words(" ".join(reversed(whole.split(",", 1))))
        value = folded_words(query.value)
        is_right = value[-1] == parts[-1] if query.name.has("surname") else value[-1] != parts[-1]
        if any(start <= place[0] < end for place in holders) and (
            is_right or value == parts or len(parts) > 4
        ):
            return True
    return False


def _judge_currency(query: Query) -> Finding | None:
    """A currency is shown by the signs on the amounts."""
    priced = read_values(f"1 {query.value[:30]}")
    stated = priced[0].unit if priced and isinstance(priced[0], Quantity) else unit_of_name(query.value)
    if dimension(stated) != "money" or fitting_entries(query):
        return None
    sums = [
        (mention.span, mention.value)
        for mention in query.source.mentions
        if isinstance(mention.value, Quantity)
        and dimension(mention.value.unit) == "money"
        and mention.value.unit != "cent"
        and query.covers(mention.value.start)
    ]
    places = [span for span, value in sums if convert(value.amount, value.unit, stated) is not None]
    named = find_string(query, query.value)
    if not sums:
        return Finding("supported", named) if named else None
    if not places:
        return Finding("ambiguous" if named else "contradicted", named)
    is_bare_dollar = all(value.unit == "$" for _, value in sums) and stated not in ("$", "USD") and not named
    return Finding("ambiguous" if len(places) < len(sums) or is_bare_dollar else "supported", named + places)
