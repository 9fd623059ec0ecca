"""Numbers, dates, times and ids, read from text and compared as values."""

from sayso_verifiers.values.comparison import Match, compare
from sayso_verifiers.values.conventions import UNSETTLED, Conventions, infer_conventions
from sayso_verifiers.values.kinds import Bound, Date, Identifier, Quantity, Time, Value
from sayso_verifiers.values.reader import read_values
from sayso_verifiers.values.units import convert, dimension, unit_of_name

__all__ = [
    "UNSETTLED",
    "Bound",
    "Conventions",
    "Date",
    "Identifier",
    "Match",
    "Quantity",
    "Time",
    "Value",
    "compare",
    "convert",
    "dimension",
    "infer_conventions",
    "read_values",
    "unit_of_name",
]
