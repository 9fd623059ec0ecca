"""`sayso mcp`."""

import sys
from contextlib import ExitStack, redirect_stdout
from typing import Annotated

import typer

from sayso.cli import options
from sayso.cli.terminal import warn


def mcp(
    verifier: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|module:attr",
            help="The one verifier to use. Without it, answers get local, and fields get rules and local.",
        ),
    ] = None,
    store: Annotated[
        str | None, typer.Option(metavar="PATH|URL", help="A store whose fields clients may read.")
    ] = None,
    timeout_ms: options.TimeoutMs = options.DEFAULT_TIMEOUT_MS,
    model: options.Model = None,
    strict: options.Strict = False,
    calibration: options.Calibration = None,
    locale: options.Locale = None,
) -> None:
    """Serve tools to an MCP client over standard input and output.

    They check an answer, verify fields, and read a stored field. None decides a field.
    """
    from sayso.api.fields import DEFAULT_FIELD_VERIFIERS
    from sayso.api.registry import DEFAULT_VERIFIER, load_verifiers
    from sayso.records import SaysoError, check_timeout

    names = [verifier, verifier] if verifier else [DEFAULT_VERIFIER, *DEFAULT_FIELD_VERIFIERS]
    with ExitStack() as stack:
        try:
            # Standard output is the protocol's, and a verifier may print as it loads.
            with redirect_stdout(sys.stderr):
                from sayso.integrations.mcp import build_server
                from sayso.store import Store

                check_timeout(timeout_ms)
                chosen, *for_fields = load_verifiers(
                    names, model=model, strict=strict or None, calibration=calibration, locale=locale
                )
                opened = stack.enter_context(Store(store, create=False)) if store else None
        except (SaysoError, ModuleNotFoundError) as error:
            warn(str(error))
            raise typer.Exit(2) from None
        build_server(verifier=chosen, field_verifiers=for_fields, timeout_ms=timeout_ms, store=opened).run()
