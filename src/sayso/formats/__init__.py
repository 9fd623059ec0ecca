"""Readers that turn files and other tools' formats into runs."""

from sayso.formats.files.reading import Row as Row
from sayso.formats.files.reading import read_rows as read_rows
from sayso.formats.kinds import FORMATS as FORMATS
from sayso.formats.kinds import is_list_of_runs as is_list_of_runs
from sayso.formats.limits import Limits
from sayso.formats.runs import read_runs

# Only these are public. The names imported `as` themselves are for the rest of Sayso, and may change.
__all__ = ["Limits", "read_runs"]
