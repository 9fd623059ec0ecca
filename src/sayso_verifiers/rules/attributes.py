"""Claims that give a text field another content: its opposite, or a name that it does not hold."""

import re
from collections.abc import Iterator

from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.reading.shortenings import abbreviates, is_code
from sayso_verifiers.reading.weekdays import days_of_key
from sayso_verifiers.reading.words import FUNCTION_WORDS, NEGATIONS, spaced, stems, word_set
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.glosses import NAME, glosses
from sayso_verifiers.rules.inquiry import Inquiry

# A field that holds a word of one part of a line does not hold a word of another.
_CONTRASTS = [
    [word_set(side) for side in line.split("/")]
    for line in """approved accepted granted / rejected denied declined refused / pending
    passed succeeded successful / failed failure
    high / medium moderate / low
    fixed / variable
    online / offline
    active / inactive suspended expired terminated
    open / closed
    paid / unpaid overdue
    healthy / unhealthy degraded
    confirmed / cancelled canceled
    complete completed finished / pending queued
    running / stopped crashed
    valid / invalid expired revoked
    locked / unlocked
    public / private
    positive / negative
    bronze / silver / gold / platinum / regular
    monthly / annual annually yearly / weekly""".splitlines()
]
_CONTRASTED = frozenset[str]().union(*(side for sides in _CONTRASTS for side in sides))
_UNSETTLING = NEGATIONS | word_set(
    "will would can could may might should must be if until before when once previously"
)
_KINDS = word_set("plan tier tariff level team department class category package")
_FILLS_AFTER = re.compile(rf"(?: (?:of|for|on) [^,;]{{1,40}}?)?(?: is| was|:| by) (?:the )?({NAME})")
_FILLS_BEFORE = re.compile(rf"({NAME}) (?:is|was) (?:the|your) $")
_NAMES_KIND = re.compile(rf"\b(?:the|a|an) ({NAME}) $")
_PLACE = re.compile(rf"\b(?:in|at|for) ({NAME})")
_ASKED_NAME = re.compile(r"^[A-Z][a-z]+(?: [A-Z][a-z]+){0,2}$|(?<=')[A-Z][a-z]+(?: [A-Z][a-z]+){0,2}(?=')")


def check_attributes(inquiry: Inquiry) -> Iterator[Finding]:
    if inquiry.statement.is_negative or inquiry.is_proposal:
        return
    texts = [fact for fact in inquiry.near_fields if fact.kind == "scalar" and fact.keys and not fact.values]
    # "Closed" under "Sunday" says nothing of the other days.
    texts = [fact for fact in texts if not any(map(days_of_key, fact.keys))]
    yield from _opposites(inquiry, texts)
    yield from _other_names(inquiry, texts)
    yield from _other_subject(inquiry)


def _opposites(inquiry: Inquiry, texts: list[Fact]) -> Iterator[Finding]:
    statement = inquiry.statement
    for word in statement.content:
        if word.stem not in _CONTRASTED or word.stem in inquiry.index.field_words:
            continue
        if word.stem in inquiry.index.by_label or word.stem in inquiry.index.tool_words:
            continue
        if any(other.stem in _UNSETTLING for other in statement.clause(word.start)):
            continue
        lines = [sides for sides in _CONTRASTS if any(word.stem in side for side in sides)]
        opposed = {other for sides in lines for side in sides if word.stem not in side for other in side}
        alike = {other for sides in lines for side in sides if word.stem in side for other in side}
        held = inquiry.best_named([f for f in texts if len(f.words) == 1 and f.words[0] in opposed | alike])
        if held and all(fact.words[0] in opposed and fact.words[0] not in statement.stems for fact in held):
            strange = inquiry.strange_words(word.start, frozenset([word.stem]))
            is_named = inquiry.field_fit(held[-1]) > 0 or inquiry.record_fit(held[-1]) > 0
            # A policy speaks of things in general, and not of how the user's own record stands.
            is_own = any(other.stem in ("you", "your") for other in statement.clause(word.start))
            is_said = any(
                not f.is_field
                and inquiry.is_current(f)
                and not (is_own and f.source.evidence.kind == "system")
                for f in inquiry.index.by_word.get(word.stem, ())
            )
            if is_named and len(strange) <= 1:
                detail = f"says {statement.text[word.start : word.end]}; {held[-1].describe()}"
                yield Finding("contradicted", detail, (held[-1],), is_sure=not is_said and not strange)


def _other_names(inquiry: Inquiry, texts: list[Fact]) -> Iterator[Finding]:
    """A name given as the content of a field, as in "the buyer is Tavik", that the field does not hold."""
    text = inquiry.statement.text
    for word in inquiry.statement.content:
        if word.stem not in inquiry.index.by_label:
            continue
        filler = _FILLS_AFTER.match(text, word.end) or _FILLS_BEFORE.search(
            text, max(word.start - 80, 0), word.start
        )
        if not filler and word.stem in _KINDS:
            filler = _NAMES_KIND.search(text, max(word.start - 80, 0), word.start)
        if not filler or inquiry.is_supposed(word.start):
            continue
        name = filler[1].rstrip(".")
        said = set(stems(name)) - FUNCTION_WORDS
        fields = [fact for fact in texts if _key_words(fact) == [word.stem]]
        holders = (fact for part in said for fact in inquiry.index.by_word.get(part, ())[-200:])
        if not said or not fields or any(not f.is_field or word.stem in f.label for f in holders):
            continue
        meant = inquiry.best_named(fields)
        fact = meant[-1]
        is_name = fact.text[0].isupper() and not is_code(fact.text) and not abbreviates(name, fact.text)
        is_like = len(said) > 1 or len(fact.words) == 1 or said <= inquiry.index.field_words
        is_typed = any(m.value and filler.start(1) <= m.start < filler.end(1) for m in inquiry.mentions)
        if is_name and is_like and not is_typed and len({other.text for other in meant}) == 1:
            is_plain = not inquiry.strange_words(word.start, frozenset(said))
            yield Finding("contradicted", f"says {name}; {fact.describe()}", (fact,), is_sure=is_plain)


def _key_words(fact: Fact) -> list[str]:
    return [word for word in stems(spaced(fact.keys[-1])) if word not in FUNCTION_WORDS and word != "name"]


def _other_subject(inquiry: Inquiry) -> Iterator[Finding]:
    """A result's figure, said of a name that the evidence lacks in place of the one that was asked about."""
    statement = inquiry.statement
    for place in _PLACE.finditer(statement.text):
        words = [word for word in statement.content if place.start(1) <= word.start < place.end(1)]
        if not words or any(inquiry.kin(word.stem) for word in words):
            continue
        if any(words[0] in gloss.words for gloss in glosses(inquiry)):
            continue
        calls = [fact.source for m in inquiry.mentions if m.value for fact in m.facts if fact.is_field]
        for argument in (argument for call in dict.fromkeys(calls) for argument in call.arguments):
            asked = _ASKED_NAME.search(argument.text)
            if asked and statement.stems.isdisjoint(stems(asked[0])):
                detail = f"speaks of {place[1].rstrip('.')}; {argument.source.id} asked about {asked[0]}"
                yield Finding("unsupported", detail, is_sure=len(argument.source.arguments) == 1)
                return
