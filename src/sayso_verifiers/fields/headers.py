"""Whether a line names the columns of the lines below it."""

import re
from itertools import pairwise

from sayso_verifiers.evidence.tables import is_rule
from sayso_verifiers.fields.cells import are_aligned, cells_of, contents_of, is_pairs, last_values
from sayso_verifiers.fields.layout import Segment, Span
from sayso_verifiers.fields.scales import SCALE_NOTE
from sayso_verifiers.values import Date, Quantity, Time, Value

MOST_HEADER_WORDS = 12
_PERIOD = re.compile(
    r"(?<![^\s|])(?:(?:(?:FY|[QH][1-4]) ?)?(?P<year>(?:19|20)[0-9]{2})(?:[/–-](?:20)?[0-9]{2})?"
    r"|(?:[QH][1-4] )?FY ?[0-9]{2}|[QH][1-4])(?![^\s|])"
)
_UNITS = re.compile(r"(?:[\s|]*+\(?(?:(?:[$€£]|[A-Z]{3}) ?(?:['’]?000s?|m|bn|k)|['’]000s?)\)?){2,}[\s|]*")


def is_units(line: str) -> bool:
    """As "£000  £000" is, under a header of years."""
    return bool(_UNITS.fullmatch(line))


def periods_of(text: str, segment: Segment, below: list[Segment], *, is_in_table: bool) -> list[Span]:
    """The years or quarters that end a line, if figures stand under them."""
    found: list[re.Match[str]] = []
    end = segment.end
    for period in reversed(list(_PERIOD.finditer(text, segment.start, segment.end))):
        if text[period.end() : end].strip(" \t|"):
            break
        found.insert(0, period)
        end = period.start()
    if len(found) < 2 or not any(_has_figures(text, line, len(found)) for line in below):
        return []
    years = [int(period["year"]) for period in found if period["year"]]
    are_in_order = all(abs(one - other) <= 1 for one, other in pairwise(years))
    are_distinct = len({period[0] for period in found}) > 1
    has_unit = SCALE_NOTE.search(text, segment.start, end)
    is_header = has_unit or (are_in_order and are_distinct) or (segment.is_bare and not is_in_table)
    return [period.span() for period in found] if is_header else []


def could_head(text: str, segment: Segment, cells: list[Span], following: list[Segment]) -> bool:
    line, below = text[segment.start : segment.end], following[0]
    if ":" in line or is_pairs(text, below) or below.is_form:
        return False
    under = cells_of(text, below)
    if cells and below.is_bare and len(under) == len(cells) and not segment.is_bare:
        is_named = all(any(map(str.isalpha, text[slice(*cell)])) for cell in cells)
        return (
            is_named and "value" not in contents_of(text, segment)[1:] and not _has_own_figures(text, segment)
        )
    units = [note.span() for note in SCALE_NOTE.finditer(line)]
    values = [
        value
        for value in segment.values
        if not any(start < value.end - segment.start <= end + 1 for start, end in units)
    ]
    if not all(map(_is_heading_value, values)):
        return False
    dates = sum(isinstance(value, Date) and value.day is not None for value in values)
    if dates and not any(
        _has_figures(text, each, dates) for each in following[: 1 if is_pairs(text, segment) else 2]
    ):
        return False
    if dates and is_pairs(text, segment) and len(under) - len(cells) not in (0, 1):
        return False
    if len(cells) > 2 or (cells and is_rule(text[below.start : below.end])):
        return len(values) != 1 or not isinstance(values[0], Date)
    if len(cells) == 2:
        if len(under) == 3 and are_aligned(text, under[1:], cells):
            return True
        is_labelled = contents_of(text, below) in (["words", "value"], ["words", "pair"], ["words", "mixed"])
        return below.is_bare or (len(below.values) > 1 and not is_labelled)
    is_sentence = text[segment.end - 1 : segment.end + 1].strip().endswith(".") and not line.isupper()
    return (
        not is_sentence and 1 < len(line.split()) <= MOST_HEADER_WORDS and len(last_values(text, below)) > 1
    )


def _has_own_figures(text: str, segment: Segment) -> bool:
    return is_pairs(text, segment) and not all(map(_is_heading_value, segment.values))


def _has_figures(text: str, line: Segment, count: int) -> bool:
    figures = last_values(text, line)[-count:]
    return len(figures) == count and all(isinstance(each, Quantity) for each in figures)


def _is_heading_value(value: Value) -> bool:
    if isinstance(value, Quantity):
        return value.end - value.start == 4 and 1900 <= value.amount <= 2100
    return not isinstance(value, Time) and (isinstance(value, Date) or value.end - value.start <= 6)
