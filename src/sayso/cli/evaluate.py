"""`sayso eval`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from sayso.cli import options


def evaluate(
    files: options.Labelled = None,
    store: options.LabelledStore = None,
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
    split: options.Split = None,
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
    results: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write what became of each row, for --compare.")
    ] = None,
    compare: Annotated[
        str | None, typer.Option(metavar="FILE", help="List the rows that changed since these --results.")
    ] = None,
    min_passed: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Exit with 1 if fewer true rows pass.")
    ] = None,
    min_caught: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Exit with 1 if fewer faulty rows are caught.")
    ] = None,
    timeout_ms: options.TimeoutMs = options.DEFAULT_TIMEOUT_MS,
    structured: options.Structured = False,
    model: options.Model = None,
    strict: options.Strict = False,
    calibration: options.Calibration = None,
    locale: options.Locale = None,
) -> None:
    """Measure a verifier on labelled rows.

    Reads claim, answer, transcript and field rows that have a label (supported or unsupported) or an expect.
    An abstention counts as neither a pass nor a catch. The exit status is 1 if a file is short of a minimum,
    and 2 for bad usage or input.
    """
    from sayso.cli.evaluate_run import Evaluation, check_outputs, load_reports, load_results, sources_of
    from sayso.cli.session import open_session
    from sayso.evaluation.comparison import Results
    from sayso.evaluation.labelled import read_labelled
    from sayso.evaluation.reporter import Reporter
    from sayso.evaluation.selection import Selection
    from sayso.evaluation.tuning import tuned_on
    from sayso.records import InputError, check_timeout

    settings = {"model": model, "strict": strict or None, "calibration": calibration, "locale": locale}
    with open_session(as_json=as_json) as session:
        check_timeout(timeout_ms)
        if reports and (verifier or structured or any(settings.values())):
            raise InputError("--reports runs no verifier, so it cannot be combined with a verifier's options")
        if not all(least is None or 0 <= least <= 1 for least in (min_passed, min_caught)):
            raise InputError("--min-passed and --min-caught take a share from 0 to 1, such as 0.9")
        sources = sources_of(files, store)
        outputs = {"--plot": plot, "--mistakes": mistakes, "--results": results}
        check_outputs([*sources, *filter(None, [reports, compare, calibration])], outputs)
        earlier = load_results(compare) if compare else None
        stored = load_reports(reports, session) if reports else None
        reporter = Reporter(verifier or (), settings, timeout_ms, structured, stored)
        read = partial(read_labelled, read_as=read_as, locale=locale)
        selection, kept = Selection(split, limit, seed), Results() if results or compare else None
        evaluation = Evaluation(session, read, reporter, selection, as_json, tuned_on(model), kept)
        evaluation.run(sources, mistakes, plot)
        if results:
            evaluation.write_results(results)
        if earlier and compare:
            evaluation.show_comparison(earlier, compare)
        is_met = evaluation.meets(min_passed, min_caught)
    if not is_met:
        raise typer.Exit(1)
