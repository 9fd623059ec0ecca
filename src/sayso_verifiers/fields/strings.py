"""Whether a source has a name, a code, an address or a currency."""

import re
from itertools import islice

from sayso.text.words import stem
from sayso_verifiers.fields.layout import Span
from sayso_verifiers.fields.query import Query, Result
from sayso_verifiers.fields.spelling import folded_words
from sayso_verifiers.values import Quantity, convert, dimension, read_values, unit_of_name

_MAX_PLACES = 500
_CODE_GOES_ON = re.compile(r"[-/][A-Z0-9]")
_CODE_BEGAN = re.compile(r"[A-Za-z0-9][-/]")
_CHOICE = re.compile(r"[A-Za-z]+(?:_[A-Za-z]+){1,3}")


def find_string(query: Query, value: str) -> list[Span]:
    """Where the string stands as whole words, and not as a piece of a longer code or double name."""
    text, words, spelling = query.source.text, folded_words(value), query.source.spelling
    is_code = " " not in value.strip()
    places = (
        (start, end)
        for start, end in spelling.find(words)
        if query.covers(start)
        and not (is_code and _CODE_GOES_ON.match(text, end))
        and not (is_code and start > 1 and not value.isdigit() and _CODE_BEGAN.match(text, start - 2))
    )
    # "Lee, Ann" is Ann Lee.
    turned = spelling.find([*words[-1:], *words[:-1]]) if 1 < len(words) < 4 else ()
    return list(islice(places, _MAX_PLACES)) or [
        span for span in islice(turned, _MAX_PLACES) if query.covers(span[0]) and "," in text[slice(*span)]
    ]


def is_choice(query: Query) -> bool:
    """Whether the value is one of a schema's own words, such as "full_time", which a source may reword."""
    return isinstance(query.value, str) and (
        query.value_type == "enum" or (not query.is_listed and bool(_CHOICE.fullmatch(query.value)))
    )


def find_currency(query: Query) -> tuple[Result, list[Span]] | None:
    """A currency is shown by the signs on the amounts. `None` if the field is none, or they show nothing."""
    if not isinstance(query.value, str) or query.name.words - {stem("code")} != {stem("currency")}:
        return None
    priced = read_values(f"1 {query.value[:30]}")
    stated = priced[0].unit if priced and isinstance(priced[0], Quantity) else unit_of_name(query.value)
    sums = [
        (mention.span, mention.value)
        for mention in query.within(query.source.mentions)
        if isinstance(mention.value, Quantity)
        and dimension(mention.value.unit) == "money"
        and mention.value.unit != "cent"
    ]
    if dimension(stated) != "money" or not sums:
        return None
    places = [span for span, value in sums if convert(value.amount, value.unit, stated) is not None]
    named = find_string(query, query.value)
    if not places:
        return "open" if named else "contradicted", named
    is_bare_dollar = all(value.unit == "$" for _, value in sums) and stated not in ("$", "USD") and not named
    if is_bare_dollar or (stem("currency") in query.source.segments_with and not named):
        return "ambiguous", places
    return "open" if len(places) < len(sums) else "supported", named + places
