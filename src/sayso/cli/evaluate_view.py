"""Evaluation figures as a terminal shows them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sayso.batch.counts import counted
from sayso.cli.terminal import one_line
from sayso.gate.usage import share_sent

Figures = Mapping[str, Any]
_PASS_RATES = (0.99, 0.95, 0.9, 0.8, 0.7, 0.5)
_CHANGES_SHOWN = 20


def draw_file(figures: Figures) -> str:
    """One file's counts and figures, with what its abstentions did to them."""
    lines = list(_heading(figures))
    if figures["labelled"]:
        lines += ["", *_classes(figures["labelled"]), "", *table(list(_scores(figures["labelled"])), left=2)]
    if figures["cases"]:
        lines += ["", *table(list(_cases(figures["cases"])), left=2)]
    if figures["claims"]:
        lines += ["", *_claims(figures["claims"])]
    if figures["abstentions"]["reasons"]:
        lines += ["", *_abstentions(figures)]
    if figures["trade_off"] and len(points := _points(figures["trade_off"])) > 1:
        lines += ["", *table([("Trade-off", "true passed", "faulty caught"), *points])]
    return "\n".join([*lines, ""])


def draw_mean(files: Sequence[Figures], mean: Figures) -> str:
    """The files that have both classes side by side, and their mean."""
    rows = [("File", "passed", "caught", "rejected", "abstained", "balanced", "95% interval")]
    for file in files:
        if file["file"] in mean["files"]:
            abstained = _percent(file["abstentions"]["rows"] / file["rows"])
            rows.append(_summary(one_line(file["file"]), file["labelled"], abstained))
    rows.append(_summary(f"Mean of {len(mean['files'])} files", mean, ""))
    return "\n".join(table(rows, indent=""))


def draw_comparison(found: Figures, earlier: str) -> str:
    """The rows that changed, the broken ones first."""
    changes = f"{len(found['fixed']):,} fixed, {len(found['broken']):,} broken"
    lines = [f"Against {one_line(earlier)}: {counted(found['rows'], 'row')} in both, {changes}"]
    if found["only_before"] or found["only_now"]:
        lines.append(f"  Not compared: {found['only_before']:,} only there, {found['only_now']:,} only here")
    for kind in ("broken", "fixed"):
        for row in found[kind][:_CHANGES_SHOWN]:
            change = f"{row['before']} -> {row['now']}"
            lines.append(
                f"  {kind:6}  {change:20}  {one_line(row['id'], 40)}  {one_line(row['text'], 60)}".rstrip()
            )
        if (more := len(found[kind]) - _CHANGES_SHOWN) > 0:
            lines.append(f"  and {more:,} more {kind}; --json lists them all")
    return "\n".join(lines)


def _claims(claims: Figures) -> Iterator[str]:
    rows = [["Labelled one by one", "claims", "passed", "flagged", "abstained"]]
    for name in ("true", "faulty"):
        rows.append([f"{name.title()} claims", *(f"{claims[name][column]:,}" for column in rows[0][1:])])
    return table(rows)


def _summary(name: str, figures: Figures, abstained: str) -> tuple[str, str, str, str, str, str, str]:
    passed, caught, rejected = (
        _percent(figures[k]) for k in ("true_passed", "faulty_caught", "true_rejected")
    )
    balanced = _number(figures["balanced_accuracy"])
    return name, passed, caught, rejected, abstained, balanced, _range(figures["interval"])


def _heading(figures: Figures) -> Iterator[str]:
    yield one_line(figures["file"])
    about = [counted(figures["rows"], "row")]
    if figures["split"]:
        about.append(f"from the {figures['split']} half")
    if figures["limit"] and figures["rows"] + figures["bad_rows"] >= figures["limit"]:
        about.append(f"sampled with seed {figures['seed']}")
    if figures["bad_rows"]:
        about.append(f"{counted(figures['bad_rows'], 'bad row')} left out")
    if figures["partly_labelled"]:
        about.append(f"{figures['partly_labelled']:,} with labels on some claims only")
    if figures["stored_reports"]:
        about.append(f"{figures['stored_reports']:,} from stored reports")
    if figures["facts_only"]:
        about.append(f"{figures['facts_only']:,} with only facts_checked")
    if figures["rows_per_second"]:
        about.append(f"{figures['rows_per_second']:,.1f} rows a second")
    yield "  " + ", ".join(about)
    if figures["verifiers"]:
        yield "  Checked by " + one_line(", ".join(figures["verifiers"]), 200)
    if figures["second_opinions"]:
        yield "  " + share_sent(figures["second_opinions"])
    if figures["not_sampled"]:
        yield f"  {figures['not_sampled']:,} not from the random queue, so these rates may be biased"


