"""`sayso check`."""

from collections import Counter
from typing import Annotated, Literal

import typer

from sayso.cli import options
from sayso.cli.store import OptionalLocation, optional_store

_FAILING = {"low-confid": ("LOW_CONFID", "REJECT"), "reject": ("REJECT",), "never": ()}


def check(
    files: options.Files,
    verifier: Annotated[
        str, typer.Option(metavar="NAME|module:attr", help="local, rules, llm, recorded, or your own.")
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
            help="Read rows as this, whatever their shape: sayso, openai-chat, openai-responses, anthropic, "
            "gemini, langchain, pydantic-ai, otel, ragas or deepeval.",
        ),
    ] = None,
    as_json: options.AsJson = False,
    store: OptionalLocation = None,
    fail_on: Annotated[
        Literal["low-confid", "reject", "never"], typer.Option(help="The best verdict that gives status 1.")
    ] = "low-confid",
    model: options.Model = None,
    strict: options.Strict = False,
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
    from sayso.api.registry import load_verifier
    from sayso.api.rewrite import load_rewriter, rewrite_answer
    from sayso.cli.session import open_session
    from sayso.compose import compose
    from sayso.formats import is_list_of_runs, read_runs
    from sayso.formats.runs import check_format
    from sayso.gate import run_gate
    from sayso.records import InputError, check_timeout

    verdicts: Counter[str] = Counter()
    with open_session(as_json=as_json) as session, optional_store(store) as kept:
        check_timeout(timeout_ms)
        check_format(format)
        chosen = load_verifier(verifier, model=model, strict=strict or None, locale=locale)
        rewriter = load_rewriter(rewrite, verifier, chosen)
        if not as_json:
            from sayso.cli.report_view import draw_report, draw_summary
        for row in session.rows(files, unpack=is_list_of_runs):
            try:
                runs = read_runs(row.value, turns=turns, structured=structured, format=format)
            except InputError as error:
                session.bad_row(row, error)
                continue
            for index, run in enumerate(runs):
                on_progress = session.progress_through(index, len(runs))
                report = run_gate(run, chosen, compose, timeout_ms=timeout_ms, on_progress=on_progress)
                if rewriter is not None:
                    report = rewrite_answer(report, run, rewriter, chosen, timeout_ms=timeout_ms)
                if kept:
                    kept.add_report(report, run)
                verdicts[report.verdict] += 1
                if as_json:
                    session.print_json(report.to_dict())
                else:
                    session.print(draw_report(report, row.place))
        if not as_json and verdicts.total() > 1:
            session.print(draw_summary(verdicts))
    if any(verdicts[verdict] for verdict in _FAILING[fail_on]):
        raise typer.Exit(1)
