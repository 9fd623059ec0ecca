"""Splits a sentence into the clauses that assert something and those that do not."""

import re
from dataclasses import dataclass
from typing import Literal

from sayso.gate.prose import phrases
from sayso.gate.prose.grammar import has_main_verb
from sayso.gate.prose.parts import NonClaimKind
from sayso.gate.prose.wording import strip_openers, told_clause

Mood = NonClaimKind | Literal["claim"]

LONGEST_SENTENCE = 1000
"""Anything longer is a claim as it stands, which bounds the work of every pattern."""

_JOINT = re.compile(
    r'(?P<aside>\([^()]*\)|"[^"]*"|“[^“”]*”)|[,;:] +|[，；]|\s[-–—]+\s|—|(?=¿)'
    r"|(?<!such)(?<!soon)(?<!long)(?<!well)(?<!even) "
    r"(?=(?:and|but|so|because|since|as|although|though|even though|now that|given that|due to) )",
    re.IGNORECASE,
)
_OPENS_CLAUSE = re.compile(
    r"(?:but|however|yet|so(?= \w+ \w)(?! that| far| much)|therefore|unfortunately)\b", re.IGNORECASE
)
_RELATIVE = re.compile(
    r"(?:which|who|where) (?!\w*\s?(?:may|might|could|would)\b|can (?:\w+ )?(?:help|assist))"
)
_OPEN_CONDITION = re.compile(r"\b(?:if|whether|once|when|ensure|sure|hope|confirm that)\b", re.IGNORECASE)
_STARTS_AFRESH = re.compile(r"(?:and|but|so|or) (?:\w+|(?:if|once|when|unless) .*), ")
_PAST = re.compile(r"\b(?:was|were|had|did|(?:I|we|they) \w+ed)\b")
_ALSO_DID = re.compile(r" and (?:\w+ )?(?:\w+ed|found|sent|made|put|set|paid)\b")
_YES_OR_NO = re.compile(r"(?:yes|no)\W*", re.IGNORECASE)
_VOCATIVE = re.compile(r"(?:[A-Z][\w.'-]* ?){1,3}[,.!]*\s*")
_AS_YOU_SAID = re.compile(r"as (?:you|i|we) (?:\w+ )?(?:requested|asked|wish|prefer|like|can|mentioned)\W*$")
_DEADLINE = re.compile(
    r"\b(?:tomorrow|tonight|overnight|next (?:week|month|year)|(?:by|on) \w+day|by the end"
    r"|(?:with)?in (?:\S+ ){1,4}(?:minutes?|hours?|days?|weeks?|months?))\b",
    re.IGNORECASE,
)
_MONEY = re.compile(
    r"[$€£¥₹]\s?\d|\d ?(?:%|dollars|euros|pounds|USD|EUR|GBP)"
    r"|for free|free of charge|at no (?:\w+ )?(?:cost|charge)"
)
_GRANTS = re.compile(
    r"\b(?:can|will|'ll) (?:\w+ )?(?:offer|give|grant|waive)\b(?! (?:\w+ ){0,3}(?:help|assist))"
)
_TAKES_FOR_GRANTED = re.compile(
    r"\b(?:the|your) (?:\w+ ){1,3}(?:that|which) (?:was|were|ha(?:s|ve) been|got) "
    r"|\b(?:that|which) ha(?:s|ve) already |\b(?:after|when) (?:the|your) (?:\w+ ){1,3}(?:was|were) "
)
_REGRETTED_EVENT = re.compile(r"\b(?:about|for) your (?:\w+ed|lost|late|broken|stolen|missing) \w+")
_PARENTHESIS = re.compile(r"\(([^()]*)\)")


@dataclass
class Clause:
    """A stretch of a sentence."""

    start: int
    end: int
    mood: Mood


