"""A batch of answers."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING, Any, get_args

from sayso.api.keeping import with_metadata
from sayso.api.registry import load_verifier
from sayso.api.rewrite import load_rewriter, rewrite_answer
from sayso.api.tracing import trace_check
from sayso.batch.counts import Names, counted, listed
from sayso.batch.job import Line, Result
from sayso.compose import compose
from sayso.formats import Limits, Row, is_list_of_runs, read_rows, read_runs
from sayso.formats.conversation.turns import Turns
from sayso.formats.files.reading import ReadAs
from sayso.formats.joining import join_rows
from sayso.formats.kinds import check_format
from sayso.formats.rows.answer_columns import AnswerColumns
from sayso.gate import Report, Run, Verdict, run_gate
from sayso.gate.calls import OnProgress, profile_of
from sayso.gate.usage import second_opinions, share_sent
from sayso.records import InputError, check_timeout, identify

if TYPE_CHECKING:
    from sayso.store import Store


@dataclass(frozen=True, kw_only=True)
class AnswerJob:
    """The options of `sayso check`."""

    verifier: str
    timeout_ms: float
    model: str | None = None
    strict: bool = False
    calibration: str | None = None
    locale: str | None = None
    rewrite: str | None = None
    structured: bool = False
    turns: Turns = "last"
    format: str | None = None
    read_as: ReadAs | None = None
    metadata: dict[str, str] = field(default_factory=dict)
    limits: Limits = field(default_factory=Limits)

    def identity(self) -> Line:
        check_timeout(self.timeout_ms)
        check_format(self.format)
        verifier, _ = self._loaded()
        profile_of(verifier)
        options = ("model", "strict", "locale", "rewrite", "structured", "turns", "format")
        return {
            "the command": "check",
            **{f"--{name}": getattr(self, name) for name in options},
            "the verifier": f"{identify(verifier).id} {identify(verifier).version}",
            "the limits": asdict(self.limits),
        }

    def read(self, files: Iterable[str]) -> Iterator[Row]:
        rows = read_rows(
            files, unpack=is_list_of_runs, columns=AnswerColumns(), read_as=self.read_as, limits=self.limits
        )
        return self.runs_in(join_rows(rows, self.limits, self.format))

    def runs_in(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Yield a row for each run: a transcript has several with `--turns all`."""
        options: Any = {name: getattr(self, name) for name in ("turns", "structured", "format", "limits")}
        for row in rows:
            try:
                runs = [] if row.error else read_runs(row.value, **options)
            except InputError as error:
                row, runs = row.refused(error), []
            yield from [replace(row, value=run, size=row.size // len(runs)) for run in runs] or [row]

    def check(self, item: Run, on_progress: OnProgress | None = None) -> Line:
        verifier, rewriter = self._loaded()
        report = run_gate(item, verifier, compose, timeout_ms=self.timeout_ms, on_progress=on_progress)
        if rewriter is not None:
            report = rewrite_answer(report, item, rewriter, verifier, timeout_ms=self.timeout_ms)
        trace_check(report)
        return report.to_dict()

    def keep(self, store: "Store", result: Result) -> None:
        report = Report.from_dict(result.line)
        # A report holds its timings, so an equal one is this very check and not another of the same run.
        namesakes = store.reports(id=report.id) if result.is_earlier else ()
        if not any(store.report(each.key, with_run=False).as_json == result.line for each in namesakes):
            store.add_report(report, with_metadata(result.row.value, self.metadata))

    def _loaded(self) -> tuple[Any, object | None]:
        return _load(self.verifier, self.model, self.strict, self.calibration, self.locale, self.rewrite)


@cache
def _load(
    name: str,
    model: str | None,
    strict: bool,
    calibration: str | None,
    locale: str | None,
    rewrite: str | None,
) -> tuple[Any, object | None]:
    verifier = load_verifier(name, model=model, strict=strict or None, calibration=calibration, locale=locale)
    return verifier, load_rewriter(rewrite, name, verifier)


class AnswerSummary:
    """Verdicts, labels, abstentions, and the tools whose results contradict most claims."""

    def __init__(self) -> None:
        self.total = 0
        self.verdicts: Counter[str] = Counter(dict.fromkeys(get_args(Verdict), 0))
        self._labels: Counter[str] = Counter()
        self._unchecked: Counter[str] = Counter()
        self._tools = Names()
        self._sent: Counter[str] = Counter()

    def add(self, item: Run, line: Line) -> None:
        self.total += 1
        self.verdicts[line["verdict"]] += 1
        self._sent += second_opinions(line)
        found = line["self_evaluation"]
        self._labels.update(check["verification"] for check in found["claim_checks"])
        self._unchecked.update(claim["reason"] for claim in found["unchecked"])
        if contradicted := [each for each in found["claim_checks"] if each["verification"] == "contradicted"]:
            tools = {piece.id: piece.tool for piece in item.evidence}
            for check in contradicted:
                for tool in dict.fromkeys(tools.get(quote["invocation_ref"]) for quote in check["evidence"]):
                    self._tools.add(tool)

    def lines(self) -> Iterator[str]:
        abstentions = self._unchecked.copy()
        not_asked = abstentions.pop("gatekeeper", 0)
        yield f"{counted(self.total, 'answer')}: {listed(self.verdicts.items())}"
        yield f"Labels: {listed(self._labels.most_common())}"
        yield f"Abstentions: {listed(abstentions.most_common())}"
        if not_asked:
            yield f"Stopped by the Gatekeeper: {counted(not_asked, 'claim')}"
        if self._sent:
            yield share_sent(self._sent)
        if self._tools:
            yield f"Tools most often contradicted: {self._tools}"
