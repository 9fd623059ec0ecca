"""Requests to the judge's server: limited in number, and retried only while there is time."""

import asyncio
import random
import re
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2
import openai

from sayso.records.runner import seconds_left
from sayso_verifiers.llm.completion import NoAnswerError, read_completion
from sayso_verifiers.llm.settings import Settings

_RETRIES = 2
_FIRST_PAUSE_SECONDS = 0.4
# The runner cancels a call at its deadline. This ends one that was made without the runner.
_BACKSTOP_SECONDS = 0.25
_ERROR_NAME = re.compile(r"[a-z_]{1,40}")
_OVERFLOWS = ("exceed_context_size_error", "context_length_exceeded")


class _Client(openai.AsyncOpenAI):
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        """Leaves out what the SDK takes from OPENAI_ variables: organisation, project and custom headers."""
        return {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": "sayso"}


class Endpoint:
    """One server and model. It may be used from one event loop after another."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._tls = httpx2.create_ssl_context()
        self._sampling = {"temperature": 0, "max_tokens": settings.reply_tokens}
        self._places: tuple[asyncio.AbstractEventLoop, asyncio.Semaphore] | None = None

    async def ask(self, instructions: str, data: str, usage: Counter[str], **options: object) -> str:
        """Return the model's text and add to `usage`. Raises `NoAnswerError`."""
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": data}]
        body = {"model": self._settings.model, "messages": messages, **options}
        try:
            async with asyncio.timeout(seconds_left() + _BACKSTOP_SECONDS), self._place():
                return read_completion(await self._post_until_answered(body, usage), usage)
        except TimeoutError:
            raise NoAnswerError("timeout", "the judge did not answer in time") from None

    def _place(self) -> asyncio.Semaphore:
        loop = asyncio.get_running_loop()
        if self._places is None or self._places[0] is not loop:
            self._places = loop, asyncio.Semaphore(self._settings.max_concurrency)
        return self._places[1]

    async def _post_until_answered(self, body: Mapping[str, object], usage: Counter[str]) -> str:
        retries = 0
        while True:
            usage["requests"] += 1
            began, sampling = time.monotonic(), self._sampling
            try:
                return await self._post({**body, **sampling})
            except openai.APIError as error:
                if error.param in ("temperature", "max_tokens") and _refuses(error, sampling):
                    self._sampling = _without(error.param, sampling)
                    continue
                pause = _pause(error, retries)
                # A retry that cannot finish would turn a known error into a timeout.
                if pause is None or pause + 2 * (time.monotonic() - began) > 0.9 * seconds_left():
                    raise NoAnswerError("error", _describe(error)) from None
            retries += 1
            await asyncio.sleep(pause)

    async def _post(self, body: Mapping[str, object]) -> str:
        key = self._settings.api_key
        # A redirect would send the evidence to a host that nobody chose.
        transport = httpx2.AsyncClient(verify=self._tls, follow_redirects=False)
        async with _Client(
            base_url=self._settings.base_url,
            api_key=key or "unused",  # Given none, the SDK would read OPENAI_API_KEY.
            admin_api_key="",
            max_retries=0,
            timeout=None,
            http_client=transport,
        ) as client:
            headers = {"Authorization": f"Bearer {key}" if key else openai.omit}
            return await client.post(
                "/chat/completions", cast_to=str, body=body, options={"headers": headers}
            )


def _refuses(error: openai.APIError, sampling: Mapping[str, int]) -> bool:
    return error.param in sampling and error.code in ("unsupported_parameter", "unsupported_value")


def _without(name: str, sampling: Mapping[str, int]) -> dict[str, int]:
    """OpenAI's reasoning models take no temperature, and the limit by a name that Ollama ignores."""
    changed = {key: value for key, value in sampling.items() if key != name}
    return {**changed, "max_completion_tokens": sampling[name]} if name == "max_tokens" else changed


def _pause(error: openai.APIError, retries: int) -> float | None:
    """Seconds to wait before the next try, or `None` if there should be none."""
    if retries >= _RETRIES or "insufficient_quota" in (error.code, error.type):
        return None
    if isinstance(error, openai.APIStatusError):
        if error.status_code not in (408, 409, 429) and error.status_code < 500:
            return None
        if (asked := _retry_after(error.response.headers)) is not None and asked >= 0:
            return asked
    return _FIRST_PAUSE_SECONDS * 2.0**retries * random.uniform(0.5, 1)


def _retry_after(headers: Mapping[str, Any]) -> float | None:
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError, OverflowError):
        return parsedate_to_datetime(str(headers["retry-after"])).timestamp() - time.time()
    return None


def _describe(error: openai.APIError) -> str:
    """The server's own message is left out, since it may repeat the key or the evidence."""
    if not isinstance(error, openai.APIStatusError):
        return "the judge's server could not be reached, or dropped the connection: see SAYSO_LLM_BASE_URL"
    name = next((n for n in (error.code, error.type) if isinstance(n, str) and _ERROR_NAME.fullmatch(n)), "")
    said = f"the judge's server answered HTTP {error.status_code} {name}".rstrip()
    if name in _OVERFLOWS:
        return f"{said}: lower SAYSO_LLM_CONTEXT_TOKENS"
    if error.status_code in (401, 403):
        return f"{said}: see SAYSO_LLM_API_KEY"
    return f"{said}: see SAYSO_LLM_BASE_URL and SAYSO_LLM_MODEL" if error.status_code == 404 else said
