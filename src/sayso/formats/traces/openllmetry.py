"""OpenLLMetry's convention: numbered prompts and completions, and Traceloop's entities."""

from typing import Any

from sayso.formats.traces.spans import Attributes, Span, Step, blocks_or_text, decoded


def read_step(span: Span) -> Step | None:
    said = Attributes(span.attributes)
    request = said.get("llm.request.type")
    if request in ("embedding", "rerank") or said.get("gen_ai.operation.name") == "embeddings":
        return None
    history = _messages(said, "user", "gen_ai.prompt", "llm.prompts")
    reply = _messages(said, "assistant", "gen_ai.completion", "llm.completions")
    kind = said.get("traceloop.span.kind")
    given, gave = said.get("traceloop.entity.input"), said.get("traceloop.entity.output")
    if kind == "tool":
        return Step(
            "tool", _inner(given, "inputs"), _inner(gave, "output"), tool=said.name("traceloop.entity.name")
        )
    if request or ((history or reply) and not kind):
        return Step("model", history or None, reply or None)
    return (
        Step("other", history or _inner(given, "inputs"), reply or _inner(gave, "outputs")) if kind else None
    )


def _inner(value: Any, key: str) -> Any:
    """Its LangChain handler records the callback's other arguments too."""
    data = decoded(value)
    return data[key] if isinstance(data, dict) and key in data and "kwargs" in data else value


def _messages(said: Attributes, role: str, *prefixes: str) -> list[dict[str, Any]]:
    """As OpenAI Chat messages."""
    listed = [each for prefix in prefixes for each in said.indexed(prefix)]
    return [_message(each, role) for each in listed if each.get("role") != "thinking"]


def _message(said: Attributes, role: str) -> dict[str, Any]:
    calls = [
        {key: each.get(key, f"function.{key}") for key in ("id", "name", "arguments")}
        for each in said.indexed("tool_calls")
    ]
    return {
        "role": role if said.get("role") in (None, "unknown") else said.get("role"),
        "content": blocks_or_text(said.get("content", "user")),
        "tool_call_id": said.get("tool_call_id"),
        "tool_calls": calls,
        "function_call": {key: said.get(f"function_call.{key}") for key in ("name", "arguments")},
        "finish_reason": said.get("finish_reason"),
    }
