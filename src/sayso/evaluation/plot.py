"""The pass/catch trade-off as an SVG picture."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import cycle, product
from typing import Any

_LEFT, _TOP, _SIDE = 70, 56, 420
_LEGEND = _LEFT + _SIDE + 30
_WIDTH, _LEGEND_ROW, _NAME_LENGTH = 860, 38, 40
# Okabe and Ito's palette, which stays distinct under colour blindness.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#888888")
_DASHES = ("none", "7 4")


def draw_trade_off(files: Sequence[Mapping[str, Any]]) -> str:
    """Return an SVG with one series for each file's figures that have a trade-off. Names stay text."""
    drawn = [file for file in files if file["trade_off"]]
    height = max(_TOP + _SIDE + 64, _TOP + 100 + _LEGEND_ROW * len(drawn))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
        f'viewBox="0 0 {_WIDTH} {height}" font-family="sans-serif" font-size="13" role="img">',
        "<title>Faulty rows caught against true rows passed</title>",
        f'<rect width="{_WIDTH}" height="{height}" fill="#fff"/>',
        *_axes(),
    ]
    for index, (file, (dash, colour)) in enumerate(zip(drawn, cycle(product(_DASHES, _COLOURS)))):
        parts += _series(file, colour, dash)
        parts += _legend_entry(file, colour, dash, _TOP + 8 + index * _LEGEND_ROW)
    parts += _key(_TOP + 20 + len(drawn) * _LEGEND_ROW)
    return "\n".join([*parts, "</svg>\n"])


def _place(point: Mapping[str, float]) -> tuple[float, float]:
    x, y = _LEFT + point["true_passed"] * _SIDE, _TOP + (1 - point["faulty_caught"]) * _SIDE
    return round(x, 1), round(y, 1)


def _text(x: float, y: float, words: str, style: str = 'fill="#222"') -> str:
    printable = "".join(character if character.isprintable() else "\ufffd" for character in words)
    return f'<text x="{x}" y="{y}" {style}>{escape(printable)}</text>'


def _dot(x: float, y: float, colour: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="6" fill="{colour}" stroke="#fff" stroke-width="1.5"/>'


def _ring(x: float, y: float, colour: str, title: str) -> str:
    return (
        f'<circle cx="{x}" cy="{y}" r="4" fill="#fff" stroke="{colour}" stroke-width="1.5">'
        f"<title>{escape(title)}</title></circle>"
    )


def _line(places: Sequence[tuple[float, float]], colour: str, dash: str = "none", width: int = 1) -> str:
    points = " ".join(f"{x},{y}" for x, y in dict.fromkeys(places))
    return (
        f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}" '
        f'stroke-dasharray="{dash}"/>'
    )


def _axes() -> Iterator[str]:
    right, bottom = _LEFT + _SIDE, _TOP + _SIDE
    yield _text(_LEFT, 30, "Pass/catch trade-off: top right is best", 'font-size="16" font-weight="bold"')
    for percent in range(0, 101, 20):
        x, y = _place({"true_passed": percent / 100, "faulty_caught": percent / 100})
        yield _line([(x, _TOP), (x, bottom)], "#ddd")
        yield _line([(_LEFT, y), (right, y)], "#ddd")
        yield _text(x, bottom + 22, f"{percent}%", 'text-anchor="middle" fill="#555"')
        yield _text(_LEFT - 10, y + 4, f"{percent}%", 'text-anchor="end" fill="#555"')
    yield _line([(_LEFT, _TOP), (right, bottom)], "#999", "2 4")
    yield _text(_LEFT + _SIDE / 2, bottom + 46, "True rows passed", 'text-anchor="middle"')
    yield _text(-_TOP - _SIDE / 2, 18, "Faulty rows caught", 'text-anchor="middle" transform="rotate(-90)"')


def _series(file: Mapping[str, Any], colour: str, dash: str) -> Iterator[str]:
    points = file["trade_off"]["points"]
    by_score = file["trade_off"]["by"] == "score"
    yield _line([_place(point) for point in points], colour, dash, width=2 if by_score else 1)
    if not by_score:
        yield from (_ring(*_place(point), colour, point["rule"]) for point in points)
    yield _dot(*_place(file["labelled"]), colour)


def _legend_entry(file: Mapping[str, Any], colour: str, dash: str, y: int) -> Iterator[str]:
    name, figures, abstained = file["file"], file["labelled"], file["abstentions"]["rows"]
    yield _line([(_LEGEND, y), (_LEGEND + 24, y)], colour, dash, width=3)
    yield _text(_LEGEND + 32, y + 4, name if len(name) <= _NAME_LENGTH else "…" + name[1 - _NAME_LENGTH :])
    summary = f"passes {figures['true_passed']:.0%}, catches {figures['faulty_caught']:.0%}"
    summary += f", {abstained} of {file['rows']} abstained" if abstained else ""
    yield _text(_LEGEND + 32, y + 20, summary, 'font-size="11" fill="#555"')


def _key(y: int) -> Iterator[str]:
    yield _dot(_LEGEND + 12, y, "#555")
    yield _line([(_LEGEND, y + 20), (_LEGEND + 24, y + 20)], "#555", width=2)
    yield _ring(_LEGEND + 12, y + 40, "#555", "another choice of labels to flag")
    yield _line([(_LEGEND, y + 60), (_LEGEND + 24, y + 60)], "#999", "2 4")
    meanings = ("as run", "other score thresholds", "other labels flagged, without scores", "chance")
    for index, meaning in enumerate(meanings):
        yield _text(_LEGEND + 32, y + 4 + 20 * index, meaning, 'font-size="12" fill="#555"')
