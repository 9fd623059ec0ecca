"""Transcripts whose sources are already in OpenAI chat format, and our labelled turns from two of them."""

from collections.abc import Iterator

from benchmarks import data
from benchmarks.data.files import json_file, json_lines, own_labels
from benchmarks.data.repositories import Repository

TAU_BENCH = Repository("sierra-research/tau-bench", "59a200c6d575d595120f1cb70fea53cef0632f6b")
AGENTRX = Repository("microsoft/AgentRx", "f228165bfec60a801fd5fedd9d8ffe0f9de0c69d")
PROCESS_BENCH = Repository("RUCBM/AgentProcessBench", "0a42606b178a8c69d40c5765dc05c342f921e578")
LIVE_MCP_BENCH = Repository("icip-cas/LiveMCPBench", "a928e57d1ee7")


def airline(ids: list[str]) -> Iterator[dict]:
    runs = json_file(TAU_BENCH.file("historical_trajectories/gpt-4o-airline.json"))
    by_id = {f"tau-airline-{run['task_id']}-{run['trial']}": run for run in runs}
    for id in ids:
        run = by_id[id]
        yield {"id": id, **{key: run[key] for key in ("task_id", "trial", "reward")}, "messages": run["traj"]}


def retail(ids: list[str]) -> Iterator[dict]:
    """`retail/t93/m20` is task 93 up to its message 20."""
    runs = json_file(AGENTRX.file("data/tau_retail/tau_dataset_full.json"))
    by_task = {f"retail/t{run['task_id']}": run["traj"] for run in runs}
    for id in ids:
        task, last = id.split("/m")
        yield {"id": id, "task": task, "messages": _plain(by_task[task][: int(last) + 1])}


def search(ids: list[str]) -> Iterator[dict]:
    runs = json_lines(PROCESS_BENCH.file("data/AgentProcessBench/hotpotqa.jsonl"))
    by_id = {f"apb-hotpotqa-{run['query_index']}-{run['sample_index']}": run for run in runs}
    kept = "question", "ground_truth", "answer_text", "tools", "messages", "step_labels", "final_label"
    for id in ids:
        yield {"id": id, **{key: by_id[id][key] for key in kept}}


def mcp_assistant(ids: list[str]) -> Iterator[dict]:
    runs = json_file(
        LIVE_MCP_BENCH.file("baseline/output/claude-sonnet-4-20250514_Qwen3-Embedding-0.6B.json")
    )
    by_task = {f"mcp-assistant/{run['task_id'][:8]}": run["messages"] for run in runs}
    for id in ids:
        task = id.rpartition("/")[0]
        yield {"id": id, "task": task, "messages": _plain(by_task[task])}


def agent_turns(ids: list[str]) -> Iterator[dict]:
    """Each is a transcript up to one message. A faulty twin has an `edit` of that message."""
    names = "data/transcripts-tau-airline", "data/transcripts-hotpotqa-search"
    by_id = {row["id"]: row["messages"] for name in names for row in data.rows(name)}
    labels = own_labels("agent-turns")
    for id in ids:
        own = labels[id]
        *earlier, last = by_id[own.pop("transcript")][: own.pop("message") + 1]
        start, end, new = own.pop("edit", (0, 0, ""))
        judged = {**last, "content": last["content"][:start] + new + last["content"][end:]}
        yield {"id": id, "messages": [*earlier, judged], **own}


def _plain(messages: list[dict]) -> list[dict]:
    return [
        {"role": message["role"], "content": message.get("content")}
        | {key: message[key] for key in ("tool_calls", "tool_call_id") if message.get(key)}
        for message in messages
    ]
