"""`sayso check`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sayso.cli import options
from sayso.cli.html import HtmlFile, html_file
from sayso.cli.store import Metadata, OptionalLocation, optional_store, read_metadata

if TYPE_CHECKING:
    from sayso.batch.job import Result
    from sayso.cli.session import Session

_FAILING = {"low-confid": ("LOW_CONFID", "REJECT"), "reject": ("REJECT",), "never": ()}


def check(
    files: Annotated[list[str] | None, typer.Argument(metavar="FILE", help=options.TABLES_HELP)] = None,
    answer: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Check this one answer, in plain text or Markdown.")
    ] = None,
    evidence: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Text, JSON or PDF for --answer. Repeatable.")
    ] = None,
    question: Annotated[str | None, typer.Option(metavar="TEXT|FILE", help="What --answer answers.")] = None,
    verifier: Annotated[
        str,
        typer.Option(
            metavar="NAME|module:attr", help="local, rules, llm, second-opinion, recorded, or your own."
        ),
    ] = "local",
    timeout_ms: options.TimeoutMs = options.DEFAULT_TIMEOUT_MS,
    structured: Annotated[
        bool, typer.Option("--structured", help="Read each answer as Executor V2 output.")
    ] = False,
    turns: Annotated[
        Literal["last", "all"], typer.Option(help="Which of a transcript's assistant turns to check.")
    ] = "last",
    format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Read rows as this, whatever their shape, such as anthropic. A wrong name lists them all.",
        ),
    ] = None,
    read_as: options.ReadAs = None,
    as_json: options.AsJson = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the reports as a page.")
    ] = None,
    output: options.Output = None,
    resume: options.Resume = False,
    cluster: options.Cluster = None,
    store: OptionalLocation = None,
    metadata: Metadata = None,
    fail_on: Annotated[
        Literal["low-confid", "reject", "never"], typer.Option(help="The best verdict that gives status 1.")
    ] = "low-confid",
    model: options.Model = None,
    strict: options.Strict = False,
    calibration: options.Calibration = None,
    locale: options.Locale = None,
    rewrite: Annotated[
        str | None,
        typer.Option(
            metavar="llm|module:attr", help="Have a model smooth the composed answer, and check it again."
        ),
    ] = None,
) -> None:
    """Check answers against their evidence, claim by claim.

    Reads transcripts, traces, runs and rows, each recognised by its shape. The exit status is 1 when a
    verdict reaches --fail-on, and 2 for bad usage or input.
    """
    from sayso.batch.answers import AnswerJob, AnswerSummary
    from sayso.batch.run import Batch
    from sayso.cli.batch import BatchView
    from sayso.cli.session import open_session
    from sayso.formats.files.plain import read_plain

    summary = AnswerSummary()
    with open_session(as_json=as_json) as session:
        _check_usage(files, answer, evidence, question)
        job = AnswerJob(
            verifier=verifier,
            timeout_ms=timeout_ms,
            model=model,
            strict=strict,
            calibration=calibration,
            locale=locale,
            rewrite=rewrite,
            structured=structured,
            turns=turns,
            format=format,
            read_as=read_as,
            metadata=read_metadata(metadata, store),
        )
        with optional_store(store) as kept, html_file(html) as page:
            batch = Batch(output=output, resume=resume, cluster=cluster, store=kept)
            paths = batch.input_files(
                files or (), filter(None, [answer, *(evidence or ()), html, calibration])
            )
            if answer:
                rows = job.runs_in([read_plain(answer, evidence or (), question, job.limits)])
            else:
                rows = job.read(paths)
            view = BatchView(session, batch, paths, summary)
            show = partial(_show, None if as_json or output else session, page)
            view.run(job, rows, show, page.add_error if page else None)
        view.print_summary(aside=as_json)
    if any(summary.verdicts[verdict] for verdict in _FAILING[fail_on]):
        raise typer.Exit(1)


def _check_usage(files: object, answer: object, evidence: object, question: object) -> None:
    from sayso.records import InputError

    if files and (answer or evidence or question):
        raise InputError("give either files of rows or --answer, and repeat --evidence for each of its files")
    if not files and not (answer and evidence):
        raise InputError("name a file to check (- is standard input), or give --answer and --evidence")


def _show(terminal: "Session | None", page: HtmlFile | None, result: "Result") -> None:
    if terminal or page:
        from sayso.cli.report_view import draw_report
        from sayso.gate import Report

        report = Report.from_dict(result.line)
        if page:
            page.add_report(report, result.row.value)
        if terminal:
            terminal.print(draw_report(report, result.row.place))
