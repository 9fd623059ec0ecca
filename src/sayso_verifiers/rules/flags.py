"""Claims about fields that are true, false or null."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise

from sayso_verifiers.reading.facts import Fact, Record
from sayso_verifiers.reading.lexicon import AUXILIARIES, CHANGING_VERBS
from sayso_verifiers.reading.shortenings import key_stems
from sayso_verifiers.reading.statement import Statement
from sayso_verifiers.reading.words import FUNCTION_WORDS, NEGATIONS, Word, spaced, stem, stems, word_set
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.inquiry import Inquiry

_SWITCHED_ON = word_set(
    "enabled enable active activated allowed available included supported flag status required yes true"
)
_SWITCHED_OFF = word_set("disabled inactive deactivated unavailable lack off false absent excluded")
_STATE_WORDS = word_set("switched turned") | _SWITCHED_ON | _SWITCHED_OFF
_DENYING = NEGATIONS | _SWITCHED_OFF | word_set("rather instead")
_UNKNOWN = re.compile(
    r"\b(?:unknown|unclear|unspecified|information|specified|mentioned|listed|whether)\b", re.IGNORECASE
)
_BARE_KEYS = word_set("success ok error errors result data value")
_PARTICLES = frozenset(("in", "out", "up", "off"))
_MODALS = word_set("can could may might would should must not will")
_POSSESSING = word_set("has have had include with without")
_PAIRS = [
    stems(pair)
    for pair in """public/private open/closed online/offline valid/invalid complete/incomplete visible/hidden
    optional/required optional/mandatory internal/external eligible/ineligible secure/insecure vacant/occupied
    temporary/permanent compatible/incompatible connected/disconnected""".split()  # noqa: SIM905
]
_OPPOSITES = {
    word: [b if a == word else a for a, b in _PAIRS if word in (a, b)] for pair in _PAIRS for word in pair
}
_PREDICATE = re.compile(
    r"(?:\b(?:is|are|was|were|remains?)(?:n['’]t)?|['’]s|:)(?: (?:not|now|still|currently|an?))* $"
)
_ADDRESS = re.compile(r"\d (?:[A-Z][\w.]* ){1,3}$")
_MOST_STRANGE = 3
_REACH = 6
_MOST_KEYS = 50


def check_flags(inquiry: Inquiry) -> Iterator[Finding]:
    """One finding for each flag or null field that the claim names."""
    statement = inquiry.statement
    spoken = _spoken(statement)
    by_key: dict[tuple[str, ...], list[Fact]] = defaultdict(list)
    for fact in inquiry.near_fields:
        if fact.kind in ("flag", "null", "empty") and fact.keys:
            by_key[fact.keys].append(fact)
    openings = cache(_openings)
    found = ((facts, _naming_words(facts[0], spoken, openings(facts[0].record))) for facts in by_key.values())
    spoken_of = [(facts, named) for facts, named in found if {word.stem for word in named} - _BARE_KEYS]
    # Words that fit this many keys pick out none of them.
    for facts, named in spoken_of if len(spoken_of) <= _MOST_KEYS else ():
        if not _is_asserted(inquiry, facts[0], named):
            continue
        meant = inquiry.best_named(facts)
        if len({(fact.kind, fact.truth) for fact in meant}) == 1 and not _has_value(inquiry, meant[-1]):
            finding = _judge(statement, meant[-1], named)
            if finding.verification == "contradicted" and _is_loose(inquiry, meant[-1], named):
                finding = replace(finding, verification="unsupported")
            yield replace(finding, is_sure=finding.supports or not _is_spoken_of(inquiry, named))


def _is_loose(inquiry: Inquiry, fact: Fact, named: list[Word]) -> bool:
    """Whether the claim may only share a word with the key: "street food", for "street" under "parking"."""
    statement = inquiry.statement
    strange = {*inquiry.strange_words()} & {*statement.clause(named[0].start)} - {*named}
    if len(strange) > _MOST_STRANGE:
        return True
    if len(named) > 1 or len(fact.keys) < 2 or key_stems(fact.keys[-2:-1]) & statement.stems:
        return False
    return any(
        word in strange and word.start <= named[0].end + 2 for word in statement.words_after(named[0].end)[:1]
    )


def _is_asserted(inquiry: Inquiry, fact: Fact, named: list[Word]) -> bool:
    """Whether the claim says how the field stands, and not what may be done about it."""
    first, last = min(word.start for word in named), max(word.end for word in named)
    if _is_other_sense(inquiry.statement.text, first, last):
        return False
    if inquiry.is_supposed(first) or any(
        m.start <= first and last <= m.end and " " in m.text for m in inquiry.mentions
    ):
        return False
    clause = inquiry.statement.clause(first)
    before = [word.stem for word in clause if word.start < first][-3:]
    comma = inquiry.statement.text.find(",", last)
    after = [word.stem for word in clause if word.start >= last and not 0 <= comma < word.start][:5]
    changes = CHANGING_VERBS - fact.label | word_set("buy purchase")
    may_be_changed = "be" in after and _MODALS.intersection(after) and changes.intersection(after)
    return not may_be_changed and not word_set("add buy purchase want").intersection(before)


def _is_other_sense(text: str, start: int, end: int) -> bool:
    """ "A lot of" is no parking lot, nor is the end of "12 Mill Street" a street."""
    is_amount = text.startswith(("lot of ", "lots of "), start)
    return is_amount or (text[start:end].istitle() and bool(_ADDRESS.search(text, max(start - 40, 0), start)))


def _spoken(statement: Statement) -> dict[str, Word]:
    """The claim's words by stem, with "take-out" also as "takeout" and "unpaid" also as "paid"."""
    text, spoken = statement.text, {}
    for first, second in pairwise(statement.words):
        spoken[stem(text[first.start : first.end] + text[second.start : second.end])] = first
        if first.stem == stem("automatic"):
            spoken |= dict.fromkeys(
                ("auto", stem(f"auto{second.stem}"), stem(f"auto{second.stem[:3]}")), first
            )
    for word in statement.words:
        if text[word.start : word.end].lower().startswith("un") and word.end - word.start > 5:
            spoken[stem(text[word.start + 2 : word.end])] = word
        if word.stem in _OPPOSITES and _PREDICATE.search(text, max(word.start - 20, 0), word.start):
            spoken |= dict.fromkeys(_OPPOSITES[word.stem], word)
    return spoken | {word.stem: word for word in statement.words}


