"""Takes inline Markdown out of text while remembering where each character came from."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sayso.claims.parts import Span

_STYLE_TAGS = frozenset({"b", "i", "u", "em", "strong", "code", "span", "sup", "sub", "mark", "small"})
_CLOSING_TAG = re.compile(r"</([A-Za-z][\w-]{0,30})>")
_CODE = re.compile(r"(?<![`\\])(`{1,3})(?!`)([^`]{1,1000}+)\1(?!`)")
_MARKUP = re.compile(
    r"(?P<escape>\\(?=[!-/:-@\[-`{-~]))."
    r"|</?(?P<tag>[A-Za-z][\w-]{0,30}+) ?/?>"
    r"|<(?P<address>https?://[^\s<>]++)>"
    r"|!?\[(?P<label>[^\[\]]*+)\]\((?=[^\s()]*[./:#])"
    r"|(?P<emphasis>\*++|_++)"
)
_ANY_MARKUP = re.compile(r"[`\\<\[*_]")
_NUMBER = re.compile(r"\d{1,3}")
_ENTITY = re.compile(r"&#?\w{2,8};")
_SPACE_BEFORE_STOP = re.compile(r" (?=[,.;](?: |$))")


@dataclass(frozen=True)
class Plain:
    """Text without markup. A line feed in it marks a break that no sentence crosses."""

    text: str
    offsets: Sequence[int]
    """Where each character is in the answer."""
    code: frozenset[int] = frozenset()
    """The offsets that are inside code spans."""

    def without(self, ranges: Iterable[tuple[int, int]]) -> "Plain":
        """The text less the given ranges of it."""
        gone = {index for start, end in ranges for index in range(start, end)}
        if not gone:
            return self
        kept = [index for index in range(len(self.text)) if index not in gone]
        return Plain("".join(self.text[i] for i in kept), [self.offsets[i] for i in kept], self.code)


def tidy(text: str) -> str:
    """`text` with single spaces and its HTML entities read."""
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return _SPACE_BEFORE_STOP.sub("", " ".join(text.split()))


def wrapper_tags(answer: str) -> frozenset[str]:
    """The tag names that are markup here. Others, as in `List<String>`, are text."""
    return frozenset(name.lower() for name in _CLOSING_TAG.findall(answer)) | {"answer", "br", "hr"}


def plain_text(answer: str, lines: Sequence[Span], tags: frozenset[str]) -> Plain:
    """The lines joined by spaces, without emphasis, backticks and tags. A link reads "label (URL)"."""
    text = " ".join(answer[line.start : line.end] for line in lines)
    offsets = [offset for line in lines for offset in range(line.start, line.end + 1)][:-1]
    if not _ANY_MARKUP.search(text):
        return Plain(text, offsets)
    gone: list[tuple[int, int]] = []
    code: set[int] = set()
    masked, shown = list(text), list(text)
    for span in _CODE.finditer(text):
        gone += [span.span(1), (span.end(2), span.end())]
        code.update(offsets[span.start(2) : span.end(2)])
        masked[span.start(2) : span.end(2)] = "x" * len(span[2])
    runs: list[re.Match[str]] = []
    for found in _MARKUP.finditer("".join(masked)):
        if found["emphasis"]:
            runs.append(found)
        else:
            gone += _drop(found, shown, tags)
    return Plain("".join(shown), offsets, frozenset(code)).without([*gone, *_emphasis(text, runs)])


def _drop(found: re.Match[str], shown: list[str], tags: frozenset[str]) -> list[tuple[int, int]]:
    """The ranges of one piece of markup to remove. A character that stands for a gap is rewritten."""
    start, end = found.span()
    if found["escape"]:
        return [(start, start + 1)]
    if found["address"]:
        return [(start, start + 1), (end - 1, end)]
    if found["tag"]:
        name = found["tag"].lower()
        if name not in tags:
            return []
        if name in _STYLE_TAGS:
            return [(start, end)]
        shown[start] = "\n"
        return [(start + 1, end)]
    label = found["label"]
    if _NUMBER.fullmatch(label):
        return []  # [1](URL) is a citation marker
    shown[end - 2] = " "
    first, last = found.span("label")
    return [(start, last - len(label.lstrip("*"))), (first + len(label.rstrip("*")), last)]


def _emphasis(text: str, runs: list[re.Match[str]]) -> list[tuple[int, int]]:
    """The runs of `*` and `_` that are emphasis rather than arithmetic or part of a name."""
    ranges: list[tuple[int, int]] = []
    opened: dict[str, tuple[int, int]] = {}
    for run in runs:
        start, end = run.span()
        before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
        if before.isdigit() and after.isdigit():
            continue
        if run[0].startswith("**") and not (before.isspace() and after.isspace()):
            ranges.append((start, end))
        elif run[0] in opened and not before.isspace() and not after.isalnum():
            ranges += [opened.pop(run[0]), (start, end)]
        elif not after.isspace() and not before.isalnum() and before != "/":
            opened[run[0]] = (start, end)
    return ranges
