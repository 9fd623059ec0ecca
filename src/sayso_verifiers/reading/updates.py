"""Where two results describe the same record, the later one holds."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from sayso_verifiers.reading.facts import Fact, Record, Source
from sayso_verifiers.reading.lexicon import READING_VERBS
from sayso_verifiers.reading.words import FUNCTION_WORDS, word_set
from sayso_verifiers.values import Identifier

_ID_KEYS = word_set("id number no code sku key ref reference name title")
_TIME_KEYS = frozenset(["date", "day", "period", "year", "month", "quarter", "week"])
_MOST_SENTENCES = 50

_Identity = tuple[str | None, ...]
_Field = tuple[_Identity, tuple[str, ...]]
_Asked = set[tuple[tuple[str, ...], str]]
"""The first argument of each call, which is as a rule the id of what it is about."""


def mark_replaced(sources: Sequence[Source]) -> None:
    """Set `replaced_by` on each fact that a later call contradicts."""
    calls = [source for source in sources if source.evidence.kind == "invocation" and not source.failed]
    if len(calls) > 1:
        _mark_fields(calls)
        _mark_sentences(calls)


def _mark_fields(calls: list[Source]) -> None:
    history: dict[_Field, list[Fact]] = defaultdict(list)
    listed: dict[_Field, set[_Field]] = defaultdict(set)
    asked = {(fact.keys, fact.text) for source in calls for fact in source.arguments[:1]}
    for source in calls:
        identities: dict[Record, _Identity | None] = {}
        found: dict[_Field, list[Fact]] = defaultdict(list)
        for fact in source.facts:
            if fact.is_field and fact.keys:
                if fact.record not in identities:
                    identities[fact.record] = _identity(fact.record, source, asked)
                if (identity := identities[fact.record]) is not None:
                    found[identity, fact.keys].append(fact)
        for key, facts in found.items():
            # Rows of one result that share an id are a series, not versions of one record.
            if len({fact.text for fact in facts}) > 1:
                continue
            own = key[0][:1], key[1]
            versions = history[key][-_MOST_SENTENCES:]
            if source.changes and key == own and len(listed[own]) == 1:
                # What a call changed by its id may have been listed under another record.
                versions += history[next(iter(listed[own]))][-_MOST_SENTENCES:]
            elif key != own:
                listed[own].add(key)
            for earlier in versions:
                if _same_subject(earlier.source, source):
                    earlier.replaced_by = None if earlier.text == facts[0].text else facts[0]
            history[key] += facts


def _identity(record: Record, source: Source, asked: _Asked) -> _Identity | None:
    """What names a record: its own id and date, under those of the records that hold it."""
    *levels, call = record.lineage()
    own = _own_id(record, asked)
    if own is None and len(levels) > 1:
        return None
    if own is None:
        return (call.facts[0].text,) if call.facts else (source.evidence.tool,)
    dates = [fact.text for fact in record.facts if fact.keys and fact.keys[-1].lower() in _TIME_KEYS]
    return (own, *dates, *filter(None, (_own_id(level, asked) for level in levels[1:])))


def _own_id(record: Record, asked: _Asked) -> str | None:
    *_, call = record.lineage()
    for fact in record.facts:
        if fact.kind == "scalar" and len(fact.keys) == 1:
            coded = len(fact.values) == 1 and isinstance(fact.values[0], Identifier)
            is_asked = (fact.keys, fact.text) in asked or any(fact.text == f.text for f in call.facts[:1])
            if coded or fact.label & _ID_KEYS or (is_asked and record.parent is call):
                return fact.text
    return None


def _same_subject(earlier: Source, later: Source) -> bool:
    """Whether two calls are about one thing, and not two views of it such as two days' forecasts."""
    if not later.changes:
        asked = {fact.keys: fact.text for fact in earlier.arguments}
        if any(asked.get(fact.keys, fact.text) != fact.text for fact in later.arguments):
            return False
    shared = (earlier.tool_words & later.tool_words) - READING_VERBS
    return bool(shared or later.changes) or earlier.evidence.tool == later.evidence.tool


def _mark_sentences(calls: list[Source]) -> None:
    """A short text result is replaced, sentence by like sentence, when the same call is made again."""
    history: dict[Hashable, list[Fact]] = defaultdict(list)
    for source in calls:
        facts = [fact for fact in source.facts if not fact.is_field or not fact.keys]
        if len(facts) > _MOST_SENTENCES or source.changes:
            continue
        earlier_facts = history[source.evidence.tool, source.evidence.arguments]
        texts = {fact.text for fact in facts}
        for earlier in earlier_facts[-_MOST_SENTENCES:]:
            alike = (
                fact
                for fact in facts
                if len(facts) == 1 == len(earlier.source.facts) or _alike(earlier, fact)
            )
            earlier.replaced_by = None if earlier.text in texts else next(alike, earlier.replaced_by)
        earlier_facts += facts


def _alike(first: Fact, second: Fact) -> bool:
    words = set(first.words) - FUNCTION_WORDS
    return 2 * len(words.intersection(second.words)) >= len(words) > 0
