"""`sayso calibrate`."""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from sayso.cli import options


def calibrate(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The calibration to write.")],
    files: options.Labelled = None,
    catch: Annotated[
        float, typer.Option(metavar="SHARE", help="The share of faulty answers to catch.")
    ] = 0.9,
    store: options.LabelledStore = None,
    split: options.Split = None,
    limit: options.Limit = None,
    verifier: options.LearningVerifier = "local",
    read_as: options.ReadAs = None,
    as_json: options.AsJson = False,
    timeout_ms: options.TimeoutMs = options.DEFAULT_TIMEOUT_MS,
    structured: options.Structured = False,
    model: options.Model = None,
    strict: options.Strict = False,
    locale: options.Locale = None,
) -> None:
    """Find the most lenient threshold that catches a share of faulty answers, with 95% confidence.

    Reads labelled rows as eval does. Use the result with --calibration. With too few rows it writes nothing,
    says how many it needs, and exits with status 2.
    """
    from sayso.api.registry import load_verifier
    from sayso.cli.evaluate_run import check_output, sources_of
    from sayso.cli.examples import for_each, keep_only, read_examples, write_json
    from sayso.cli.session import open_session
    from sayso.evaluation.calibrating import calibration_of, measure, require_enough
    from sayso.evaluation.labelled import read_labelled
    from sayso.evaluation.selection import Selection
    from sayso.evaluation.tuning import tuned_on
    from sayso.records import InputError, check_timeout, prepare_verifier

    with open_session(as_json=as_json) as session:
        check_timeout(timeout_ms)
        if not 0 < catch < 1:
            raise InputError("--catch takes a share above 0 and below 1, such as 0.9")
        sources = sources_of(files, store)
        check_output(sources, output, "--output")
        chosen, seen = (
            load_verifier(verifier, model=model, strict=strict or None, locale=locale),
            tuned_on(model),
        )
        if not hasattr(chosen, "threshold"):
            raise InputError(f"the verifier {verifier} has no threshold to calibrate; local has")
        rows = Selection(split, limit).apply(read_labelled(sources, read_as=read_as, locale=locale))
        examples = read_examples(session, rows, structured=structured)
        examples = keep_only(examples, lambda each: each.answer, "the whole answer has no label")
        examples = keep_only(
            examples, lambda each: each.queue != "unsure", "the least-sure queue is not like new traffic"
        )
        examples = keep_only(examples, lambda each: each.document not in seen, "the model was tuned on them")
        require_enough(examples, catch)
        prepare_verifier(chosen)
        measuring = partial(measure, verifier=chosen, timeout_ms=timeout_ms)
        measured = for_each("Checking", [each.run for each in examples], measuring)
        calibration = calibration_of(examples, measured, chosen, catch)
        write_json(output, calibration)
        if as_json:
            session.print_json(calibration)
        else:
            session.print("\n".join(_describe(calibration, output)))


def _describe(found: Mapping[str, Any], output: Path) -> Iterator[str]:
    from sayso.cli.evaluate_view import part, table
    from sayso.cli.terminal import one_line

    faulty, true = found["faulty"], found["true"]
    yield from table(
        [
            ("", "uncalibrated", f"at threshold {found['threshold']:.4f}"),
            (
                "Faulty answers caught",
                *(part(faulty[each], faulty["rows"]) for each in ("caught_before", "caught")),
            ),
            (
                "True answers passed",
                *(part(true[each], true["rows"]) for each in ("passed_before", "passed")),
            ),
        ],
        indent="",
    )
    yield ""
    yield (
        f"With {found['confidence']:.0%} confidence, at least {found['catch'] * 100:g}% of faulty answers "
        "are caught, as long as new traffic is like the labelled rows."
    )
    if true["rows"]:
        yield f"The cost: {1 - true['passed'] / true['rows']:.1%} of true answers do not pass."
    else:
        yield "The cost is unknown, since no row is a true answer."
    if faulty["documents"] < faulty["rows"]:
        yield (
            f"The faulty answers come from {faulty['documents']:,} conversations or documents. The bound "
            "takes them as independent, and is too hopeful where those of one fail together."
        )
    if faulty["picked_out"]:
        yield (
            f"{faulty['picked_out']:,} of them were not labelled from the random queue. If they were picked "
            "because Sayso flagged them, the bound does not hold."
        )
    if found["rows_with_abstentions"]:
        yield f"Rows with an unchecked claim, which is no catch: {found['rows_with_abstentions']:,}"
    yield f"Use it with --calibration {one_line(str(output))}"
