"""Requests to the judge's server: limited in number, and retried only while there is time."""

import asyncio
import random
import re
import time
from collections import Counter
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import httpx2
import openai

from sayso.records import paused_clock
from sayso.records.runner import seconds_left
from sayso_verifiers.llm.completion import NoAnswerError, read_completion
from sayso_verifiers.llm.parameters import Concessions, Refused, without
from sayso_verifiers.llm.settings import Settings

_RETRIES = 2
_FIRST_PAUSE_SECONDS = 0.4
# The runner cancels a call at its deadline. This ends one that was made without the runner.
_BACKSTOP_SECONDS = 0.25
_ERROR_NAME = re.compile(r"[a-z_]{1,40}")
_OVERFLOWS = ("exceed_context_size_error", "context_length_exceeded")
_FILTERED = "content_filter"
_ROUTE = "/chat/completions"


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
        address = urlsplit(settings.base_url)
        path = address.path.rstrip("/").removesuffix(_ROUTE)
        self._base_url = address._replace(path=path, query="", fragment="").geturl()
        self._query = dict(parse_qsl(address.query, keep_blank_values=True))
        self._sampling = {"temperature": 0, "max_tokens": settings.reply_tokens}
        self._refused: Refused = frozenset()
        self._places: tuple[asyncio.AbstractEventLoop, asyncio.Semaphore] | None = None

    async def ask(self, instructions: str, data: str, usage: Counter[str], **options: object) -> str:
        """Return the model's text and add to `usage`. Raises `NoAnswerError`."""
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": data}]
        body = {"model": self._settings.model, "messages": messages, **self._sampling, **options}
        try:
            async with self._place(), asyncio.timeout(seconds_left() + _BACKSTOP_SECONDS):
                return read_completion(await self._post_until_answered(body, usage), usage)
        except TimeoutError:
            raise NoAnswerError("timeout", "the judge did not answer in time") from None

    @asynccontextmanager
    async def _place(self) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()
        if self._places is None or self._places[0] is not loop:
            self._places = loop, asyncio.Semaphore(self._settings.max_concurrency)
        places = self._places[1]
        with paused_clock():
            await places.acquire()
        try:
            yield
        finally:
            places.release()

    async def _post_until_answered(self, body: Mapping[str, object], usage: Counter[str]) -> str:
        retries, concessions = 0, Concessions(self._refused, body)
        while True:
            usage["requests"] += 1
            began = time.monotonic()
            try:
                reply = await self._post(without(concessions.refused, body))
            except openai.APIError as error:
                if _gives_way(error, concessions):
                    continue
                if error.code == _FILTERED:
                    raise NoAnswerError("unsupported", "the judge's server filtered the request") from None
                pause = _pause(error, retries)
                # A retry that cannot finish would turn a known error into a timeout.
                if pause is None or pause + 2 * (time.monotonic() - began) > 0.9 * seconds_left():
                    raise NoAnswerError("error", _describe(error)) from None
            else:
                # Only now is it known that the parameters were the trouble.
                self._refused |= concessions.refused
                return reply
            retries += 1
            await asyncio.sleep(pause)

    async def _post(self, body: Mapping[str, object]) -> str:
        key = self._settings.api_key
        # A redirect would send the evidence to a host that nobody chose.
        transport = httpx2.AsyncClient(verify=self._tls, follow_redirects=False)
        async with _Client(
            base_url=self._base_url,
            default_query=self._query,
            api_key=key or "unused",  # Given none, the SDK would read OPENAI_API_KEY.
            admin_api_key="",
            max_retries=0,
            timeout=None,
            http_client=transport,
        ) as client:
            headers = {"Authorization": f"Bearer {key}" if key else openai.omit}
            if key and "api-version" in self._query:
                headers["api-key"] = key  # Where Azure looks for it.
            return await client.post(_ROUTE, cast_to=str, body=body, options={"headers": headers})


def _gives_way(error: openai.APIError, concessions: Concessions) -> bool:
    if not isinstance(error, openai.APIStatusError) or error.status_code in (401, 403, 429):
        return False
    if error.code in (*_OVERFLOWS, _FILTERED) or error.type in _OVERFLOWS:
        return False
    complaint = error.param if isinstance(error.param, str) and error.param else error.response.text
    return concessions.give_way(complaint, may_guess=error.status_code in (400, 422, 501))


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
