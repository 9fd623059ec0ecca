"""The optional model rewrite of a composed answer. It is shown only if it passes the gate in its turn."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, TypeAlias

from sayso.api.registry import load_verifier, resolve
from sayso.compose import ComposeOptions, compose
from sayso.compose.repeats import Withheld
from sayso.gate import Evidence, Report, Run, arun_gate, run_gate
from sayso.gate.labels import SUPPORTED
from sayso.gate.plan import Stopwatch
from sayso.gate.shapes import well_formed
from sayso.records import InputError, Outcome, acall_verifier, call_verifier, prepare_verifier

Rewrite: TypeAlias = str | Callable[[str], Any] | object
"""`llm`, `module:attr`, a plain or async function of the text, or an object with a `rewrite` method."""

_ENCLOSING_MARKS = ("<", "-->", "```", "~~~")
_LONGEST_GROWTH, _SPARE_CHARACTERS = 3, 400


def load_rewriter(spec: Rewrite | None, verifier_spec: object, verifier: object) -> object | None:
    """Return what `spec` stands for: `verifier`, with its options, if both were given the same name.

    Raises `InputError` if it cannot rewrite, and `VerifierUnavailableError` if it cannot be set up.
    """
    if spec is None:
        return None
    found = resolve(spec) if isinstance(spec, str) else spec
    if isinstance(found, type):
        found = verifier if spec == verifier_spec else load_verifier(spec)
    if not callable(getattr(found, _method(found), None)):
        name = spec if isinstance(spec, str) else type(spec).__name__
        raise InputError(f"{name} cannot rewrite an answer: use llm, or a function from text to text")
    prepare_verifier(found)
    return found


def rewrite_answer(
    report: Report,
    run: Run,
    rewriter: object,
    verifier: object,
    *,
    timeout_ms: float,
    options: ComposeOptions | None = None,
) -> Report:
    """Return the report with a `rewrite` step in its trace. Of the rest, only `answer` can differ."""
    attempt = _Attempt(report, run, options)
    if attempt.draft:
        attempt.receive(call_verifier(rewriter, _method(rewriter), attempt.draft, timeout_ms=timeout_ms))
    for trial in attempt.trials():
        attempt.checks.append(run_gate(trial, verifier, attempt.composer, timeout_ms=timeout_ms))
    return attempt.conclude()


async def arewrite_answer(
    report: Report,
    run: Run,
    rewriter: object,
    verifier: object,
    *,
    timeout_ms: float,
    options: ComposeOptions | None = None,
) -> Report:
    """`rewrite_answer` without blocking the caller's loop."""
    attempt = _Attempt(report, run, options)
    if attempt.draft:
        method = _method(rewriter)
        attempt.receive(await acall_verifier(rewriter, method, attempt.draft, timeout_ms=timeout_ms))
    for trial in attempt.trials():
        attempt.checks.append(await arun_gate(trial, verifier, attempt.composer, timeout_ms=timeout_ms))
    return attempt.conclude()


class _Attempt:
    """One rewrite, from the text that the rewriter may see to the report. It does no waiting."""

    def __init__(self, report: Report, run: Run, options: ComposeOptions | None) -> None:
        options = options or ComposeOptions()
        self._report, self._run, self._clock = report, run, Stopwatch()
        notices = (each.withheld_notice.rstrip() for each in options.in_every_language())
        self._notice = (
            next(filter(report.answer.endswith, notices), "") if report.verdict == "LOW_CONFID" else ""
        )
        self._text = ""
        self._detail: dict[str, Any] = {}
        self._why_not = _why_skip(report, options)
        self.draft = "" if self._why_not else report.answer.removesuffix(self._notice).strip()
        self.composer = partial(compose, options=options)
        self.checks: list[Report] = []

    def receive(self, outcome: Outcome) -> None:
        reply = outcome.reply if isinstance(outcome.reply, Mapping) else {"text": outcome.reply}
        text, usage = reply.get("text"), reply.get("usage")
        if isinstance(usage, Mapping):
            self._detail["usage"] = {str(name): count for name, count in usage.items() if type(count) is int}
        if not isinstance(text, str) or not text.strip():
            cause = outcome.failure or reply.get("detail") or "no text"
            self._why_not = well_formed(f"the rewriter failed: {cause}")
        elif len(text) > _LONGEST_GROWTH * len(self.draft) + _SPARE_CHARACTERS:
            self._why_not = "it is far longer than the plain answer"
        else:
            self._text = self._detail["text"] = well_formed(text.strip())
            if _revives_withheld(self._text, self.draft, self._report):
                self._why_not = "it has words that only a withheld claim had"
            elif any(self._text.count(mark) != self.draft.count(mark) for mark in _ENCLOSING_MARKS):
                self._why_not = "it changes tags or code fences, which could hide the notice"

    def trials(self) -> Iterator[Run]:
        """Against the draft, so that it adds nothing that the evidence happens to hold; then the evidence."""
        plain = (Evidence("draft", "document", self.draft),)
        for name, evidence in (("draft", plain), ("evidence", self._run.evidence)):
            if self._why_not:
                return
            trial_id = f"{self._report.id}#rewrite-{name}"
            yield Run(id=trial_id, question=self._run.question, evidence=evidence, output=self._text)
            if self.checks[-1].verdict != "PASS":
                self._why_not = f"it did not pass against the {name}"
            elif not self.checks[-1].self_evaluation.claim_checks:
                self._why_not = "it asserts nothing"

    def conclude(self) -> Report:
        answer, detail = self._report.answer, self._detail
        if self.checks:
            kept = {"id", "verdict", "verifications", "trace"}
            detail["checks"] = [check.model_dump(mode="json", include=kept) for check in self.checks]
        if self._why_not:
            step = self._clock.step(
                "rewrite", "dropped" if self.draft else "skipped", reason=self._why_not, **detail
            )
        else:
            step = self._clock.step("rewrite", "used", plain_answer=answer, **detail)
            answer = f"{self.checks[-1].answer}\n\n{self._notice}".rstrip()
        return self._report.model_copy(update={"answer": answer, "trace": (*self._report.trace, step)})


def _method(rewriter: object) -> str:
    return "rewrite" if hasattr(rewriter, "rewrite") else "__call__"


def _why_skip(report: Report, options: ComposeOptions) -> str | None:
    if report.verdict == "PASS" and report.original_answer is not None:
        return "prose that passes is shown as it was written"
    has_allowed = any(check.verification in SUPPORTED for check in report.self_evaluation.claim_checks)
    is_only_a_notice = any(report.answer == each.unverified_notice for each in options.in_every_language())
    if report.verdict == "REJECT" or not has_allowed or is_only_a_notice:
        return "no claim is shown"
    return None


def _revives_withheld(text: str, draft: str, report: Report) -> bool:
    """Needs no verifier, so it holds when one changes its mind, and for a claim put as a question."""
    evaluation = report.self_evaluation
    failed = {failure.claim_id for failure in evaluation.gatekeeper_result.failures}
    withheld = [claim.claim_text for claim in evaluation.unchecked]
    withheld += [
        c.claim_text
        for c in evaluation.claim_checks
        if c.verification not in SUPPORTED or c.claim_id in failed
    ]
    return Withheld(withheld, [draft]).is_repeated_in(text)
