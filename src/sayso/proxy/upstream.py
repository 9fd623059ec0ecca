"""The one place that a request, and the caller's key with it, is sent."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from http.cookiejar import CookieJar, DefaultCookiePolicy

import httpx2
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

from sayso.records import InputError

_OF_ONE_CONNECTION = (
    "connection keep-alive te trailer transfer-encoding upgrade content-length content-encoding "
    "proxy- x-sayso-"
)
# A browser sends this host's cookies to each of its ports, so they may be the review page's.
_NOT_SENT = tuple(f"{_OF_ONE_CONNECTION} host accept-encoding expect cookie origin referer".split())
_NOT_RETURNED = tuple(
    f"{_OF_ONE_CONNECTION} set-cookie date server etag content-md5 digest alt-svc access-control-".split()
)
_TIMEOUT = httpx2.Timeout(600, connect=10)


class Upstream:
    """`url` is the base URL that a client would use. Raises `InputError` if it is not one."""

    def __init__(self, url: str) -> None:
        try:
            self._base = httpx2.URL(url)
        except httpx2.InvalidURL:
            self._base = httpx2.URL()
        if self._base.scheme not in ("http", "https") or not self._base.host:
            raise InputError("--upstream must be an http or https URL, such as https://api.example.com/v1")
        if self._base.userinfo:
            raise InputError("--upstream must hold no credentials: each caller sends its own key")
        self._path = self._base.raw_path.partition(b"?")[0].rstrip(b"/") or b"/v1"
        self.name = f"{self._base.scheme}://{self._base.netloc.decode()}{self._path.decode()}"
        """Without its query, which may hold a key."""
        self._client = httpx2.AsyncClient(
            # Over plain HTTP, a proxy that the environment names would read the key.
            trust_env=self._base.scheme == "https",
            follow_redirects=False,
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=())),
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=64),
            timeout=_TIMEOUT,
        )

    @asynccontextmanager
    async def post(
        self, path: str, query: bytes, headers: Iterable[tuple[bytes, bytes]], body: bytes
    ) -> AsyncIterator[httpx2.Response]:
        """Yield the reply with its body unread. Leaving early drops the connection, which stops the model."""
        query = b"&".join(filter(None, (self._base.query, query)))
        url = self._base.copy_with(raw_path=self._path + path.encode() + (b"?" + query if query else b""))
        try:
            async with self._client.stream(
                "POST", url, headers=_but(headers, _NOT_SENT), content=body
            ) as reply:
                if 300 <= reply.status_code < 400:
                    raise HTTPException(502, "the upstream redirects, which would go round the check")
                yield reply
        except httpx2.HTTPError as error:
            # Its message may quote a header.
            status = 504 if isinstance(error, httpx2.TimeoutException) else 502
            raise HTTPException(status, f"the upstream did not answer ({type(error).__name__})") from None

    async def close(self) -> None:
        await self._client.aclose()


def returned_headers(reply: httpx2.Response) -> Headers:
    return Headers(raw=_but(reply.headers.raw, _NOT_RETURNED))


def _but(headers: Iterable[tuple[bytes, bytes]], names: tuple[str, ...]) -> list[tuple[bytes, bytes]]:
    """A name that ends in a dash is a prefix."""
    prefixes = tuple(name for name in names if name.endswith("-"))
    lowered = ((name.lower().decode("latin-1"), name.lower(), value) for name, value in headers)
    return [
        (raw, value) for name, raw, value in lowered if name not in names and not name.startswith(prefixes)
    ]
