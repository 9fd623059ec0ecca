"""Claims about what calls did: actions done, calls that failed and searches that found nothing."""

import re
from collections.abc import Iterator

from sayso_verifiers.reading.facts import Fact, Source
from sayso_verifiers.reading.lexicon import CHANGING_VERBS, READING_VERBS, kinship, synonyms
from sayso_verifiers.reading.words import FUNCTION_WORDS, NEGATIONS, stem, word_set
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.mentions import match_in
from sayso_verifiers.rules.rows import may_measure
from sayso_verifiers.values import Quantity

_ADVERBS = r"(?: (?:just|now|already|successfully|also|gone ahead and|been)){0,3}"
_PARTICIPLE = r"(?P<verb>\w{2,20}ed|sent|set|reset|made|paid|put|froze|frozen|written|wrote|ran|run)\b"
_DONE_BY_ME = re.compile(rf"\b(?:I|we)(?:['’]ve| have)?{_ADVERBS} {_PARTICIPLE}", re.IGNORECASE)
_DONE = re.compile(
    rf"(?:\b(?:has|have)|['’]s)(?: (?:now|already|also|successfully))? been{_ADVERBS} {_PARTICIPLE}"
    rf"|\b(?:was|were|is|are) (?:now|successfully){_ADVERBS} {_PARTICIPLE.replace('verb', 'state')}",
    re.IGNORECASE,
)
_WAS_DONE = re.compile(rf"\b(?:was|were|is|are){_ADVERBS} {_PARTICIPLE}", re.IGNORECASE)
_NOT_DONE = re.compile(
    r"\b(?:could ?n[o'’]t|(?:was|were|has|have|did) ?n[o'’]t(?: able to)?|unable to|failed to)"
    r"(?: (?:be|been|successfully))* (?P<verb>\w{2,20})",
    re.IGNORECASE,
)
_FAILURE = word_set(
    "fail failure error unsuccessful problem issue wrong through attempt try request able call"
)
_OUTCOME_KEYS = word_set("status state result outcome")
_UNDONE = word_set("failed failure error declined denied rejected refused")
_UNFINISHED = word_set("pending queued processing requested submitted awaiting draft")
_GENERIC_VERBS = word_set("issue process complete make submit confirm place do finish")
_CONTAINERS = word_set("results items rows data records matches hits")
_EXISTENCE = word_set(
    "find found available exist match result return come turn any show search there list record"
)
_NOTHING = re.compile(
    r"(?:no|0|zero) (?:\w+ ){0,3}(?:found|results?|matches|rows|records|available|returned)\W*", re.IGNORECASE
)


def check_calls(inquiry: Inquiry) -> Iterator[Finding]:
    yield from _actions(inquiry)
    yield from _empty_results(inquiry)


def _actions(inquiry: Inquiry) -> Iterator[Finding]:
    text = inquiry.statement.text
    denied = inquiry.statement.denied
    for match in _NOT_DONE.finditer(text):
        yield from _not_done(inquiry, stem(match["verb"]))
    seen = set()
    for pattern in (_DONE_BY_ME, _DONE, _WAS_DONE):
        for match in pattern.finditer(text):
            verb = stem(match["verb"] or match["state"])
            clause = {word.stem for word in inquiry.statement.clause(match.start())}
            if verb not in seen and not clause & (NEGATIONS | {"if", "once", "when", "after"}) and not denied:
                seen.add(verb)
                yield from _done(inquiry, verb, pattern)


