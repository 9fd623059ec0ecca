"""Claude Code's Stop hook: sends the agent back once when its last message claims what was not shown."""

import os
from collections.abc import Mapping
from typing import Any

from sayso.formats import read_rows
from sayso.formats.conversation.turns import run_of_draft, runs_of
from sayso.formats.nodes import Node
from sayso.formats.sessions.claude_code import read_events
from sayso.gate import Report, Run
from sayso.records import InputError

_TRANSCRIPTS = {"Stop": "transcript_path", "SubagentStop": "agent_transcript_path"}
_ADVICE = "If a command would show it, run that command first."


def is_due(request: Mapping[str, Any]) -> bool:
    """Whether to check this stop. Not if a hook has already sent the agent back, so there is no loop."""
    return not request.get("stop_hook_active") and str(request.get("hook_event_name", "Stop")) in _TRANSCRIPTS


def read_stop(request: Mapping[str, Any]) -> Run:
    """Read the run that a hook's input names. Raises `InputError`."""
    key = _TRANSCRIPTS[request.get("hook_event_name", "Stop")]
    path = os.path.expanduser(Node(request).text(key))
    if not os.path.isfile(path):
        raise InputError(f"{key} names no file: {path}" if path else f"the hook's input has no {key}")
    rows = list(read_rows([os.path.abspath(path)]))
    # The file is still being written, so a line may be unfinished and the last message absent.
    if all(row.error for row in rows):
        raise InputError(f"{rows[0].place}: {rows[0].error}")
    events = read_events([Node(row.value, f"line {row.line}") for row in rows if not row.error])
    name, message = Node(request).name("session_id"), Node(request).text("last_assistant_message")
    return run_of_draft(events, message, name) if message.strip() else runs_of(events, name, "last")[0]


def reply_to(report: Report, *, only_on_reject: bool) -> dict[str, str] | None:
    """What the hook prints, if anything. A verifier's failure is for the person: the agent cannot mend it."""
    if report.retry_context is None:
        return None
    is_doubted = any(problem.kind != "unchecked" for problem in report.retry_context.problems)
    if report.verdict == "REJECT" or (is_doubted and not only_on_reject):
        return {"decision": "block", "reason": f"{report.retry_context.text} {_ADVICE}"}
    count = len(report.retry_context.problems)
    return {"systemMessage": f"Sayso could not confirm {count} of the claims in the last message."}
