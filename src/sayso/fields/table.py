"""Documents as a table, with a row for each and a column for each field: as CSV, and as an Excel workbook."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from sayso.fields.document import DocumentRow
from sayso.fields.paths import Path, side_by_side, spelled
from sayso.fields.presenter import value_text
from sayso.fields.spreadsheet import BYTE_ORDER_MARK, csv_line
from sayso.inert import inert
from sayso.records import InputError

_FIRST, _LAST = ("document",), ("not accepted", "document key")
_MARKS = {"pending": "[undecided]", "rejected": "[rejected]", "could_not_confirm": "[could not confirm]"}
_EXCEL_COLUMNS, _EXCEL_ROWS, _EXCEL_CHARACTERS, _EXCEL_EXACT = 16_384, 1_048_576, 32_767, 10**15
# Excel reads _x0041_ as "A", and XML has no way to write the last two.
_EXCEL_ESCAPES = re.compile("_(?=x[0-9A-Fa-f]{4}_)|[\ufffe\uffff]")


def documents_csv(documents: Iterable[DocumentRow]) -> Iterator[str]:
    """Yield the lines. All documents are read before the first, since any of them may add a column."""
    lines = map(csv_line, _table(list(documents)))
    yield BYTE_ORDER_MARK + next(lines)
    yield from lines


def documents_xlsx(documents: Iterable[DocumentRow]) -> bytes:
    """Numbers stay numbers, and text is never a formula. Raises `InputError` for what Excel cannot hold."""
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    listed, book, out = list(documents), Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Documents", "B2"
    for number, row in enumerate(_table(listed), 1):
        if len(row) > _EXCEL_COLUMNS or len(listed) >= _EXCEL_ROWS:
            raise InputError("there are more fields or documents than a worksheet holds: export JSON instead")
        for column, value in enumerate(row, 1):
            if value != "":
                cell = sheet.cell(number, column, _for_excel(value))
                cell.data_type = "s" if isinstance(cell.value, str) else cell.data_type
    for heading in sheet[1]:
        heading.font = Font(bold=True)
        sheet.column_dimensions[get_column_letter(heading.column)].width = 22
    book.save(out)
    return out.getvalue()


def _table(documents: list[DocumentRow]) -> Iterator[list[Any]]:
    paths = side_by_side(path for each in documents for path in each.statuses)
    yield [*_FIRST, *map(_heading, paths), *_LAST]
    for each in documents:
        cells = (each.accepted.get(path, _MARKS.get(each.statuses.get(path, ""), "")) for path in paths)
        yield [each.name, *cells, len(each.statuses) - len(each.accepted), each.key]


def _heading(path: Path) -> str:
    name = spelled(path)
    return f"[{json.dumps(name)}]" if name in _FIRST + _LAST else name


def _for_excel(value: Any) -> str | float:
    if isinstance(value, int | float) and abs(value) < _EXCEL_EXACT:
        return value
    text = _EXCEL_ESCAPES.sub(lambda found: f"_x{ord(found[0]):04X}_", inert(value_text(value)))
    if len(text) > _EXCEL_CHARACTERS:
        raise InputError(
            f"a value is longer than a cell's {_EXCEL_CHARACTERS:,} characters: export JSON instead"
        )
    return text
