"""The same field across the records of one list, for the checks that count, add or rank."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from sayso_verifiers.checks.case import Case
from sayso_verifiers.evidence.nodes import Node
from sayso_verifiers.evidence.writing import spoken
from sayso_verifiers.values import Quantity

_MOST_ROWS = 5_000
_MOST_COLUMNS = 8


@dataclass(frozen=True)
class Column:
    name: str
    cells: list[Node]
    best: Node
    """The cell that is closest to the claim."""

    def amounts(self, case: Case) -> dict[Node, Decimal]:
        """Each filled cell's number, or nothing unless all are numbers in one unit."""
        amounts, units = {}, set()
        for cell in self.cells:
            values = case.values(cell)
            if len(values) == 1 and isinstance(values[0], Quantity):
                amounts[cell] = values[0].amount
                units.add(values[0].unit)
            elif cell.value not in ("", "null"):
                return {}
        return amounts if len(units) == 1 else {}


def columns(case: Case) -> Iterator[Column]:
    """The columns that bear on the claim, the closest first."""
    seen: set[Node] = set()
    count = 0
    for node in case.nodes:
        if node.shape == "field" and node not in seen and count < _MOST_COLUMNS and case.is_shown(node):
            column = _column(case, node)
            seen.update(column.cells)
            if len(column.cells) > 1:
                count += 1
                yield column


def row_name(cell: Node) -> str:
    """What tells a cell's row from the others."""
    row = cell.parent
    if row is None or row.shape != "record":
        return ""
    fields = [field for field in row.fields()[:4] if field is not cell and len(field.value) < 40]
    if row.parent is None or row.parent.shape == "record" or not fields:
        return spoken(cell.key if all(field.value[:1].isdigit() for field in fields) else row.key)
    return " ".join(field.value for field in fields[:2] if field is fields[0] or field.value[:1].isalpha())


def tells_its_row(field: Node) -> bool:
    """Whether no other record of its list has this value under this key."""
    rows = field.parent.parent.children if field.parent and field.parent.parent else []
    cells = (cell for row in rows for cell in row.children if cell.key == field.key)
    return all(cell is field or cell.value != field.value for cell in cells)


def _column(case: Case, node: Node) -> Column:
    row = node.parent
    if row is None:
        return Column("", [node], node)
    if row.shape == "record" and row.parent and len(row.parent.children) <= _MOST_ROWS:
        cells = [cell for each in row.parent.children for cell in each.fields() if cell.key == node.key]
        if len(cells) > 1:
            return Column(spoken(node.key), cells, node)
    # A long list's values share nodes, which are no cells.
    has_cells = max(3, row.length) <= len(row.children) <= _MOST_ROWS
    is_series = has_cells and all(each.shape == "field" for each in row.children)
    series = Column(spoken(row.key), row.children, node)
    return series if is_series and (row.shape == "list" or series.amounts(case)) else Column("", [node], node)
