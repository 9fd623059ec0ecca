"""Claims about who won, against the scores of the two sides."""

import re
from collections.abc import Iterator

from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.reading.words import word_set
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.mentions import Mention

_RESULT = re.compile(
    r" (?:(?:has|have|had) )?(?:(?P<lost>lost(?: to| against)?|(?:was|were) (?:beaten|defeated)(?: by)?)"
    r"|(?P<won>beat(?:s|en)?|defeat(?:s|ed)|outscored|won(?: against| over)?)"
    r"|(?P<level>(?:drew|tied)(?: with| against)?))\b"
)
_SIGNS = {"won": 1, "lost": -1, "level": 0}
_SCORES = word_set("score goals points runs votes sets")
_DECIDERS = word_set("winner penalties shootout aggregate")


def check_contest(inquiry: Inquiry) -> Iterator[Finding]:
    statement = inquiry.statement
    result = _RESULT.search(statement.text)
    if result is None or statement.is_negative or inquiry.is_supposed(result.start()):
        return
    subject = next((m for m in inquiry.mentions if m.end == result.start() and not m.value), None)
    if subject is None or not _DECIDERS.isdisjoint(inquiry.index.by_label):
        return
    rival = next((m for m in inquiry.mentions if m.start == result.end() + 1 and not m.value), None)
    # "Lost three players" and "won the toss" are about something else.
    if rival is None and not re.match(
        r"[.!,]|$| \d+ ?[-–] ?\d| the (?:match|game)", statement.text[result.end() :]
    ):
        return
    pairs = list(_scores(inquiry, subject, rival))
    if len(pairs) == 1 and (own := pairs[0][0]).quantity and (other := pairs[0][1]).quantity:
        holds = own.quantity.amount.compare(other.quantity.amount) == _SIGNS[result.lastgroup or ""]
        detail = f"{own.describe()} and {other.text} at {other.locator}"
        if holds:
            yield Finding("reasonable_inference", detail, (own, other), word_set(result[0]))
        else:
            yield Finding("contradicted", f"says {subject.text}{result[0]}; {detail}", (own, other))


def _scores(inquiry: Inquiry, subject: Mention, rival: Mention | None) -> Iterator[tuple[Fact, Fact]]:
    """The subject's score and its rival's: under keys that share a word with each name's, or in two rows."""
    scores = [fact for fact in inquiry.near_fields if fact.quantity and fact.label & _SCORES]
    for name in (fact for fact in subject.facts if fact.is_field and inquiry.is_current(fact)):
        beside = [fact for fact in scores if fact.record is name.record]
        if len(beside) == 2 and (rival is None or any(f.record is name.record for f in rival.facts)):
            for own, other in (beside, beside[::-1]):
                if name.label & (own.label - other.label):
                    yield own, other
        elif len(beside) == 1:
            rows = [f for f in scores if f.record.parent is name.record.parent and f.keys == beside[0].keys]
            others = [fact for fact in rows if fact is not beside[0]]
            if len(others) == 1 and (rival is None or any(f.record is others[0].record for f in rival.facts)):
                yield beside[0], others[0]
