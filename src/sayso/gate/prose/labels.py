"""Tells headings, lead-ins and requested items that only name something from those that state something."""

import re

from sayso.gate.prose import phrases
from sayso.gate.prose.grammar import has_main_verb
from sayso.gate.prose.values import has_figure
from sayso.gate.prose.wording import strip_openers

_PRESENTS = re.compile(
    r"(?:^|, )(?:here(?:'s|’s| is| are| they are| you go)|below (?:is|are)|the following (?:is|are)"
    r"|these are)\b"
    r"|^(?:you have|i(?: have)?(?: \w+ly)? found|there are) the following\b"
    r"|\b(?:you (?:\w+ ){1,4})?(?:follow|use|try|consider|take) (?:these|the following|the) (?:\w+ )?"
    r"(?:steps|tips|instructions|methods)\b",
    re.IGNORECASE,
)
_POINTS_AHEAD = re.compile(
    r"(?:\b(?:is|are|was|were|(?:will|would|could|can|should) be|includes?|shows?|says?|states?"
    r"|found|need|have)"
    r"(?: \w+ed)?(?: as follows| below| the following(?: \w+){0,2})?"
    r"|\b(?:you|we) (?:can|could|may|should|will need(?: to)?|would like to|want to)(?: either)?)\W*$",
    re.IGNORECASE,
)
_VALUE_AFTER_LABEL = re.compile(r"(?:[:：](?!\d)| [-–—=] )\s*\S")
_AMOUNT = re.compile(r"[$€£¥₹%]")
_OUTCOME = re.compile(
    r"(?<=\w )(?!(?:need|requir|us|offer|includ|involv|provid|request|select|relat|cit|consider|cover|explain"
    r"|start|compar|sp|recommend)e?ed\b|used\b)\w+ed\W*$|\b(?:successful|complete)\W*$",
    re.IGNORECASE,
)
_LONGEST_LABEL = 10
_WIDE_SCRIPT = re.compile(r"[\u2e80-\ud7ff]")
_ASKS_FOR_THINGS = re.compile(
    r"\b(?:provide|need|tell|know|share|send|specify|give|choose|select|like|prefer|can|could|help)\b", re.I
)
_DESCRIBES = re.compile(
    r"(?:the|your|an?|any|whether|if|what|which|how|when|where|who|e\.g\.)\s", re.IGNORECASE
)
_NUMBERED_LABEL = re.compile(r"^(?:step|option|part|section|method) \w{1,2}[:.] ", re.IGNORECASE)


def only_names(text: str) -> bool:
    """Whether a heading or label states nothing: "Payment details", but not "Payment received"."""
    text = _NUMBERED_LABEL.sub("", text).rstrip(":： ")
    if _VALUE_AFTER_LABEL.search(text) or _AMOUNT.search(text) or _OUTCOME.search(text):
        return False
    size = len(text.split()) + len(_WIDE_SCRIPT.findall(text))
    return size <= _LONGEST_LABEL and not has_main_verb(text.lower() if text.istitle() else text)


def only_introduces(text: str) -> bool:
    """Whether a sentence that ends in a colon says no more than that something follows."""
    core = strip_openers(text)
    if _AMOUNT.search(core):
        return False
    found = _PRESENTS.search(core) or _POINTS_AHEAD.search(core)
    if found is None:
        return only_names(core)
    clauses = core[: found.start()].split(", ")
    later = re.split(r", (?:and |but |which )?| (?=because |since )", core[found.end() :])[1:]
    return not any(
        phrases.GIVEN.match(clause) or (has_main_verb(clause) and not phrases.CONDITION.match(clause))
        for clause in clauses + later
    )


def is_requested(item: str, lead_in: str) -> bool:
    """Whether a list item only names a thing that its lead-in asks for or offers."""
    label, colon, value = item.partition(": ")
    if has_figure(item) or has_main_verb(value or label):
        return False
    if colon:
        return bool(_ASKS_FOR_THINGS.search(lead_in) and _DESCRIBES.match(value) and "confirm" not in lead_in)
    return bool(_DESCRIBES.match(item) or _ASKS_FOR_THINGS.search(lead_in))
