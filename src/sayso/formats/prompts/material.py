"""Parts the material that a user's turn hands over from the person's own words around it.

Only the layout decides: tags, a label or heading, or a lead-in that points at the text. What is not marked
stays the user's, which supports less than a document does.
"""

import re
from collections.abc import Iterator

from sayso.formats.events import Passage
from sayso.formats.prompts.examples import is_example_tag
from sayso.formats.prompts.marks import MATERIAL
from sayso.formats.prompts.sections import (
    Section,
    labelled_sections,
    led_in_sections,
    names_pointed_at,
    passages_in,
)
from sayso.formats.prompts.tags import Element, elements_in

_NUMBER = re.compile(r"""\b(?:index|id|number)=["']?(\d{1,4})(?!\w)""")
_TITLE = re.compile(r"""\b(?:title|source|name|url|path)=(?:"([^"]*)"|'([^']*)')""")


def split_material(turn: str, system: str = "") -> tuple[str, list[Passage]]:
    """Return the person's own words and the passages. `system` may say what the material is called."""
    names = names_pointed_at(turn) | names_pointed_at(system)
    sections, at = list[Section](), 0
    for section in [*_tagged_sections(turn, names), Section(len(turn), len(turn), [])]:
        sections += [*labelled_sections(turn, at, section.start, names), section]
        at = section.end
    sections = [section for section in sections if section.passages] or list(led_in_sections(turn, names))
    if not sections:
        return turn, []
    starts = [0, *(section.end for section in sections)]
    ends = [*(section.start for section in sections), len(turn)]
    own = (turn[start:end].strip() for start, end in zip(starts, ends, strict=True))
    return "\n".join(filter(None, own)), [passage for section in sections for passage in section.passages]


def _tagged_sections(turn: str, names: frozenset[str]) -> Iterator[Section]:
    """An example is a section too, with no passages, so that nothing in it is taken for material."""
    pending = elements_in(turn)[::-1]
    while pending:
        element = pending.pop()
        if is_example_tag(element):
            yield Section(element.start, element.end, [])
        elif _holds_material(element, names):
            yield Section(element.start, element.end, _passages(element, turn))
        else:
            pending += reversed(element.children)


def _holds_material(element: Element, names: frozenset[str]) -> bool:
    words = element.words
    if not words or _is_speech(element) or any(map(_is_speech, element.children)):
        return False
    is_whose = words[0] in ("user", "customer", "my") and words[-1] in (
        "text",
        "content",
        "information",
        "context",
    )
    return not is_whose and (words[-1] in MATERIAL or words[-1] in names or words[0] == "retrieved")


def _is_speech(element: Element) -> bool:
    """A record may have a summary, and a list of questions its answers."""
    return is_example_tag(element) or element.name.lower().endswith(
        ("history", "conversation", "user_message", "user_query", "user_input", "instructions")
    )


def _passages(element: Element, turn: str) -> list[Passage]:
    children, inner = element.children, turn[element.inner]
    covered = sum(len("".join(turn[child.start : child.end].split())) for child in children)
    is_list = len({child.name for child in children}) == 1 and covered == len("".join(inner.split()))
    passages = []
    for each in children if is_list else [element]:
        number, title = _NUMBER.search(each.attributes), _TITLE.search(each.attributes)
        if not (text := turn[each.inner].strip()):
            continue
        if number or title:
            passages.append(
                Passage(text, (title[1] or title[2] or "") if title else "", id=number and number[1])
            )
        else:
            passages += passages_in(text)
    return passages