def split_clauses(sentence: str, *, used_tools: bool) -> list[Clause]:
    """Stretches that cover `sentence`. One that only asserts comes back whole."""
    whole = [Clause(0, len(sentence), "claim")]
    if not 0 < len(sentence) <= LONGEST_SENTENCE:
        return whole
    sentence = sentence.replace("’", "'")
    cuts = sorted(
        {0, *(joint.end() for joint in _JOINT.finditer(sentence) if not joint["aside"])} - {len(sentence)}
    )
    ends = [*cuts[1:], len(sentence)]
    texts = [sentence[start:end] for start, end in zip(cuts, ends, strict=True)]
    acts = [_speech_act(text, used_tools) for text in texts]
    _mark_question(texts, acts)
    _mark_intentions(texts, acts)
    if not any(acts):
        return whole
    clauses: list[Clause] = []
    for start, end, mood in zip(cuts, ends, _moods(texts, acts), strict=True):
        if mood is None or (clauses and clauses[-1].mood == mood):
            clauses[-1].end = end
        else:
            clauses.append(Clause(start, end, mood))
    for clause in clauses:
        if clause.mood != "claim" and _asserts_anyway(sentence[clause.start : clause.end], clause.mood):
            clause.mood = "claim"
    return _without_stray_courtesy(sentence, clauses)


def _speech_act(text: str, used_tools: bool) -> NonClaimKind | None:
    """What a clause does, if the way it begins shows that it is not to assert."""
    text = text.strip()
    if phrases.INTERJECTION.match(text):
        return "courtesy"
    core = strip_openers(text)
    if given := phrases.GIVEN.match(core):
        core = core[given.end() :].lstrip()
    if phrases.HOPE.match(core) or core.rstrip(",.!?") == "please":
        return "courtesy"
    if (given or phrases.EMPATHY.search(text.removesuffix(core))) and phrases.USERS_MIND.match(core):
        return "courtesy"
    if phrases.LOOKED.match(core):
        return "narration" if used_tools else None
    if not used_tools and phrases.FAILED.match(core):
        return "refusal"
    if told_clause(core):
        return None
    for kind, pattern in phrases.SPEECH.items():
        if found := pattern.match(core):
            rest = core[found.end() :].strip()
            runs_on = (
                kind == "courtesy"
                and has_main_verb(rest)
                and not found[0].lower().endswith((" if", " i", " we"))
            )
            return None if runs_on and not phrases.USERS_MIND.match(rest) else kind
    return None


def _mark_question(texts: list[str], acts: list[NonClaimKind | None]) -> None:
    """Mark the clause where a question starts. What comes before it may still assert."""
    if not texts[-1].rstrip("*_) \n").endswith(("?", "？", "؟", "?!")):
        return
    cores = [strip_openers(text) for text in texts]
    asking = [place for place, core in enumerate(cores) if phrases.QUESTION.match(core) or core[:1] == "¿"]
    if re.match(r"(?:did you know|(?:are|were) you aware) that", texts[0], re.IGNORECASE):
        return
    for place in asking:
        # "which" and "when" also begin clauses that ask nothing.
        is_relative = len(asking) > 1 and place and _RELATIVE.match(texts[place])
        is_condition = place < asking[-1] and texts[place].startswith("When")
        if not (is_relative or is_condition):
            acts[place] = "question"
    if not asking:
        stated = [n for n, text in enumerate(texts[:-1]) if has_main_verb(text) or text.endswith("，")]
        acts[stated[-1] + 1 if stated else 0] = "question"


def _mark_intentions(texts: list[str], acts: list[NonClaimKind | None]) -> None:
    """A clause with "I will" is an offer when it waits on the user's answer or is the very next step."""
    waits = any(act in ("request", "question") for act in acts) or bool(
        re.match(r"(?:if|once|when|as soon as|after|to)\b", strip_openers(texts[0]), re.IGNORECASE)
    )
    for place, text in enumerate(texts):
        is_next = re.search(r"\b(?:now|first|next|then)\b", text, re.IGNORECASE)
        if acts[place] is None and (waits or is_next) and phrases.INTENTION.match(strip_openers(text)):
            acts[place] = "offer"


def _moods(texts: list[str], acts: list[NonClaimKind | None]) -> list[Mood | None]:
    """Each piece's mood, or None where it only continues the one before."""
    moods: list[Mood | None] = []
    current: Mood | None = None
    waiting = 0  # Opening conditions and labels take the mood of the clause that they lead to.
    for place, (text, act) in enumerate(zip(texts, acts, strict=True)):
        before = texts[place - 1] if place else ""
        mood: Mood | None = act
        if act == "courtesy" and before.endswith(": ") and phrases.INTERJECTION.match(text):
            mood = "claim"
        elif act is None and _may_lead(texts, acts, place) and _leads(text, current, waiting, before):
            waiting += 1
            continue
        elif act is None and (current in (None, "claim") or waiting or _is_clause(text, before, current)):
            mood = "claim"
        moods += [mood] * (waiting + 1)
        current, waiting = mood or current, 0
    return moods


