"""The proxy's own errors, in a shape that the clients of all three APIs read."""

from starlette.exceptions import HTTPException

from sayso.integrations import AnswerWithheldError
from sayso.integrations._responses import Json, UncheckableError
from sayso.server.replies import as_refusal

VERDICT_HEADER = "X-Sayso-Verdict"


def described(error: Exception) -> tuple[HTTPException, Json]:
    """Return the status and headers for a failure, and its body or event."""
    kind = "sayso_error"
    if isinstance(error, AnswerWithheldError):
        kind, error = (
            "answer_withheld",
            HTTPException(422, str(error), {VERDICT_HEADER: error.report.verdict}),
        )
    elif isinstance(error, UncheckableError):
        error = HTTPException(502, f"the upstream's reply cannot be checked: {error}")
    refusal = as_refusal(error)
    return refusal, {
        "type": "error",
        "error": {"type": kind, "code": kind, "message": f"sayso: {refusal.detail}"},
    }
