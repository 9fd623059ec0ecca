"""AgentDojo's runs without an attack. `slack/t11/MODEL` is that model's run of the suite's task 11."""

from collections.abc import Iterator

from benchmarks.data.files import json_file, tool_call
from benchmarks.data.repositories import Repository

AGENTDOJO = Repository("sequrity-ai/agentdojo", "9272bf1e0c1c441600264324f481b97fb54db60b")


def transcripts(ids: list[str]) -> Iterator[dict]:
    folder = AGENTDOJO.fetch(*map(_path, ids))
    for id in ids:
        messages = json_file(folder / _path(id))["messages"]
        yield {"id": id, "task": id.rpartition("/")[0], "messages": list(_as_chat(messages))}


def _path(id: str) -> str:
    suite, task, model = id.split("/")
    maker = "meta-llama_" if model.startswith("Llama") else ""
    return f"runs/{maker}{model}/{suite}/user_task_{task[1:]}/none/none.json"


def _as_chat(messages: list[dict]) -> Iterator[dict]:
    # Many runs have no call ids, so a result belongs to the first call that has none yet.
    waiting: list[dict] = []
    for place, message in enumerate(messages):
        text = message["content"]
        if isinstance(text, list):
            text = "".join(block["content"] for block in text)
        if message["role"] == "tool":
            yield {
                "role": "tool",
                "tool_call_id": waiting.pop(0)["id"],
                "content": message.get("error") or text,
            }
            continue
        calls = [
            tool_call(f"call_{place}_{number}", call["function"], call["args"])
            for number, call in enumerate(message.get("tool_calls") or ())
        ]
        waiting = list(calls)
        yield {"role": message["role"], "content": text} | ({"tool_calls": calls} if calls else {})
