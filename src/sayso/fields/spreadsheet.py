"""CSV that a spreadsheet shows as it is, and never runs."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping

from sayso.fields.presenter import value_text
from sayso.inert import inert

# Without it, Excel reads anything beyond ASCII in a local code page.
BYTE_ORDER_MARK = "\ufeff"

_DECIDED = (
    *("document", "subject", "field", "status", "value"),
    *("action", "by", "at", "reason", "candidateId", "key"),
)
# The start of a formula, or digits that would lose their leading zeros or their tail as a number.
_NOT_LEFT_ALONE = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]|(0\d+|\d{16,})$")
# Where lists are separated by semicolons, a spreadsheet starts a new cell after one, and ignores our quotes.
_FORMULA_WITHIN = re.compile(r"""([;\t\n])(?=[ "]{0,8}[=+\-@])""")


def spreadsheet_cell(value: object) -> str:
    """Return a cell's text. An apostrophe makes a spreadsheet keep as text what it would run or alter."""
    if isinstance(value, int | float):
        return value_text(value)
    text = _FORMULA_WITHIN.sub(r"\1'", inert(value if isinstance(value, str) else value_text(value)))
    return "'" + text if _NOT_LEFT_ALONE.match(text) else text


def csv_line(values: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL, lineterminator="\n").writerow(map(spreadsheet_cell, values))
    return line.getvalue()


def decided_csv(values: Iterable[Mapping[str, object]]) -> Iterator[str]:
    """Yield a heading, and a line for each of a store's decided values."""
    yield BYTE_ORDER_MARK + csv_line(_DECIDED)
    yield from (csv_line(each.get(name, "") for name in _DECIDED) for each in values)
