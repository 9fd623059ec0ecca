"""Finds the sentences that would lose their meaning without a withheld one."""

import re
from collections.abc import Collection, Sequence

from sayso.gate.port import Claim

_PRONOUN = re.compile(
    r"(?:[^,]{1,60}, )??(?:it|its|they|their|he|his|she|her|both(?= \w+ )|each of them)\b", re.I
)
_EMPTY_IT = re.compile(
    r"it(?:'s|’s| is| was| \w+ be) (?:not |also )?\w+ (?:to|that|for)\b|it (?:seems|appears|takes|depends)\b",
    re.I,
)
_POINTS_BACK = re.compile(
    r"(?:this|that|these|those)(?:['’]s| (?:is|are|was|were|will|would|can|may|might|should|has"
    r"|have|also|\w+s"
    r"|include|mean)\b)|if (?:so|not)\b|the (?:former|latter)\b|doing so\b|which\b",
    re.IGNORECASE,
)
_OTHER_CASE = re.compile(r"otherwise\b|in (?:that|this) case\b", re.IGNORECASE)
_DEMONSTRATIVE = re.compile(r"(?:this|that|these|those|such) (\w+)", re.IGNORECASE)
_THAT_FIGURE = re.compile(
    r"\b(?:this|that|these|those) (?:amount|price|total|cost|fee|charge|sum|rate|fare|date)s?\b",
    re.IGNORECASE,
)
_LINK = re.compile(
    r"(?:(?:and|but|so|yet) (?!far |many |much |long )|(?:however|therefore|thus|hence|also|additionally"
    r"|alternatively|instead|furthermore|moreover|meanwhile|nevertheless|consequently|besides|in addition"
    r"|as a result|that said|as such|on the other hand|in contrast|similarly|likewise), )(?=\S)",
    re.IGNORECASE,
)
_DETERMINERS = ("the", "your", "a", "an", "our", "my")


def without_link(text: str) -> str:
    """`text` without an opening "However," or "And" that ties it to the sentence before."""
    found = _LINK.match(text)
    return text[found.end() :] if found else text


def points_back(text: str) -> bool:
    """Whether a sentence is about the statement just before it: "This means …", "Otherwise, …"."""
    return bool(_OTHER_CASE.match(text) or _POINTS_BACK.match(without_link(text[:200])))


def points_at_figure(text: str) -> bool:
    """Whether it asks about a figure that it does not give: "Shall I charge this amount?"."""
    return bool(_THAT_FIGURE.search(text)) and not re.search(r"\bof \W?\d", text)


def standing(claims: Sequence[Claim], allowed: Collection[str]) -> set[str]:
    """The ids of the allowed claims that still make sense once the others are gone."""
    shown: set[str] = set()
    topic: Claim | None = None  # The latest claim that names its own subject.
    shown_subject = ""
    previous: Claim | None = None
    for claim in claims:
        has_pronoun = _opens_with_pronoun(claim.text)
        if claim.form in ("row", "code") or previous is None:
            dangles = False
        elif has_pronoun:
            lost_topic = topic and topic.id not in shown and _subject(topic.text) != shown_subject
            dangles = bool(lost_topic) and topic is not None and topic.headings == claim.headings
            dangles |= bool(lost_topic) and topic is previous
        else:
            dangles = previous.id not in shown and _refers_to(claim.text, previous.text)
        if claim.id in allowed and not dangles:
            shown.add(claim.id)
        if not has_pronoun:
            topic = claim
            shown_subject = _subject(claim.text) if claim.id in shown else shown_subject
        previous = claim
    return shown - _partly_lost(claims, shown)


def _partly_lost(claims: Sequence[Claim], shown: Collection[str]) -> set[str]:
    """The claims of each long sentence or row that has lost one of them."""
    wholes: list[list[str]] = []
    for claim in claims:
        if not (claim.continues and wholes):
            wholes.append([])
        wholes[-1].append(claim.id)
    return {name for whole in wholes if not all(part in shown for part in whole) for name in whole}


def _opens_with_pronoun(text: str) -> bool:
    core = without_link(text[:200])
    found = _PRONOUN.match(core)
    if found is None or _EMPTY_IT.search(core):
        return False
    # In "When the parcel arrives, it …" the sentence holds its own antecedent.
    return not re.search(r"\b(?:the|your|an?) |(?<=.)\b[A-Z]", found[0])


def _refers_to(text: str, before: str) -> bool:
    noun = _DEMONSTRATIVE.match(without_link(text[:200]))
    return points_back(text) or (noun is not None and noun[1].lower().removesuffix("s") in before.lower())


def _subject(text: str) -> str:
    """The opening words, as far as they are likely to name who or what is spoken of."""
    words = text[:80].lower().split()
    return " ".join(
        words[: 3 if words and words[0] in _DETERMINERS and any(map(str.isdigit, words[2:3])) else 2]
    )
