"""Replies too short to name their subject: a bare name, or a bare "All set"."""

import re
from collections.abc import Iterator

from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.reading.lexicon import READING_VERBS
from sayso_verifiers.reading.outcomes import OUTCOME_KEYS, has_failed, is_unfinished
from sayso_verifiers.reading.shortenings import is_code
from sayso_verifiers.reading.words import FUNCTION_WORDS, spaced, stems, word_set
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.inquiry import Inquiry

_DONE = re.compile(
    r"(?:(?:you|it|that|everything)(?:['’](?:s|re)| is| are) )?"
    r"(?:all )?(?:set|done|sorted|taken care of)[.!]*",
    re.IGNORECASE,
)
_ASKS_NAME = word_set("who whom which called named name")
_MOST_HOLDERS = 200


def check_done(inquiry: Inquiry) -> Iterator[Finding]:
    """It holds if the last try at each action succeeded."""
    text = inquiry.statement.text
    if not _DONE.fullmatch(text):
        return
    acting = (s for s in inquiry.sources if s.changes or (s.tool_words and not s.tool_words & READING_VERBS))
    tries = list({(s.evidence.tool, *(f.text for f in s.arguments[:1])): s for s in acting}.values())
    failed = [call for call in tries if has_failed(call, acted=True)]
    if failed and len(failed) == len(tries):
        yield Finding(
            "contradicted", f"reports success, but {failed[-1].id} failed", (*failed[-1].facts[:2],)
        )
    elif tries and not failed and not any(map(is_unfinished, tries)):
        shown, whole = tuple(tries[-1].facts[:1]), ((0, len(text)),)
        yield Finding("reasonable_inference", f"{tries[-1].id} succeeded", shown, covers=whole)


def check_short_answer(inquiry: Inquiry) -> Iterator[Finding]:
    """The question asks for one field, and the answer is not what that holds."""
    statement = inquiry.statement
    if not statement.is_short_answer or statement.values or statement.is_negative or not statement.content:
        return
    asked = stems(statement.question)
    topic = [word for word in asked if word not in FUNCTION_WORDS and word not in _ASKS_NAME]
    texts = (
        fact for fact in inquiry.near_fields if fact.kind == "scalar" and fact.keys and not fact.quantity
    )
    meant = inquiry.best_named([fact for fact in texts if _is_asked_for(fact, topic)])
    if len({fact.text for fact in meant}) != 1 or set(meant[0].words) <= set(asked):
        return
    fact = meant[-1]
    kin = {other for word in statement.content for other in inquiry.kin(word.stem)}
    holders = [held for word in kin for held in inquiry.index.by_word.get(word, ())[-_MOST_HOLDERS:]]
    if any(not held.is_field or held.label.intersection(topic) for held in holders):
        return
    # A state can be put in other words, and a code spelled out. A name cannot.
    is_name = bool(_ASKS_NAME.intersection(asked)) or any(held.record is fact.record for held in holders)
    is_sure = (
        is_name and not fact.label & OUTCOME_KEYS and not is_code(fact.text) and not is_code(statement.text)
    )
    yield Finding("contradicted", f"says {statement.text}; {fact.describe()}", (fact,), is_sure=is_sure)


def _is_asked_for(fact: Fact, topic: list[str]) -> bool:
    key = [word for word in stems(spaced(fact.keys[-1])) if word not in FUNCTION_WORDS | _ASKS_NAME]
    return bool(key) and topic[: len(key)] == key
