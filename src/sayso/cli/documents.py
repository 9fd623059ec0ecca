"""`sayso records documents`."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from sayso.cli.store import DEFAULT_STORE, Location


def documents(
    store: Location = DEFAULT_STORE,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV that is safe in a spreadsheet.")] = False,
    xlsx: Annotated[Path | None, typer.Option(metavar="FILE", help="Write an Excel workbook.")] = None,
    as_json: Annotated[bool, typer.Option("--json", hidden=True)] = False,
) -> None:
    """Print a row for each document, with the values that people accepted, as JSON Lines.

    A field that is undecided, rejected or unconfirmed is marked as such, and has no value.
    """
    from sayso.cli.session import open_session
    from sayso.fields.table import documents_csv, documents_xlsx
    from sayso.records import InputError
    from sayso.store import Store

    out = sys.stdout
    with open_session(as_json=True) as session, Store(store, create=False) as opened:
        if as_csv + as_json + bool(xlsx) > 1:
            raise InputError("choose one of --json, --csv and --xlsx")
        rows = opened.document_rows()
        if xlsx:
            _write_new(xlsx, documents_xlsx(rows))
        elif as_csv:
            if isinstance(out, io.TextIOWrapper):
                out.reconfigure(encoding="utf-8")
            out.writelines(documents_csv(rows))
        else:
            for row in rows:
                session.print_json(row.to_dict())


def _write_new(path: Path, content: bytes) -> None:
    """Never over another file: people go on working in a workbook."""
    from sayso.batch.private import owner_only
    from sayso.records import InputError

    try:
        with open(path, "xb", opener=owner_only) as out:
            out.write(content)
    except FileExistsError:
        raise InputError(f"--xlsx: {path} exists, and was not replaced. Name a new file") from None
    except OSError as error:
        raise InputError(f"--xlsx: {path} cannot be written: {error.strerror or error}") from None
