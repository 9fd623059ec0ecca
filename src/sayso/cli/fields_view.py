"""Fields as a terminal table. All that it says of records comes from the presenter."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

from sayso.cli.terminal import inert, one_line
from sayso.fields import VERIFIER_NOTICE, CandidateView, FieldView, Place
from sayso.fields.presenter import value_text

_PLACES_SHOWN = 3
_MATCH_CHARACTERS = 160
_PIPE_WIDTH = 240
_COLOURS = {"contradicted": "red", "not-addressed": "yellow", "unsupported": "red", "conflicting": "yellow"}


class _Roomy:
    """A pipe has no width, and a word folded to fit 80 columns could not be searched for."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield from console.render(
            self._table, options if console.is_terminal else options.update_width(_PIPE_WIDTH)
        )


def draw_fields(views: Sequence[FieldView]) -> RenderableType:
    """One row for each candidate, in input order, then the notice and a count."""
    table = Table(box=box.HORIZONTALS, show_edge=False, pad_edge=False)
    for heading in ("Field", "Value, and where to look", "What verifiers said"):
        table.add_column(heading, overflow="fold")
    for view in views:
        for number, candidate in enumerate(view.candidates):
            about = "" if number else _lines(_field(view))
            table.add_row(about, _lines(_value(view, candidate)), _lines(_said(candidate)))
        table.add_section()
    return Group(_Roomy(table), "", Text(VERIFIER_NOTICE), _summary(views))


def _lines(lines: Iterator[Text]) -> Text:
    return Text("\n").join(lines)


def _field(view: FieldView) -> Iterator[Text]:
    yield Text(one_line(view.name), "bold")
    if view.subject:
        yield Text(f"of {one_line(view.subject)}")
    yield Text.assemble(("state: ", "dim"), (view.content_state, _COLOURS.get(view.content_state, "")))
    yield Text.assemble(("status: ", "dim"), view.status)


def _value(view: FieldView, candidate: CandidateView) -> Iterator[Text]:
    yield Text(one_line(candidate.value_text), "bold")
    if candidate.id != view.name:
        yield Text(f"id {one_line(candidate.id)}", "dim")
    if candidate.confidence is not None:
        yield Text(f"producer's confidence {one_line(value_text(candidate.confidence))}", "dim")
    yield from map(_place, candidate.places[:_PLACES_SHOWN])
    if not candidate.places:
        yield Text("not located in the source", "dim")
    elif len(candidate.places) > _PLACES_SHOWN:
        yield Text(f"and {len(candidate.places) - _PLACES_SHOWN} more", "dim")


def _place(place: Place) -> Text:
    before, after = inert(place.before), inert(place.after)
    match = f"«{one_line(place.match, _MATCH_CHARACTERS)}»"
    return Text.assemble((f"{one_line(place.label)}: ", "cyan"), before, (match, "underline"), after)


def _said(candidate: CandidateView) -> Iterator[Text]:
    for statement in candidate.statements:
        who = f"{one_line(statement.verifier)} {one_line(statement.version)} ({statement.method}): "
        yield Text.assemble((who, "dim"), (statement.said, _COLOURS.get(statement.result, "")))
    yield from map(Text, candidate.notes)


def _summary(views: Sequence[FieldView]) -> Text:
    states = Counter(view.content_state for view in views)
    noun = "field" if len(views) == 1 else "fields"
    counts = "".join(f", {count:,} {state}" for state, count in sorted(states.items()) if state != "value")
    return Text(f"{len(views):,} {noun} to review{counts}.", "bold")