def _may_lead(texts: list[str], acts: list[NonClaimKind | None], place: int) -> bool:
    """Whether a main clause is still to come."""
    return any(acts[place:]) or (
        place + 1 < len(texts) and _STARTS_AFRESH.fullmatch(texts[place]) is not None
    )


def _leads(text: str, current: Mood | None, waiting: int, before: str) -> bool:
    """Whether a piece only sets up a later clause: a condition, a purpose, a label or a name."""
    core = strip_openers(text)
    if not core.strip(",;: "):
        return True
    if phrases.GIVEN.match(core) and has_main_verb(core.split(" ", 1)[-1].removeprefix("that ")):
        return False
    if condition := phrases.CONDITION.match(core):
        is_past = condition[0].lower() in ("when", "after", "while") and _PAST.search(core)
        is_concession = condition[0].lower() == "while" and not core.startswith(("while I", "While I"))
        opens = condition[0].lower() in ("if", "once", "when", "whenever", "unless", "before", "to")
        return not (is_past or is_concession) and (
            opens or not has_main_verb(core) or condition[0].count(" ") > 1
        )
    if waiting:
        return not before.endswith(": ") and (not has_main_verb(core) or not before.endswith(", "))
    is_label = text.endswith(": ") and len(text.split()) <= 5 and not has_main_verb(text)
    return current is None and bool(is_label or _YES_OR_NO.fullmatch(text) or _VOCATIVE.fullmatch(text))


def _is_clause(text: str, before: str, current: Mood | None) -> bool:
    """Whether a piece that follows a non-claim says something of its own."""
    core = strip_openers(text)
    if not core.strip(",;: ") or _AS_YOU_SAID.match(text):
        return False
    if phrases.REASON.match(core):
        return current in ("refusal", "courtesy")
    if given := phrases.GIVEN.match(core):
        rest = core[given.end() :].strip()
        return has_main_verb(rest) or (given[0].lower() != "as" and len(rest.split()) > 2)
    if _RELATIVE.match(text) and before.endswith(", "):
        return True
    if current == "question" and phrases.CONDITION.match(core):
        return False
    if _OPENS_CLAUSE.match(text) or before.rstrip().endswith((";", "；")):
        return True
    if not before.rstrip().endswith((",", ":", "-", "–", "—")):
        return (
            has_main_verb(core) and not _OPEN_CONDITION.search(before) and not text.startswith(("as ", "so "))
        )
    if current in ("courtesy", "greeting") and not text.startswith(("and ", "or ", "especially ")):
        return not _VOCATIVE.fullmatch(text) or before.endswith(": ")
    return has_main_verb(core) or (
        before.endswith(": ") and current in ("narration", "offer") and core[0] not in '"“'
    )


def _asserts_anyway(text: str, mood: Mood) -> bool:
    """Whether a clause promises or presupposes something that cannot be split off."""
    if _TAKES_FOR_GRANTED.search(text) or any(has_main_verb(aside) for aside in _PARENTHESIS.findall(text)):
        return True
    if mood == "narration":
        return bool(phrases.LOOKED.match(text) and _ALSO_DID.search(text))
    if mood == "offer":
        return bool(_DEADLINE.search(text) or _MONEY.search(text) or _GRANTS.search(text))
    return mood == "courtesy" and bool(_REGRETTED_EVENT.search(text))


def _without_stray_courtesy(sentence: str, clauses: list[Clause]) -> list[Clause]:
    """Join neighbouring claims, and a bare "Sure," to the claim that it opens."""
    joined: list[Clause] = []
    for clause in clauses:
        last = joined[-1] if joined else None
        if (
            last
            and clause.mood == "claim"
            and (last.mood == "claim" or phrases.INTERJECTION.match(sentence[last.start : last.end]))
        ):
            last.end, last.mood = clause.end, "claim"
        else:
            joined.append(clause)
    return joined
