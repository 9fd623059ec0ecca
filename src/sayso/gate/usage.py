"""How many claims a verifier passed on to another, by its own counters in a report's trace."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

SEEN, SENT = "claims_seen", "claims_sent"


def second_opinions(report: Mapping[str, Any]) -> Counter[str]:
    """Return `SEEN` and `SENT` for a report in its stored form, which may be of any age."""
    try:
        [usage] = (step["detail"]["usage"] for step in report["trace"] if step["stage"] == "verifier")
        return Counter({name: int(usage[name]) for name in (SEEN, SENT)})
    except (KeyError, TypeError, ValueError):
        return Counter()


def share_sent(counts: Mapping[str, int]) -> str:
    sent, seen = counts[SENT], counts[SEEN]
    return f"Sent for a second opinion: {sent:,} of {seen:,} claims ({sent / seen:.1%})"
