"""The file that `sayso check --html` writes."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sayso.batch.private import make_private, owner_only

if TYPE_CHECKING:
    from sayso.gate import Report, Run


class HtmlFile:
    """Writes each report as it comes. An earlier file stays whole until there is something to replace it."""

    def __init__(self, path: Path) -> None:
        from sayso.page.document import Document, is_ours
        from sayso.records import InputError

        self._path, self._document, self._has_begun = path, Document(), False
        with self._failing_clearly():
            self._is_new = not path.exists()
            # `--html a.json b.json` is an easy slip, and would destroy the first input.
            if path.is_file() and not is_ours(_start_of(path)):
                raise InputError(f"--html: {path} exists and Sayso did not write it, so it was not replaced")
            self._out = open(path, "a", encoding="utf-8", newline="\n", opener=owner_only)  # noqa: SIM115

    def add_report(self, report: "Report", run: "Run | None" = None) -> None:
        self._write(self._document.add(report, run))

    def add_error(self, message: str) -> None:
        """Note a row that could not be read or checked."""
        self._document.add_error(message)

    def close(self, *, is_complete: bool) -> None:
        try:
            if is_complete or self._has_begun:
                self._write(self._document.closing(is_complete=is_complete))
        finally:
            with suppress(OSError):  # Every write was flushed, so its failure is already reported.
                self._out.close()
        if self._is_new and not self._has_begun:
            self._path.unlink(missing_ok=True)

    def _write(self, html: str) -> None:
        with self._failing_clearly():
            if not self._has_begun:
                self._has_begun = True
                if self._path.is_file():
                    make_private(self._out)
                    self._out.truncate(0)
                self._out.write(self._document.opening())
            self._out.write(html)
            self._out.flush()

    @contextmanager
    def _failing_clearly(self) -> Iterator[None]:
        from sayso.records import InputError

        try:
            yield
        except OSError as error:
            raise InputError(f"--html: {self._path} cannot be written: {error.strerror or error}") from None


def _start_of(path: Path) -> bytes:
    with path.open("rb") as existing:
        return existing.read(1024)


@contextmanager
def html_file(path: Path | None) -> Iterator[HtmlFile | None]:
    """Open the file, if one is named. Raises `InputError` at once if it cannot be written."""
    if path is None:
        yield None
        return
    opened, is_complete = HtmlFile(Path(path)), False
    try:
        yield opened
        is_complete = True
    finally:
        opened.close(is_complete=is_complete)
