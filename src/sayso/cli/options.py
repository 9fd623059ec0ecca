"""Arguments and options that several commands share."""

from typing import Annotated

import typer

DEFAULT_TIMEOUT_MS = 30_000

Files = Annotated[
    list[str], typer.Argument(metavar="FILE", help="JSON or JSON Lines files; - is standard input.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line, and nothing else.")]
TimeoutMs = Annotated[int, typer.Option(metavar="N", help="The longest wait for one call to a verifier.")]
Model = Annotated[
    str | None, typer.Option(metavar="FOLDER|NAME", help="The verifier's model, in a folder or on the hub.")
]
Strict = Annotated[bool, typer.Option("--strict", help="Have the verifier demand more before it confirms.")]
Locale = Annotated[
    str | None, typer.Option(metavar="TAG", help="How to read ambiguous numbers and dates, such as de_DE.")
]
