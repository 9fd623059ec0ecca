"""The OpenInference convention, which Phoenix and Arize use."""

from typing import Any

from sayso.formats.traces.spans import Attributes, Span, Step, blocks_or_text


def read_step(span: Span) -> Step | None:
    said = Attributes(span.attributes)
    kind = (said.name("openinference.span.kind") or "").upper()
    given, gave = said.get("input.value"), said.get("output.value")
    if kind == "TOOL":
        return Step(
            "tool", given, gave, tool=said.name("tool.name"), call_id=said.name("tool.id", "tool_call.id")
        )
    if kind == "RETRIEVER":
        documents = [each.get("document.content") for each in said.indexed("retrieval.documents")]
        return Step("retrieval", given, list(filter(None, documents)) or gave)
    if kind not in ("LLM", "AGENT", "CHAIN"):
        return None
    history = [_message(each, "user") for each in said.indexed("llm.input_messages")]
    reply = [_message(each, "assistant") for each in said.indexed("llm.output_messages")]
    is_recorded = any(message["content"] or message["tool_calls"] for message in reply)
    return Step("model" if kind == "LLM" else "other", history or given, reply if is_recorded else gave)


def _message(said: Attributes, role: str) -> dict[str, Any]:
    """As an OpenAI Chat message."""
    content = said.get("message.content")
    blocks = [
        {"type": each.get("message_content.type") or "text", "text": each.get("message_content.text", "")}
        for each in said.indexed("message.contents")
        or (said.indexed("message.content") if content is None else ())
    ]
    calls = [
        {
            "id": each.get("tool_call.id"),
            "name": each.get("tool_call.function.name"),
            "arguments": each.get("tool_call.function.arguments"),
        }
        for each in said.indexed("message.tool_calls")
    ]
    if name := said.get("message.function_call_name"):
        calls.append({"name": name, "arguments": said.get("message.function_call_arguments_json")})
    call_id = said.get("message.tool_call_id")
    return {
        "role": "tool" if call_id and not calls else said.get("message.role") or role,
        "content": blocks or blocks_or_text(content),
        "name": said.get("message.name"),
        "tool_call_id": call_id,
        "tool_calls": calls,
    }
