"""What `calibrate` and `tune` share: reading every row before any work, progress, and writing a result."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from sayso.batch.counts import counted
from sayso.cli.session import Session
from sayso.cli.terminal import warn
from sayso.evaluation.examples import Example, read_example
from sayso.formats import Limits, Row
from sayso.records import InputError

_SECONDS_BETWEEN_LINES = 30
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def read_examples(session: Session, rows: Iterable[Row], *, structured: bool) -> list[Example]:
    """Name every bad row, and then raise `InputError`. Of rows that are the same, the last is kept."""
    examples: dict[str, Example] = {}
    good = bad = 0
    limits = Limits()
    for row in rows:
        try:
            if row.error:
                raise InputError(row.error)
            example = read_example(row.value, structured=structured, limits=limits)
        except InputError as error:
            bad += 1
            session.bad_row(row, error)
        else:
            good += 1
            examples[example.content] = example
    if bad:
        raise InputError("nothing was written: mend or remove what is named above")
    left_out(good - len(examples), "the same answer and evidence come again later")
    return list(examples.values())


def keep_only(examples: Sequence[_Item], wanted: Callable[[_Item], object], why_not: str) -> list[_Item]:
    kept = list(filter(wanted, examples))
    left_out(len(examples) - len(kept), why_not)
    return kept


def left_out(rows: int, reason: str) -> None:
    if rows:
        warn(f"left out {counted(rows, 'row')}: {reason}")


@contextmanager
def progress(task: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function to tell how many steps of how many are done: a bar on a terminal, else a few lines."""
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=Console(file=sys.stderr), transient=True, redirect_stdout=False)
    shown, last_line = bar.add_task(task, total=None), monotonic()

    def show(done: int, total: int) -> None:
        nonlocal last_line
        bar.update(shown, completed=done, total=total)
        if not bar.console.is_terminal and monotonic() - last_line > _SECONDS_BETWEEN_LINES:
            last_line = monotonic()
            warn(f"{task.lower()}: {done:,} of {total:,}")

    with bar if bar.console.is_terminal else nullcontext():
        yield show


def for_each(task: str, items: Sequence[_Item], work: Callable[[_Item], _Result]) -> list[_Result]:
    results: list[_Result] = []
    with progress(task) as show:
        for item in items:
            show(len(results), len(items))
            results.append(work(item))
    return results


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    """An earlier file is replaced whole or not at all. Raises `InputError`."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        draft.write_text(json.dumps(content, indent=2) + "\n")
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}") from error
