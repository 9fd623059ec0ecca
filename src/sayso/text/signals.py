"""The signs by which programs say that a call failed or succeeded, for every format and verifier.

Only exact signs count. A result that has to be read for its meaning ("Insufficient funds", "queued",
"0 rows changed") has none.
"""

import re
from collections.abc import Mapping
from typing import Any

from sayso.text.data import parse_data

_ERROR_OPENING = re.compile(
    r"""\s*+(?:
        (?i:(?:tool[ _])?(?:error|exception|fatal|failed|failure)(?:[ ](?:code[: ]*)?\d{3})?[ ]?[:!])
      | (?i:\[error\]|<tool_use_error>|error\s*+\Z)
      | (?i:error[ ](?:executing|calling|invoking|running|while|occurred)\b)
      | (?i:an[ ](?:unexpected[ ])?error[ ](?:has[ ])?occurred\b)
      | Tool[ ]'[^'\n]{1,200}'[ ]timed[ ]out[ ]after[ ]
      | Traceback[ ]\(most[ ]recent[ ]call[ ]last\)
      | [\w.]{1,80}(?:Error|Exception)[:(]
      | (?:connect[ ]|getaddrinfo[ ])?E(?:CONN[A-Z]{5,7}|TIMEDOUT|NOTFOUND|ACCES|PERM|NOENT|NOSPC|PIPE)\b
      | HTTP(?:/[\d.]{1,3}|[ ]Error)?[ ][45]\d\d\b
      | [45]\d\d[ ](?:Client|Server)[ ]Error\b
    )""",
    re.VERBOSE,
)
_EXIT_LINE = re.compile(
    r"""[\[(]?(?:(?:process|command)[ ])?
        (?:exit[ _]?(?:code|status)|exited[ ]with[ ](?:exit[ ])?(?:code|status)|return[ _]?code)
        [:= ]{1,3}(-?\d{1,10})[\]).]?""",
    re.VERBOSE | re.IGNORECASE,
)
# A shell tool writes its own lines above the line "Output:". Those below it are the program's.
_SHELL_HEADER = re.compile(r"((?:[^\n]{1,80}\n){1,6}?)Output:(?:\n|\Z)")
_ACKNOWLEDGEMENTS = frozenset(
    {"", "ok", "okay", "true", "null", "none", "done", "success", "successful", "succeeded"}
    | {"200 ok", "201 created", "204 no content"}
)

# Keys are compared in lower case and without underscores.
_FLAGS = frozenset({"ok", "success", "succeeded", "successful"})
_ERRORS = frozenset({"error", "errors", "exception", "errormessage", "iserror"})
_EXIT_CODES = frozenset({"exitcode", "exitstatus", "returncode"})
_HTTP_CODES = frozenset({"status", "statuscode", "httpstatus", "httpstatuscode", "code"})
_STREAMS = frozenset({"stdout", "stderr", "output"})
_WRAPPERS = frozenset({"result", "status", "message", "response", "output"})
_ABOUT_THE_CALL = frozenset(
    {
        *(_FLAGS | _ERRORS | _EXIT_CODES | _HTTP_CODES),
        *("detail", "details", "errorcode", "errordescription", "errortype", "message", "reason"),
        *("requestid", "retryafter", "retryable", "title", "type"),
    }
)
_OF_A_RESPONSE = _ABOUT_THE_CALL | {"body", "headers", "statustext"}
_LONGEST_LITERAL = 20_000
_LONGEST_ACKNOWLEDGEMENT = 200


def signals_success(result: str) -> bool:
    """Whether a result's text acknowledges the call and says nothing else."""
    return len(result) <= _LONGEST_ACKNOWLEDGEMENT and _acknowledges(_data(result))


def signals_failure(result: str) -> bool:
    """Whether a result's text holds a machine-readable sign that the call itself failed.

    A record that has an `error` beside other data, such as a failed job's, is no such sign.
    """
    data = _data(result)
    if isinstance(data, dict):
        return _object_signals_failure(_members(data))
    text = data if isinstance(data, str) else result
    return text.strip().lower() == "false" or bool(_ERROR_OPENING.match(text)) or _exited_badly(text)


def _data(text: str) -> Any:
    text = text.strip()
    return parse_data(text, longest_literal=_LONGEST_LITERAL) if text.startswith(("{", '"')) else text


def _members(data: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(key).replace("_", "").lower(): member for key, member in data.items()}


def _exited_badly(text: str) -> bool:
    text = text.strip()
    header = _SHELL_HEADER.match(text)
    for line in [*(header[1].splitlines() if header else ()), text[:100].partition("\n")[0]]:
        if found := _EXIT_LINE.fullmatch(line.strip()):
            return int(found[1]) != 0
    found = _EXIT_LINE.fullmatch(text[-100:].rpartition("\n")[2].rstrip())
    return found is not None and int(found[1]) != 0


def _object_signals_failure(members: Mapping[str, Any]) -> bool:
    if any(members.get(key) is False for key in _FLAGS) or members.get("iserror") is True:
        return True
    filled = {key for key, member in members.items() if member}
    if filled <= _ABOUT_THE_CALL and (filled & _ERRORS or members.get("status") == "error"):
        return True
    if filled <= _OF_A_RESPONSE and any(400 <= code < 600 for code in _codes(members, _HTTP_CODES)):
        return True
    if filled <= _ABOUT_THE_CALL or members.keys() & _STREAMS:
        metadata = members.get("metadata")
        return any(_codes({**_members(metadata), **members} if isinstance(metadata, dict) else members))
    return False


def _codes(members: Mapping[str, Any], keys: frozenset[str] = _EXIT_CODES) -> list[int]:
    written = (str(members[key]) for key in keys & members.keys())
    return [int(code) for code in written if re.fullmatch(r"-?[0-9]{1,10}", code)]


def _acknowledges(data: Any) -> bool:
    if isinstance(data, str):
        return data.strip().lower().removesuffix(".").removesuffix("!") in _ACKNOWLEDGEMENTS
    if not isinstance(data, dict):
        return False
    return all(_member_acknowledges(key, member) for key, member in _members(data).items())


def _member_acknowledges(key: str, member: Any) -> bool:
    if key in _FLAGS or key == "acknowledged":
        return member is True
    if key in _ERRORS or key in ("stdout", "stderr"):
        return not member
    if key in _EXIT_CODES:
        return member == 0 and member is not False
    if key in _HTTP_CODES and member in (200, 201, 204):  # 202 says only that the request was accepted.
        return True
    return key in _WRAPPERS and (member is None or member is True or _acknowledges(member))