def _classes(labelled: Figures) -> Iterator[str]:
    rows = [["", "rows", "passed", "flagged", "abstained"]]
    for name in ("true", "faulty"):
        rows.append([f"{name.title()} rows", *(f"{labelled[name][column]:,}" for column in rows[0][1:])])
    return table(rows)


def _scores(labelled: Figures) -> Iterator[tuple[str, str]]:
    true, faulty = labelled["true"], labelled["faulty"]
    yield "True rows passed", part(true["passed"], true["rows"])
    yield "Faulty rows caught", part(faulty["flagged"], faulty["rows"])
    yield "True rows rejected", part(true["rejected"], true["rows"])
    if labelled["balanced_accuracy"] is None:
        about = "needs both true and faulty rows"
    elif labelled["interval"] is None:
        about = "too few documents for an interval"
    else:
        about = f"95% interval {_range(labelled['interval'])}, {counted(labelled['documents'], 'document')}"
    yield "Balanced accuracy", f"{_number(labelled['balanced_accuracy'])} ({about})"
    if labelled["f1"] is not None:
        baseline = _number(labelled["f1_flag_everything"])
        yield "F1 on faulty rows", f"{_number(labelled['f1'])} (flagging everything gives {baseline})"
    if spans := labelled["spans"]:
        yield (
            "Spans, by character",
            f"precision {_number(spans['precision'])}, recall {_number(spans['recall'])}",
        )


def _cases(cases: Figures) -> Iterator[tuple[str, str]]:
    name = "Results right" if cases["field_rows"] else "Verdicts right"
    yield name, part(cases["right"], cases["rows"])
    if cases["matched_by_abstaining"]:
        yield "", f"not counted: {cases['matched_by_abstaining']:,} that matched only by abstaining"
    if cases["labels"]:
        yield "Labels right", part(cases["labels_right"], cases["labels"])
    yield "False cases passed", part(cases["false_passed"], cases["false_rows"])


def _abstentions(figures: Figures) -> Iterator[str]:
    abstentions, labelled = figures["abstentions"], figures["labelled"]
    reasons = ", ".join(f"{one_line(reason)} {count:,}" for reason, count in abstentions["reasons"].items())
    yield f"  Abstained on {counted(abstentions['rows'], 'row')}, which count as neither passed nor caught."
    if abstentions["partly_judged_rows"]:
        yield f"  {abstentions['partly_judged_rows']:,} more had an abstention, but were decided without it."
    yield f"  Reasons, by claim or field verifier: {reasons}."
    if labelled and abstentions["rows"] and labelled["balanced_accuracy"] is not None:
        without = _number(labelled["balanced_accuracy_without_abstentions"])
        as_flags = _number(labelled["balanced_accuracy_abstentions_as_flags"])
        yield f"  Balanced accuracy is {without} without those rows, {as_flags} with them as flags."


def _points(trade_off: Figures) -> list[tuple[str, str, str]]:
    points = trade_off["points"]
    if trade_off["by"] == "label":
        named = {point["rule"]: point for point in points}
    else:
        # Points run from lenient to strict, so the last that keeps a pass rate catches the most.
        reached = [[point for point in points[1:] if point["true_passed"] >= rate] for rate in _PASS_RATES]
        named = {f"flag scores up to {each[-1]['flag_up_to']:.4g}": each[-1] for each in reached if each}
    return [(name, _percent(p["true_passed"]), _percent(p["faulty_caught"])) for name, p in named.items()]


def table(rows: Sequence[Sequence[str]], left: int = 1, indent: str = "  ") -> Iterator[str]:
    """Line up columns without ever cutting a cell. The first `left` columns are aligned left."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell.ljust(widths[i]) if i < left else cell.rjust(widths[i]) for i, cell in enumerate(row))
        yield (indent + "  ".join(cells)).rstrip()


def part(part: int, whole: int) -> str:
    return f"{_percent(part / whole)} ({part:,} of {whole:,})" if whole else "n/a (no such rows)"


def _percent(share: float) -> str:
    return f"{share:.1%}"


def _number(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.3f}"


def _range(interval: Sequence[float] | None) -> str:
    return "n/a" if interval is None else f"{interval[0]:.2f} to {interval[1]:.2f}"
