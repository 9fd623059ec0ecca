"""The Kubernetes MCP server's evaluation runs. An id ends in `COMMIT-SUITE.RESULT`, as in `5574998-1.34`."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import yaml

from benchmarks.data.files import json_file, tool_call
from benchmarks.data.repositories import Repository

NAME = "containers/kubernetes-mcp-server"
_SUITES = ("core", "helm", "kiali", "kubevirt", "netobserv", "tekton")


def transcripts(ids: list[str]) -> Iterator[dict]:
    @cache
    def fetched(commit: str) -> Path:
        return Repository(NAME, commit).fetch(*map(_results, _SUITES), "evals/tasks/**/*.yaml")

    @cache
    def runs(commit: str, suite: str) -> list[dict]:
        return json_file(fetched(commit) / _results(_SUITES[int(suite)]))["results"]

    for id in ids:
        task, _, place = id.rpartition("/")
        commit, suite, number = place.replace(".", "-").split("-")
        run = runs(commit, suite)[int(number)]
        messages = [
            {"role": "user", "content": _prompt(fetched(commit), run)},
            *_calls(run["callHistory"]["ToolCalls"] or []),
            {"role": "assistant", "content": run["taskOutput"].strip()},
        ]
        yield {"id": id, "task": task, "messages": messages}


def _results(suite: str) -> str:
    return f"evals/results/builtin-openai-{suite}-latest.json"


def _prompt(folder: Path, run: dict) -> str:
    task = yaml.safe_load(
        (folder / "evals/tasks" / run["taskPath"].partition("evals/tasks/")[2]).read_bytes()
    )
    return (task.get("spec") or task["steps"])["prompt"]["inline"]


def _calls(calls: list[dict]) -> Iterator[dict]:
    for number, call in enumerate(calls, 1):
        asked = tool_call(f"call_{number}", call["name"], call["request"]["Params"].get("arguments") or {})
        blocks = (call.get("result") or {}).get("content") or ()
        yield {"role": "assistant", "content": None, "tool_calls": [asked]}
        yield {
            "role": "tool",
            "tool_call_id": asked["id"],
            "content": "\n".join(b.get("text", "") for b in blocks),
        }
