"""Claims that there is none of something which a field counts or measures."""

import re
from collections.abc import Iterator

from sayso_verifiers.reading.words import NEGATIONS, spaced, stem, stems, word_set
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.inquiry import Inquiry

_NONE_OF = re.compile(r"\b[Nn]o ([a-z]{3,30})(?=[.,;!]|$| (?:is|are|was|were|on|in|for|yet|left)\b)")
_MEASURING = word_set("count total num number amount cm mm kg usd eur")


def check_zeros(inquiry: Inquiry) -> Iterator[Finding]:
    none = _NONE_OF.search(inquiry.statement.text)
    if none is None or inquiry.statement.denied or inquiry.is_supposed(none.start()):
        return
    noun = stem(none[1])
    fields = [
        fact
        for fact in inquiry.near_fields
        if fact.quantity and fact.keys and set(stems(spaced(fact.keys[-1]))) - _MEASURING == {noun}
    ]
    meant = inquiry.best_named(fields)
    outcomes = {fact.quantity.amount == 0 for fact in meant if fact.quantity}
    if outcomes == {True}:
        yield Finding("reasonable_inference", meant[-1].describe(), (meant[-1],), NEGATIONS | {noun})
    elif outcomes == {False}:
        is_plain = not inquiry.strange_words() and (len(fields) == 1 or len(meant) < len(fields))
        is_plain &= not inquiry.statement.stems & word_set("will would")
        yield Finding(
            "contradicted", f"says {none[0]}; {meant[-1].describe()}", (meant[-1],), is_sure=is_plain
        )
