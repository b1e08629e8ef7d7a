"""Lines over numbers or dates, with their intervals as bands."""

import itertools
import math
from collections.abc import Sequence
from datetime import date

from annotation.web.charts import _drawing as draw
from annotation.web.charts._chart import Chart, Point, Series, position

_HEIGHT = 190
# Dashes and markers tell series apart without their colours.
_DASHES = ("none", "7 4", "2 3", "9 3 2 3", "4 2")
_MARKERS = (
    "m-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0",
    "m-3-3h6v6h-6z",
    "m0-4l4 7h-8z",
    "m0-4l4 4l-4 4l-4-4z",
)
_MOST_MARKERS = 30


def line_chart(
    title: str,
    series: Sequence[Series],
    *,
    x_label: str,
    y_label: str,
    x_format: str = ",.0f",
    y_format: str = ".2f",
    x_range: Sequence[float] = (),
    y_range: Sequence[float] = (),
) -> Chart:
    """Each axis covers its data and its range. Formats are those of Python's `format`."""
    values = [v for one in series for v in (*one.y, *one.low, *one.high) if v is not None]
    y_ticks = {tick: format(tick, y_format) for tick in draw.round_ticks([*values, *y_range])}
    x_ticks = _x_ticks(series, x_format, x_range)
    samples = [
        (one.name, _line(n, one, [(0, 0), (24, 0)], [(12, 0)])) for n, one in enumerate(series)
    ]
    legend, top = draw.legend(samples)
    top += 12
    bottom, right = top + _HEIGHT, draw.WIDTH - 28
    left = round(34 + draw.LETTER * max(map(len, y_ticks.values())))
    across = draw.Scale(min(x_ticks), max(x_ticks), left, right)
    up = draw.Scale(min(y_ticks), max(y_ticks), bottom, top)

    parts = [legend, draw.rule(left, bottom, right, bottom, 0.6)]
    for tick, words in y_ticks.items():
        parts.append(draw.rule(left, up(tick), right, up(tick), 0.12))
        parts.append(draw.text(words, left - 8, up(tick) + 4, "end"))
    for tick, words in x_ticks.items():
        parts.append(draw.rule(across(tick), bottom, across(tick), bottom + 4, 0.6))
        parts.append(draw.text(words, across(tick), bottom + 18))
    parts.append(draw.text(x_label, (left + right) / 2, bottom + 38, font_weight=600))
    middle = -(top + bottom) / 2
    parts.append(draw.text(y_label, middle, 16, transform="rotate(-90)", font_weight=600))
    for number, one in enumerate(series):
        parts += _marks(number, one, across, up)
    svg = draw.document(title, parts, bottom + 48)
    return Chart(title, svg, series, x_label, x_format, y_format)


def _x_ticks(series: Sequence[Series], spec: str, span: Sequence[float]) -> dict[float, str]:
    xs = [x for one in series for x in one.x]
    days = [x.toordinal() for x in xs if isinstance(x, date)]
    if not days:
        numbers = [x for x in xs if isinstance(x, int | float)]
        return {tick: format(tick, spec) for tick in draw.round_ticks([*numbers, *span])}
    first, last = min(days), max(days)
    if first == last:
        first -= 1
    step = math.ceil((last - first) / 5)
    # Counted back from the last day, so that the axis does not run into the future.
    ticks = map(date.fromordinal, range(last, first - step, -step))
    long = last - first > 330
    return {d.toordinal(): f"{d:%b %Y}" if long else f"{d.day} {d:%b}" for d in ticks}


def _marks(number: int, series: Series, across: draw.Scale, up: draw.Scale) -> list[str]:
    points = sorted(series.points(), key=lambda point: position(point.x))
    marks = []
    for banded, run in itertools.groupby(points, key=lambda point: point.interval is not None):
        if banded:
            marks.append(draw.coloured(number, _band(list(run), across, up)))
    for _, run in itertools.groupby(points, key=lambda point: point.y is None):
        places = [(across(position(p.x)), up(p.y)) for p in run if p.y is not None]
        if places:
            marked = places[:: math.ceil(len(places) / _MOST_MARKERS)]
            marks.append(_line(number, series, places, marked))
    return marks


def _band(points: list[Point], across: draw.Scale, up: draw.Scale) -> str:
    spans = [(across(position(p.x)), *map(up, p.interval)) for p in points if p.interval]
    outline = [(x, low) for x, low, _ in spans] + [(x, high) for x, _, high in reversed(spans)]
    return draw.element(
        "polygon",
        points=_listed(outline),
        fill="currentColor",
        stroke="currentColor",
        # A band at a single point has no width but that of its outline.
        stroke_width=8 if len(spans) == 1 else 0,
        opacity=0.18,
    )


def _line(
    number: int,
    series: Series,
    places: Sequence[tuple[float, float]],
    marked: Sequence[tuple[float, float]],
) -> str:
    line = {"points": _listed(places), "fill": "none", "stroke": "currentColor"}
    if series.reference:
        return draw.element("polyline", **line, stroke_dasharray="3 4", opacity=0.6)
    dashes, marker = _DASHES[number % len(_DASHES)], _MARKERS[number % len(_MARKERS)]
    return draw.coloured(
        number,
        draw.element("polyline", **line, stroke_width=2, stroke_dasharray=dashes),
        draw.element(
            "path", d="".join(f"M{x} {y}{marker}" for x, y in marked), fill="currentColor"
        ),
    )


def _listed(places: Sequence[tuple[float, float]]) -> str:
    return " ".join(f"{x},{y}" for x, y in places)
