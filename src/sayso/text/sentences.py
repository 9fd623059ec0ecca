"""Finds the sentences of plain text.

Whether a stop ends a sentence depends only on the words beside it and on the quotes or brackets around it.
So the cost is linear, and text that is still being written is cut as it will be when it is whole.
"""

import re
from collections.abc import Iterator

from sentencex import get_sentence_boundaries

from sayso.text.abbreviations import goes_on
from sayso.text.words import UNSPACED

LONGEST_ENCLOSURE = 300
"""A quotation or aside of more characters than this is cut into sentences like any other text."""

_CLOSERS = r"(?:[\"'”’»)\]*_」』）]|[ \u00a0\u202f]»(?!\w)|[“«](?=\s))"
_STOP = re.compile(
    rf"(?P<stop>[.!?…।؟۔]++)(?P<closers>{_CLOSERS}*+)(?:\[\d{{1,3}}\]){{0,9}}+(?P<gap>\s++)?"
    rf"|(?P<wide>[。！？｡][。！？!?]*+|(?<=[{UNSPACED}])．)(?P<wide_closers>[”’)」』）]*+)"
)
_INSIDE = f"{{1,{LONGEST_ENCLOSURE}}}+"
_ENCLOSED = re.compile(
    rf'(?<!\w)"(?=\S)[^"]{_INSIDE}"|'
    + "|".join(rf"\{a}[^{a}{b}]{_INSIDE}\{b}" for a, b in ("“”", "()", "„“", "«»", "「」", "『』", "（）"))
)
_BETWEEN_UNSPACED = re.compile(rf"(?<=[{UNSPACED}])[.!?]++[{UNSPACED}]")
_QUOTING_PARTICLE = re.compile("[とっがのをはにでも]")
_LINE = re.compile(r"[^\r\n\u2028\u2029\f]+")
_WRAPPED = re.compile(r"(?<=[a-z,])\r?\n(?=[a-z]++[ ,.])")
_WRAPPED_WIDTH = 50
_ONLY_A_NUMBER = re.compile(r"\s{0,3}(?:step )?\d{1,2}", re.IGNORECASE)
_WORD = re.compile(r"\S{1,24}")
# Abbreviations that the library takes for a sentence's end.
_NEVER_LAST = frozenset({"e.g", "i.e", "cf", "approx", "incl", "excl"})
# The library panics on non-ASCII white space near an initial, and cannot be given a lone surrogate.
_UNSAFE = re.compile(r"[^\w.$]")
_BREAKS = ("; ", "；", ": ", ", ", "，", "、", " ")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each sentence, in order. They cover all of `text` but its white space.

    A line break ends a sentence unless the line was only wrapped.
    """
    return [span for line in _LINE.finditer(unwrapped(text)) for span in line_sentences(text, *line.span())]


def line_sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The sentences of `text[start:end]`, in which a line break is only white space."""
    enclosures = (found.span() for found in _ENCLOSED.finditer(text, start, end))
    opens = closes = start
    for stop in _STOP.finditer(text, start, end):
        while closes <= stop.start():
            opens, closes = next(enclosures, (end, end))
        is_enclosed = opens < stop.start() and stop.end() < closes
        if stop.end() < end and not is_enclosed and _ends_sentence(stop, start, end):
            yield from _trimmed(text, start, stop.end())
            start = stop.end()
    yield from _trimmed(text, start, end)


def cut(text: str, start: int, end: int, longest: int) -> Iterator[tuple[int, int]]:
    """`text[start:end]` in pieces of at most `longest` characters, cut at the strongest break in reach."""
    while end - start > longest:
        found = ((text.rfind(mark, start + longest // 3, start + longest), mark) for mark in _BREAKS)
        middle = next((at + len(mark) for at, mark in found if at >= 0), start + longest)
        yield from _trimmed(text, start, middle)
        start = middle
    yield from _trimmed(text, start, end)


def unwrapped(text: str) -> str:
    """The same length, with a space for each break in the middle of a sentence."""

    def join(found: re.Match[str]) -> str:
        before = text[max(0, found.start() - _WRAPPED_WIDTH) : found.start()]
        is_prose = "\n" not in before and before.count(" ") > 5 and "  " not in before
        return " " * len(found[0]) if is_prose else found[0]

    return _WRAPPED.sub(join, text)


def _ends_sentence(stop: re.Match[str], start: int, end: int) -> bool:
    text = stop.string
    if stop["wide"]:
        return not (stop["wide_closers"] and _QUOTING_PARTICLE.match(text, stop.end(), end))
    if _BETWEEN_UNSPACED.match(text, stop.start(), end):
        return True
    following = _WORD.match(text, stop.end(), end)
    if not stop["gap"] or following is None:
        return False
    if following[0][0].islower() and (stop["closers"] or stop["stop"].endswith(("..", "…"))):
        return False
    if stop["stop"] != "." or stop["closers"]:
        return True
    if _ONLY_A_NUMBER.fullmatch(text, start, stop.start()):
        return False
    if goes_on(text[max(start, stop.start() - 24) : stop.start()], following[0]):
        return False
    last = [_UNSAFE.sub("", word) for word in text[max(start, stop.start() - 40) : stop.start()].split()[-2:]]
    if not last or not last[-1][-1:].isalpha():
        return True
    pair = f"{' '.join(last)}. {_UNSAFE.sub('', following[0]).rstrip('.') or 'x'}"
    ends = [found["end_index"] for found in get_sentence_boundaries("en", pair)]
    return last[-1].lower() not in _NEVER_LAST and pair.rindex(" ") + 1 in ends


def _trimmed(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    rest = text[start:end].lstrip()
    if rest:
        yield end - len(rest), end - len(rest) + len(rest.rstrip())
