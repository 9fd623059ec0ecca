"""How a call ended, by its status or by what its result says of itself."""

import re

from sayso_verifiers.reading.facts import Fact, Source
from sayso_verifiers.reading.lexicon import CHANGING_VERBS
from sayso_verifiers.reading.words import NEGATIONS, word_set

OUTCOME_KEYS = word_set("status state result outcome")
_UNDONE = word_set(
    "failed failure error declined denied rejected refused forbidden unauthorized unauthorised unsuccessful"
)
_REFUSED = re.compile(r"\bnot[ _](?:allowed|permitted|authori[sz]ed|found)\b|^blocked", re.IGNORECASE)
_REMARK_KEYS = word_set("message msg detail")
_UNFINISHED = word_set("pending queued processing requested submitted awaiting draft")
_DOUBTFUL = word_set(
    """skipped unchanged already ignored aborted timeout locked conflict invalid would needs required exceeded
    insufficient unavailable limited throttled hold blocked"""
)
_DOUBTFUL_TEXT = _DOUBTFUL | _UNDONE | NEGATIONS | word_set("pending queued awaiting requires must")
_CODE_KEYS = word_set("code status http statuscode httpstatus")
_EXIT_KEYS = word_set("exit returncode rc")
_REHEARSAL = word_set("dry preview simulated skipped")
_COUNT_KEYS = word_set("affected count matched")
_CONTAINERS = word_set("results items rows data records matches hits")
_ERROR_TEXT = re.compile(
    r"\W{0,3}(?:\w{0,30}(?:error|exception)\b ?[:(\d-]|fatal\b|failed\b|failure\b|traceback\b|[45]\d\d [A-Z]"
    r"|(?:\w{1,20} )?(?:denied|refused|forbidden)\b|not (?:allowed|permitted|authori[sz]ed)\b"
    r"|could ?n[o'’]t |unable to |cannot )",
    re.IGNORECASE,
)
_NOTHING = re.compile(
    r"\(?(?:no|0|zero) (?:\w+ ){0,3}(?:found|results?|matches|rows|records|available|returned)\W*",
    re.IGNORECASE,
)


def has_failed(call: Source, *, acted: bool = False) -> bool:
    """`acted` says that the tool does something, where its name does not show it."""
    acted |= call.changes
    if call.failed or any(fact.locator.startswith("/errors/0/") for fact in call.facts[:20]):
        return True
    if acted and call.facts and not call.facts[0].keys and _ERROR_TEXT.match(call.facts[0].text):
        return True
    return any(_reports_failure(fact, call, acted=acted) for fact in _top(call))


def is_unfinished(call: Source) -> bool:
    """Whether a call that did not fail leaves it open that the thing was done."""
    own = call.tool_words
    if any(not fact.keys and _DOUBTFUL_TEXT.intersection(fact.words) - own for fact in call.facts[:2]):
        return True
    return any(
        (fact.label & OUTCOME_KEYS and (_UNFINISHED | _DOUBTFUL | NEGATIONS).intersection(fact.words) - own)
        or (fact.truth and fact.label & _REHEARSAL)
        or (fact.text == "0" and fact.label & (_COUNT_KEYS | own & CHANGING_VERBS))
        for fact in _top(call)
    )


def nothing_in(call: Source) -> Fact | None:
    """The fact that shows a result to be empty."""
    for fact in call.facts if len(call.facts) <= 5 else ():
        is_empty = fact.text in ("[]", "{}") or (fact.kind == "null" and not fact.keys)
        is_alone = len(call.facts) == 1 or not fact.label or fact.label & (call.tool_words | _CONTAINERS)
        if (is_empty and is_alone) or _NOTHING.fullmatch(fact.text):
            return fact
    return None


def _top(call: Source) -> list[Fact]:
    return [fact for fact in call.facts[:20] if fact.keys and not fact.outer_label]


def _reports_failure(fact: Fact, call: Source, *, acted: bool) -> bool:
    if fact.keys[0].lower() in ("error", "errors"):
        return fact.kind in ("scalar", "sentence") or bool(fact.truth)
    if len(fact.keys) > 1:
        return False
    if fact.truth is False:
        verbs = call.tool_words & CHANGING_VERBS
        if acted and fact.keys[0].endswith("ed"):
            verbs = call.tool_words | word_set("allowed permitted accepted applied")
        return fact.label <= word_set("ok success succeeded") | verbs
    if not acted:
        return False
    if fact.truth:
        return fact.label <= _UNDONE - call.tool_words
    if fact.label <= _REMARK_KEYS:
        return bool(_ERROR_TEXT.match(fact.text))
    if number := fact.quantity:
        is_http_error = fact.label <= _CODE_KEYS and 400 <= number.amount < 600
        return is_http_error or bool(fact.label & _EXIT_KEYS and number.amount)
    is_refused = _REFUSED.search(fact.text) and call.tool_words.isdisjoint(fact.words)
    is_undone = _UNDONE.intersection(fact.words) - call.tool_words
    return bool(fact.label & OUTCOME_KEYS and (is_refused or is_undone))
