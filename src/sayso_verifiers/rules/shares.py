"""One row's share of its column."""

import re
from collections.abc import Iterator

from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.mentions import Mention, is_year
from sayso_verifiers.rules.operands import Operand, add_up, operand_of
from sayso_verifiers.rules.rows import all_columns

_MAKES_UP = re.compile(r"\b(?:ma[kd]es? up|account(?:s|ed)? for|represent(?:s|ed)?|share)\b| of the total\b")
_MOST_COLUMNS = 3


def is_share(inquiry: Inquiry, mention: Mention) -> bool:
    text = inquiry.statement.text
    is_percent = getattr(mention.value, "unit", None) == "%"
    return is_percent and (text.startswith(" of ", mention.end) or bool(_MAKES_UP.search(text)))


def share_of_column(inquiry: Inquiry, mention: Mention) -> Iterator[Operand]:
    if not is_share(inquiry, mention):
        return
    columns = [
        column
        for column in all_columns(inquiry)
        if all(f.quantity and f.quantity.amount >= 0 and f.quantity.unit != "%" for f in column)
        if not is_year(column[0].quantity)
    ]
    best = max((inquiry.field_fit(column[0], mention) for column in columns), default=0.0)
    columns = [column for column in columns if inquiry.field_fit(column[0], mention) >= best - 0.1]
    for column in columns[:_MOST_COLUMNS]:
        named = inquiry.best_named(column, mention)
        part, whole = (add_up([*map(operand_of, facts)], is_forced=False) for facts in (named, column))
        if len(named) < len(column) and whole.amount:
            is_forced = len(columns) == 1 and bool(_MAKES_UP.search(inquiry.statement.text))
            working = f"{part} / ({whole.working})"
            yield Operand(100 * part.amount / whole.amount, "%", (*named, *column), working, is_forced)
