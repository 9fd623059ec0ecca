"""The options of `check`, for functions that pass them on."""

from os import PathLike
from typing import TypedDict

from sayso.api.check import check_compose
from sayso.api.keeping import Metadata, StoreLike, check_store
from sayso.api.registry import DEFAULT_VERIFIER, load_verifier
from sayso.api.rewrite import Rewrite, load_rewriter
from sayso.compose import ComposeOptions
from sayso.formats.limits import Limits, check_limits
from sayso.gate import ClaimVerifier
from sayso.gate.metadata import check_metadata
from sayso.records import DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS, check_timeout


class CheckOptions(TypedDict, total=False):
    """Each means what it means to `sayso.check`."""

    structured: bool
    verifier: str | ClaimVerifier
    timeout_ms: float
    model: str | PathLike[str] | None
    strict: bool | None
    calibration: str | PathLike[str] | None
    locale: str | None
    compose: ComposeOptions | None
    rewrite: Rewrite | None
    limits: Limits | None
    store: StoreLike | None
    metadata: Metadata | None


def check_options(options: CheckOptions) -> None:
    """Raise what `check` would raise for these options, before an agent has been paid to answer."""
    if unknown := sorted(options.keys() - CheckOptions.__optional_keys__):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    check_timeout(options.get("timeout_ms", DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS))
    check_limits(options.get("limits"))
    check_compose(options.get("compose"))
    check_store(options.get("store"))
    check_metadata(options.get("metadata"))
    named = options.get("verifier", DEFAULT_VERIFIER)
    verifier = load_verifier(
        named,
        model=options.get("model"),
        strict=options.get("strict") or None,
        calibration=options.get("calibration"),
        locale=options.get("locale"),
    )
    load_rewriter(options.get("rewrite"), named, verifier)
