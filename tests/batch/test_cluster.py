import subprocess
import sys
from contextlib import ExitStack

import pytest
from distributed import LocalCluster

from sayso.batch.answers import AnswerJob, AnswerSummary
from sayso.batch.run import Batch
from sayso.formats import Row
from tests.batch.commands import ENVIRONMENT, VERIFIER, findings, row, sayso, sayso_process, write_batch

LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": "127.0.0.1:0",
    "scheduler_kwargs": {"dashboard": False},
}


@pytest.mark.parametrize("command", ["check", "fields"])
def test_one_of_two_workers_is_killed_and_each_row_comes_once_in_order(tmp_path, command):
    rows, mark = write_batch(tmp_path, command, 120), tmp_path / "killed"
    environment = ENVIRONMENT | {"STOP_WITH": "SIGKILL", "STOP_MARK": str(mark)}
    with LocalCluster(n_workers=0, **LOOPBACK) as cluster, ExitStack() as stack:
        line = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        line += ["--no-nanny", "--no-dashboard", "--host=127.0.0.1", "--dashboard-address=127.0.0.1:0"]
        workers = []
        for _ in range(2):
            workers.append(stack.enter_context(subprocess.Popen([*line, "--nthreads=1"], env=environment)))
            stack.callback(workers[-1].kill)
        cluster.wait_for_workers(2, timeout=60)
        result = sayso(command, rows, "--json", "--cluster", cluster.scheduler_address)
        assert {worker.poll() for worker in workers} == {None, -9}
    assert findings(result.stdout) == findings(sayso(command, rows, "--json").stdout)


def test_a_local_cluster_gives_the_same_output_and_summary(tmp_path):
    rows = write_batch(tmp_path, "check")
    spread, alone = (
        sayso_process("check", rows, "--json", "--cluster", "local"),
        sayso("check", rows, "--json"),
    )
    assert findings(spread.stdout) == findings(alone.stdout)
    assert (spread.stderr, spread.returncode) == (alone.stderr, 2)


def test_ctrl_c_stops_a_local_cluster_with_one_message(tmp_path):
    rows, output = write_batch(tmp_path, "check"), tmp_path / "out.jsonl"
    stopped = sayso_process("check", rows, "-o", output, "--cluster", "local", STOP_WITH="CTRL_C")
    assert (stopped.returncode, "--resume" in stopped.stderr, "Traceback" in stopped.stderr) == (
        130,
        True,
        False,
    )
    sayso("check", rows, "-o", output, "--resume")
    assert findings(output.read_text()) == findings(sayso("check", rows, "--json").stdout)


def test_rows_are_read_only_a_bounded_way_ahead():
    job, read = AnswerJob(verifier=VERIFIER, timeout_ms=30_000), []
    rows = job.runs_in(read.append(n) or Row("", n, row("check", n)) for n in range(100_000))
    with LocalCluster(
        n_workers=1, threads_per_worker=1, processes=False, protocol="tcp://", **LOOPBACK
    ) as cluster:
        results = Batch(cluster=cluster.scheduler_address).run(job, rows, AnswerSummary())
        assert [next(results).line["id"] for _ in range(3)] == ["r0", "r1", "r2"]
        results.close()
    assert len(read) < 20


def test_a_word_that_is_no_address_is_explained(tmp_path):
    result = sayso("check", write_batch(tmp_path, "check"), "--cluster", "yes")
    assert (result.exit_code, "--cluster takes local or an address" in result.stderr) == (2, True)
