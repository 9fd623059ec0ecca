"""`sayso fields`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sayso.cli import options
from sayso.cli.store import OptionalLocation, optional_store

if TYPE_CHECKING:
    from sayso.formats.files import Row


def fields(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="JSON, JSON Lines or CSV; - is standard input.")
    ],
    source: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="The text or PDF that the values came from. Repeatable."),
    ] = None,
    verifier: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME|module:attr", help="Repeatable. By default both rules and local."),
    ] = None,
    timeout_ms: options.TimeoutMs = options.DEFAULT_TIMEOUT_MS,
    as_json: options.AsJson = False,
    store: OptionalLocation = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV that is safe in a spreadsheet.")] = False,
    read_as: Annotated[
        Literal["json", "csv"] | None,
        typer.Option("--from", help="How to read the files. By default .csv and .tsv are CSV."),
    ] = None,
    model: options.Model = None,
    locale: options.Locale = None,
) -> None:
    """Verify extracted values against their source, for a person to review.

    Reads field rows, LangExtract output, and extracted JSON with --source. It decides nothing, so the exit
    status is 0 whatever the verifiers say, and 2 for bad usage or input.
    """
    from sayso.api.fields import DEFAULT_FIELD_VERIFIERS, load_field_verifiers, verify_rows
    from sayso.cli.session import open_session
    from sayso.fields import group_fields, present_field
    from sayso.formats.proposals import read_proposals
    from sayso.formats.sources import read_sources
    from sayso.records import check_timeout

    out, proposals = sys.stdout, []
    with open_session(as_json=as_json) as session, optional_store(store) as kept:
        check_timeout(timeout_ms)
        _check_usage(files, source or [], both_outputs=as_json and as_csv)
        sources = read_sources(source or ())
        chosen = load_field_verifiers(verifier or DEFAULT_FIELD_VERIFIERS, model=model, locale=locale)
        rows = verify_rows(
            read_proposals(_read(files, read_as, locale), sources), chosen, timeout_ms=timeout_ms
        )
        is_watched = sys.stderr.isatty() and not (as_json and out.isatty())
        for row in _with_progress(rows, files) if is_watched else rows:
            if kept and row.error is None:
                kept.add_proposals([row.value])
            if row.error is not None:
                session.bad_row(row, row.error)
            elif as_json:
                session.print_json(row.value.to_dict())
            else:
                proposals.append(row.value)
        views = [present_field(field) for field in group_fields(proposals)]
        if as_csv:
            from sayso.cli.fields_csv import write_csv

            write_csv(views, out)
        elif views:
            from sayso.cli.fields_view import draw_fields

            session.print(draw_fields(views))


def _check_usage(files: list[str], sources: list[Path], *, both_outputs: bool) -> None:
    from sayso.records import InputError

    if both_outputs:
        raise InputError("choose one of --json and --csv")
    if len(files) > 1 and len(sources) > 1:
        raise InputError("every file would be checked against every --source: run once for each document")
    if "-" in files and Path("-") in sources:
        raise InputError("standard input can hold the values or the source, not both")


def _read(files: list[str], read_as: Literal["json", "csv"] | None, locale: str | None) -> Iterator["Row"]:
    from sayso.formats.field_columns import FieldColumns
    from sayso.formats.files import read_rows

    return read_rows(files, columns=FieldColumns(locale), read_as=read_as)


def _with_progress(rows: Iterator["Row"], files: list[str]) -> Iterator["Row"]:
    from rich.console import Console
    from rich.progress import Progress

    # The bar waits for the first result, since a verifier may draw its own while its model downloads.
    for row in rows:
        yield row
        if row.error is None:
            break
    paths = list(map(Path, files))
    total = sum(path.stat().st_size for path in paths) if all(map(Path.is_file, paths)) else None
    with Progress(console=Console(file=sys.stderr), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task("Verifying", total=total)
        for row in rows:
            yield row
            progress.advance(task, row.size)
