import subprocess
import sys
import threading
from dataclasses import asdict

import pytest

import sayso
from sayso.formats import Limits
from sayso.integrations import flush, observed
from sayso.integrations._hook import Draft, Hook
from sayso.store import Store
from tests.store.samples import Literal

MESSAGES = [{"role": "system", "content": "It is red."}, {"role": "user", "content": "Which colour?"}]


class Held(Literal):
    def __init__(self):
        self.released = threading.Event()

    def check_claims(self, request):
        self.released.wait(30)
        return super().check_claims(request)


@pytest.fixture
def counted():
    """Return what has been counted since the test began."""
    before = asdict(observed())
    return lambda: {name: n - before[name] for name, n in asdict(observed()).items() if n != before[name]}


def hook(observe=True, on_report=None, **options):
    return Hook("openai-chat", observe, on_report, {"verifier": Literal(), **options})


def test_the_agent_does_not_wait_and_a_full_queue_drops(tmp_path, counted, caplog):
    verifier, messages = Held(), list(MESSAGES)
    watching = hook(verifier=verifier, store=tmp_path / "s.db", metadata={"agent": "shop"}, queue=2)
    assert [watching.check(Draft(messages, "It is red.")) for _ in range(5)] == [None] * 5
    messages.clear()
    assert (counted(), flush(0)) == ({"waiting": 2, "dropped": 3}, False)
    assert "dropped" in caplog.text
    verifier.released.set()
    assert (flush(30), counted()) == (True, {"checked": 2, "dropped": 3})
    with Store(tmp_path / "s.db") as store:
        assert [each.verdict for each in store.reports(agent="shop")] == ["PASS", "PASS"]


def test_a_share_is_sampled(counted):
    watching = hook(sample=0.25, limits=Limits(answer_chars=1))
    for _ in range(200):
        watching.check(Draft(MESSAGES, "It is red."))
    assert counted()["skipped"] + counted()["failed"] == 200
    assert 100 < counted()["skipped"] < 190


def test_a_failure_is_counted_and_the_next_answer_is_checked(counted):
    reports = []
    for on_report in (sys.exit, lambda report: 1 / 0, reports.append):
        hook(background=True, on_report=on_report).check(Draft(MESSAGES, "It is red."))
    assert (flush(30), counted(), len(reports)) == (True, {"failed": 2, "checked": 1}, 1)


def test_an_enforcing_hook_outlives_its_store(tmp_path, caplog):
    enforcing = hook(observe=False, store=tmp_path / "s.db")
    (tmp_path / "s.db").unlink()
    assert enforcing.check(Draft(MESSAGES, "It is blue.")).verdict == "REJECT"
    assert "was not stored" in caplog.text


@pytest.mark.parametrize(
    "options", [{"sample": 10}, {"queue": 0}, {"background": "no"}, {"observe": False, "sample": 0.5}]
)
def test_a_wrong_option_is_refused_at_once(options):
    with pytest.raises(sayso.InputError, match=list(options)[-1]):
        hook(**options)


def test_the_queue_is_finished_at_exit():
    code = """
import threading
from sayso.integrations._hook import Draft, Hook

class AtExit:
    id, version, method, claims_per_call, max_concurrency = "late", "1", "model", 1, 2
    def check_claims(self, request):
        assert ended.wait(30)
        return {"claim_checks": [{"claim_id": request.claims[0].id, "verification": "direct_observation"}]}

ended = threading.Event()
threading._register_atexit(ended.set)
options = {"verifier": AtExit(), "background": True}
hook = Hook("openai-chat", True, lambda report: print(report.verdict), options)
for _ in range(3):
    hook.check(Draft([{"role": "system", "content": "x"}], "It is red. It is big."))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("PASS\n" * 3, "")
