"""Turns a question and its short answer into a statement that can be checked."""

import re

from sayso_verifiers.reading.layout import sentences
from sayso_verifiers.reading.lexicon import AUXILIARIES, PRONOUNS
from sayso_verifiers.reading.words import FUNCTION_WORDS

_YES_OR_NO = re.compile(
    r"(?:(yes|yeah|yep|correct)|no|nope)"
    r"(?:,? (?:it|they|he|she|you|there|that|we|i) \w+(?:n['’]t| not)?)?[.!]?",
    re.IGNORECASE,
)
_WH_WORD = re.compile(r"\b(?:how (?:many|much)|how \w+|who|whom|what|which|where|when)\b", re.IGNORECASE)
_DETERMINERS = frozenset(
    ["the", "a", "an", "my", "our", "your", "this", "that", "these", "those", "both", "any", "all"]
)
_SPEAKER = {"i": "you", "my": "your", "me": "you", "am": "are", "we": "you", "our": "your"}
_LONGEST_QUESTION = 400
_LONGEST_SUBJECT = 6


def last_question(text: str | None) -> str:
    """The sentence of the user's turn that asks, or "" if there is none short enough to use."""
    asked = [piece.text for piece in sentences((text or "")[-10 * _LONGEST_QUESTION :])]
    question = next((sentence for sentence in reversed(asked) if sentence.endswith("?")), "".join(asked[-1:]))
    return question.rpartition(": ")[2] if len(question) < _LONGEST_QUESTION else ""


def asks_for_something(question: str) -> bool:
    """Whether a few words could answer it, as they cannot answer "Summarise this."."""
    return question.endswith("?") or bool(_WH_WORD.search(question))


def yes_or_no(answer: str) -> bool | None:
    match = _YES_OR_NO.fullmatch(answer.strip())
    return None if match is None else bool(match[1])


def affirm(question: str) -> str | None:
    """The statement that "yes" makes: "Has it been paid?" gives "it has been paid."."""
    words = _as_answered(question)
    start = next((at for at, word in enumerate(words) if _opens_question(words, at)), None)
    if start is None or len(words) < start + 3:
        return None
    auxiliary, *rest = words[start:]
    if auxiliary.lower() in ("do", "does"):
        return " ".join(rest) + "."
    subject_end = _subject_end(rest)
    return " ".join([*rest[:subject_end], auxiliary.lower(), *rest[subject_end:]]) + "."


def fill_in(question: str, answer: str) -> str:
    """The statement that a short answer makes: "Who pays?" and "Kim" give "Kim pays."."""
    answer = answer.rstrip(".")
    asked = " ".join(_as_answered(question))
    match = _WH_WORD.search(asked)
    if match is None:
        return f"{asked}: {answer}."
    rest = asked[match.end() :].split()
    inverted = next((at for at, word in enumerate(rest[:3]) if word.lower() in AUXILIARIES), None)
    is_subject = match[0].lower() in ("who", "which", "what") and "do" not in {w[:2] for w in rest[:3]}
    if (
        is_subject
        and match[0].lower() == "which"
        and not match.start()
        and inverted != 0
        and rest[:1] != ["of"]
    ):
        verb = next((at for at, word in enumerate(rest[:_LONGEST_SUBJECT]) if word in AUXILIARIES), None)
        return " ".join([answer, "is the", *([*rest[:verb], "that", *rest[verb:]] if verb else rest)]) + "."
    if match.start() or inverted is None or is_subject:
        return f"{asked[: match.start()]}{answer}{asked[match.end() :]}."
    statement = affirm(" ".join(rest[inverted:])) or " ".join(rest[inverted + 1 :])
    return " ".join([statement.rstrip("."), answer, *rest[:inverted]]) + "."


def _as_answered(question: str) -> list[str]:
    return [_SPEAKER.get(word.lower(), word) for word in question.rstrip("?.! ").split()]


def _opens_question(words: list[str], at: int) -> bool:
    return words[at].lower() in AUXILIARIES and (at == 0 or words[at - 1].endswith(","))


def _subject_end(words: list[str]) -> int:
    """Where the subject of an inverted question ends, as far as it shows without parsing."""
    if words[0].lower() in (PRONOUNS | {"you"}) - _DETERMINERS:
        return 1
    first = 2 if words[0].lower() in _DETERMINERS else 1
    for at in range(first, len(words)):
        word = words[at]
        if word in ("and", "of") or not word.islower():
            continue
        if word in FUNCTION_WORDS or word.endswith(("ed", "ing", "ble")) or not words[at - 1].islower():
            return at
    return len(words) - 1
