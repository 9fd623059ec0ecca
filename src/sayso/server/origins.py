"""Whether a request is meant for this service, and comes from its own pages."""

from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

from sayso.server.settings import Settings


def host_name(authority: str) -> str | None:
    """Return the name in `name`, `name:port` or `[address]:port`, or `None` if it is none of these."""
    try:
        parts = urlsplit(f"//{authority}")
        parts.port  # noqa: B018 - reading it checks it
    except ValueError:
        return None
    return parts.hostname if parts.netloc == authority and "@" not in authority else None


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"


def check_host(headers: Headers, settings: Settings) -> None:
    """Refuse a name that is not ours: it is how another site's script reaches a local port."""
    name = host_name(headers.get("host", "")) or ""
    # An address cannot be pointed elsewhere as a name can, and a machine's own are not known in advance.
    if not (name in settings.allowed_hosts or is_loopback(name) or (settings.token and _address(name))):
        raise HTTPException(400, "the Host header is not a name of this service; add it with --allow-host")


def check_origin(headers: Headers, settings: Settings, *, is_safe_method: bool) -> None:
    """Refuse what another site sends. Following a link from one is allowed."""
    origin = headers.get("origin")
    if origin is None:
        is_ours = is_safe_method or headers.get("sec-fetch-site", "none") in ("same-origin", "none")
    else:
        scheme, _, authority = origin.lower().partition("://")
        # A proxy may replace the Host, so an allowed name counts too, at its scheme's own port.
        is_ours = scheme in ("http", "https") and authority in (
            headers["host"].lower(),
            *settings.allowed_hosts,
        )
    if not is_ours:
        raise HTTPException(403, "the request comes from another origin")
