"""The words of a claim that may name the field of one of its values."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from sayso_verifiers.reading.statement import Statement
from sayso_verifiers.reading.words import FUNCTION_WORDS, stems, word_set
from sayso_verifiers.rules.mentions import Mention, is_heading_of
from sayso_verifiers.values import Quantity

_DIRECTIONS = ("from", "to", "until")
_EXCLUDING = word_set("before after without excluding except")
_SENDING = word_set("send pay give transfer owe lend wire")
_IN = re.compile(r"(?: [a-z]+)? (?:(?:in|on|for|during) |\()")
_WAS = re.compile(r"(?::| at| was| is|['’]s) ")
_SPELLED_OUT = re.compile(r"(?<= )(?:[A-Z][\w.'’-]{0,30}[ /]){1,4}\($")


def naming_words(
    statement: Statement, mentions: Sequence[Mention], mention: Mention | None
) -> Iterator[tuple[str, float]]:
    """Each word with a weight for how near it stands. With no mention, all weigh the same."""
    around = [*statement.claim.headings[-2:], statement.question if statement.is_short_answer else ""]
    yield from ((word, 0.5) for text in around for word in stems(text) if word not in FUNCTION_WORDS)
    if mention is None:
        yield from ((word.stem, 1.0) for word in statement.content)
        yield from ((word, 1.0) for word in _DIRECTIONS if word in statement.stems)
        return
    segment = statement.segment(mention.start)
    before = [word for word in reversed(statement.content) if word.end <= mention.start]
    after = [word for word in statement.content if word.start >= mention.end]
    excluded = {second.start for first, second in pairwise(statement.words) if first.stem in _EXCLUDING}
    for side in (before, after):
        for distance, word in enumerate(side):
            if word.start not in excluded:
                is_beside = statement.segment(word.start) == segment or word.start < statement.label_end
                yield word.stem, (1.0 if is_beside else 0.25) / (1 + 0.2 * distance)
    # A date or a unit can itself be a key: "opens at 9 on Monday", "4 stars".
    beside = [other for other in mentions if other.value and statement.segment(other.start) == segment]
    headings = [
        o
        for o in beside
        if o.start != mention.start and any(is_heading_of(o, f) for f in islice(o.facts, 20))
    ]
    own = [other for other in headings if _is_attached(statement.text, mention, other)]
    for other in beside:
        if other in headings:
            yield from ((word, 0.3 if own and other not in own else 0.8) for word in stems(other.text))
        else:
            yield from ((w, 0.8) for w in stems(other.text) if w.isalpha() and w not in FUNCTION_WORDS)
    if direction := _direction(statement, mentions, mention):
        yield direction, 1.0


def _is_attached(text: str, mention: Mention, heading: Mention) -> bool:
    """As each month is in "from $8 in April to $6 in May"."""
    return bool(
        _IN.fullmatch(text, mention.end, heading.start) or _WAS.fullmatch(text, heading.end, mention.start)
    )


def _direction(statement: Statement, mentions: Sequence[Mention], mention: Mention) -> str | None:
    """In "A to B", A is where something starts and B is where it ends."""
    if isinstance(mention.value, Quantity):
        return None
    # The PHX of "to Phoenix (PHX)" stands where its name does.
    name = _SPELLED_OUT.search(statement.text, max(mention.start - 60, 0), mention.start)
    before = statement.word_before(name.start() if name else mention.start)
    after = statement.words_after(mention.end)[:2]
    if before and before.stem in _DIRECTIONS:
        return before.stem
    if before and before.stem in _SENDING:
        return "to"
    if len(after) < 2:
        return None
    is_sender = after[0].stem in _SENDING and after[1].stem != "by"
    is_start = after[0].stem == "to" and any(other.start == after[1].start for other in mentions)
    return "from" if is_sender or is_start else None
