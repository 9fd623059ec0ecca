"""Claims about what calls did: actions done, calls that failed and searches that found nothing."""

import re
from collections.abc import Iterator

from sayso_verifiers.reading.facts import Fact, Source
from sayso_verifiers.reading.lexicon import CHANGING_VERBS, READING_VERBS, kinship, synonyms
from sayso_verifiers.reading.outcomes import OUTCOME_KEYS, has_failed, is_unfinished, nothing_in
from sayso_verifiers.reading.words import FUNCTION_WORDS, NEGATIONS, name_stems, stem, word_set
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.mentions import Mention, match_in
from sayso_verifiers.rules.rivals import listed_with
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
_ALSO_DONE = re.compile(rf"\band{_ADVERBS} {_PARTICIPLE} (?=(?:it|them|the|a|an|your|you)\b)")
_YOU_ARE = re.compile(
    rf"\byou(?:['’]re| are)(?: all)?{_ADVERBS} (?P<verb>booked|registered|subscribed|unsubscribed)\b",
    re.IGNORECASE,
)
_WENT_THROUGH = re.compile(r"\b(?:went|gone) through\b(?! (?:the|a|your)\b)|\b(?:succeeded|was successful)\b")
_WAS_DONE = re.compile(rf"\b(?:was|were|is|are){_ADVERBS} {_PARTICIPLE}", re.IGNORECASE)
_NOT_DONE = re.compile(
    r"\b(?:could ?n[o'’]t|(?:was|were|has|have|did) ?n[o'’]t(?: able to)?|unable to|failed to)"
    r"(?: (?:be|been|successfully))* (?P<verb>\w{2,20})",
    re.IGNORECASE,
)
_EACH = re.compile(r"(?:^|ed )(?:both|all)\b(?! set\b)", re.IGNORECASE)
_ALL_OF = re.compile(
    r"\ball (?:of )?(?:your |(?=\w{3,30} (?:on|in|under) your ))(?P<noun>\w{3,30}s)"
    r"(?: (?:on|in|under) your \w{3,30})?(?= have | were | are |[.!]|$)",
    re.IGNORECASE,
)
_FAILURE = word_set(
    "fail failure error unsuccessful problem issue wrong through attempt try request able call"
)
_GENERIC_VERBS = word_set("issue process complete make submit confirm place do finish")
_EXISTENCE = word_set(
    "find found available exist match result return come turn any show search there list record"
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
    mine = _DONE_BY_ME.search(text)
    for pattern in (_DONE_BY_ME, _DONE, _YOU_ARE, _WAS_DONE, *([_ALSO_DONE] if mine else [])):
        for match in pattern.finditer(text, mine.end() if mine and pattern is _ALSO_DONE else 0):
            verb = stem(match["verb"] or match["state"])
            clause = {word.stem for word in inquiry.statement.clause(match.start())}
            if verb not in seen and not clause & (NEGATIONS | {"if", "once", "when", "after"}) and not denied:
                seen.add(verb)
                yield from _done(
                    inquiry, verb, {_ALSO_DONE: _DONE_BY_ME, _YOU_ARE: _DONE}.get(pattern, pattern)
                )
    if (
        (through := _WENT_THROUGH.search(text))
        and not inquiry.statement.is_negative
        and not inquiry.is_supposed(through.start())
    ):
        yield from _went_through(inquiry)


def _went_through(inquiry: Inquiry) -> Iterator[Finding]:
    """Success, claimed in no words of its own, of a run whose only tool failed at its last try."""
    calls = [source for source in inquiry.sources if source.changes]
    others = {word for source in inquiry.sources if not source.changes for word in source.tool_words}
    said = inquiry.statement.stems
    is_about_other = said & others and not any(said & call.tool_words for call in calls)
    if (
        len({call.evidence.tool for call in calls}) == 1
        and all(map(has_failed, calls))
        and not is_about_other
    ):
        yield Finding(
            "contradicted", f"reports success, but {_name(calls[-1])} failed", tuple(calls[-1].facts[:2])
        )


def _done(inquiry: Inquiry, verb: str, pattern: re.Pattern[str]) -> Iterator[Finding]:
    if verb not in CHANGING_VERBS | _GENERIC_VERBS and verb not in inquiry.index.tool_words - READING_VERBS:
        return
    call = _call_for(inquiry, verb, changing=True) or _failed_general_call(inquiry, verb)
    if call is None:
        is_agent = any(source.evidence.kind == "invocation" for source in inquiry.index.sources)
        claims_deed = pattern is _DONE_BY_ME or (pattern is _DONE and is_agent)
        if claims_deed and not _is_recorded(inquiry, verb, by_me=pattern is _DONE_BY_ME):
            yield Finding("unsupported", "reports an action, but no call did it and no result shows it")
    elif has_failed(call, acted=True):
        if pattern is not _WAS_DONE or not _is_recorded(inquiry, verb, by_me=False):
            yield Finding("contradicted", f"reports success, but {_name(call)} failed", tuple(call.facts[:2]))
    elif (other := _done_otherwise(inquiry, call)) is not None:
        yield other
    elif (rest := _left_undone(inquiry, call)) is not None:
        yield Finding("overstated", f"says all, but no call did it to this one: {rest.describe()}", (rest,))
    elif not is_unfinished(call):
        shown = tuple(sorted(call.facts[:50], key=lambda fact: not fact.label & OUTCOME_KEYS)[:1])
        explains = call.tool_words | {verb} | word_set("done")
        yield Finding("reasonable_inference", f"{_name(call)} succeeded", (*shown, *call.arguments), explains)


def _failed_general_call(inquiry: Inquiry, verb: str) -> Source | None:
    """A shell or an API client has the action in its arguments."""
    general = (s for s in inquiry.sources if not s.changes and not s.tool_words & READING_VERBS)
    tries = [s for s in general if any(verb in name_stems(fact.text[:80]) for fact in s.arguments)]
    return tries[-1] if tries and all(map(has_failed, tries)) else None


def _left_undone(inquiry: Inquiry, call: Source) -> Fact | None:
    """For "all your orders", a member of that list which the tool was not used on, as it was on others."""
    whole = _ALL_OF.search(inquiry.statement.text)
    if whole is None or any(mention.is_id for mention in inquiry.mentions):
        return None
    alike = [s for s in inquiry.sources if s.evidence.tool == call.evidence.tool and not has_failed(s)]
    done = {fact.text for source in alike for fact in source.arguments}
    for source in reversed(inquiry.sources):
        for group in source.groups:
            members = [row.facts[0] for row in group.rows if row.facts]
            is_named = stem(whole["noun"]) in (name_stems(group.name) or source.tool_words)
            if is_named and any(fact.text in done for fact in members):
                rows = (fact for fact in members if fact.text not in done)
                return next(
                    (f for f in rows if not any(call.tool_words & {*o.words} for o in f.record.facts[1:])),
                    None,
                )
    return None


def _done_otherwise(inquiry: Inquiry, call: Source) -> Finding | None:
    """A value of the claim that the call does not have, where the call was given another."""
    stated = {fact for mention in inquiry.mentions for fact in mention.facts}
    for mention in inquiry.mentions:
        value, before = mention.value, inquiry.statement.word_before(mention.start)
        if value is None or mention.is_vague or (before and before.stem == "from"):
            continue
        if any(match_in(value, fact) not in (None, "different") for fact in (*call.arguments, *call.facts)):
            continue
        is_target = before is not None and before.stem == "to"
        if not is_target and any(f.source.evidence.tool == call.evidence.tool for f in mention.facts):
            continue
        for argument in call.arguments:
            is_named = is_target and inquiry.field_fit(argument, mention) >= 0.5
            is_like = (
                not isinstance(value, Quantity) or is_named or (value.unit and may_measure(argument, value))
            )
            if (argument not in stated or is_named) and is_like and match_in(value, argument) == "different":
                return Finding(
                    "contradicted", f"says {mention.text}; {argument.describe()}", tuple(call.facts[:1])
                )
    return None


def _not_done(inquiry: Inquiry, verb: str) -> Iterator[Finding]:
    call = _call_for(inquiry, verb, changing=False)
    if call is None and verb in ("go", "work", "complet", "get"):
        call = next((source for source in reversed(inquiry.sources) if has_failed(source)), None)
    if call is None:
        return
    if has_failed(call, acted=verb in call.tool_words - READING_VERBS):
        explains = call.tool_words | _FAILURE | NEGATIONS | {verb}
        yield Finding(
            "direct_observation", f"{_name(call)} failed", (*call.facts[:2], *call.arguments), explains
        )
    elif verb in CHANGING_VERBS and call.changes and not is_unfinished(call):
        is_same_verb = any(kinship(verb, word) > 0.7 for word in call.tool_words)
        if is_same_verb and _fit(inquiry, call) > 1 and not any(map(has_failed, inquiry.sources)):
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
    if call is None:
        return None
    # "A and B were cancelled" needs a call for each, and the one that failed decides.
    alike = [source for source in reversed(fits) if source.evidence.tool == call.evidence.tool]
    keys = {fact.keys for fact in call.arguments}
    for mention in inquiry.mentions:
        is_object = (
            inquiry.names_record(mention) if mention.value else _is_listed_with(inquiry, mention, alike)
        )
        if is_object and any(f.keys in keys for f in mention.facts):
            touched = {fact.source for fact in mention.facts}
            own = call if call in touched else next((source for source in alike if source in touched), None)
            if own is None or has_failed(own):
                return own
    if (
        changing
        and _EACH.search(inquiry.statement.text)
        and not any(m.facts and m.is_id for m in inquiry.mentions)
    ):
        last_tries = {source.arguments[0].text: source for source in reversed(alike) if source.arguments}
        return next(filter(has_failed, last_tries.values()), call)
    return call


def _is_listed_with(inquiry: Inquiry, mention: Mention, calls: list[Source]) -> bool:
    """Whether a name stands in one list with the thing that one of these calls was about."""
    objects = [fact for call in calls for fact in call.arguments[:1]]
    return any(fact in other.facts for other in listed_with(inquiry, mention) for fact in objects)


def _fit(inquiry: Inquiry, call: Source) -> float:
    """How much of the claim is about this call's tool, arguments and result."""
    named = sum(
        bool(call.tool_words.intersection(inquiry.kin(word.stem))) for word in inquiry.statement.content
    )
    mentioned = sum(any(fact.source is call for fact in mention.facts) for mention in inquiry.mentions)
    return named + mentioned + 0.5 * max(map(inquiry.record_fit, call.arguments[:1]), default=0.0)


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
    if not any(map(nothing_in, calls)):
        return
    fits = {call: _fit(inquiry, call) for call in calls}
    call = max(reversed(calls), key=fits.__getitem__)
    nothing = nothing_in(call)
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
            if other is not call and fits[other] >= fits[call] and not nothing_in(other)
        ]
        if not rivals and not any(fact.source.tool_words & names for fact in shown):
            yield Finding("contradicted", f"says that there are some; {detail}", (nothing,))


def _name(call: Source) -> str:
    return f"{call.id} ({call.evidence.tool})"
