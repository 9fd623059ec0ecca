"""Sayso checks whether evidence supports what a model said."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sayso.api.check import acheck, check
    from sayso.api.fields import FieldReport, verify_fields
    from sayso.api.retry import acheck_with_retry, check_with_retry
    from sayso.api.stream import AnswerStream, acheck_stream, check_stream
    from sayso.gate.report import Report
    from sayso.records.errors import InputError, SaysoError, VerifierUnavailableError

__version__ = "0.2.0"
__all__ = [
    "AnswerStream",
    "FieldReport",
    "InputError",
    "Report",
    "SaysoError",
    "VerifierUnavailableError",
    "__version__",
    "acheck",
    "acheck_stream",
    "acheck_with_retry",
    "check",
    "check_stream",
    "check_with_retry",
    "verify_fields",
]

# Each name is imported on first use, so that importing sayso costs nothing.
_HOMES = {
    "AnswerStream": "sayso.api.stream",
    "FieldReport": "sayso.api.fields",
    "InputError": "sayso.records.errors",
    "Report": "sayso.gate.report",
    "SaysoError": "sayso.records.errors",
    "VerifierUnavailableError": "sayso.records.errors",
    "acheck": "sayso.api.check",
    "acheck_stream": "sayso.api.stream",
    "acheck_with_retry": "sayso.api.retry",
    "check": "sayso.api.check",
    "check_stream": "sayso.api.stream",
    "check_with_retry": "sayso.api.retry",
    "verify_fields": "sayso.api.fields",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'sayso' has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(_HOMES[name]), name)
        return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
