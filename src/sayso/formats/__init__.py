"""Readers that turn files and other tools' formats into runs."""

from sayso.formats.files import Row, read_rows
from sayso.formats.limits import Limits
from sayso.formats.runs import FORMATS, is_list_of_runs, read_runs

__all__ = ["FORMATS", "Limits", "Row", "is_list_of_runs", "read_rows", "read_runs"]
