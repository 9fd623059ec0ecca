"""Prints text that came from users, models and tools so that a terminal only ever shows it."""

import re
import sys

# Control characters, and those that reorder a line or break it unseen.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """Spell out every character that a terminal would act on, except tabs and line breaks."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str, limit: int | None = None) -> str:
    """Return inert text on one line, so that it cannot pose as other output, cut to `limit` characters."""
    line = " ".join(text.split())
    return inert(line if limit is None or len(line) <= limit else line[:limit] + "…")


def warn(message: str) -> None:
    """Print a message on standard error."""
    print(f"sayso: {inert(message)}", file=sys.stderr, flush=True)
