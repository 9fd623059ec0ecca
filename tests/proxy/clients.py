"""The providers' own Python clients, each asking the same question in its own format."""

import json
from types import SimpleNamespace
from typing import ClassVar

import anthropic
import openai

from tests.integrations.shop import PRICE, QUESTION, SYSTEM

KEY = "sk-caller-secret"
ERRORS = (openai.APIError, anthropic.APIError)
_ASKED = {"role": "user", "content": QUESTION}
_SCHEMA = {"type": "json_schema", "name": "quote", "schema": {"type": "object"}}


class Chat:
    path, history = "/v1/chat/completions", "messages"
    as_json: ClassVar = {"response_format": {"type": "json_object"}}

    def __init__(self, url, http=None):
        self.api = openai.OpenAI(
            base_url=f"{url}/v1", api_key=KEY, max_retries=0, http_client=http
        ).chat.completions

    @staticmethod
    def request(result=PRICE):
        call = {"id": "call_1", "type": "function", "function": {"name": "price", "arguments": "{}"}}
        history = [
            {"role": "system", "content": SYSTEM},
            _ASKED,
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "call_1", "content": json.dumps(result)},
        ]
        return {"model": "m", "messages": history}

    def whole(self, **more):
        raw = self.api.with_raw_response.create(**{**self.request(), **more})
        return self.read(raw.parse(), raw.headers.get("x-sayso-verdict"))

    def streamed(self, on_text=lambda text: None, **more):
        with self.api.stream(**{**self.request(), **more}) as stream:
            for event in stream:
                if event.type == "chunk":
                    last = event.chunk
                elif event.type == "content.delta" and event.delta:
                    on_text(event.delta)
            return self.read(stream.get_final_completion(), last.sayso["verdict"])

    def read(self, reply, verdict):
        texts = [choice.message.content or "" for choice in reply.choices]
        calls = [json.loads(call.function.arguments) for call in reply.choices[0].message.tool_calls or ()]
        tokens = reply.usage.prompt_tokens, reply.usage.completion_tokens
        return SimpleNamespace(text="|".join(texts), calls=calls, tokens=tokens, verdict=verdict, reply=reply)


class Responses(Chat):
    path, history = "/v1/responses", "input"
    as_json: ClassVar = {"text": {"format": _SCHEMA}}

    def __init__(self, url, http=None):
        self.api = openai.OpenAI(base_url=f"{url}/v1", api_key=KEY, max_retries=0, http_client=http).responses

    @staticmethod
    def request(result=PRICE):
        history = [
            _ASKED,
            {"type": "function_call", "call_id": "call_1", "name": "price", "arguments": "{}"},
            {"type": "function_call_output", "call_id": "call_1", "output": json.dumps(result)},
        ]
        return {"model": "m", "instructions": SYSTEM, "input": history}

    def streamed(self, on_text=lambda text: None, **more):
        with self.api.stream(**{**self.request(), **more}) as stream:
            for number, event in enumerate(stream):
                assert event.sequence_number == number
                if event.type == "response.output_text.delta":
                    on_text(event.delta)
            return self.read(stream.get_final_response(), None)

    def read(self, reply, verdict):
        calls = [json.loads(item.arguments) for item in reply.output if item.type == "function_call"]
        tokens = reply.usage.input_tokens, reply.usage.output_tokens
        return SimpleNamespace(
            text=reply.output_text, calls=calls, tokens=tokens, verdict=verdict, reply=reply
        )


class Messages(Chat):
    path, history = "/v1/messages", "messages"
    as_json: ClassVar = {"output_config": {"format": _SCHEMA}}

    def __init__(self, url, http=None):
        self.api = anthropic.Anthropic(base_url=url, api_key=KEY, max_retries=0, http_client=http).messages

    @staticmethod
    def request(result=PRICE):
        history = [
            _ASKED,
            {
                "role": "assistant",
                "content": [{"type": "tool_use", "id": "call_1", "name": "price", "input": {}}],
            },
            {
                "role": "user",
                "content": [{"type": "tool_result", "tool_use_id": "call_1", "content": json.dumps(result)}],
            },
        ]
        return {
            "model": "m",
            "max_tokens": 99,
            "system": [{"type": "text", "text": SYSTEM}],
            "messages": history,
        }

    def streamed(self, on_text=lambda text: None, **more):
        with self.api.stream(**{**self.request(), **more}) as stream:
            for text in stream.text_stream:
                on_text(text)
            return self.read(stream.get_final_message(), None)

    def read(self, reply, verdict):
        texts = [block.text for block in reply.content if block.type == "text"]
        assert all(texts), "the API refuses a history with an empty text block"
        calls = [block.input for block in reply.content if block.type == "tool_use"]
        tokens = reply.usage.input_tokens, reply.usage.output_tokens
        return SimpleNamespace(text="".join(texts), calls=calls, tokens=tokens, verdict=verdict, reply=reply)
