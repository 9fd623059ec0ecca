"""The `--store` option, and the `sayso records` commands that work on a store."""

import io
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TextIO

import typer

from sayso.batch.counts import counted
from sayso.cli import options

if TYPE_CHECKING:
    from sayso.formats.files.row import Row
    from sayso.store import Store

DEFAULT_STORE = "sayso.db"
Location = Annotated[
    str,
    typer.Option(
        "--store", metavar="PATH|URL", envvar="SAYSO_STORE", help="A SQLite file or a PostgreSQL URL."
    ),
]
OptionalLocation = Annotated[
    str | None,
    typer.Option("--store", metavar="PATH|URL", help="Keep the results in a SQLite file or PostgreSQL."),
]
Metadata = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME=VALUE", help="Store it with each run: agent, version, environment. Repeatable."
    ),
]
_Name = Annotated[str | None, typer.Option(metavar="NAME", help="Only runs with this metadata.")]
_AlwaysJson = Annotated[bool, typer.Option("--json", hidden=True)]

_LINES_AT_ONCE = 200
_BYTES_AT_ONCE = 2**24
_AGE = re.compile(r"([0-9]{1,9}) ?(s|m|h|d|w|seconds?|minutes?|hours?|days?|weeks?)")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def optional_store(location: str | None) -> AbstractContextManager["Store | None"]:
    """Open the store, if one is named. Otherwise not even its libraries are imported."""
    if location is None:
        return nullcontext()
    from sayso.store import Store

    return Store(location)


def read_metadata(pairs: list[str] | None, store: str | None) -> dict[str, str]:
    from sayso.gate.metadata import check_metadata
    from sayso.records import InputError

    if pairs and store is None:
        raise InputError("--metadata is only stored, so it needs --store")
    if not all("=" in pair for pair in pairs or ()):
        raise InputError("--metadata takes NAME=VALUE, such as agent=shop")
    return check_metadata({pair.partition("=")[0].strip(): pair.partition("=")[2] for pair in pairs or ()})


def labels(
    store: Location = DEFAULT_STORE,
    sampled: Annotated[bool, typer.Option("--sampled", help="Only answers from the random queue.")] = False,
    agent: _Name = None,
    version: _Name = None,
    environment: _Name = None,
    as_json: _AlwaysJson = False,
) -> None:
    """Print each answer that people have labelled, as JSON Lines for eval, calibrate and tune."""
    from sayso.cli.session import open_session
    from sayso.store import Store

    with open_session(as_json=True) as session, Store(store, create=False) as opened:
        rows = opened.labelled_rows(
            sampled=sampled or None, agent=agent, version=version, environment=environment
        )
        for row in rows:
            session.print_json(row)


def export(store: Location = DEFAULT_STORE, as_json: _AlwaysJson = False) -> None:
    """Print everything in a store as JSON Lines: reports and fields, with all that belongs to them."""
    from sayso.cli.session import open_session
    from sayso.store import Store

    with open_session(as_json=True) as session, Store(store, create=False) as opened:
        for line in opened.export_lines():
            session.print_json(line)


def import_(files: options.Files, store: Location = DEFAULT_STORE, as_json: options.AsJson = False) -> None:
    """Add an export, or reports from `check --json`, to a store. Importing twice is harmless.

    Each line goes in whole or not at all, and nothing stored is replaced. The exit status is 2 if a line was
    refused or a record failed validation.
    """
    from sayso.cli.session import open_session
    from sayso.formats import read_rows
    from sayso.store import Store

    counts = dict.fromkeys(("imported", "already_there", "refused", "invalid_records"), 0)
    with open_session(as_json=as_json) as session, Store(store) as opened:
        rows = read_rows(path for path in files if not _is_empty_file(path))
        while batch := list(_next_batch(rows)):
            for row, result in zip(batch, opened.import_lines([row.value for row in batch]), strict=True):
                counts["refused" if result.error else "imported" if result.changed else "already_there"] += 1
                counts["invalid_records"] += result.invalid_records
                if result.error:
                    session.bad_row(row, f"not imported: {row.error or result.error}")
                elif result.invalid_records:
                    failed = counted(result.invalid_records, "record")
                    session.bad_row(row, f"{failed} failed validation; kept, and never shown as valid")
        if as_json:
            session.print_json(counts)
        else:
            others = f"{counts['already_there']:,} already there, {counts['refused']:,} refused"
            session.print(f"Imported {counted(counts['imported'], 'line')}; {others}.")


