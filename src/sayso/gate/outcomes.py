"""How a call ended."""

from typing import Literal

from sayso.gate.port import Evidence
from sayso.text.signals import signals_failure, signals_success

Outcome = Literal["succeeded", "failed", "unknown"]


def outcome_of(evidence: Evidence) -> Outcome:
    """Say whether a call failed, succeeded with nothing else to report, or has a result that must be read.

    The last is `unknown`, which is never success. So is evidence that is not a call.
    """
    if evidence.kind != "invocation":
        return "unknown"
    if evidence.status == "error" or signals_failure(evidence.text):
        return "failed"
    return "succeeded" if signals_success(evidence.text) else "unknown"
