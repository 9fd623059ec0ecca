"""`sayso serve`."""

import logging
from typing import Annotated

import typer

from sayso.cli import options
from sayso.cli.store import DEFAULT_STORE, Location

_SHORTEST_GOOD_TOKEN = 16


def serve(
    host: options.Host = "127.0.0.1",
    port: options.Port = 8000,
    store: Location = DEFAULT_STORE,
    verifier: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME|module:attr",
            help="Repeatable; the first is the default for answers. By default local and rules.",
        ),
    ] = None,
    token: options.Token = None,
    allow_host: options.AllowHost = None,
    timeout_ms: options.TimeoutMs = options.DEFAULT_TIMEOUT_MS,
    concurrency: Annotated[int, typer.Option(metavar="N", min=1, help="How many checks run at once.")] = 16,
    queue: Annotated[int, typer.Option(metavar="N", min=0, help="How many more may wait.")] = 48,
    max_body_mb: options.MaxBodyMb = 32,
    model: options.Model = None,
    strict: options.Strict = False,
    calibration: options.Calibration = None,
    locale: options.Locale = None,
) -> None:
    """Serve the checks over HTTP, keep every result, and give reviewers a page."""
    from sayso.cli.terminal import warn
    from sayso.records import SaysoError
    from sayso.server import Service, Settings, Verifiers, create_app, listening
    from sayso.store import Store

    try:
        settings = Settings(
            token=checked_token(token),
            allowed_hosts=allowed_names(host, allow_host or []),
            timeout_ms=timeout_ms,
            concurrency=concurrency,
            queue=queue,
            max_body_bytes=max_body_mb * 2**20,
        )
        with listening.bind(host, port, has_token=bool(token)) as bound:
            verifiers = Verifiers(
                verifier or (), model=model, strict=strict or None, calibration=calibration, locale=locale
            )
            with Store(store) as opened:
                start_log()
                bound.listen()
                warn(f"serving {listening.url_of(bound)}, and keeping results in {opened.name}")
                if not token:
                    warn("there is no token, so every user of this machine can open it: see SAYSO_TOKEN")
                listening.run(create_app(Service(opened, verifiers, settings)), bound)
    except SaysoError as error:
        warn(str(error))
        raise typer.Exit(2) from None


def checked_token(token: str | None) -> str | None:
    from sayso.cli.terminal import warn

    if token and len(token) < _SHORTEST_GOOD_TOKEN:
        warn("the token is short enough to guess; `openssl rand -hex 32` makes a good one")
    return token and token.strip()


def allowed_names(host: str, allowed: list[str]) -> tuple[str, ...]:
    from sayso.records import InputError
    from sayso.server.origins import host_name

    names = [host_name(each.rpartition("://")[2].rstrip("/")) for each in allowed]
    if any(not name or "*" in name for name in names):
        raise InputError("--allow-host takes one whole name, such as sayso.example.com")
    # The address that it binds to is not an origin: other ports there belong to other programs.
    return tuple(filter(None, [*names, None if _is_address_or_local(host) else host.lower()]))


def _is_address_or_local(host: str) -> bool:
    return host.lower() == "localhost" or ":" in host or host.replace(".", "").isdigit()


def start_log() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    logging.getLogger("sayso.server").setLevel(logging.INFO)