def _done(inquiry: Inquiry, verb: str, pattern: re.Pattern[str]) -> Iterator[Finding]:
    if verb not in CHANGING_VERBS | _GENERIC_VERBS and verb not in inquiry.index.tool_words - READING_VERBS:
        return
    call = _call_for(inquiry, verb, changing=True)
    if call is None:
        is_agent = any(source.evidence.kind == "invocation" for source in inquiry.index.sources)
        claims_deed = pattern is _DONE_BY_ME or (pattern is _DONE and is_agent)
        if claims_deed and not _is_recorded(inquiry, verb, by_me=pattern is _DONE_BY_ME):
            yield Finding("unsupported", "reports an action, but no call did it and no result shows it")
    elif _has_failed(call):
        if pattern is not _WAS_DONE or not _is_recorded(inquiry, verb, by_me=False):
            yield Finding("contradicted", f"reports success, but {_name(call)} failed", tuple(call.facts[:2]))
    elif (other := _done_otherwise(inquiry, call)) is not None:
        yield other
    elif not _outcomes(call) & _UNFINISHED:
        shown = tuple(sorted(call.facts[:50], key=lambda fact: not fact.label & _OUTCOME_KEYS)[:1])
        explains = call.tool_words | {verb} | word_set("done")
        yield Finding("reasonable_inference", f"{_name(call)} succeeded", (*shown, *call.arguments), explains)


def _done_otherwise(inquiry: Inquiry, call: Source) -> Finding | None:
    """A value of the claim that the call does not have, where the call was given another."""
    stated = {fact for mention in inquiry.mentions for fact in mention.facts}
    for mention in inquiry.mentions:
        value, before = mention.value, inquiry.statement.word_before(mention.start)
        if value is None or mention.is_vague or (before and before.stem == "from"):
            continue
        if any(match_in(value, fact) not in (None, "different") for fact in (*call.arguments, *call.facts)):
            continue
        for argument in call.arguments:
            is_like = not isinstance(value, Quantity) or (value.unit and may_measure(argument, value))
            if argument not in stated and is_like and match_in(value, argument) == "different":
                return Finding(
                    "contradicted", f"says {mention.text}; {argument.describe()}", tuple(call.facts[:1])
                )
    return None


def _not_done(inquiry: Inquiry, verb: str) -> Iterator[Finding]:
    call = _call_for(inquiry, verb, changing=False)
    if call is None and verb in ("go", "work", "complet", "get"):
        call = next((source for source in reversed(inquiry.sources) if _has_failed(source)), None)
    if call is None:
        return
    if _has_failed(call):
        explains = call.tool_words | _FAILURE | NEGATIONS | {verb}
        yield Finding(
            "direct_observation", f"{_name(call)} failed", (*call.facts[:2], *call.arguments), explains
        )
    elif verb in CHANGING_VERBS and call.changes and not _outcomes(call) & _UNFINISHED:
        is_same_verb = any(kinship(verb, word) > 0.7 for word in call.tool_words)
        if is_same_verb and _fit(inquiry, call) > 1 and not any(map(_has_failed, inquiry.sources)):
            yield Finding(
                "contradicted", f"reports a failure, but {_name(call)} succeeded", tuple(call.facts[:1])
            )


def _call_for(inquiry: Inquiry, verb: str, *, changing: bool) -> Source | None:
    """The latest of the calls that best match the action: by its verb, then by what it was done to."""
    fits = {}
    for source in inquiry.sources:
        names = source.tool_words
        if not names or (changing and not source.changes and (names & READING_VERBS or verb not in names)):
            continue
        by_verb = max(kinship(verb, word) for word in names)
        shares_noun = bool(inquiry.statement.stems & names - FUNCTION_WORDS)
        is_same_change = source.changes and _fit(inquiry, source) >= 2 and verb in synonyms(stem("change"))
        if by_verb or is_same_change or (verb in _GENERIC_VERBS and shares_noun):
            fit = _fit(inquiry, source)
            if by_verb > 0.7 or fit > 0:
                fits[source] = by_verb + fit
    best = max(fits.values(), default=0.0)
    call = next((source for source in reversed(fits) if fits[source] >= best - 0.1), None)
    return None if call is None or _is_for_another(inquiry, call) else call


def _fit(inquiry: Inquiry, call: Source) -> float:
    """How much of the claim is about this call's tool, arguments and result."""
    named = sum(
        bool(call.tool_words.intersection(inquiry.kin(word.stem))) for word in inquiry.statement.content
    )
    mentioned = sum(any(fact.source is call for fact in mention.facts) for mention in inquiry.mentions)
    return named + mentioned + 0.5 * max(map(inquiry.record_fit, call.arguments[:1]), default=0.0)


