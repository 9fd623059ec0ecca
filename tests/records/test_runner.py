import asyncio
import contextvars
import gc
import subprocess
import sys
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from sayso.records import (
    DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS,
    MAX_SUPPORT_VERIFIER_TIMEOUT_MS,
    InputError,
    SupportVerdict,
    VerifierUnavailableError,
    _calls,
    aprepare_verifier,
    arun_support_verifier,
    prepare_verifier,
    run_support_verifier,
    runner,
    validate_candidate_verification,
)
from tests.records.samples import EVIDENCE, IDENTITY, SUPPORTED, Verifier, a_record, an_input


@pytest.fixture(params=["plain", "async"])
def run(request):
    if request.param == "plain":
        return run_support_verifier
    return lambda *args, **options: asyncio.run(arun_support_verifier(*args, **options))


@pytest.fixture(params=["def", "async def"])
def verifier_of(request):
    def make(function):
        async def verify(input):
            return function(input)

        return Verifier(function if request.param == "def" else verify)

    return make


@pytest.fixture
def release():
    event = threading.Event()
    yield event
    event.set()


def said(record):
    return validate_candidate_verification(record).abstain_reason or record.result


def raising(error):
    def function(*_):
        raise error

    return function


def gathered(verifier, values, **options):
    async def main():
        calls = (arun_support_verifier(verifier, an_input(value=value), **options) for value in values)
        return [said(record) for record in await asyncio.gather(*calls)]

    return asyncio.run(main())


@pytest.mark.parametrize(
    ("reply", "recorded"),
    [
        (SUPPORTED, "supported"),
        ({"result": "contradicted", "score": 0}, "contradicted"),
        (SupportVerdict("not-addressed", 1.0), "not-addressed"),
        ({"result": "abstain", "abstainReason": "unsupported"}, "unsupported"),
        (None, "empty"),
        *[(reply, "malformed") for reply in ("supported", True, {}, [], {"result": "yes"}, {"result": []})],
        *[
            ({**SUPPORTED, "score": s}, "malformed")
            for s in (True, "1", None, -0.1, 1.1, float("nan"), 10**400)
        ],
        ({**SUPPORTED, "why": "x"}, "malformed"),
        ({**SUPPORTED, "abstainReason": "error"}, "malformed"),
        ({"result": "abstain"}, "malformed"),
        ({"result": "abstain", "abstainReason": "bored"}, "malformed"),
        ({"result": "abstain", "abstainReason": "error", "score": 0.5}, "malformed"),
    ],
)
def test_replies(run, verifier_of, reply, recorded):
    assert said(run(verifier_of(lambda _: reply), an_input())) == recorded


@pytest.mark.parametrize(
    "error", [RuntimeError(), SystemExit(1), TimeoutError(), asyncio.CancelledError(), StopIteration()]
)
def test_whatever_a_verifier_raises_is_an_error(run, verifier_of, error):
    assert said(run(verifier_of(raising(error)), an_input())) == "error"


def test_keyboard_interrupt_propagates(run, verifier_of):
    with pytest.raises(KeyboardInterrupt):
        run(verifier_of(raising(KeyboardInterrupt())), an_input())


def test_the_cause_is_logged_without_evidence(caplog):
    record = run_support_verifier(Verifier(raising(OSError("disk is full"))), an_input())
    run_support_verifier(Verifier(lambda input: int(input.evidence[0].excerpt[5:])), an_input())
    assert "disk is full" in caplog.text and "ValueError" in caplog.text
    assert "held by" not in caplog.text and "disk" not in str(record.to_dict())


def test_a_verifier_that_blocks_times_out_and_can_be_called_again(run, verifier_of, release):
    verifier = verifier_of(lambda input: release.wait() if input.value == "hang" else SUPPORTED)
    assert said(run(verifier, an_input(value="hang"), timeout_ms=50)) == "timeout"
    assert said(run(verifier, an_input(), timeout_ms=400)) == "supported"


def test_swallowed_cancellation_is_still_a_timeout(run):
    cancelled = threading.Event()

    async def stubborn(_):
        try:
            await asyncio.sleep(60)
        except asyncio.CancelledError:
            cancelled.set()
        return SUPPORTED

    assert said(run(Verifier(stubborn), an_input(), timeout_ms=30)) == "timeout"
    assert cancelled.wait(10)


