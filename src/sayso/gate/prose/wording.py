"""Turns a stretch of a sentence into the plain statement that a verifier reads."""

import html
import re

from sayso.gate.prose import phrases
from sayso.gate.prose.grammar import has_main_verb

_MAX_OPENERS = 5
_POLITE = re.compile(
    r"(?:sure|certainly|absolutely|ok(?:ay)?|alright|perfect|sorry|(?:great|good) news)[,:]", re.I
)
_ENTITY = re.compile(r"&#?\w{2,8};")
_SPACE_BEFORE_STOP = re.compile(r" (?=[,.;](?: |$))")
_RELATIVE = re.compile(r"(?:which|who) ")
_NOUN_PHRASE = re.compile(r"\b(?:the|your|an?|our) (?:(?!\b(?:the|your|an?|our) )[^,])*(?=, *$)")
_POINTER = re.compile(
    r",? (?:with the following (?:\w+ )?(?:details|changes|information)|as follows|including|such as)$"
)
_NOTE = re.compile(r"\b(?:please (?:note|be aware|keep in mind) that|unfortunately,) ")
_PAST_TIME = re.compile(r"(?:when|after)(?= [^,]*\b(?:was|were|(?:I|we|they) \w+ed)\b)", re.IGNORECASE)
_SETS_CASE = re.compile(r"otherwise|in (?:that|this) case", re.IGNORECASE)
_ANSWER_LABEL = re.compile(r"(?:(?:final |short )?answer|summary|conclusion): (?=\S)", re.IGNORECASE)


def strip_openers(text: str) -> str:
    """`text` from its first word that is neither a connective nor a frame such as "please note that"."""
    text = text.strip()
    for _ in range(_MAX_OPENERS):
        found = phrases.CONNECTIVE.match(text) or phrases.FRAME.match(text) or _POLITE.match(text)
        if not found or text[found.end() : found.end() + 1] == "-" or _is_part_of_phrase(text, found):
            break
        text = text[found.end() :].lstrip(",:; ")
    return text


def _is_part_of_phrase(text: str, opener: re.Match[str]) -> bool:
    """Phrases such as "instead of" and "so far" do not begin with a connective."""
    return re.match(r" (?:of|far|many|much|long|known|called)\b", text[opener.end() :]) is not None


def tidy(text: str) -> str:
    """`text` with single spaces and its HTML entities read."""
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return _SPACE_BEFORE_STOP.sub("", " ".join(text.split()))


def statement(text: str, *, before: str = "", is_fragment: bool = False) -> str:
    """What `text` asserts. A fragment was cut from a sentence, in which `before` came just before it."""
    text = tidy(text).lstrip(",;: ") or tidy(text)
    label = _ANSWER_LABEL.match(text)
    core = _without_framing(text[label.end() :] if label else text)
    if not any(character.isalnum() for character in core) or core.startswith(("or ", "Or ")):
        return text
    if core != text and core.endswith("?") and re.match(r"\w+ you \w+ that", text):
        core = core[:-1] + "."
    if is_fragment:
        core = _stand_alone(core, before)
    if core.endswith(":"):
        core = _POINTER.sub("", core[:-1]) + "."
    core = _NOTE.sub("", core)
    first = core.split(" ", 1)[0]
    is_cut = is_fragment or not text.startswith(first)
    return (
        core[0].upper() + core[1:]
        if is_cut and first.replace("'", "").isalpha() and first.islower()
        else core
    )


def told_clause(text: str) -> str | None:
    """The statement in "I should mention the shop is shut", which "I should mention the shop" lacks."""
    found = phrases.TELLS.match(text)
    rest = text[found.end() :].lstrip(",: ") if found else ""
    is_clause = found and ((found[0].endswith(" that") and " " in rest) or has_main_verb(rest))
    return rest if is_clause and not rest.startswith(("for ", "to ")) else None


def _without_framing(text: str) -> str:
    if _SETS_CASE.match(text):
        return text
    core = text[len(text) - len(strip_openers(text.replace("’", "'"))) :]
    core = told_clause(core) or core
    if (report := phrases.REPORTS.match(core)) and has_main_verb(core[report.end() :].split(",")[0]):
        core = core[report.end() :].lstrip(",: ")
    return phrases.SOURCE_ASIDE.sub("", core) if " on " in core or " to " in core or " as " in core else core


def _stand_alone(clause: str, before: str) -> str:
    clause = clause.rstrip(",;，；-–— ") or clause
    if _RELATIVE.match(clause):
        clause = clause.removesuffix("?")
    given = phrases.GIVEN.match(clause) or phrases.REASON.match(clause) or _PAST_TIME.match(clause)
    if given and not any(
        has_main_verb(part) for part in clause.split(", ")[1:2] if not part.startswith("and ")
    ):
        clause = clause[given.end() :].lstrip() or clause
    elif (relative := _RELATIVE.match(clause)) and (subject := _NOUN_PHRASE.search(before)):
        clause = f"{subject[0]} {clause[relative.end() :]}"
    return clause + "." if clause[-1].isascii() and clause[-1] not in ".!?:" else clause
