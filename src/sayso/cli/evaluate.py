"""`sayso eval`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from sayso.cli import options


def evaluate(
    files: options.Tables,
    verifier: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME|module:attr",
            help="For answers, local by default. For fields, repeatable, and rules and local by default.",
        ),
    ] = None,
    reports: Annotated[
        str | None, typer.Option(metavar="FILE", help="Score these stored reports, joined to the rows by id.")
    ] = None,
    split: Annotated[
        Literal["fit", "held-out"] | None, typer.Option(help="Score one half of the documents.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Score a seeded sample of N rows of each file.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The seed of the sample and the intervals.")] = 0,
    read_as: options.ReadAs = None,
    as_json: options.AsJson = False,
    mistakes: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each row that went wrong, as JSON Lines.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE.svg", help="Draw the pass/catch trade-off.")
    ] = None,
    timeout_ms: options.TimeoutMs = options.DEFAULT_TIMEOUT_MS,
    structured: Annotated[
        bool, typer.Option("--structured", help="Read each answer as Executor V2 output.")
    ] = False,
    model: options.Model = None,
    strict: options.Strict = False,
    locale: options.Locale = None,
) -> None:
    """Measure a verifier on labelled rows.

    Reads claim, answer, transcript and field rows that have a label (supported or unsupported) or an expect.
    An abstention counts as neither a pass nor a catch. The exit status is 0 whatever the figures, and 2 for
    bad usage or input.
    """
    from sayso.cli.evaluate_run import Evaluation, check_outputs, load_reports
    from sayso.cli.session import open_session
    from sayso.evaluation.labelled import read_labelled
    from sayso.evaluation.reporter import Reporter
    from sayso.evaluation.selection import Selection
    from sayso.records import InputError, check_timeout

    settings = {"model": model, "strict": strict or None, "locale": locale}
    with open_session(as_json=as_json) as session:
        check_timeout(timeout_ms)
        if reports and (verifier or structured or any(settings.values())):
            raise InputError("--reports runs no verifier, so it cannot be combined with a verifier's options")
        check_outputs([*files, *filter(None, [reports])], mistakes, plot)
        stored = load_reports(reports, session) if reports else None
        reporter = Reporter(verifier or (), settings, timeout_ms, structured, stored)
        read = partial(read_labelled, read_as=read_as, locale=locale)
        Evaluation(session, read, reporter, Selection(split, limit, seed), as_json).run(files, mistakes, plot)