def _openings(record: Record) -> Counter[tuple[str, ...]]:
    """How many keys begin with each word. A prefix that many share names none of them."""
    return Counter(stems(spaced(key))[:1] for key in {fact.keys[-1] for fact in record.facts if fact.keys})


def _naming_words(fact: Fact, spoken: dict[str, Word], openings: Counter[tuple[str, ...]]) -> list[Word]:
    """The claim's words that name a key, if all of the key's own words are there."""
    parts = spaced(fact.keys[-1]).split()
    if len(parts) > 1 and openings[stems(parts[0])[:1]] > 2:
        parts = parts[1:]
    whole = stem("".join(parts))
    if whole in spoken and whole not in FUNCTION_WORDS:
        return [spoken[whole]]
    names = [name for part in parts for name in stems(part)]
    particle = [name for name in names[-1:] if name in _PARTICLES]
    names = [name for name in names if name not in FUNCTION_WORDS | _SWITCHED_ON] + particle or names
    found = [spoken[name] for name in names if name in spoken]
    is_plain = any(name not in FUNCTION_WORDS for name in names) or len(fact.record.facts) < _REACH
    return found if len(found) == len(names) and is_plain else []


def _has_value(inquiry: Inquiry, fact: Fact) -> bool:
    """Whether the same words also name a filled field of the record, which is then the likelier meaning."""
    if fact.kind == "flag":
        return False
    return any(
        other.kind == "scalar"
        and other.label >= fact.label
        and (other.record is fact.record or inquiry.record_fit(other) >= inquiry.record_fit(fact))
        for other in inquiry.near_fields
    )


