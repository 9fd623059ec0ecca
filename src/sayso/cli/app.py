"""The list of commands. Each imports its machinery only when it runs, so that `--help` is quick."""

from typing import Annotated

import typer

from sayso import __version__
from sayso.cli.calibrate import calibrate
from sayso.cli.check import check
from sayso.cli.evaluate import evaluate
from sayso.cli.fields import fields
from sayso.cli.hook import HookCommand, hook
from sayso.cli.mcp import mcp
from sayso.cli.prepare import prepare
from sayso.cli.proxy import proxy
from sayso.cli.records import records
from sayso.cli.serve import serve
from sayso.cli.tune import tune

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"sayso {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Check whether evidence supports what a model said."""


app.command()(check)
app.command()(fields)
app.command("eval")(evaluate)
app.command()(calibrate)
app.command()(tune)
app.command(cls=HookCommand)(hook)
app.command()(mcp)
app.add_typer(records, name="records")
app.command()(serve)
app.command()(proxy)
app.command()(prepare)
