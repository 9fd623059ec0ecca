"""Claims that say "always", "all" or "certainly" where the evidence says "usually", "some" or "may"."""

import re
from collections.abc import Iterator

from sayso_verifiers.reading.lexicon import CARRIERS
from sayso_verifiers.reading.words import word_set
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.inquiry import Inquiry

# The top of each scale, and what lies below it.
_SCALES = [
    (re.compile(rf"\b(?:{top})\b", re.IGNORECASE), re.compile(rf"\b(?:{lower})\b"))
    for top, lower in (
        (
            "always|invariably|every time|without (?:fail|exception)",
            "(?i:usually|often|sometimes|generally|typically|normally|mostly|frequently|occasionally"
            "|tends? to|in (?:most|some|many) cases)",
        ),
        ("never", "(?i:rarely|seldom|hardly ever)"),
        (
            r"(?<!at )(?<!in )(?<!after )all(?! of us)|every(?:one|body)?",
            "(?<!the )(?<!at )(?i:most|some|many|several|a few|a majority)",
        ),
        (
            "definitely|certainly|undoubtedly|guaranteed|(?:sure|certain|bound) to|for (?:sure|certain)",
            "may|might|could|(?i:probably|likely|possibly|perhaps|chance|expected|should)",
        ),
    )
]
_SOFTENED = re.compile(r"\b(?:not|almost|nearly|virtually)\b|n['’]t\b", re.IGNORECASE)
_SHARED = 0.65
_NEAREST = 3


def check_strength(inquiry: Inquiry) -> Iterator[Finding]:
    statement = inquiry.statement
    for top, lower in _SCALES:
        strong = top.search(statement.text)
        if not strong or lower.search(statement.text) or _SOFTENED.search(statement.text, 0, strong.start()):
            continue
        said = {word.stem for word in statement.content} - CARRIERS - word_set(strong[0])
        notes = [fact for fact in inquiry.near_fields if len(fact.words) > 2]
        shared = {
            fact: sum(not set(fact.words).isdisjoint(inquiry.kin(word)) for word in said)
            for fact in (*inquiry.near_sentences[:_NEAREST], *notes)
        }
        close = [fact for fact in shared if shared[fact] >= max(_SHARED * len(said), 2)]
        if statement.denied or not close or any(top.search(fact.text) for fact in close):
            continue
        fact = max(close, key=shared.__getitem__)
        if weak := lower.search(fact.text):
            detail = f'says "{strong[0]}"; {fact.source.id} says only "{weak[0]}"'
            # In a long sentence the weaker word may belong to something else.
            is_sure = len(fact.words) <= 2 * len(statement.words) + 4
            yield Finding("overstated", detail, (fact,), is_sure=is_sure)
