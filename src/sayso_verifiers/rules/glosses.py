"""Names that spell out a code of the evidence: "Phoenix (PHX)", or "California" for CA."""

import re
from dataclasses import dataclass

from sayso_verifiers.reading.shortenings import abbreviates, is_code
from sayso_verifiers.reading.words import Word
from sayso_verifiers.rules.inquiry import Inquiry

NAME = r"[A-Z][\w'’.&-]{0,30}(?:[ /][A-Z][\w'’&-]{0,30}){0,4}"
_BEFORE_CODE = re.compile(rf"({NAME}) \(([A-Z]{{2,4}})\)")
_AFTER_CODE = re.compile(rf"\b([A-Z]{{2,4}}) \(({NAME})\)")
_NAME = re.compile(rf"(?<=[a-z,:] ){NAME}")


@dataclass(frozen=True)
class Gloss:
    words: tuple[Word, ...]
    is_shown: bool
    """The claim itself pairs it with a code that is made of its letters."""


def glosses(inquiry: Inquiry) -> list[Gloss]:
    text = inquiry.statement.text
    held = {mention.text for mention in inquiry.mentions if mention.facts}
    paired = [(match.span(1), match[2]) for match in _BEFORE_CODE.finditer(text)] if "(" in text else []
    paired += [(match.span(2), match[1]) for match in _AFTER_CODE.finditer(text)] if "(" in text else []
    found = [
        Gloss(_words(inquiry, *span), abbreviates(code, text[slice(*span)]))
        for span, code in paired
        if code in held
    ]
    names = [match for match in _NAME.finditer(text) if match[0].rstrip(".") not in held]
    codes = {fact.text for fact in inquiry.near_fields if is_code(fact.text)} - held if names else set()
    for name in names:
        if any(abbreviates(code, name[0]) for code in codes):
            found.append(Gloss(_words(inquiry, *name.span()), is_shown=False))
    return found


def _words(inquiry: Inquiry, start: int, end: int) -> tuple[Word, ...]:
    return tuple(word for word in inquiry.statement.words if start <= word.start < end)
