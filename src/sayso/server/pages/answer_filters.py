"""The filters in the address of a list of answers, an answer or the overview."""

from datetime import date, datetime, time, timedelta
from typing import Any

from fastapi import Request

from sayso.gate.metadata import FILTERED
from sayso.records import InputError

SCOPE = (*FILTERED, "first_day", "last_day")
"""Those that say nothing of a verdict, and so leave a random sample random."""
_ABOUT_THE_RESULT = ("verdict", "id_contains", "finding", "tool", "abstention", "label", "agrees", "sampled")


def filters_of(request: Request) -> dict[str, str]:
    """Every filter's text, blank where it is not set."""
    given = {name: request.query_params.get(name, "") for name in ("queue", *_ABOUT_THE_RESULT, *SCOPE)}
    return given | dict.fromkeys(_ABOUT_THE_RESULT, "") if given["queue"] else given


def for_store(filters: dict[str, str], *left_out: str) -> dict[str, Any]:
    """As `Store.reports` takes them, less the queue. Raises `InputError`."""
    found: dict[str, Any] = {name: text for name, text in filters.items() if text}
    found["since"] = _midnight(found.pop("first_day", ""), 0)
    found["until"] = _midnight(found.pop("last_day", ""), 1)
    if "id_contains" in found:
        found["id_contains"] = found["id_contains"].strip()
    for name in found.keys() & {"agrees", "sampled"}:
        if found[name] not in ("yes", "no"):
            raise InputError(f"{name} must be yes or no")
        found[name] = found[name] == "yes"
    return {name: value for name, value in found.items() if name not in ("queue", *left_out)}


def _midnight(day: str, days_later: int) -> datetime | None:
    try:
        return datetime.combine(date.fromisoformat(day), time()) + timedelta(days_later) if day else None
    except OverflowError:
        return None
    except ValueError:
        raise InputError("a day must be written as 2031-03-04") from None
