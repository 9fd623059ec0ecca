import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from sayso.records import _calls, acall_verifier, call_verifier, is_abandoned, paused_clock
from sayso_verifiers.model.turns import turn


def call(work, timeout_ms):
    return call_verifier(SimpleNamespace(id="v", work=lambda _: work()), "work", None, timeout_ms=timeout_ms)


def until_abandoned(stopped):
    for _ in range(1000):
        if is_abandoned():
            return stopped.set()
        time.sleep(0.01)
    return None


def test_a_paused_wait_is_not_the_verifiers_time():
    def work():
        with paused_clock(), paused_clock():
            time.sleep(0.7)
        return is_abandoned()

    assert call(work, 500).reply is False


def test_the_clock_runs_again_after_a_pause_and_the_work_is_told_to_stop():
    stopped = threading.Event()

    def work():
        with paused_clock():
            pass
        until_abandoned(stopped)

    assert call(work, 20).failure == "timeout"
    assert stopped.wait(10)


def test_no_pause_lasts_for_ever(monkeypatch):
    monkeypatch.setattr(_calls, "MAX_QUEUE_SECONDS", 0.3)
    stopped = threading.Event()

    def work():
        with paused_clock():
            until_abandoned(stopped)
        return "late"

    assert call(work, 5000).failure == "timeout"
    assert stopped.wait(10)


def test_a_cancelled_call_is_abandoned():
    started, stopped = threading.Event(), threading.Event()
    verifier = SimpleNamespace(id="v", work=lambda _: (started.set(), until_abandoned(stopped)))

    async def cancel():
        task = asyncio.create_task(acall_verifier(verifier, "work", None))
        await asyncio.to_thread(started.wait, 10)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(cancel())
    assert stopped.wait(10)


def test_outside_a_call_nothing_is_abandoned():
    with paused_clock():
        assert not is_abandoned()


def test_calls_that_take_turns_do_not_time_out_for_waiting():
    inside = []

    def work():
        with turn(), turn():
            inside.append(1)
            time.sleep(0.05)
            company = len(inside)
            inside.pop()
        return company

    with ThreadPoolExecutor(16) as pool:
        assert [outcome.reply for outcome in pool.map(lambda _: call(work, 500), range(16))] == [1] * 16
