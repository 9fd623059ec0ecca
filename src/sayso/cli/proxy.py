"""`sayso proxy`."""

from typing import Annotated

import typer

from sayso.cli import options
from sayso.cli.serve import allowed_names, checked_token, start_log
from sayso.cli.store import Metadata, OptionalLocation, optional_store, read_metadata


def proxy(
    upstream: Annotated[str, typer.Option(metavar="URL", help="The base URL that clients use today.")],
    host: options.Host = "127.0.0.1",
    port: options.Port = 8080,
    observe: Annotated[bool, typer.Option("--observe", help="Give verdicts, and change no text.")] = False,
    retries: Annotated[
        int, typer.Option(metavar="N", min=0, help="How often a draft may go back, at the caller's cost.")
    ] = 0,
    store: OptionalLocation = None,
    metadata: Metadata = None,
    verifier: Annotated[
        str, typer.Option(metavar="NAME|module:attr", help="Who checks the claims.")
    ] = "local",
    token: options.Token = None,
    allow_host: options.AllowHost = None,
    timeout_ms: options.TimeoutMs = options.DEFAULT_TIMEOUT_MS,
    concurrency: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many requests may be in progress. More get 503.")
    ] = 128,
    max_body_mb: options.MaxBodyMb = 32,
    model: options.Model = None,
    strict: options.Strict = False,
    calibration: options.Calibration = None,
    locale: options.Locale = None,
) -> None:
    """Guard any client of the OpenAI or Anthropic API, by changing its base URL."""
    from sayso.api.options import CheckOptions
    from sayso.api.registry import load_verifier
    from sayso.cli.terminal import warn
    from sayso.gate.calls import profile_of
    from sayso.proxy import Proxy, Upstream
    from sayso.records import SaysoError, prepare_verifier
    from sayso.server import Settings, listening

    try:
        target = Upstream(upstream)
        settings = Settings(
            token=checked_token(token),
            allowed_hosts=allowed_names(host, allow_host or []),
            timeout_ms=timeout_ms,
            concurrency=concurrency,
            max_body_bytes=max_body_mb * 2**20,
        )
        with listening.bind(host, port, has_token=bool(token)) as bound, optional_store(store) as opened:
            chosen = load_verifier(
                verifier, model=model, strict=strict or None, calibration=calibration, locale=locale
            )
            profile_of(chosen)
            prepare_verifier(chosen)
            checking: CheckOptions = {
                "verifier": chosen,
                "timeout_ms": timeout_ms,
                "store": opened,
                "metadata": read_metadata(metadata, store),
            }
            app = Proxy(target, settings, checking, retries=retries, observe=observe)
            start_log()
            bound.listen()
            doing = "observing" if observe else "guarding"
            warn(f"serving {listening.url_of(bound)}, and {doing} {target.name}")
            listening.run(app, bound)
    except SaysoError as error:
        warn(str(error))
        raise typer.Exit(2) from None