def _is_spoken_of(inquiry: Inquiry, named: list[Word]) -> bool:
    """Whether the evidence has the same words in its text too, so that the claim may rest on that."""
    facts = inquiry.index.by_word.get(named[-1].stem, ())
    stated = {word.stem for word in named}
    # A policy speaks of things in general, and not of what one record has.
    said = {word.stem for word in inquiry.statement.clause(named[-1].start)}
    is_held = (said & _POSSESSING or inquiry.statement.label_end) and not said & (
        _MODALS - {"not"} | word_set("only")
    )
    kinds = ("user", "system") if is_held and not inquiry.is_proposal else ("user",)
    is_wish = (
        inquiry.statement.label_end
        and any(f.source.evidence.kind == "user" for f in facts)
        and "current" not in inquiry.heading_words
    )
    return bool(is_wish) or any(
        inquiry.is_current(fact) and fact.source.evidence.kind not in kinds and stated <= set(fact.words)
        for fact in facts
    )


def _judge(statement: Statement, fact: Fact, named: list[Word]) -> Finding:
    explains = frozenset(word.stem for word in named) | _STATE_WORDS | NEGATIONS
    name = spaced(fact.keys[-1])
    affirmed = _is_affirmed(statement, fact, named)
    if fact.kind != "flag":
        if affirmed and not _UNKNOWN.search(statement.text):
            return Finding("unsupported", f"speaks of {name}; {fact.describe()}", (fact,))
        # Among flags a null is "not known"; elsewhere it is "there is none".
        fellows = [
            other for other in fact.record.facts if other.keys[:-1] == fact.keys[:-1] and other.kind != "null"
        ]
        is_unknown_flag = (
            fact.kind == "null" and 2 * sum(other.kind == "flag" for other in fellows) >= len(fellows) > 0
        )
        if is_unknown_flag and not _UNKNOWN.search(statement.text):
            return Finding("unsupported", f"denies {name}, which is not known: {fact.describe()}", (fact,))
        return Finding("reasonable_inference", fact.describe(), (fact,), explains)
    if affirmed == fact.truth:
        return Finding("direct_observation", fact.describe(), (fact,), explains)
    return Finding(
        "contradicted", f"{'affirms' if affirmed else 'denies'} {name}; {fact.describe()}", (fact,)
    )


def _is_affirmed(statement: Statement, fact: Fact, named: list[Word]) -> bool:
    first, last = min(word.start for word in named), max(word.end for word in named)
    clause = [word for word in statement.clause(first) if word.stem not in fact.label]
    before = [word.stem for word in clause if word.start < first]
    after = [word for word in clause if word.start >= last][:_REACH]
    # In "there is no lift, stairs are provided", the second part has a verb of its own.
    comma = statement.text.rfind(",", 0, first)
    own_verb = next(
        (word for word in after if word.stem in AUXILIARIES or word.stem in ("or", "nor", "and")), None
    )
    if (
        own_verb
        and own_verb.stem in AUXILIARIES
        and any(w.stem in AUXILIARIES and w.start < comma for w in clause)
    ):
        before = [word.stem for word in clause if comma < word.start < first]
    denials = any(word in _DENYING for word in before) and stem("only") not in before
    # After the name, only its own verb can deny it: "... is not included", "...: no".
    has_verb = bool(statement.label_end)
    for word in after:
        if word.stem in ("with", "for", "to", "that") and not statement.label_end:
            break
        has_verb |= word.stem in AUXILIARIES or "n't" in statement.text[word.start : word.end].replace(
            "’", "'"
        )
        denials ^= word.stem in _SWITCHED_OFF or (has_verb and word.stem in NEGATIONS)
    prefixed = any(
        statement.text[w.start : w.end].lower().startswith("un") or w.stem in _OPPOSITES
        for w in named
        if w.stem not in fact.label
    )
    prefixed ^= statement.text.endswith(("non-", "Non-"), 0, first) and "non" not in fact.label
    return not (denials ^ prefixed ^ statement.denied)
