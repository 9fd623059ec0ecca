"""The two sides of one record, such as its "depart" and "arrive", or its "home" and "away"."""

import re

from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.mentions import Mention

# "The 7:50 to Sorvig" and "3 goals against Tarrow" name the far side.
_FAR_SIDE = re.compile(r"(?<!\bin )(?<!\bgets )\b(?:to|from|for|against|past|towards?|than|by) (?:the )?$")
_GIVING_UP = re.compile(r"\b(?:conced|allow|let in|lost|beat|defeat|trail)")


def is_other_side(inquiry: Inquiry, mention: Mention, held: Fact, rival: Fact) -> bool:
    """Whether the one name beside a value is of the rival's side, and the value is of the other."""
    own, other = held.label - rival.label, rival.label - held.label
    if not (mention.value and rival.record is held.record and held.label & rival.label and own and other):
        return False
    statement = inquiry.statement
    names = [
        (name, fact)
        for name in inquiry.mentions
        if name.value is None and statement.segment(name.start) == statement.segment(mention.start)
        for fact in name.facts
        if fact.record is held.record and fact.label & (own | other)
    ]
    if len(names) != 1 or _GIVING_UP.search(statement.text):
        return False
    [(name, fact)] = names
    return not fact.label & own and not _FAR_SIDE.search(statement.text, 0, name.start)
