"""Call a verifier with a bounded wait, and turn every way that it can fail into an abstention."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from time import monotonic
from typing import Any, Literal

from sayso.records._calls import Call, Lane, lane_of, start
from sayso.records.clock import current_clock
from sayso.records.errors import InputError, PreparationFailedError, VerifierUnavailableError
from sayso.records.port import SupportInput, SupportVerdict, VerifierIdentity, identify, member_of
from sayso.records.record import Binding, CandidateVerification, bind, canonical_time, seal

DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS = 30_000
MAX_SUPPORT_VERIFIER_TIMEOUT_MS = 2_147_483_647
PREPARE_TIMEOUT_SECONDS = 1800.0

# A slow failure to prepare is remembered for a while, so that a batch does not pay for it on every row.
_SLOW_FAILURE_SECONDS = 1.0
_RETRY_AFTER_SECONDS = 60.0
_LOGGED_CHARACTERS = 400
_QUOTE_CHARACTERS = 16

_log = logging.getLogger("sayso.records")


@dataclass(frozen=True)
class Outcome:
    """What came of one call: a reply that nobody has validated yet, or the reason that there is none."""

    reply: object = None
    failure: Literal["error", "empty", "timeout"] | None = None


def check_timeout(timeout_ms: float) -> None:
    """Raise `InputError` unless this is a number above 0 and at most `MAX_SUPPORT_VERIFIER_TIMEOUT_MS`."""
    is_number = isinstance(timeout_ms, int | float) and not isinstance(timeout_ms, bool)
    if not is_number or not 0 < timeout_ms <= MAX_SUPPORT_VERIFIER_TIMEOUT_MS:
        raise InputError(f"timeout_ms must be a number above 0 and at most {MAX_SUPPORT_VERIFIER_TIMEOUT_MS}")


def seconds_left() -> float:
    """Inside a verifier's method, the time until its call is given up. Elsewhere, the default timeout."""
    clock = current_clock.get()
    return max(clock.left()[0], 0.0) if clock else DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS / 1000


def run_support_verifier(
    verifier: object, input: object, *, timeout_ms: float = DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS
) -> CandidateVerification:
    """Ask a verifier about one input and record what it said. Its failure is recorded as an abstention.

    Works inside a running event loop. Raises `InputError`, and records nothing, for the caller's mistakes.
    """
    identity, own_copy = identify(verifier), SupportInput.from_dict(input)
    binding = bind(own_copy)
    return _record(binding, identity, call_verifier(verifier, "verify", own_copy, timeout_ms=timeout_ms))


async def arun_support_verifier(
    verifier: object, input: object, *, timeout_ms: float = DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS
) -> CandidateVerification:
    """`run_support_verifier` without blocking the caller's loop. The caller's cancellation propagates."""
    identity, own_copy = identify(verifier), SupportInput.from_dict(input)
    binding = bind(own_copy)
    outcome = await acall_verifier(verifier, "verify", own_copy, timeout_ms=timeout_ms)
    return _record(binding, identity, outcome)


def call_verifier(
    verifier: object,
    method_name: str,
    argument: object,
    *,
    timeout_ms: float = DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS,
) -> Outcome:
    """Call one method, plain or async, after `prepare()`. The cause of a failure goes to the log.

    Raises `InputError` for a timeout out of range or a missing method. `KeyboardInterrupt` propagates.
    """
    lane, function = _checked(verifier, method_name, argument, timeout_ms)
    if preparation := _preparation(verifier, lane):
        preparation.wait()
        if not _is_prepared(lane, preparation):
            return _failure(verifier, "prepare", preparation, None)
    call = Call(lane, function, timeout_ms / 1000)
    try:
        if lane.submit(call):
            call.wait()
    finally:
        lane.abandon(call)
    return _outcome(verifier, method_name, call, argument)


async def acall_verifier(
    verifier: object,
    method_name: str,
    argument: object,
    *,
    timeout_ms: float = DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS,
) -> Outcome:
    """`call_verifier` without blocking the caller's loop. The caller's cancellation propagates."""
    lane, function = _checked(verifier, method_name, argument, timeout_ms)
    if preparation := _preparation(verifier, lane):
        await preparation.await_()
        if not _is_prepared(lane, preparation):
            return _failure(verifier, "prepare", preparation, None)
    call = Call(lane, function, timeout_ms / 1000)
    try:
        if lane.submit(call):
            await call.await_()
    finally:
        lane.abandon(call)
    return _outcome(verifier, method_name, call, argument)


def prepare_verifier(verifier: object) -> None:
    """Run the verifier's `prepare()` unless it has already succeeded. Concurrent callers share one run.

    Raises `VerifierUnavailableError` with the cause. A later call tries again.
    """
    lane = lane_of(verifier)
    if preparation := _preparation(verifier, lane, insist=True):
        preparation.wait()
        _require_prepared(verifier, lane, preparation)


async def aprepare_verifier(verifier: object) -> None:
    """`prepare_verifier` without blocking the caller's loop."""
    lane = lane_of(verifier)
    if preparation := _preparation(verifier, lane, insist=True):
        await preparation.await_()
        _require_prepared(verifier, lane, preparation)


