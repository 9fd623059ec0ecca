"""Checks one answer: reads it, runs the gate and composes what may be shown."""

from collections.abc import Mapping, Sequence
from functools import partial
from os import PathLike
from typing import Any, TypeAlias

from sayso.api.keeping import Metadata, StoreLike, check_store, keep, with_metadata
from sayso.api.registry import DEFAULT_VERIFIER, load_verifier
from sayso.api.rewrite import Rewrite, arewrite_answer, load_rewriter, rewrite_answer
from sayso.api.tracing import trace_check
from sayso.compose import ComposeOptions
from sayso.compose import compose as write_answer
from sayso.formats import Limits, read_runs
from sayso.formats.limits import WIDEST, check_limits, check_runs
from sayso.gate import ClaimVerifier, Report, Run, arun_gate, run_gate
from sayso.gate.metadata import check_metadata
from sayso.records import DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS, InputError

Checkable: TypeAlias = Mapping[str, Any] | Sequence[Any] | Run | object
"""JSON values, or an SDK's own messages, response or result."""


def check(
    run: Checkable | None = None,
    /,
    *,
    answer: str | None = None,
    evidence: Sequence[Any] | None = None,
    question: str | None = None,
    structured: bool = False,
    format: str | None = None,
    verifier: str | ClaimVerifier = DEFAULT_VERIFIER,
    timeout_ms: float = DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS,
    model: str | PathLike[str] | None = None,
    strict: bool | None = None,
    calibration: str | PathLike[str] | None = None,
    locale: str | None = None,
    compose: ComposeOptions | None = None,
    rewrite: Rewrite | None = None,
    limits: Limits | None = None,
    store: StoreLike | None = None,
    metadata: Metadata | None = None,
) -> Report:
    """Check an answer against the evidence that the agent had seen.

    Give a run, a row or a list of messages, or else `answer` and `evidence`. `format` overrides recognition
    by shape. With `structured`, the answer is read as Executor output. `verifier` is a name, `module:attr` or
    a verifier; `model`, `strict`, `calibration` and `locale` go to its constructor, and `timeout_ms` bounds
    each call to it.
    `rewrite` is `llm` or a function that smooths the composed answer; its text is shown only if it passes.
    With `store`, the report is committed there before it is returned, with its run and the run's `metadata`.

    Bad output and a failing verifier lower the verdict and are never raised. Raises `InputError` for input
    of the wrong shape or past `limits`, `VerifierUnavailableError` if the verifier cannot be set up, and
    `StoreError` if the report cannot be kept.
    """
    check_compose(compose)
    check_store(store)
    metadata = check_metadata(metadata)
    to_check = read_run(run, answer, evidence, question, structured=structured, format=format, limits=limits)
    chosen = load_verifier(
        verifier, model=model, strict=strict or None, calibration=calibration, locale=locale
    )
    rewriter = load_rewriter(rewrite, verifier, chosen)
    report = run_gate(to_check, chosen, partial(write_answer, options=compose), timeout_ms=timeout_ms)
    if rewriter is not None:
        report = rewrite_answer(report, to_check, rewriter, chosen, timeout_ms=timeout_ms, options=compose)
    trace_check(report)
    keep(store, report, with_metadata(to_check, metadata))
    return report


async def acheck(
    run: Checkable | None = None,
    /,
    *,
    answer: str | None = None,
    evidence: Sequence[Any] | None = None,
    question: str | None = None,
    structured: bool = False,
    format: str | None = None,
    verifier: str | ClaimVerifier = DEFAULT_VERIFIER,
    timeout_ms: float = DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS,
    model: str | PathLike[str] | None = None,
    strict: bool | None = None,
    calibration: str | PathLike[str] | None = None,
    locale: str | None = None,
    compose: ComposeOptions | None = None,
    rewrite: Rewrite | None = None,
    limits: Limits | None = None,
    store: StoreLike | None = None,
    metadata: Metadata | None = None,
) -> Report:
    """`check` without blocking the caller's event loop. The caller's cancellation propagates."""
    from asyncio import to_thread

    check_compose(compose)
    check_store(store)
    metadata = check_metadata(metadata)
    to_check = await to_thread(
        read_run, run, answer, evidence, question, structured=structured, format=format, limits=limits
    )
    chosen = await to_thread(
        load_verifier, verifier, model=model, strict=strict or None, calibration=calibration, locale=locale
    )
    rewriter = None if rewrite is None else await to_thread(load_rewriter, rewrite, verifier, chosen)
    report = await arun_gate(to_check, chosen, partial(write_answer, options=compose), timeout_ms=timeout_ms)
    if rewriter is not None:
        report = await arewrite_answer(
            report, to_check, rewriter, chosen, timeout_ms=timeout_ms, options=compose
        )
    trace_check(report)
    if store is not None:
        await to_thread(keep, store, report, with_metadata(to_check, metadata))
    return report


def check_compose(compose: object) -> None:
    """Raise `InputError` now, and not after the verifier has done its work."""
    if not isinstance(compose, ComposeOptions | None):
        raise InputError("compose must be a sayso.compose.ComposeOptions")


def read_run(
    run: object,
    answer: object = None,
    evidence: object = None,
    question: object = None,
    *,
    structured: bool,
    format: str | None,
    limits: Limits | None = WIDEST,
) -> Run:
    """Read the one run that `check` is given. Raises `InputError` if there is none, or more than one.

    A caller that hands the run on to `check` can leave the limits to that.
    """
    has_parts = any(part is not None for part in (answer, evidence, question))
    if (run is None) != has_parts:
        raise InputError("give either a run or a list of messages, or answer= and evidence=")
    if isinstance(run, PathLike):
        raise InputError("give the file's JSON, not its path; `sayso check` reads files")
    limits = check_limits(limits)
    if isinstance(run, Run):
        check_runs([run], limits)
        return run
    row = {"answer": answer, "evidence": evidence, "question": question} if run is None else run
    runs = read_runs(row, structured=structured, format=format, limits=limits)
    if len(runs) > 1:
        raise InputError(f"the export holds {len(runs)} traces: check each run of sayso.formats.read_runs")
    return runs[0]
