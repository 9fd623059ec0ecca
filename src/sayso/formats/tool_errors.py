"""Tells a failed call from its text, for formats that have no error flag."""

import json
import re

_ERROR_OPENING = re.compile(
    r"""\s*+(?:
        (?i:(?:tool[ _])?(?:error|exception|fatal|failed|failure)(?:[ ](?:code[: ]*)?\d{3})?[ ]?[:!])
      | (?i:\[error\]|error\s*+\Z)
      | (?i:error[ ](?:executing|calling|invoking|running|while|occurred)\b)
      | (?i:an[ ](?:unexpected[ ])?error[ ](?:has[ ])?occurred\b)
      | Traceback[ ]\(most[ ]recent[ ]call[ ]last\)
      | [\w.]{1,80}(?:Error|Exception)[:(]
      | \{'error':[ ]'[^']++'\}\s*+\Z
    )""",
    re.VERBOSE,
)
_ERROR_KEYS = {"error", "errors", "exception", "error_message", "errormessage", "is_error", "iserror"}
_KEYS_ABOUT_AN_ERROR = _ERROR_KEYS | {
    *("code", "detail", "details", "error_code", "error_description", "error_type", "message"),
    *("ok", "reason", "request_id", "status", "status_code", "statuscode", "success", "type"),
}
_LONGEST_ERROR_OBJECT = 20_000


def reports_error(text: str) -> bool:
    """Whether a result opens as an error message does, or is a JSON object that holds only an error.

    A record that has an `error` beside other data, such as a failed job's, is a successful call's result.
    """
    if _ERROR_OPENING.match(text):
        return True
    if len(text) > _LONGEST_ERROR_OBJECT:
        return False
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return False
    if not isinstance(value, dict):
        return False
    filled = {key.lower() for key, member in value.items() if member}
    return filled <= _KEYS_ABOUT_AN_ERROR and (bool(filled & _ERROR_KEYS) or value.get("status") == "error")
