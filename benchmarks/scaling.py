"""How cost grows with a batch's size: `python -m benchmarks.scaling [--scale 0.1] [--no-model]`.

It exits with 1 on a miss. Times are CPU time without start-up, which would hide growth. The targets are
stated for `--scale 1`.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from sayso.batch.answers import AnswerJob, AnswerSummary
from sayso.batch.run import Batch
from sayso.formats import Row

MOST_GROWTH = 12
MOST_MEMORY_GROWTH = 1.2
FEWEST_RUNS_A_SECOND = 1000
CITIES = ("Lisbon", "Oslo", "Kyoto", "Quito", "Accra", "Perth", "Leeds")


def small_run(number):
    quote = {"invocation_ref": "call_1", "excerpt": "shipped"}
    check = {"claim_id": "c1", "verification": "direct_observation", "evidence": [quote]}
    return {
        "id": f"run-{number}",
        "answer": f"Order {number} has shipped.",
        "invocations": [{"id": "call_1", "tool": "order", "result": {"order": number, "state": "shipped"}}],
        "verifier_output": {"claim_checks": [check]},
    }


def large_run(shape, size, seed):
    """Each seed gives other text, so that no cache can answer."""
    draw, orders, taken = random.Random(seed), [], 0
    while taken < size:
        order = {"order": len(orders) + 1000, "city": draw.choice(CITIES), "total": draw.randrange(10, 9000)}
        prose = "Order {order} went to {city}, and its total was ${total}.".format(**order)
        orders.append((order, prose))
        taken += len(json.dumps(order) if shape == "JSON" else prose) + 2
    result = [order for order, _ in orders] if shape == "JSON" else "\n\n".join(text for _, text in orders)
    answer = " ".join(text for _, text in draw.sample(orders, 3))
    return {"answer": answer, "invocations": [{"id": "call_1", "tool": "orders", "result": result}]}


def write_rows(path, count):
    """A .json file is one array on one line, as `json.dump` writes it."""
    opening, between, closing = ("[", ", ", "]") if path.suffix == ".json" else ("", "\n", "\n")
    with path.open("w", encoding="utf-8") as file:
        file.write(opening)
        file.writelines(
            (between if number else "") + json.dumps(small_run(number)) for number in range(count)
        )
        file.write(closing)
    return path


def check_file(path, count):
    """Return the CPU seconds and the peak memory, in MB, of the command."""
    command = [sys.executable, "-m", "sayso", "check", "--verifier", "recorded", str(path)]
    output = path.with_name(f"{path.name}.out")
    with subprocess.Popen([*command, "--output", str(output)], stdout=subprocess.PIPE, text=True) as process:
        summary = process.stdout.read()
        _, _, usage = os.wait4(process.pid, 0)
    if f"{count:,} PASS" not in summary:
        sys.exit(f"not every run of {path.name} passed: {summary}")
    output.unlink()
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def cpu_seconds(verifier, values):
    """Read and check the rows in this process, as the command does."""
    job, summary = AnswerJob(verifier=verifier, timeout_ms=600_000), AnswerSummary()
    began = time.process_time()
    for result in Batch().run(job, job.runs_in(Row("", 1, value) for value in values), summary):
        found = result.line.get("self_evaluation")
        if not found or any(claim["reason"] != "unsupported" for claim in found["unchecked"]):
            sys.exit(f"{verifier} failed, so its time means nothing: {result.line}")
    return time.process_time() - began


def judge(figures, is_met):
    print(f"{figures}{'' if is_met else '  MISSED'}", flush=True)
    return is_met


def one_large_run(verifier, shape, size, seed):
    cpu_seconds(verifier, [large_run(shape, 2000, 0)])
    return cpu_seconds(verifier, [large_run(shape, size, seed)])


def measure_evidence(verifier, shape, size):
    """The best of three, each in a new process: the collector would charge a run for what others left."""
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        timed = partial(pool.submit, one_large_run, verifier, shape)
        pairs = [(timed(size // 10, seed).result(), timed(size, seed).result()) for seed in (1, 2, 3)]
    small, large = map(min, zip(*pairs, strict=True))
    sizes = f"{size / 1e7:g} MB in {small:.3f} s, {size / 1e6:g} MB in {large:.3f} s"
    return judge(
        f"{verifier}, {shape} evidence: {sizes}, {large / small:.1f} times", large <= MOST_GROWTH * small
    )


def measure_rows(folder, suffix, count):
    counts = (1, count // 10, count)
    (start_up, _), (few, little), (many, much) = (
        check_file(write_rows(folder / f"{each}{suffix}", each), each) for each in counts
    )
    growth = (many - start_up) / (few - start_up)
    times = f"{counts[1]:,} rows in {few - start_up:.1f} s, {count:,} in {many - start_up:.1f} s"
    return [
        judge(f"{suffix} file: {times}, {growth:.1f} times", growth <= MOST_GROWTH),
        judge(f"{suffix} file: {little:.0f} MB, then {much:.0f} MB", much <= MOST_MEMORY_GROWTH * little),
    ]


def measure_gate(count):
    cpu_seconds("recorded", map(small_run, range(100)))
    runs, began = list(map(small_run, range(count))), time.perf_counter()
    cpu, wall = cpu_seconds("recorded", runs), time.perf_counter() - began
    rates = f"{count / wall:,.0f} small runs a second, {count / cpu:,.0f} a CPU second"
    return judge(f"the gate with recorded: {rates}", count / wall >= FEWEST_RUNS_A_SECOND)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="multiply every size by this")
    parser.add_argument("--no-model", action="store_true", help="leave out the local verifier")
    arguments = parser.parse_args()
    verifiers = ["rules"] if arguments.no_model else ["rules", "local"]
    size, rows = int(4_000_000 * arguments.scale), int(100_000 * arguments.scale)
    # First, while this process is small: a child's peak memory starts from its parent's.
    with tempfile.TemporaryDirectory() as folder:
        met = [each for suffix in (".jsonl", ".json") for each in measure_rows(Path(folder), suffix, rows)]
    met.append(measure_gate(rows // 10))
    met += [measure_evidence(verifier, shape, size) for verifier in verifiers for shape in ("prose", "JSON")]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
