"""The templates and the static files. Every string that a template prints is made inert, then escaped."""

import base64
import hashlib
from datetime import datetime
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from sayso.fields.presenter import value_text
from sayso.gate.shapes import well_formed
from sayso.inert import inert
from sayso.page import wording


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def static_text(*names: str) -> str:
    return "".join((files("sayso.page") / "static" / name).read_text("utf-8") for name in names)


def inline(*names: str) -> tuple[Markup, str]:
    """Return static files to put inside a page, and the source that allows them in its policy."""
    text = static_text(*names)
    return Markup(text), f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("sayso.page"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals["wording"] = wording
    environment.filters |= {
        "count": _count,
        "cut": _cut,
        "pairs": _pairs,
        "typed": _typed,
        "value": value_text,
        "when": _when,
        "words": _words,
    }
    return environment


def _shown(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return inert(value.replace("\f", "\n"))  # A form feed parts a PDF's pages.
    return value


def _typed(text: str) -> Markup:
    """For a form's control, whose text comes back to us and so must not be respelled."""
    return escape(well_formed(text))


def _pairs(detail: object) -> str:
    if isinstance(detail, dict):
        return ", ".join(f"{name}: {_pairs(each)}" for name, each in detail.items() if each != [])
    return ", ".join(map(_pairs, detail)) if isinstance(detail, list) else value_text(detail)


def _cut(text: str, limit: int = 2000) -> str:
    return text if len(text) <= limit + 40 else f"{text[:limit]}… [{len(text) - limit:,} more characters]"


def _count(number: int, noun: str = "") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}" if noun else f"{number:,}"


def _when(moment: datetime | str) -> str:
    return f"{datetime.fromisoformat(moment) if isinstance(moment, str) else moment:%Y-%m-%d %H:%M} UTC"


def _words(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")
