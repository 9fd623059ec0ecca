"""`sayso fields`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sayso.cli import options
from sayso.cli.store import OptionalLocation, optional_store

if TYPE_CHECKING:
    from sayso.batch.job import Result


def fields(
    files: options.Tables,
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
    read_as: options.ReadAs = None,
    output: options.Output = None,
    resume: options.Resume = False,
    cluster: options.Cluster = None,
    model: options.Model = None,
    locale: options.Locale = None,
) -> None:
    """Verify extracted values against their source, for a person to review.

    Reads field rows, LangExtract output, and extracted JSON with --source. It decides nothing, so the exit
    status is 0 whatever the verifiers say, and 2 for bad usage or input.
    """
    from sayso.api.fields import DEFAULT_FIELD_VERIFIERS
    from sayso.batch.fields import FieldJob, FieldSummary, verified_proposal
    from sayso.batch.run import Batch
    from sayso.cli.batch import BatchView
    from sayso.cli.session import open_session
    from sayso.fields import group_fields, present_field

    out, proposals = sys.stdout, []

    def gather(result: "Result") -> None:
        # Candidates that compete are shown together, so the table and CSV wait for the last row.
        if as_csv or not (as_json or output):
            proposals.append(verified_proposal(result))

    with open_session(as_json=as_json) as session, optional_store(store) as kept:
        batch = Batch(output=output, resume=resume, cluster=cluster, store=kept)
        paths = batch.input_files(files, source or ())
        _check_usage(paths, source or [], both_outputs=as_json and as_csv)
        job = FieldJob(
            verifiers=tuple(verifier or DEFAULT_FIELD_VERIFIERS),
            timeout_ms=timeout_ms,
            sources=tuple(source or ()),
            model=model,
            locale=locale,
            read_as=read_as,
        )
        view = BatchView(session, batch, paths, FieldSummary())
        view.run(job, job.read(paths), gather)
        views = [present_field(field) for field in group_fields(proposals)]
        if as_csv:
            from sayso.cli.fields_csv import write_csv

            write_csv(views, out)
        elif views:
            from sayso.cli.fields_view import draw_fields

            session.print(draw_fields(views))
        view.print_summary(aside=as_json or as_csv)


def _check_usage(files: list[str], sources: list[Path], *, both_outputs: bool) -> None:
    from sayso.records import InputError

    if both_outputs:
        raise InputError("choose one of --json and --csv")
    if len(files) > 1 and len(sources) > 1:
        raise InputError("every file would be checked against every --source: run once for each document")
    if "-" in files and Path("-") in sources:
        raise InputError("standard input can hold the values or the source, not both")
