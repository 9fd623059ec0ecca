"""Reads a provider's word on how a reply ended, whatever the format."""

from collections.abc import Iterator

from sayso.formats.events import Event, NoReply, Note
from sayso.formats.nodes import Node
from sayso.gate.gatekeeper import shorten

_STOPPED = frozenset(
    {
        *("error", "content_filter", "content_filtered", "guardrail_intervened", "refusal", "safety"),
        *("recitation", "blocklist", "prohibited_content", "spii", "malformed_function_call"),
        *("malformed_model_output", "malformed_tool_use", "unexpected_tool_call"),
    }
)
_AT_THE_LIMIT = frozenset(
    {"length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded"}
)
_NOT_DONE = ("failed", "cancelled", "queued", "in_progress")
_CUT = Note("A reply stopped at the model's limit on length, so it may be unfinished.")


def read_ending(node: Node) -> Iterator[Event]:
    """Read the reason that a message, a choice or a response gives for stopping."""
    for holder in (node, node.object("kwargs", "data") or node):
        reason = (
            holder.text("finish_reason", "stop_reason", "done_reason")
            or holder.object("response_metadata").text("finish_reason", "stop_reason")
            or holder.object("incomplete_details").text("reason")
        )
        plain = reason.lower().replace("-", "_")
        if plain in _STOPPED:
            yield NoReply(f"the reply was stopped ({reason})")
        elif plain in _AT_THE_LIMIT:
            yield _CUT
        if reason:
            return


def read_failure(response: Node) -> Iterator[Event]:
    """Read the signs that a response as a whole is no reply."""
    if reason := response.object("prompt_feedback").text("block_reason"):
        yield NoReply(f"the request was blocked ({shorten(reason)})")
    elif response.get("error") or response.get("Error"):
        yield NoReply("the provider answered with an error")
    elif response.get("status") in _NOT_DONE:
        yield NoReply(f"the response's status is {response.get('status')}")