def test_the_callers_cancellation_propagates(release):
    async def main():
        task = asyncio.create_task(arun_support_verifier(Verifier(lambda _: release.wait()), an_input()))
        await asyncio.sleep(0.01)
        task.cancel()
        await task

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(main())


def test_hung_calls_do_not_starve_later_ones(release):
    verifier = Verifier(lambda input: release.wait() if input.value else SUPPORTED)
    assert gathered(verifier, [True] * 150, timeout_ms=20) == ["timeout"] * 150
    assert said(run_support_verifier(verifier, an_input(value=False))) == "supported"


def test_time_in_the_queue_is_not_charged(monkeypatch):
    monkeypatch.setattr(_calls, "MAX_RUNNING", 1)
    verifier = Verifier(lambda _: time.sleep(0.02) or SUPPORTED)
    assert gathered(verifier, range(40), timeout_ms=500) == ["supported"] * 40


def test_the_queue_is_bounded_in_length(monkeypatch):
    monkeypatch.setattr(_calls, "MAX_RUNNING", 1)
    monkeypatch.setattr(_calls, "MAX_QUEUED", 1)
    verifier = Verifier(lambda _: time.sleep(0.2) or SUPPORTED)
    assert gathered(verifier, range(3)) == ["supported", "supported", "timeout"]


def test_the_queue_is_bounded_in_time(monkeypatch):
    monkeypatch.setattr(_calls, "MAX_RUNNING", 0)
    monkeypatch.setattr(_calls, "MAX_QUEUE_SECONDS", 0.02)
    assert gathered(Verifier(), [1]) == ["timeout"]


def test_hung_threads_are_bounded_for_each_verifier(monkeypatch, release):
    monkeypatch.setattr(_calls, "MAX_HUNG", 2)
    entered = []
    verifier = Verifier(lambda _: entered.append(1) or release.wait())
    assert {said(run_support_verifier(verifier, an_input(), timeout_ms=30)) for _ in range(4)} == {"timeout"}
    assert len(entered) == 2
    assert said(run_support_verifier(Verifier(), an_input())) == "supported"


def test_the_plain_entry_point_works_inside_a_running_loop(verifier_of):
    async def main():
        return run_support_verifier(verifier_of(lambda _: SUPPORTED), an_input())

    assert said(asyncio.run(main())) == "supported"


def test_an_async_verifier_may_keep_things_that_bind_to_a_loop():
    lock = asyncio.Lock()

    async def verify(_):
        async with lock:
            await asyncio.sleep(0.001)
        return SUPPORTED

    verifier = Verifier(verify)
    assert gathered(verifier, range(8)) + gathered(verifier, range(8)) == ["supported"] * 16


def test_context_variables_reach_the_verifier(run, verifier_of):
    result = contextvars.ContextVar("result")
    result.set("contradicted")
    assert said(run(verifier_of(lambda _: {"result": result.get()}), an_input())) == "contradicted"


def test_a_verifier_cannot_change_what_the_record_binds_to(run):
    def meddle(input):
        input["value"]["rooms"].append(2)
        verifier.id = "other"
        return SUPPORTED

    verifier, given = Verifier(meddle), an_input(value={"rooms": [1]})
    record = run(verifier, given)
    assert given["value"] == {"rooms": [1]}
    assert (record.input_digest, record.verifier.id) == (
        a_record(value={"rooms": [1]}).input_digest,
        "sample",
    )


def test_a_dict_can_be_a_verifier(run):
    assert said(run({**IDENTITY, "verify": lambda _: SUPPORTED}, an_input())) == "supported"


def test_a_verifier_is_not_kept_alive():
    verifier = Verifier(prepare=lambda: None)
    run_support_verifier(verifier, an_input())
    alive = weakref.ref(verifier)
    del verifier
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize(
    "change",
    [
        {"evidence": []},
        {"evidence": [EVIDENCE[0], EVIDENCE[0]]},
        {"evidence": [{**EVIDENCE[0], "locator": " "}]},
        {"evidence": [{**EVIDENCE[0], "id": ""}]},
        {"evidence": [{**EVIDENCE[0], "excerpt": None}]},
        {"candidateId": ""},
        {"value": float("nan")},
        {"value": 2**53},
        {"extra": 1},
    ],
)
def test_bad_input_raises_before_the_verifier_is_called(run, change):
    calls = []
    with pytest.raises(InputError):
        run(Verifier(calls.append), an_input(**change))
    assert not calls


