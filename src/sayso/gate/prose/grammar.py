"""Just enough English grammar to tell a clause from a fragment."""

import re

from sayso.gate.prose.vocabulary import words

_WORD = re.compile(r"[\w$€£][\w'$-]*")
_ASIDE = re.compile(r'\([^()]*\)|"[^"]*"|“[^“”]*”')
_FINITE = words(
    """
    is are was were am has have had does did will would can cannot could must should shall may might isn't
    aren't wasn't weren't hasn't haven't hadn't don't doesn't didn't won't wouldn't can't couldn't shouldn't
    it's that's there's he's she's they're you're we're i'm i've we've you've they've i'll we'll you'll
    they'll it'll seems appears remains requires includes contains became went came took got gave said rose
    fell grew won expires arrives applies
    """
)
_SUBJECTS = words("i we you he she it they")
_EMBEDDERS = words(
    "if whether that which who whom whose what when where why how once until unless before after"
)
_OBJECT_STARTS = words("the a an your our their his her its my no all every you us them")
_NOT_VERBS = words("as is was its his this plus has towards across unless versus besides")
_FUNCTION_WORDS = _OBJECT_STARTS | words("of for to in on at by with from and or any some these those")


def has_main_verb(text: str) -> bool:
    """Whether `text` shows a finite verb of its own, outside any clause embedded in it."""
    tokens = _WORD.findall(_ASIDE.sub(" it ", text) if "(" in text or '"' in text or "“" in text else text)
    for place, token in enumerate(tokens):
        word = token.lower()
        before = tokens[place - 1].lower() if place else ""
        after = tokens[place + 1].lower() if place + 1 < len(tokens) else ""
        if place and (word in _EMBEDDERS or word.split("'")[0] in _SUBJECTS - {"it"}):
            return False
        if not place and (word in _EMBEDDERS - {"that"}):
            return False
        if word in _FINITE and before != "to" and token != "May":
            return True
        if not place and word in _SUBJECTS and after:
            return True
        if place and before not in _FUNCTION_WORDS and _takes_object(token, after):
            return True
    return False


def _takes_object(word: str, after: str) -> bool:
    """An inflected word straight before an object is a verb: "costs $5", "covers the fee"."""
    inflected = word.islower() and word.endswith(("s", "ed")) and not word.endswith(("ss", "'s"))
    is_object = after in _OBJECT_STARTS - {"you"} or after[:1].isdigit() or after.startswith(("$", "€", "£"))
    return inflected and word not in _NOT_VERBS and is_object
