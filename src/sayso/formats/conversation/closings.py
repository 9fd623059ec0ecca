"""Tells a user's closing "thanks" from a request that still needs an answer.

A turn is a closing only if all of it plainly is. Any other word makes it a request, which can only lower a
verdict.
"""

# ruff: noqa: SIM905

import re

_FAREWELL = re.compile(
    r"\b(?:thanks?|thx|ty|cheers|appreciated?|(?:good)?bye|(?:that|this)\b.{0,12} all|all set|you too|stop"
    r"|exit|quit|danke|dank|merci|gracias|grazie|obrigad[oa]|bedankt|спасибо)\b|谢谢|ありがとう"
)
_COURTESIES = frozenset(
    """a again all alright and anyway appreciate appreciated awesome be beaucoup bedankt brilliant bye
    cheers cool dank danke day else everything excellent fine for good goodbye got gracias grazie great
    have help helpful helps i is it lot m makes many merci mille much muchas needed nice no nothing now
    obrigada obrigado ok okay perfect really s sense set should so sounds thank thanks that the this thx
    today too ty understand understood very vielen was weekend well with wonderful would you your
    yourself спасибо 谢谢 ありがとう ありがとうございます""".split()
)
# Whole clauses, since some of their words would make a request in other company.
_FORMULA = re.compile(
    r"""\W*(?: (?:thank(?:s|\ you)(?:\ \w+){0,2}\ for|i\ (?:really\ )?appreciate
                 |i(?:['’]ll|\ will)\ (?:\w+\ )?(?:reach\ out|get\ back))\b
               (?!.*\b(?:but|now|please|also|and(?!\ (?:your|for|have)))\b).*
             | (?:that|this)\b.{0,12}\ (?:all|everything)\ i\ need(?:ed)?
               (?:\ to\ do)?(?:\ for)?(?:\ now|\ today)?
             | if\ i\ need\ anything\ else | take\ care | will\ do | stop | exit | quit )\W*""",
    re.VERBOSE,
)
_CLAUSE_END = re.compile(r"[.,;:!\n—–]| - ")
_LONGEST = 400


def is_closing(text: str) -> bool:
    """Whether a user's turn only takes leave."""
    text = text.lower()
    if len(text) > _LONGEST or "?" in text or "\uff1f" in text or not _FAREWELL.search(text):
        return False
    return all(
        _FORMULA.fullmatch(clause) or _COURTESIES.issuperset(re.findall(r"\w+", clause))
        for clause in _CLAUSE_END.split(text)
    )
