"""Where the judge is and how much it may be sent."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from sayso.records import InputError, VerifierUnavailableError

_LEAST_PROMPT_TOKENS = 1536


@dataclass(frozen=True)
class Settings:
    base_url: str = field(repr=False)
    model: str
    api_key: str | None = field(repr=False)
    context_tokens: int
    reply_tokens: int
    max_concurrency: int

    @property
    def prompt_tokens(self) -> int:
        return self.context_tokens - self.reply_tokens


def read_settings(
    base_url: str | None,
    model: str | None,
    api_key: str | None,
    context_tokens: int | None,
    reply_tokens: int | None,
    max_concurrency: int | None,
) -> Settings:
    """Take what is not given from the SAYSO_LLM_ variables."""
    own_url = _variable("BASE_URL")
    base_url, model = base_url or own_url, model or _variable("MODEL")
    if not base_url or not model:
        raise VerifierUnavailableError(
            "The llm judge has no default endpoint or model: set SAYSO_LLM_BASE_URL (such as "
            "http://127.0.0.1:8080/v1), SAYSO_LLM_MODEL and, if the server needs one, SAYSO_LLM_API_KEY."
        )
    if not _is_web_address(base_url):
        raise InputError("SAYSO_LLM_BASE_URL must be an http:// or https:// URL, usually ending in /v1.")
    # A key that was set beside one address is not for another.
    if api_key is None and (not own_url or own_url.rstrip("/") == base_url.rstrip("/")):
        api_key = _variable("API_KEY")
    if api_key and not (api_key.isascii() and api_key.isprintable()):
        raise InputError("SAYSO_LLM_API_KEY holds a character that a header cannot carry.")
    settings = Settings(
        base_url,
        model,
        api_key,
        _count("CONTEXT_TOKENS", context_tokens, 4096),
        _count("REPLY_TOKENS", reply_tokens, 1024),
        _count("MAX_CONCURRENCY", max_concurrency, 4),
    )
    if settings.prompt_tokens < _LEAST_PROMPT_TOKENS:
        raise InputError(
            f"SAYSO_LLM_CONTEXT_TOKENS ({settings.context_tokens}) must exceed SAYSO_LLM_REPLY_TOKENS "
            f"({settings.reply_tokens}) by at least {_LEAST_PROMPT_TOKENS}, to leave room for evidence."
        )
    return settings


def _variable(name: str) -> str | None:
    return os.environ.get(f"SAYSO_LLM_{name}", "").strip() or None


def _count(name: str, given: int | None, default: int) -> int:
    written = str(given) if given is not None else _variable(name) or str(default)
    if not written.isdecimal() or int(written) < 1:
        raise InputError(f"SAYSO_LLM_{name} must be a whole number, 1 or more, not {written!r}.")
    return int(written)


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
