"""Claims about the tries at one call: "the first attempt failed", "it worked on the second try"."""

import re
from collections.abc import Iterator

from sayso_verifiers.reading.outcomes import has_failed, is_unfinished
from sayso_verifiers.reading.words import NEGATIONS, word_set
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.inquiry import Inquiry

_PLACES = {"first": 0, "initial": 0, "second": 1, "third": 2, "fourth": 3}
_TRY = re.compile(
    rf"\b(?:({'|'.join(_PLACES)}) (?:attempt|try)|(?:on|after)(?: an?| the)? retry(?:ing)?|the retry)\b",
    re.IGNORECASE,
)
_FAILING = NEGATIONS | word_set("fail failure error unsuccessful timed timeout rejected declined")
_WORKING = word_set("succeed successful work went through")
_PROMISING = word_set("will would can")


def check_retries(inquiry: Inquiry) -> Iterator[Finding]:
    statement = inquiry.statement
    said = list(_TRY.finditer(statement.text))
    calls = [source for source in inquiry.sources if source.evidence.tool] if said else []
    tools = {call.evidence.tool for call in calls if has_failed(call)}
    tries = [call for call in calls if call.evidence.tool in tools]
    if len(tools) != 1 or len({call.arguments[0].text for call in tries if call.arguments}) > 1:
        return
    for match in said:
        place = _PLACES[match[1].lower()] if match[1] else max(len(tries) - 1, 1)
        if place >= len(tries) or inquiry.is_supposed(match.start()) or statement.denied:
            continue
        call, segment = tries[place], statement.segment(match.start())
        words = {word.stem for word in statement.words if statement.segment(word.start) == segment}
        says_failed = bool(words & _FAILING)
        if (not says_failed and not words & (_WORKING | call.tool_words)) or words & _PROMISING:
            continue
        failed, facts = has_failed(call), tuple(call.facts[:1])
        detail = f"try {place + 1}, {call.id}, {'failed' if failed else 'succeeded'}"
        if says_failed != failed:
            is_plain = not inquiry.strange_words(match.start(), _FAILING | _WORKING | word_set(match[0]))
            yield Finding("contradicted", detail, facts, is_sure=is_plain, covers=(match.span(),))
        elif failed or not is_unfinished(call):
            explains = call.tool_words | (NEGATIONS | word_set("fail") if failed else _WORKING)
            yield Finding("reasonable_inference", detail, facts, explains, covers=(match.span(),))
