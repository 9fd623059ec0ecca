"""`sayso hook`."""

import json
import sys
from contextlib import redirect_stdout
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from sayso.cli import options
from sayso.cli.terminal import warn


class HookCommand(TyperCommand):
    """Status 2 would send the agent back at every stop, so bad usage gives 1."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except Exception as error:
            if getattr(error, "exit_code", None) == 2:
                vars(error)["exit_code"] = 1
            raise


def hook(
    agent: Annotated[Literal["claude-code"], typer.Argument(help="The program that runs the hook.")],
    verifier: Annotated[
        str, typer.Option(metavar="NAME|module:attr", help="local, rules, llm, or your own.")
    ] = "local",
    fail_on: Annotated[
        Literal["low-confid", "reject"], typer.Option(help="The best verdict that sends the agent back.")
    ] = "low-confid",
    timeout_ms: options.TimeoutMs = options.DEFAULT_TIMEOUT_MS,
    model: options.Model = None,
    strict: options.Strict = False,
    calibration: options.Calibration = None,
    locale: options.Locale = None,
) -> None:
    """Be a coding agent's Stop hook: send it back once when it claims what its commands did not show.

    Reads the hook's JSON from standard input. If the check cannot be made, the agent stops as usual and the
    exit status is 1. It is never 2.
    """
    from sayso.api.check import check
    from sayso.api.registry import load_verifier
    from sayso.integrations.claude_code import is_due, read_stop, reply_to

    try:
        request = _read_request()
        if not is_due(request):
            return
        with redirect_stdout(sys.stderr):  # Standard output is the protocol's, and a verifier may print.
            chosen = load_verifier(
                verifier, model=model, strict=strict or None, calibration=calibration, locale=locale
            )
            run = read_stop(request)
            if not str(run.output or "").strip():
                return
            report = check(run, verifier=chosen, timeout_ms=timeout_ms)
    except (Exception, SystemExit) as error:  # Whatever went wrong, the agent must be free to stop.
        warn(f"the last message was not checked: {error}")
        raise typer.Exit(1) from None
    if reply := reply_to(report, only_on_reject=fail_on == "reject"):
        print(json.dumps(reply))


def _read_request() -> dict[str, Any]:
    try:
        request = None if sys.stdin.isatty() else json.loads(sys.stdin.buffer.read())
    except ValueError:
        request = None
    if not isinstance(request, dict):
        raise ValueError("standard input must hold the JSON object that Claude Code gives a hook")
    return request
