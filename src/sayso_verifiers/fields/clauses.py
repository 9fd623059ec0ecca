"""Narrows a line of several labels and values to the cell or clause that one value stands in."""

import re

from sayso.text.words import FUNCTION_WORDS, NEGATIONS
from sayso_verifiers.fields.cells import LONGEST_ROW, cells_of, content_of, contents_of, values_in
from sayso_verifiers.fields.layout import CELL_GAP, Segment, Span
from sayso_verifiers.fields.revisions import REVISION

_JOINT = re.compile(r"\([^()]*\)|([,;]) ")
_LETTERS = re.compile(r"[^\W\d_]{2}")
_CLAUSE_WORDS = 6


def own_part(text: str, segment: Segment, place: Span) -> Span:
    """The whole segment, unless a part of it plainly has the value's label."""
    whole = (segment.start, segment.end)
    if segment.end - segment.start > LONGEST_ROW or place[1] > segment.end or REVISION.search(text, *whole):
        return whole
    if "{" in text[slice(*whole)]:
        return whole  # A key is told from its twins by the object that it is in.
    cell = _own_cell(text, segment, place) or whole
    for part in (_own_clause(text, segment, cell, place), cell):
        if part and not _is_label_repeated(text, segment, part, place):
            return part
    return whole


def _is_label_repeated(text: str, segment: Segment, part: Span, place: Span) -> bool:
    """Where two lines have the same label, it is their beginnings that tell them apart."""
    label = re.split(r"[0-9]", text[part[0] : place[0]])[0].strip()
    if part[0] == segment.start or not label:
        return False
    return text.count(f" {label} ", max(0, part[0] - 10 * LONGEST_ROW), part[1] + 10 * LONGEST_ROW) > 1


def _index(parts: list[Span], place: Span) -> int | None:
    return next((at for at, part in enumerate(parts) if part[0] <= place[0] and place[1] <= part[1]), None)


def _own_cell(text: str, segment: Segment, place: Span) -> Span | None:
    cells, contents = cells_of(text, segment), contents_of(text, segment)
    at = _index(cells, place)
    if at is None or len(cells) < 2:
        return None
    if at % 2 and len(cells) > 2 and _alternates(text, segment, cells):
        return cells[at - 1][0], cells[at][1]
    lead = text[cells[at][0] : place[0]]
    if not _LETTERS.search(lead) or not lead.lstrip()[0].isupper() or "value" in contents[at + 1 : at + 2]:
        return None
    if all(each in ("pair", "mixed") for each in contents[max(0, at - 1) : at + 2]):
        return cells[at]
    is_name = not values_in(segment, cells[at]) and place[1] == cells[at][1]
    are_phrases = len(cells) > 2 and all(" " in text[slice(*cell)].strip() for cell in cells)
    is_plain = are_phrases and (is_name or contents.count("pair") > 1)
    return cells[at] if is_plain or lead.rstrip().endswith(":") else None


def _alternates(text: str, segment: Segment, cells: list[Span]) -> bool:
    """Whether the cells are labels and values by turns, and not a row whose first cell names it."""
    contents = contents_of(text, segment)
    if len(cells) % 2 or set(contents[::2]) != {"words"}:
        return False
    gaps = [cells[at + 1][0] - cells[at][1] for at in range(len(cells) - 1)]
    has_colons = all(text[end - 1] == ":" for _, end in cells[::2])
    are_figures = set(contents[1::2]) == {"value"} and all(text[start].isupper() for start, _ in cells[::2])
    return segment.is_form or has_colons or are_figures or min(gaps[1::2]) > max(gaps[::2])


def _own_clause(text: str, segment: Segment, cell: Span, place: Span) -> Span | None:
    joints = [
        joint
        for joint in _JOINT.finditer(text, *cell)
        if joint[1] and not any(value.start <= joint.start() < value.end for value in segment.values)
    ]
    starts, ends = [cell[0], *(each.end() for each in joints)], [*(each.start() for each in joints), cell[1]]
    clauses = list(zip(starts, ends, strict=True))
    at = _index(clauses, place)
    if at is None or not joints or not _LETTERS.search(text, clauses[at][0], place[0]):
        return None
    are_keyed = [": " in text[slice(*clause)] for clause in clauses]
    if CELL_GAP.search(text, *cell) or (at and are_keyed[0] != are_keyed[at]):
        return None  # The words before a colon speak of all that follows it.
    if at and values_in(segment, place) and sum(bool(values_in(segment, each)) for each in clauses) < 2:
        return None  # One value, and all the words are its label.
    is_listed = all(joint[1] == ";" for joint in joints)
    are_pairs = all(_is_pair(text, segment, each, is_listed, each == clauses[0]) for each in clauses)
    return clauses[at] if are_pairs else None


def _is_pair(text: str, segment: Segment, clause: Span, is_listed: bool, is_first: bool) -> bool:
    """Whether a clause is a label and a value. One that opens with "if" or "but" leans on the others."""
    words = text[slice(*clause)].split()
    if not 1 < len(words) <= _CLAUSE_WORDS or words[0].lower() in FUNCTION_WORDS | NEGATIONS:
        return False
    if is_listed or content_of(text, segment, clause) == "pair":
        return True
    if values_in(segment, clause):
        return words[0][0].isalpha()
    return (is_first or words[0].islower()) and words[-1][0].isupper()
