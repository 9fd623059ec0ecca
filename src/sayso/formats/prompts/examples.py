"""Takes the worked examples out of a system prompt, where they are marked as such."""

import re
from collections.abc import Iterator

from sayso.formats.prompts.tags import Element, elements_in

_SHOWN = (
    "(?:input|output|question|answer|response|repl(?:y|ie)|request|quer(?:y|ie)|dialog(?:ue)?|conversation"
    "|exchange|interaction|session|usage|prompt|message|note|summar(?:y|ie)|format|call|user|assistant)s?"
)
# "Example Corp" and "Sample handling" are no examples, so a capital or another noun must not follow.
_MARK = re.compile(
    rf"""(?:[\w'-]+\ ){{0,6}}?
        (?: (?i:examples?)(?:\ [#(a-z\d].{{0,80}}|\ ?[-–—:(].{{0,80}}
                             |\ (?i:{_SHOWN})\b.{{0,40}}|\ [A-Z])?
          | (?i:sample\ {_SHOWN}\b.{{0,40}}|few[- ]shots?|demonstrations?)
          | (?i:beispiele?|exemples?|ejemplos?)(?:\ \d+)? | 示例\ ?\d*
        )""",
    re.VERBOSE,
)
_HEADING = re.compile(r"\s*(#{1,6})\s+(.{1,160})")
_LABEL = re.compile(
    r"(?:^[\s*_>#=-]*+(?:\d+[.)] )?[*_]*+|(?<=[.!?] ))"
    r"([^\n:.!?*_]{1,120})[*_]*+[:：][*_]*+"
)
_PART = re.compile(
    rf"[\s*_>-]*+(?:\d+[.)] |[\"“{{\[|]|(?:(?:{_SHOWN}|human|customer|agent|ai|bot|you|q|a|text|context"
    r"|good|bad|tool|thought|action|observation|result)(?: \w+)?[*_]*+:))|\s*+[-*] | {4}|\t",
    re.IGNORECASE,
)
_ASKER = re.compile(r"[\s*_>-]*+(?:user|human|customer)[*_]*+:", re.IGNORECASE)
_REPLIER = re.compile(r"^[\s*_>-]*+(assistant|ai|bot|you|agent)[*_]*+:", re.IGNORECASE)
_FENCE = ("```", '"""', "~~~")


def without_examples(prompt: str) -> str:
    """Return the prompt without what tags, a heading, a label or a dialogue's speakers mark as an example."""
    kept, at = [], 0
    for element in _example_elements(elements_in(prompt)):
        kept.append(prompt[at : element.start])
        at = element.end
    # The blank line keeps a label that led in to the tags from taking what follows them.
    text = "\n\0\n\n".join([*kept, prompt[at:]])
    rest = "".join(_lines_outside_examples(text.splitlines(keepends=True))).replace("\0\n\n", "")
    return prompt if rest == prompt else rest.strip()


def is_example_tag(element: Element) -> bool:
    words = element.words
    is_sample = words[:1] == ["sample"] and re.fullmatch(_SHOWN, words[-1]) is not None
    return is_sample or words[:1] == ["few"] or any(word in ("example", "examples") for word in words)


def _example_elements(elements: list[Element]) -> Iterator[Element]:
    pending = elements[::-1]
    while pending:
        if is_example_tag(element := pending.pop()):
            yield element
        else:
            pending += reversed(element.children)


def _lines_outside_examples(lines: list[str]) -> Iterator[str]:
    # A call's transcript has an agent in it too, and may be the very thing to answer from.
    has_transcript = any("transcript" in line.lower() for line in lines)
    at = 0
    while at < len(lines):
        line = lines[at]
        heading = _HEADING.fullmatch(line.rstrip())
        label = next((each for each in _LABEL.finditer(line) if _MARK.fullmatch(each[1].strip())), None)
        if heading and _MARK.fullmatch(heading[2].strip("*_:# ")):
            at = _end_of_section(lines, at + 1, len(heading[1]))
        elif label:
            yield from [line[: label.start()] + "\n"] if label.start() else ()
            at = _end_of_block(lines, at + 1, has_begun=bool(line[label.end() :].strip()))
        elif line.strip("*_=-[] \r\n").lower() in ("example", "examples"):
            at = _end_of_block(lines, at + 1, has_begun=False)
        elif _ASKER.match(line) and _is_answered(lines[at + 1 : at + 5], has_transcript):
            at = _end_of_block(lines, at + 1, has_begun=True)
        else:
            yield line
            at += 1


def _is_answered(lines: list[str], has_transcript: bool) -> bool:
    replier = next(filter(None, map(_REPLIER.match, lines)), None)
    return replier is not None and not (has_transcript and replier[1].lower() == "agent")


def _end_of_section(lines: list[str], start: int, level: int) -> int:
    is_fenced = False
    for at in range(start, len(lines)):
        is_fenced ^= lines[at].lstrip().startswith(_FENCE)
        heading = None if is_fenced else _HEADING.match(lines[at])
        if heading and len(heading[1]) <= level:
            return at
    return len(lines)


def _end_of_block(lines: list[str], start: int, *, has_begun: bool) -> int:
    """An example is one paragraph, and each next one that opens as a part of an example does."""
    is_fenced = is_after_gap = False
    is_bullet = lines[start - 1].lstrip().startswith(("- ", "* "))
    for at in range(start, len(lines)):
        line = lines[at]
        if line.lstrip().startswith(_FENCE):
            is_fenced ^= sum(map(line.count, _FENCE)) % 2 == 1
        elif not line.strip():
            is_after_gap = has_begun
            continue
        elif not is_fenced and (
            _HEADING.match(line)
            or (is_after_gap and not _PART.match(line))
            or (is_bullet and line.startswith(("- ", "* ")) and not _REPLIER.match(line))
        ):
            return at
        has_begun, is_after_gap = True, False
    return len(lines)