def _is_for_another(inquiry: Inquiry, call: Source) -> bool:
    """Whether the claim names a record that the call, which named one of the same kind, did not touch."""
    keys = {fact.keys for fact in call.arguments}
    return any(
        mention.value is not None
        and not any(fact.source is call for fact in mention.facts)
        and any(fact.keys in keys for fact in mention.facts)
        for mention in inquiry.mentions
    )


def _outcomes(call: Source) -> frozenset[str]:
    top = (fact for fact in call.facts[:20] if len(fact.keys) == 1 and not fact.outer_label)
    return frozenset(word for fact in top if fact.label & _OUTCOME_KEYS for word in fact.words)


def _has_failed(call: Source) -> bool:
    """Whether a call failed, by its status or by what its result says of itself."""
    if call.failed:
        return True
    top = [fact for fact in call.facts[:20] if len(fact.keys) == 1 and not fact.outer_label]
    names = word_set("ok success") | call.tool_words & CHANGING_VERBS
    said_so = any(fact.truth is False and fact.label <= names for fact in top)
    said_so |= any(fact.keys[0].lower() == "error" and fact.kind in ("scalar", "sentence") for fact in top)
    return said_so or bool(call.changes and _outcomes(call) & _UNDONE - call.tool_words)


def _is_recorded(inquiry: Inquiry, verb: str, *, by_me: bool) -> bool:
    """Whether a result or document speaks of the action, which leaves it to the other checks."""
    # A general tool, such as a shell or an HTTP client, has the action in its arguments.
    general = (
        s for s in inquiry.sources if s.tool_words and not s.failed and not s.tool_words & READING_VERBS
    )
    if any(
        not call.changes and (_fit(inquiry, call) >= 2 or any(verb in f.words for f in call.arguments))
        for call in general
    ):
        return True
    for word in inquiry.kin(verb):
        facts = [*inquiry.index.by_word.get(word, ()), *inquiry.index.by_label.get(word, ())]
        kinds = ("invocation",) if by_me else ("invocation", "document")
        shown = (
            f for f in facts if f.source.evidence.kind in kinds and not f.source.failed and not f.is_argument
        )
        if any(word == verb or not fact.is_field or word in fact.words for fact in shown):
            return True
    return False


def _empty_results(inquiry: Inquiry) -> Iterator[Finding]:
    statement = inquiry.statement
    calls = [source for source in inquiry.sources if source.tool_words and not source.failed]
    if not any(map(_nothing_in, calls)):
        return
    fits = {call: _fit(inquiry, call) for call in calls}
    call = max(reversed(calls), key=fits.__getitem__)
    nothing = _nothing_in(call)
    names = call.tool_words.union(*(fact.label for fact in call.facts)) - READING_VERBS
    is_named = any(names.intersection(inquiry.kin(word.stem)) for word in statement.content)
    if nothing is None or not is_named or call.changes:
        return
    detail = f"{_name(call)} found nothing"
    if statement.is_negative:
        explains = names | _EXISTENCE | NEGATIONS | word_set("direct able")
        yield Finding("direct_observation", detail, (nothing, *call.arguments), explains)
    elif statement.stems & {"there", "have", "has", "find"} and not statement.stems & {"if", "would", "will"}:
        shown = [fact for mention in inquiry.mentions for fact in mention.facts if not fact.is_argument]
        rivals = [
            other
            for other in calls
            if other is not call and fits[other] >= fits[call] and not _nothing_in(other)
        ]
        if not rivals and not any(fact.source.tool_words & names for fact in shown):
            yield Finding("contradicted", f"says that there are some; {detail}", (nothing,))


def _nothing_in(call: Source) -> Fact | None:
    """The fact that shows a result to be empty."""
    for fact in call.facts[:5] if len(call.facts) <= 5 else ():
        is_empty = fact.text in ("[]", "{}") or (fact.kind == "null" and not fact.keys)
        is_alone = len(call.facts) == 1 or not fact.label or fact.label & (call.tool_words | _CONTAINERS)
        if (is_empty and is_alone) or _NOTHING.fullmatch(fact.text):
            return fact
    return None


def _name(call: Source) -> str:
    return f"{call.id} ({call.evidence.tool})"
