"""The attributes that the Vercel AI SDK puts on its spans."""

from sayso.formats.traces.spans import Attributes, Span, Step, StepKind, decoded


def read_step(span: Span) -> Step | None:
    said = Attributes(span.attributes)
    if tool := said.name("ai.toolCall.name"):
        arguments = said.get("ai.toolCall.args", "ai.toolCall.input")
        result = said.get("ai.toolCall.result", "ai.toolCall.output")
        return Step("tool", arguments, result, tool=tool, call_id=said.name("ai.toolCall.id"))
    operation = said.name("ai.operationId") or ""
    if not operation.startswith(("ai.generate", "ai.stream")):
        return None
    text, calls = (
        said.name("ai.response.text", "ai.response.object"),
        decoded(said.get("ai.response.toolCalls")),
    )
    parts = [{"type": "text", "text": text}] if text else []
    if isinstance(calls, list):
        parts += [{**call, "type": "tool-call"} for call in calls if isinstance(call, dict)]
    reply = {"role": "assistant", "content": parts, "finish_reason": said.get("ai.response.finishReason")}
    kind: StepKind = "model" if operation.endswith((".doGenerate", ".doStream")) else "other"
    return Step(kind, said.get("ai.prompt.messages", "ai.prompt"), reply if parts else None)