def _checked(
    verifier: object, method_name: str, argument: object, timeout_ms: float
) -> tuple[Lane, Callable[[], Any]]:
    check_timeout(timeout_ms)
    method = member_of(verifier, method_name)
    if not callable(method):
        raise InputError(f"the verifier {_name(verifier)} has no {method_name}() method")
    return lane_of(verifier), partial(method, argument)


def _preparation(verifier: object, lane: Lane, *, insist: bool = False) -> Call | None:
    """Return the run of `prepare()` to wait for, starting one if need be."""
    if lane.prepared or not callable(prepare := member_of(verifier, "prepare")):
        return None
    with lane.lock:
        if lane.preparation is None or _is_due_again(lane.preparation, insist):
            lane.preparation = Call(lane, prepare, PREPARE_TIMEOUT_SECONDS)
            start(lane.preparation)
        return lane.preparation


def _is_due_again(last: Call, insist: bool) -> bool:
    if not last.done.is_set():
        return monotonic() - last.created > last.seconds + _RETRY_AFTER_SECONDS
    if last.error is None:
        return False
    was_quick = last.finished - last.created < _SLOW_FAILURE_SECONDS
    return insist or was_quick or monotonic() - last.finished > _RETRY_AFTER_SECONDS


def _is_prepared(lane: Lane, preparation: Call) -> bool:
    if isinstance(preparation.error, KeyboardInterrupt):
        raise preparation.error
    if preparation.done.is_set() and preparation.error is None:
        preparation.reply = None  # It may be the verifier, which its own lane must not keep alive.
        lane.prepared = True
    return lane.prepared


def _require_prepared(verifier: object, lane: Lane, preparation: Call) -> None:
    if _is_prepared(lane, preparation):
        return
    error = preparation.error
    if isinstance(error, VerifierUnavailableError):
        raise error
    cause = f"{type(error).__name__}: {error}" if error else f"not ready after {preparation.seconds:g} s"
    raise PreparationFailedError(f"the verifier {_name(verifier)} cannot be prepared: {cause}") from error


def _outcome(verifier: object, method_name: str, call: Call, argument: object) -> Outcome:
    if not call.in_time or call.error is not None:
        return _failure(verifier, method_name, call, argument)
    if call.reply is None:
        _log.warning("verifier %s: %s() returned nothing", _name(verifier), method_name)
        return Outcome(failure="empty")
    return Outcome(call.reply)


def _failure(verifier: object, method_name: str, call: Call, argument: object) -> Outcome:
    if isinstance(call.error, KeyboardInterrupt):
        raise call.error
    if call.in_time and call.error is not None:
        _log.warning(
            "verifier %s: %s() raised %s", _name(verifier), method_name, _cause(call.error, argument)
        )
        return Outcome(failure="error")
    if not call.has_started:
        _log.warning("verifier %s: too many of its calls are waiting or hung", _name(verifier))
    else:
        _log.warning("verifier %s: %s() timed out after %g s", _name(verifier), method_name, call.seconds)
    return Outcome(failure="timeout")


def _cause(error: BaseException, argument: object) -> str:
    """Describe an exception for the log, without its message if that quotes the evidence."""
    try:
        message = str(error)[:_LOGGED_CHARACTERS]
        shown = "(the message quotes evidence)" if _quotes_evidence(message, argument) else repr(message)
    except Exception:
        shown = "(the message cannot be read)"
    place, trace = "", error.__traceback__
    while trace:
        place, trace = f" at {trace.tb_frame.f_code.co_filename}:{trace.tb_lineno}", trace.tb_next
    return f"{type(error).__name__}{place}: {shown}"


def _quotes_evidence(message: str, argument: object) -> bool:
    starts = range(0, len(message) - _QUOTE_CHARACTERS + 1, _QUOTE_CHARACTERS // 4)
    pieces = [message[start : start + _QUOTE_CHARACTERS] for start in starts]
    for entry in getattr(argument, "evidence", ()):
        text = getattr(entry, "excerpt", None) or getattr(entry, "text", "")
        if (len(text) > 3 and text in message) or any(piece in text for piece in pieces):
            return True
    return False


def _record(binding: Binding, identity: VerifierIdentity, outcome: Outcome) -> CandidateVerification:
    if outcome.failure:
        verdict = SupportVerdict("abstain", abstain_reason=outcome.failure)
    else:
        try:
            verdict = SupportVerdict.from_dict(outcome.reply)
        except Exception as error:  # The reply may be any object, with any behaviour.
            cause = error if isinstance(error, InputError) else type(error).__name__
            _log.warning("verifier %r: the reply is malformed: %s", identity.id, cause)
            verdict = SupportVerdict("abstain", abstain_reason="malformed")
    return seal(binding, identity, verdict, canonical_time(datetime.now(UTC)))


def _name(verifier: object) -> str:
    return repr(member_of(verifier, "id") or type(verifier).__name__)