def _is_empty_file(path: str) -> bool:
    """That is what an empty store exports."""
    return Path(path).is_file() and not Path(path).stat().st_size


def _next_batch(rows: Iterator["Row"]) -> Iterator["Row"]:
    size = 0
    for row in islice(rows, _LINES_AT_ONCE):
        yield row
        if (size := size + row.size) > _BYTES_AT_ONCE:
            return


def delete(
    store: Location = DEFAULT_STORE,
    ids: Annotated[
        list[str] | None,
        typer.Option(
            "--id", metavar="ID", help="Of a run, transcript, field or candidate, or a key. Repeatable."
        ),
    ] = None,
    subject: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Every field of this subject. Repeatable.")
    ] = None,
    older_than: Annotated[
        str | None, typer.Option(metavar="AGE|DATE", help="Such as 30d, 12h or 2031-03-04 (UTC).")
    ] = None,
    only: Annotated[
        Literal["runs", "fields"] | None, typer.Option(help="Leave the other kind alone.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would be deleted.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Delete runs and fields for good, with their records, decisions and sources.

    With both an id and an age, only what fits both goes. The exit status is 2 if an id matches nothing.
    """
    from sayso.cli.session import open_session
    from sayso.cli.terminal import warn
    from sayso.store import Store

    with open_session(as_json=as_json) as session, Store(store, create=False) as opened:
        before = None if older_than is None else _cutoff(older_than)
        gone = opened.delete(ids=ids or (), subjects=subject or (), before=before, only=only, dry_run=dry_run)
        if as_json:
            session.print_json(vars(gone))
        else:
            counts = f"{counted(gone.runs, 'run')}, {counted(gone.fields, 'field')}"
            session.print(
                f"{'Would delete' if dry_run else 'Deleted'} {counts} and {counted(gone.sources, 'source')}."
            )
        for name in gone.unmatched:
            warn(f"nothing matches {name!r}")
        if not gone.scrubbed:
            warn("the store was busy or the disk is full, so its files may still hold copies: run this again")
        session.had_bad_input |= bool(gone.unmatched) or not gone.scrubbed


def _cutoff(text: str) -> datetime:
    from sayso.records import InputError

    try:
        if age := _AGE.fullmatch(text.strip()):
            return datetime.now(UTC) - timedelta(seconds=int(age[1]) * _SECONDS[age[2][0]])
        if "-" in text:
            return datetime.fromisoformat(text.strip())
    except (ValueError, OverflowError):
        pass
    raise InputError(
        "--older-than takes an age with its unit, such as 30d or 12h, or a date such as 2031-03-04"
    )


def decided(
    store: Location = DEFAULT_STORE,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV that is safe in a spreadsheet.")] = False,
    as_json: _AlwaysJson = False,
) -> None:
    """Print what people decided about each field, with the accepted values, as JSON Lines."""
    from sayso.cli.session import open_session
    from sayso.store import Store

    out = sys.stdout
    with open_session(as_json=True) as session, Store(store, create=False) as opened:
        values = opened.decided_values()
        if as_csv:
            _write_csv(values, out)
        else:
            for value in values:
                session.print_json(value)


def _write_csv(values: Iterable[Mapping[str, object]], out: TextIO) -> None:
    from sayso.fields.spreadsheet import decided_csv

    if isinstance(out, io.TextIOWrapper):
        out.reconfigure(encoding="utf-8")
    out.writelines(decided_csv(values))
