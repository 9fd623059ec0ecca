"""Binds the port, and runs an application on it."""

import gc
import socket

import uvicorn
from starlette.types import ASGIApp

from sayso.records import InputError
from sayso.server.origins import is_loopback

_SHUTDOWN_SECONDS = 30


def bind(host: str, port: int, *, has_token: bool) -> socket.socket:
    """Return a bound socket that does not listen yet. Raises `InputError` beyond loopback without a token."""
    try:
        found = socket.getaddrinfo(host.strip("[]") or "0.0.0.0", port, type=socket.SOCK_STREAM)
        family, kind, protocol, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        if not has_token and not is_loopback(str(address[0])):
            raise InputError(f"--host {host} is not loopback, so it needs a token: set SAYSO_TOKEN")
        bound = socket.socket(family, kind, protocol)
        try:
            bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            bound.bind(address)
        except OSError:
            bound.close()
            raise
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}"
        ) from None
    return bound


def url_of(bound: socket.socket) -> str:
    host, port = bound.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run(app: ASGIApp, bound: socket.socket) -> None:
    """Serve until SIGINT or SIGTERM, and finish the requests in progress."""
    config = uvicorn.Config(
        app,
        ws="none",
        log_config=None,
        # Its lines hold whole URLs. The guard writes ours.
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    # What is loaded by now lives for ever, and a check makes many objects and few cycles.
    gc.freeze()
    gc.set_threshold(20_000)
    uvicorn.Server(config).run([bound])
