"""What differs between a batch of answers and a batch of fields."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from sayso.formats import Row
from sayso.records import InputError

if TYPE_CHECKING:
    from sayso.store import Store

Line = dict[str, Any]
"""One line of `--json`."""


class Result(NamedTuple):
    """A row's run or proposal, and what came of it. A bad row has `row.error`."""

    row: Row
    line: Line
    is_earlier: bool = False
    """It was read back from the output of a batch that is being resumed."""


class Summary(Protocol):
    """Counts over a whole batch, in bounded memory."""

    total: int

    def add(self, item: Any, line: Line) -> None: ...

    def lines(self) -> Iterator[str]:
        """Yield the summary in words. Users' text in it is not yet safe for a terminal."""


class Job(Protocol):
    """Names and options only, so that it can be sent to a worker, which then loads the verifiers itself."""

    def identity(self) -> Line:
        """Return, as JSON values, all that decides the results. Raises `SaysoError` for bad options."""

    def read(self, files: Iterable[str]) -> Iterator[Row]:
        """Yield a row for each line of the output, with the item to check as its value."""

    def check(self, item: Any, on_progress: Any = None) -> Line:
        """Raises `InputError` for a bad item, and `VerifierUnavailableError` if no item can be checked."""

    def keep(self, store: "Store", result: Result) -> None:
        """Add a result to the store. An earlier one may be there already, and is not added twice."""


def failed(row: Row, reason: object) -> Result:
    """Return the result that stands in a bad row's place."""
    return Result(row.refused(reason), {"line": row.line, "error": f"{row.place}: {reason}"})


def result_of(row: Row, outcome: Line | str) -> Result:
    """Pair a row with its line, or with the reason that it has none."""
    return failed(row, outcome) if isinstance(outcome, str) else Result(row, outcome)


def outcome_of(job: Job, item: object, on_progress: Any = None) -> Line | str:
    """Return an item's line, or the reason that it has none."""
    try:
        return job.check(item, on_progress)
    except InputError as error:
        return str(error)