@pytest.mark.parametrize("change", [{"id": " "}, {"version": 1}, {"method": "llm"}, {"verify": None}])
def test_an_unusable_verifier_raises(run, change):
    with pytest.raises(InputError):
        run({**IDENTITY, "verify": lambda _: SUPPORTED, **change}, an_input())


@pytest.mark.parametrize("timeout", [0, -1, 2**31, float("nan"), float("inf"), True, "5", None])
def test_a_timeout_out_of_range_raises(run, timeout):
    with pytest.raises(InputError, match="timeout_ms"):
        run(Verifier(), an_input(), timeout_ms=timeout)


def test_the_longest_timeout_works(run):
    assert (DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS, MAX_SUPPORT_VERIFIER_TIMEOUT_MS) == (30_000, 2**31 - 1)
    assert said(run(Verifier(), an_input(), timeout_ms=MAX_SUPPORT_VERIFIER_TIMEOUT_MS)) == "supported"


def test_prepare_runs_once_and_off_the_calls_clock():
    prepared = []

    async def prepare():
        await asyncio.sleep(0.5)
        prepared.append(1)

    verifier = Verifier(lambda _: SUPPORTED if prepared else None, prepare)
    with ThreadPoolExecutor(4) as pool:
        records = list(
            pool.map(lambda _: run_support_verifier(verifier, an_input(), timeout_ms=400), range(8))
        )
    assert ({said(record) for record in records}, prepared) == ({"supported"}, [1])


def test_a_failed_prepare_abstains_explains_itself_and_is_tried_again(run):
    verifier = Verifier(prepare=raising(OSError("no weights")))
    assert said(run(verifier, an_input())) == "error"
    with pytest.raises(VerifierUnavailableError, match="no weights"):
        prepare_verifier(verifier)
    with pytest.raises(VerifierUnavailableError, match="no weights"):
        asyncio.run(aprepare_verifier(verifier))
    verifier.prepare = lambda: None
    assert said(run(verifier, an_input())) == "supported"


def test_a_slow_failure_to_prepare_is_not_repeated_for_every_call(monkeypatch):
    monkeypatch.setattr(runner, "_SLOW_FAILURE_SECONDS", 0)
    attempts = []
    verifier = Verifier(prepare=lambda: attempts.append(1) or 1 / 0)
    assert [said(run_support_verifier(verifier, an_input())) for _ in range(3)] == ["error"] * 3
    assert attempts == [1]


def test_prepare_is_bounded(run, monkeypatch, release):
    monkeypatch.setattr(runner, "PREPARE_TIMEOUT_SECONDS", 0.02)
    verifier = Verifier(prepare=release.wait)
    assert said(run(verifier, an_input())) == "timeout"
    with pytest.raises(VerifierUnavailableError, match="not ready"):
        prepare_verifier(verifier)


def in_a_process(script, folder):
    prelude = (
        "import asyncio, os, time\nfrom sayso.records import *\n"
        "from tests.records.samples import SUPPORTED, Verifier, an_input\n"
    )
    command = [sys.executable, "-W", "ignore", "-c", prelude + script]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60, check=True).stdout


def test_hung_verifiers_do_not_keep_the_process_from_exiting(pytestconfig):
    script = """
def plain(_): time.sleep(999)
async def blocking(_): time.sleep(999)
async def in_a_thread(_): await asyncio.to_thread(time.sleep, 999)
async def stubborn(_):
    while True:
        try: await asyncio.sleep(999)
        except BaseException: pass
for verify in (plain, blocking, in_a_thread, stubborn):
    print(run_support_verifier(Verifier(verify), an_input(), timeout_ms=30).abstain_reason)
    print(asyncio.run(arun_support_verifier(Verifier(verify), an_input(), timeout_ms=30)).abstain_reason)
"""
    assert in_a_process(script, pytestconfig.rootpath).split() == ["timeout"] * 8


@pytest.mark.skipif(sys.platform == "win32", reason="no fork")
def test_a_forked_child_can_run_verifiers(pytestconfig):
    script = """
async def verify(_): return SUPPORTED
verifiers = [Verifier(), Verifier(verify)]
ask = lambda: print(*(run_support_verifier(each, an_input()).result for each in verifiers), flush=True)
ask()
if os.fork() == 0:
    ask()
    os._exit(0)
os.wait()
"""
    assert in_a_process(script, pytestconfig.rootpath).split() == ["supported"] * 4
