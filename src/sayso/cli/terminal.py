"""Prints text that came from users, models and tools so that a terminal only ever shows it."""

import sys

from sayso.inert import inert

__all__ = ["inert", "one_line", "warn"]


def one_line(text: str, limit: int | None = None) -> str:
    """Return inert text on one line, so that it cannot pose as other output, cut to `limit` characters."""
    line = " ".join(text.split())
    return inert(line if limit is None or len(line) <= limit else line[:limit] + "…")


def warn(message: str) -> None:
    """Print a message on standard error."""
    print(f"sayso: {inert(message)}", file=sys.stderr, flush=True)
