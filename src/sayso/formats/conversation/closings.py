"""Tells a user's closing "thanks" from a request that still needs an answer.

A turn is a closing only if all of it plainly is. Any other word makes it a request, which can only lower a
verdict.
"""

import re

_FAREWELL = re.compile(
    r"\b(?:thanks?|thx|ty|cheers|appreciated?|(?:good)?bye|(?:that|this)\b.{0,12} all|all set|you too|stop"
    r"|exit|quit|danke|dank|merci|gracias|grazie|obrigad[oa]|bedankt|спасибо)\b|谢谢|ありがとう"
)
_COURTESIES = frozenset(
    [
        "a",
        "again",
        "all",
        "alright",
        "and",
        "anyway",
        "appreciate",
        "appreciated",
        "awesome",
        "be",
        "beaucoup",
        "bedankt",
        "brilliant",
        "bye",
        "care",
        "cheers",
        "cool",
        "dank",
        "danke",
        "day",
        "else",
        "everything",
        "excellent",
        "exit",
        "fine",
        "for",
        "good",
        "goodbye",
        "got",
        "gracias",
        "grazie",
        "great",
        "have",
        "help",
        "helpful",
        "helps",
        "i",
        "is",
        "it",
        "lot",
        "m",
        "many",
        "merci",
        "mille",
        "much",
        "muchas",
        "need",
        "needed",
        "nice",
        "no",
        "nothing",
        "now",
        "obrigada",
        "obrigado",
        "ok",
        "okay",
        "perfect",
        "quit",
        "really",
        "s",
        "set",
        "should",
        "so",
        "stop",
        "take",
        "thank",
        "thanks",
        "that",
        "this",
        "thx",
        "today",
        "too",
        "ty",
        "understand",
        "understood",
        "very",
        "vielen",
        "was",
        "weekend",
        "well",
        "will",
        "wonderful",
        "you",
        "your",
        "спасибо",
        "谢谢",
        "ありがとう",
        "ありがとうございます",
    ]
)
_THANKS_FOR = re.compile(
    r"\W*(?:thank(?:s| you)(?: \w+){0,2} for|i (?:really )?appreciate)\b(?!.*\b(?:but|now|please|also)\b)"
)
_CLAUSE_END = re.compile(r"[.,;:!\n—–]| - ")
_LONGEST = 400


def is_closing(text: str) -> bool:
    """Whether a user's turn only takes leave."""
    text = text.lower()
    if len(text) > _LONGEST or "?" in text or "\uff1f" in text or not _FAREWELL.search(text):
        return False
    return all(
        _THANKS_FOR.match(clause) or _COURTESIES.issuperset(re.findall(r"\w+", clause))
        for clause in _CLAUSE_END.split(text)
    )
