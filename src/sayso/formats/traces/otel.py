"""OpenTelemetry's GenAI convention, in attributes or in the older events."""

from typing import Any

from sayso.formats.traces.spans import Attributes, Span, Step, blocks_or_text, decoded

_CHATS = ("chat", "generate_content", "text_completion")
_DETAILS, _CHOICE = "gen_ai.client.inference.operation.details", "gen_ai.choice"


def read_step(span: Span) -> Step | None:
    details = {key: value for name, event in span.events if name == _DETAILS for key, value in event.items()}
    said = Attributes(details | span.attributes)
    operation, tool = said.get("gen_ai.operation.name"), said.name("gen_ai.tool.name")
    history, choices = _read_events(span)
    if operation == "execute_tool" or (tool and not operation):
        # The second name of each is pydantic-ai's. Strands uses events.
        arguments = said.get("gen_ai.tool.call.arguments", "tool_arguments")
        result = said.get("gen_ai.tool.call.result", "tool_response")
        return Step(
            "tool",
            history[0].get("content") if arguments is None and history else arguments,
            choices[0].get("content") if result is None and choices else result,
            tool=tool,
            call_id=said.name("gen_ai.tool.call.id"),
        )
    if operation == "retrieval":
        return Step("retrieval", output=said.get("gen_ai.retrieval.documents"))
    given, gave = (
        said.get("gen_ai.input.messages") or history,
        decoded(said.get("gen_ai.output.messages")) or choices,
    )
    if not (given or gave or operation in (*_CHATS, "invoke_agent")) or operation == "embeddings":
        return None
    is_model = operation is None or operation in _CHATS
    if isinstance(gave, list) and all(isinstance(each, dict) for each in gave):
        gave = [{"role": "assistant", **each} for each in gave]
        if is_model and gave and all(map(_has_text, gave)):
            gave = {"choices": [{"message": each} for each in gave]}
    return Step(
        "model" if is_model else "other", given or None, gave or None, said.get("gen_ai.system_instructions")
    )


def _has_text(message: dict[str, Any]) -> bool:
    parts = message.get("parts")
    is_listed = isinstance(parts, list) and any(
        isinstance(each, dict) and each.get("type") == "text" for each in parts
    )
    return is_listed or bool(message.get("content"))


def _read_events(span: Span) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    history, choices = list[Any](), list[Any]()
    for name, said in span.events:
        if name == _CHOICE:
            message = said.get("message", said.get("content"))
            message = message if isinstance(message, dict) else {"content": blocks_or_text(message)}
            choices.append({"finish_reason": said.get("finish_reason"), **message})
        elif name.startswith("gen_ai.") and name.endswith(".message"):
            role, content = name.removeprefix("gen_ai.").removesuffix(".message"), said.get("content")
            message = {"role": role, "content": blocks_or_text(content), "tool_call_id": said.get("id")}
            is_whole = isinstance(content, dict) and "parts" in content
            history.append(
                content if is_whole else {**message, "tool_calls": decoded(said.get("tool_calls"))}
            )
    return history, choices
