"""JSON replies, and the status that each kind of failure gets."""

import json
import logging
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import Response, StreamingResponse

from sayso.fields import AlreadyDecidedError
from sayso.records import InputError, SaysoError, VerifierUnavailableError
from sayso.store import NotFoundError, StoreError, StoreUnavailableError

JSON_LINES = "application/x-ndjson"
_LINES_AT_ONCE = 500
_log = logging.getLogger("sayso.server")


def json_reply(value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """Write JSON as the command line does: in ASCII, which can carry any text."""
    return Response(json.dumps(value) + "\n", status, headers, "application/json")


def json_lines(values: Iterable[object]) -> Iterator[str]:
    return (json.dumps(value) + "\n" for value in values)


def streamed(lines: Iterator[str], kind: str, headers: Mapping[str, str] | None = None) -> Response:
    chunks = iter(lambda: "".join(islice(lines, _LINES_AT_ONCE)), "")
    # The first is read now, while a failure can still have a status.
    return StreamingResponse(chain([next(chunks, "")], chunks), 200, headers, kind)


def overloaded() -> HTTPException:
    return HTTPException(503, "the service is overloaded; try again", {"Retry-After": "1"})


def as_refusal(error: Exception) -> HTTPException:
    """Return the status, message and headers for a failure. What only an operator needs goes to the log."""
    if isinstance(error, HTTPException):
        return error
    if isinstance(error, RequestValidationError):
        return HTTPException(422, "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors()))
    if isinstance(error, InputError):
        status = {NotFoundError: 404, AlreadyDecidedError: 409}.get(type(error), 422)
        return HTTPException(status, str(error))
    if isinstance(error, StoreUnavailableError | VerifierUnavailableError):
        _log.error("%s", error)
        part = "the store's database" if isinstance(error, StoreError) else "the verifier"
        return HTTPException(503, f"{part} is unavailable; try again", {"Retry-After": "5"})
    _log_without_its_message(error)
    return HTTPException(500, str(error) if isinstance(error, SaysoError) else "internal error; see the log")


def error_reply(error: Exception) -> Response:
    refusal = as_refusal(error)
    return json_reply({"error": refusal.detail}, refusal.status_code, refusal.headers)


def _log_without_its_message(error: Exception) -> None:
    """A message can quote evidence."""
    from traceback import extract_tb

    places = "".join(f"\n  {at.filename}:{at.lineno} in {at.name}" for at in extract_tb(error.__traceback__))
    _log.error("a request raised %s%s", type(error).__name__, places)
