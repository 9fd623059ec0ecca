"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

DEFAULT_TIMEOUT_MS = 30_000

Files = Annotated[
    list[str],
    typer.Argument(metavar="FILE", help="JSON or JSON Lines files, or folders; - is standard input."),
]
TABLES_HELP = "JSON, JSON Lines, CSV, Excel or Parquet files, or folders; - is standard input."
Tables = Annotated[list[str], typer.Argument(metavar="FILE", help=TABLES_HELP)]
ReadAs = Annotated[
    Literal["json", "csv"] | None,
    typer.Option("--from", help="How to read the files. By default .csv, .tsv and a table in .txt are CSV."),
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="Write the results here as they come, as JSON Lines."
    ),
]
Resume = Annotated[bool, typer.Option("--resume", help="Go on from where the batch in --output stopped.")]
Cluster = Annotated[
    str | None,
    typer.Option(
        metavar="local|ADDRESS", help="Run on Dask: this machine's cores, or a scheduler's workers."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line, and nothing else.")]
TimeoutMs = Annotated[int, typer.Option(metavar="N", help="The longest wait for one call to a verifier.")]
Model = Annotated[
    str | None, typer.Option(metavar="FOLDER|NAME", help="The verifier's model, in a folder or on the hub.")
]
Strict = Annotated[bool, typer.Option("--strict", help="Have the verifier demand more before it confirms.")]
Calibration = Annotated[
    str | None, typer.Option(metavar="FILE", help="Use the threshold that `sayso calibrate` wrote here.")
]
Locale = Annotated[
    str | None, typer.Option(metavar="TAG", help="How to read ambiguous numbers and dates, such as de_DE.")
]
Structured = Annotated[bool, typer.Option("--structured", help="Read each answer as Executor V2 output.")]

Labelled = Annotated[list[str] | None, typer.Argument(metavar="FILE", help=f"{TABLES_HELP} Or a store.")]
LabelledStore = Annotated[
    str | None, typer.Option("--store", metavar="PATH|URL", help="Read this store's labelled answers.")
]
Split = Annotated[Literal["fit", "held-out"] | None, typer.Option(help="Use one half of the documents.")]
Limit = Annotated[int | None, typer.Option(metavar="N", min=1, help="Use a seeded sample of N rows.")]
LearningVerifier = Annotated[str, typer.Option(metavar="NAME|module:attr", help="local, or your own.")]
Host = Annotated[str, typer.Option(metavar="ADDRESS", help="Anything but loopback needs a token.")]
Port = Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free one.")]
Token = Annotated[
    str | None,
    typer.Option(
        envvar="SAYSO_TOKEN",
        metavar="TEXT",
        help="Require it. Prefer the variable, which `ps` does not show.",
    ),
]
AllowHost = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="A name that clients call it by. Repeatable.")
]
MaxBodyMb = Annotated[int, typer.Option(metavar="N", min=1, help="The largest request, in MiB.")]
