"""The attributes that Google's Agent Development Kit puts on its spans."""

from typing import Any

from sayso.formats.traces.spans import Attributes, Span, Step, decoded

_PREFIX = "gcp.vertex.agent."


def read_step(span: Span) -> Step | None:
    said = Attributes(span.attributes)
    request, response = (_recorded(said.get(f"{_PREFIX}llm_{part}")) for part in ("request", "response"))
    if request or response:
        has_failed = isinstance(response, dict) and "content" not in response
        return Step("model", request, None if has_failed else response)
    if said.get(f"{_PREFIX}tool_response") is None:
        return None
    if "(merged" in span.name:  # It sums up parallel calls, each of which has its own span.
        return Step("other")
    result = _recorded(said.get(f"{_PREFIX}tool_response"))
    if isinstance(result, dict) and list(result) == ["result"]:
        result = result["result"]
    tool = said.name("gen_ai.tool.name") or span.name.removeprefix("execute_tool ")
    return Step("tool", said.get(f"{_PREFIX}tool_call_args"), result, tool=tool)


def _recorded(value: Any) -> Any:
    """With recording turned off, each attribute is an empty object."""
    return decoded(value) or None
