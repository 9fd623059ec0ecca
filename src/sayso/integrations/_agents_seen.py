"""What the model has seen in a run of the Agents SDK, which a guardrail is not told."""

import asyncio
from dataclasses import dataclass, field
from typing import Any

from agents import RunContextWrapper

from sayso.formats.json_values import members_of
from sayso.gate.shapes import to_json
from sayso.integrations._responses import is_callers_call

Context = RunContextWrapper[Any]


@dataclass
class Seen:
    """What the model has been sent and has said, and what its last calls have returned since."""

    system: str = ""
    items: list[Any] = field(default_factory=list)
    said: list[Any] = field(default_factory=list)
    returned: dict[str, object] = field(default_factory=dict)

    def send(self, context: Context, system: str | None, items: list[Any]) -> None:
        """A handoff may filter the history or fold it into the agent's words, so the rest is kept."""
        sent = set(map(_identity, items))
        earlier = [item for item in (*self.items, *self.said) if _identity(item) not in sent]
        self.items = _with_refusals_marked(context, [*earlier, *items])
        self.system, self.said, self.returned = system or "", [], {}

    @property
    def ends_in_call(self) -> bool:
        return any(map(is_callers_call, self.said))

    @property
    def history(self) -> list[Any]:
        results = [
            {"type": "function_call_output", "call_id": call_id, "output": str(result)}
            for call_id, result in self.returned.items()
        ]
        return [*self.items, *self.said, *results]

    def is_a_result(self, output: object) -> bool:
        """Whether a tool's own result has ended the run, and nothing that a model or a handler said."""
        return any(output is result or output == str(result) for result in self.returned.values())


def _identity(item: Any) -> object:
    """A call id may be used again, so a result's content counts too."""
    members = members_of(item) or {}
    return to_json(
        [members.get(key) for key in ("role", "call_id", "arguments", "output", "content")]
        + [None if members.keys() & {"role", "call_id"} else members.get("id")]
    )


def _with_refusals_marked(context: Context, items: list[Any]) -> list[Any]:
    """The model is told of a person's refusal in whatever words the application chose, with no flag."""
    refused, marked = set(), []
    for item in items:
        members = members_of(item) or {}
        kind, call_id = str(members.get("type")), members.get("call_id")
        if call_id and kind.endswith("_call"):
            name, namespace = members.get("name") or kind.removesuffix("_call"), members.get("namespace")
            if context.is_tool_approved(f"{namespace}.{name}" if namespace else name, call_id) is False:
                refused.add(call_id)
        marked.append({**members, "status": "failed"} if call_id in refused and "output" in members else item)
    return marked


def is_streamed(context: Context) -> bool:
    """The SDK tells a hook nothing of this, so look for the task that streams with this context."""
    for task in asyncio.all_tasks():
        waiting: Any = task.get_coro()
        while frame := getattr(waiting, "cr_frame", None):
            if frame.f_code.co_name == "start_streaming" and frame.f_locals.get("context_wrapper") is context:
                return True
            waiting = waiting.cr_await
    return False
