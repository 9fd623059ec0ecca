"""Finds citations, as markers and in words, and takes them out of the text."""

import re
from collections.abc import Iterable

from sayso.claims.inline import Plain
from sayso.claims.references import References, word_before

_NOUN = r"(?:passage|document|doc|source|excerpt|snippet|reference|(?:search )?result|context|chunk)s?"
_NUMBER = r"#?\d{1,3}(?![\w%]|[.,:]\d)"
_NAMED = rf"\b{_NOUN} ?{_NUMBER}(?:(?:,? and |,? & |[,;] ?| or | to |[-–])(?:{_NOUN} )?{_NUMBER}){{0,20}}"
_MARKER = re.compile(
    r"[\[【](?P<inside>[^\[\]【】\n]{1,200}+)[\]】]"
    rf"|\( ?(?:see |see also |from |per |in |according to |(?:as )?\w{{1,12}} in "
    rf"|sources?: )?(?P<named>{_NAMED})\)"
    r"|\((?:sources?|refs?|see):? (?P<listed>[^()\n]{1,200}+)\)",
    re.IGNORECASE,
)
_ITEM = re.compile(rf"(?:\^|#|(?:{_NOUN}|ref|cite):? ?)?(\d{{1,3}})(?: ?[-–] ?(\d{{1,3}}))?(?:†.*)?", re.I)
_SEPARATOR = re.compile(r"[,;，、&]| and ")
_PREFIX = re.compile(r"^(?:\^|(?:sources?|refs?|cite): ?)", re.IGNORECASE)
_RANGE = re.compile(r"(\d+)(?:(?: to |[-–])(\d+))?")
_BEFORE_DATA = re.compile(r"range|interval|list|array|vector|shape|values?|is|are|was|were|returns?|of|be")
_INDEXED = re.compile(r" ?[=+*/<>]|\.\w| [a-z]")
_NEEDS_OBJECT = re.compile(r"\b(?:according to|based on|in|see|per|from|by) $", re.IGNORECASE)

_SAYS = (
    r"(?:state|say|mention|note|suggest|indicate|explain|report|show|confirm|clarifie|clarify|add|claim"
    r"|highlight|emphasize|specifie|specify|reveal|point)s?"
)
_SAID = r"(?:as )?(?:(?:also )?(?:\w{2,12}ed|shown|seen|given|found) )"
_IN_WORDS = re.compile(
    rf"(?:(?:in )?(?P<speaker>{_NAMED}) (?:also |both |all |further )?{_SAYS}(?: out)?(?: that\b,?|:)"
    rf"|(?:, )?(?<!\bis )\b(?:according to|based on|as per|per|(?=as ){_SAID}(?:in|by)) "
    rf"(?:the )?(?P<aside>{_NAMED}),?"
    rf"|^(?:in|from) (?P<opening>{_NAMED}),"
    rf"|\b(?:sources?|references?|citations?): ?(?P<label>{_NAMED})"
    rf"|^(?P<title>{_NAMED})(?::|$)"
    rf"|(?P<mention>(?:\bthe )?{_NAMED}))",
    re.IGNORECASE,
)
_HAS_NAMED = re.compile(rf"{_NOUN} ?#?\d", re.IGNORECASE)
_ONLY_POINTS = re.compile(
    r"(?:\W|\b(?:sources?|references?|citations?|see|also|and|the)\b)*+"
    r"|(?:this|these)(?: \w+)? (?:is|are|can be|comes?) (?:\w+ )?(?:in|from|by) the sources?\W*",
    re.IGNORECASE,
)
_MAX_RANGE = 50

Marker = tuple[int, list[str]]
"""Where a marker stood in the answer, and the refs that it makes."""


