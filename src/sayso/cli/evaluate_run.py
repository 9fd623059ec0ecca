"""The pass that `sayso eval` makes over its files, and the files that it writes."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO, Any

from sayso.batch.counts import counted
from sayso.batch.private import make_private, owner_only
from sayso.cli.evaluate_view import draw_comparison, draw_file, draw_mean
from sayso.cli.session import Session
from sayso.cli.terminal import one_line, warn
from sayso.evaluation.comparison import Results, compare
from sayso.evaluation.labelled import is_array_of_rows, name_of
from sayso.evaluation.plot import draw_trade_off
from sayso.evaluation.reporter import Reporter
from sayso.evaluation.scoreboard import Scoreboard, mean_over_files
from sayso.evaluation.selection import Selection
from sayso.evaluation.split import document_digest
from sayso.evaluation.stored import StoredReports
from sayso.evaluation.truth import read_truth
from sayso.formats import Row, read_rows
from sayso.formats.files.reading import files_in
from sayso.records import InputError


def sources_of(files: Sequence[str] | None, store: str | None) -> list[str]:
    """Raises `InputError` if there is none."""
    if not files and not store:
        raise InputError("name a file of labelled rows (- is standard input), or a store")
    return list(dict.fromkeys([*(files or ()), *filter(None, [store])]))


def check_outputs(inputs: Sequence[str], outputs: Mapping[str, Path | None]) -> None:
    """`check_output` for each, by its option."""
    if (plot := outputs["--plot"]) and plot.suffix.lower() != ".svg":
        raise InputError(f"--plot draws SVG, so its file must end in .svg: {plot}")
    taken: dict[str, str] = {}
    for option, path in outputs.items():
        if path:
            if (other := taken.setdefault(os.path.realpath(path), option)) != option:
                raise InputError(f"{other} and {option} name the same file")
            check_output(inputs, path, option)


def check_output(inputs: Sequence[str], path: Path, option: str) -> None:
    """Raise `InputError`, before any work, for an output that cannot be written or would replace an input."""
    if str(path) == "-":
        raise InputError(f"{option} takes a file: standard output holds the figures")
    files = (name.removeprefix("sqlite:///") for name in files_in(inputs))
    if os.path.exists(path) and any(os.path.exists(name) and path.samefile(name) for name in files):
        raise InputError(f"{path} is also an input, and would be overwritten")
    if os.path.isdir(path) or not os.path.isdir(path.parent):
        raise InputError(f"{path} cannot be written: it must be a file in a folder that exists")
    if not os.access(path if os.path.exists(path) else path.parent, os.W_OK):
        raise InputError(f"{path} cannot be written: permission denied")


def load_results(path: str) -> Results:
    """Read what `--results` wrote. Raises `InputError`."""
    results = Results()
    for row in read_rows([path]):
        try:
            if row.error:
                raise InputError(row.error)
            results.add_stored(row.value)
        except InputError as error:
            raise InputError(f"{row.place}: {error}. --compare takes a file that --results wrote") from None
    return results


def load_reports(path: str, session: Session) -> StoredReports:
    """Read the output of `sayso check --json` or `sayso fields --json`. Raises `InputError` if empty."""
    stored, count = StoredReports(), 0
    for row in read_rows([path], unpack=is_array_of_rows):
        try:
            if row.error or not isinstance(row.value, dict):
                raise InputError(row.error or "expected a report, which is an object")
            # An error line stands for a row that has no report. That row is named when its turn comes.
            if set(row.value) != {"line", "error"}:
                stored.add(row.value)
                count += 1
        except InputError as error:
            session.bad_row(row, error)
    if not count:
        raise InputError(f"{path}: holds no reports")
    return stored


@dataclass
class Evaluation:
    """Prints each file's figures as it finishes. Output files are written only when all have."""

    session: Session
    read: Callable[[Sequence[str]], Iterator[Row]]
    reporter: Reporter
    selection: Selection
    as_json: bool
    tuned_on: frozenset[str] = frozenset()
    results: Results | None = None
    """Where each row's result goes, if it is wanted."""
    _boards: list[Scoreboard] = field(default_factory=list)
    _figures: list[dict[str, Any]] = field(default_factory=list)

    def run(self, files: Sequence[str], mistakes: Path | None, plot: Path | None) -> None:
        with TemporaryFile() as spool:
            for file in dict.fromkeys(files):
                self._finish(self._score(file, spool if mistakes else None))
            if mean := mean_over_files(self._boards):
                self._show({"mean": mean}, draw_mean(self._figures, mean))
            if mistakes and self._boards:
                spool.seek(0)
                with _writing(mistakes, is_private=True) as out:
                    copyfileobj(spool, out)
        if plot:
            self._draw(plot)

    def write_results(self, path: Path) -> None:
        if self.results and self.results.rows:
            with _writing(path, is_private=True) as out:
                out.writelines(
                    f"{json.dumps(each.model_dump())}\n".encode() for each in self.results.rows.values()
                )

    def show_comparison(self, earlier: Results, name: str) -> None:
        """Raises `InputError` if there is nothing to compare."""
        found = compare(earlier, self.results or Results())
        if not found["rows"]:
            raise InputError(f"{name} has none of these rows, so nothing was compared")
        self._show({"comparison": found}, draw_comparison(found, name))

    def meets(self, least_passed: float | None, least_caught: float | None) -> bool:
        """Name each file that falls short. Raises `InputError` if one has no rows to hold to a minimum."""
        wanted = [
            ("--min-passed", least_passed, "true", "passed"),
            ("--min-caught", least_caught, "faulty", "caught"),
        ]
        is_met = True
        for figures in self._figures:
            for option, least, kind, verb in wanted:
                if least is None:
                    continue
                share, file = (figures["labelled"] or {}).get(f"{kind}_{verb}"), one_line(figures["file"])
                if share is None:
                    raise InputError(f"{option} cannot be judged: {file} has no {kind} row with a label")
                if share < least:
                    is_met = False
                    warn(f"{file}: {share:.2%} of {kind} rows {verb}, which is short of {option} {least:g}")
        return is_met

    def _score(self, file: str, mistakes: IO[bytes] | None) -> Scoreboard:
        board = Scoreboard(name_of(file), self.selection.seed)
        files = list(files_in([file]))
        progress, seen = self.session.track(files), 0
        for row in self.selection.apply(self.read(files)):
            try:
                if row.error:
                    raise InputError(row.error)
                mistake = board.add(row.value, read_truth(row.value), *self.reporter.report(row.value))
            except InputError as error:
                board.bad_rows += 1
                self.session.bad_row(row, error)
                continue
            finally:
                progress.advance(row)
            seen += bool(self.tuned_on) and document_digest(row.value).hex() in self.tuned_on
            if self.results and board.last:
                self.results.add(row, board.last)
            if mistake and mistakes:
                place = {"file": row.source, "line": row.line} | ({"item": row.item} if row.item else {})
                line = json.dumps(place | mistake, ensure_ascii=False) + "\n"
                mistakes.write(line.encode(errors="backslashreplace"))
        progress.hide()
        if seen:
            warn(f"{board.file}: the model was tuned on {counted(seen, 'row')} of these, which flatters it")
        return board

    def _finish(self, board: Scoreboard) -> None:
        figures = {"file": board.file, **asdict(self.selection), **board.figures()}
        if figures["rows"]:
            self._boards.append(board)
            self._figures.append(figures)
            self._show(figures, draw_file(figures))

    def _show(self, data: object, text: str) -> None:
        if self.as_json:
            self.session.print_json(data)
        else:
            self.session.print(text)

    def _draw(self, plot: Path) -> None:
        if not any(figures["trade_off"] for figures in self._figures):
            warn(f"{plot} was not drawn: a trade-off needs a file with both true and faulty labelled rows")
            return
        with _writing(plot) as out:
            out.write(draw_trade_off(self._figures).encode())


@contextmanager
def _writing(path: Path, *, is_private: bool = False) -> Iterator[IO[bytes]]:
    try:
        with open(path, "wb", opener=owner_only if is_private else None) as out:
            if is_private:
                make_private(out)
            yield out
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}") from error
