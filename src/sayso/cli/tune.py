"""`sayso tune`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from sayso.cli import options

_INTERRUPTED = 130


def tune(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="The model to write.")],
    files: options.Labelled = None,
    store: options.LabelledStore = None,
    epochs: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=100, help="Passes over the rows; 2 to 5 by default.")
    ] = None,
    split: options.Split = None,
    limit: options.Limit = None,
    verifier: options.LearningVerifier = "local",
    read_as: options.ReadAs = None,
    as_json: options.AsJson = False,
    timeout_ms: options.TimeoutMs = options.DEFAULT_TIMEOUT_MS,
    structured: options.Structured = False,
    model: Annotated[str | None, typer.Option(metavar="FOLDER|NAME", help="The model to start from.")] = None,
    locale: options.Locale = None,
) -> None:
    """Train the model further on your labels, and measure it on conversations that are held out.

    Needs the extra train. Use the result with --model. If it is stopped, the same command goes on from there.
    """
    from sayso.api.registry import load_verifier
    from sayso.cli.evaluate_run import sources_of
    from sayso.cli.examples import for_each, keep_only, progress, read_examples, write_json
    from sayso.cli.session import open_session
    from sayso.cli.terminal import warn
    from sayso.evaluation.labelled import read_labelled
    from sayso.evaluation.selection import Selection
    from sayso.evaluation.tuning import NOTES, Lesson, hold_out, judge, tuned_on
    from sayso.records import InputError, check_timeout, prepare_verifier

    with open_session(as_json=as_json) as session:
        check_timeout(timeout_ms)
        sources, seen = sources_of(files, store), tuned_on(model)
        _check_folder(output)
        start = load_verifier(verifier, model=model, locale=locale)
        if not callable(getattr(start, "tuner", None)):
            raise InputError(f"the verifier {verifier} cannot be tuned; local can")
        rows = Selection(split, limit).apply(read_labelled(sources, read_as=read_as, locale=locale))
        lessons = list(map(Lesson.of, read_examples(session, rows, structured=structured)))
        lessons = keep_only(lessons, lambda each: each.claims, "no label can be tied to one of their claims")
        training, held_out = hold_out(lessons, seen)
        train = start.tuner()
        prepare_verifier(start)
        notes = {"from": start.version, "tuned_on": sorted(seen | {each.document for each in training})}
        try:
            output.mkdir(parents=True, exist_ok=True)
            write_json(output / NOTES, notes)
            with progress("Training") as show:
                tuned = train([each.for_verifier() for each in training], output, epochs, show)
            prepare_verifier(tuned)
            before = for_each("Measuring before", held_out, lambda each: each.results(start, timeout_ms))
            after = for_each("Measuring after", held_out, lambda each: each.results(tuned, timeout_ms))
        except OSError as error:
            raise InputError(f"{output} cannot be written: {error.strerror or error}") from error
        except KeyboardInterrupt:
            warn("interrupted. To go on, run the same command")
            raise typer.Exit(_INTERRUPTED) from None
        result = {
            "claims_trained_on": sum(len(each.claims) for each in training),
            **judge(held_out, before, after),
        }
        write_json(output / NOTES, result | notes)
        if as_json:
            session.print_json(result)
        else:
            session.print("\n".join(_describe(result, output)))


def _check_folder(folder: Path) -> None:
    """Only a new folder, an empty one, or one in which `tune` was stopped."""
    from sayso.evaluation.tuning import read_notes
    from sayso.records import InputError

    notes = read_notes(folder)
    try:
        is_taken = folder.exists() and any(folder.iterdir()) and (not notes or "outcome" in notes)
    except OSError as error:
        raise InputError(f"{folder} cannot be used as a folder: {error.strerror}") from None
    if is_taken:
        raise InputError(f"{folder} already holds {'a tuned model' if notes else 'files'}: name a new folder")


def _describe(result: Mapping[str, Any], output: Path) -> Iterator[str]:
    from sayso.batch.counts import counted
    from sayso.cli.evaluate_view import part, table
    from sayso.cli.terminal import one_line

    sides, conversations = (result["before"], result["after"]), result["conversations"]
    held_out = counted(conversations["held_out"], "conversation")
    yield f"Trained on {counted(result['claims_trained_on'], 'claim')}. On {held_out} held out:\n"
    yield from table(
        [
            ("", "before", "after"),
            ("True claims passed", *(part(each["true"]["passed"], each["true"]["claims"]) for each in sides)),
            (
                "Faulty claims caught",
                *(part(each["faulty"]["flagged"], each["faulty"]["claims"]) for each in sides),
            ),
            ("Errors", *(f"{each['errors']:,}" for each in sides)),
        ]
    )
    yield "\nConversations with fewer errors: {better:,}. With more: {worse:,}.".format(**conversations)
    folder = one_line(str(output))
    yield {
        "better": f"The tuned model is better. Use it with --model {folder}",
        "worse": f"The tuned model is worse, so keep the one that you have. It is in {folder}",
    }.get(
        result["outcome"],
        f"That is too little to show a gain. Label more before you rely on --model {folder}",
    )