def take_markers(plain: Plain, references: References) -> tuple[Plain, list[Marker]]:
    """The text without its citation markers, and those markers."""
    text = plain.text
    markers: list[Marker] = []
    ranges: list[tuple[int, int]] = []
    for found in _MARKER.finditer(text):
        start, end = found.span()
        refs = [] if plain.offsets[start] in plain.code else _marker_refs(found, references)
        if not refs:
            continue
        markers.append((plain.offsets[start], refs))
        if governing := _NEEDS_OBJECT.search(text, max(start - 14, 0), start):
            ranges.append((governing.start(), end + (text[end : end + 1] == ",")))
        elif ranges and text[ranges[-1][1] : start] in (",", ", ", " and "):
            ranges.append((ranges[-1][1], end))
        else:
            ranges.append(
                (start - (text[start - 1 : start] == " " and not text[end : end + 1].isalnum()), end)
            )
    return plain.without(ranges), markers


def _marker_refs(found: re.Match[str], references: References) -> list[str]:
    if found["named"]:
        return _named_refs(found["named"], references)
    names = _names(found["inside"] or found["listed"], references)
    if not names or references.has_brackets(found[0], word_before(found.string, found.start()) or "^"):
        return []
    if not all(references.resolve(name) for name in names) and _is_data(found, names, references):
        return []
    return _resolved(names, references)


def _names(inside: str, references: References) -> list[str]:
    """What a pair of brackets cites, or nothing if any of it is not a reference."""
    if references.resolve(inside):
        return [inside]
    names: list[str] = []
    for item in filter(None, (part.strip() for part in _SEPARATOR.split(inside))):
        name = _PREFIX.sub("", item)
        if references.resolve(name):
            names.append(name)
        elif number := _ITEM.fullmatch(item):
            names += _numbers(number[1], number[2])
        elif references.looks_like_id(name):
            names.append(name)
        else:
            return []
    return names


def _is_data(found: re.Match[str], names: list[str], references: References) -> bool:
    """Whether brackets that name no evidence are copied text, an index or a list of numbers."""
    text, start = found.string, found.start()
    if "0" in names or references.has_brackets(found[0]):
        return True
    if text[start - 1 : start].isalnum():
        return _INDEXED.match(text, found.end()) is not None
    follows_word = text[max(start - 2, 0) : start].rstrip().isalpha()
    return len(names) > 1 and follows_word and _BEFORE_DATA.fullmatch(word_before(text, start)) is not None


def _numbers(first: str, last: str | None) -> list[str]:
    if last and 0 < int(last) - int(first) <= _MAX_RANGE:
        return [str(number) for number in range(int(first), int(last) + 1)]
    return [first, last] if last else [first]


def _resolved(names: Iterable[str], references: References) -> list[str]:
    """A name that stands for nothing is kept as it is, for the Gatekeeper to reject."""
    return [ref for name in names for ref in references.resolve(name) or [name]]


def _named_refs(phrase: str, references: References) -> list[str]:
    return _resolved((n for first, last in _RANGE.findall(phrase) for n in _numbers(first, last)), references)


def take_citing_words(text: str, references: References) -> tuple[str, list[str]]:
    """`text` without phrases such as "according to passage 2", and the refs that they make."""
    refs: list[str] = []

    def rewrite(found: re.Match[str]) -> str:
        role = found.lastgroup or ""
        phrase = found[role].lower().removeprefix("the ")
        is_subject = text[: found.start()].strip() == "" and re.match(
            rf" (?:also )?{_SAYS}\b", text[found.end() :]
        )
        if role in ("mention", "title") and not phrase.startswith("passage") and not is_subject:
            # "Sign document 3" is about a document, and may not be about the evidence.
            return found[0]
        if references.mentions(phrase) and not references.resolve(phrase.split()[-1]):
            return found[0]
        refs.extend(_named_refs(phrase, references))
        if role != "mention":
            return " "
        return "the sources" if len(re.findall(r"\d+", phrase)) > 1 else "the source"

    return (_IN_WORDS.sub(rewrite, text) if _HAS_NAMED.search(text) else text), refs


def only_points(text: str) -> bool:
    """Whether what is left of a citing sentence says nothing more ("Sources: .")."""
    return _ONLY_POINTS.fullmatch(text) is not None
