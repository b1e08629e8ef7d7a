"""Bars lie on their sides, which leaves room for names like "Meaningful comparison"."""

from collections.abc import Sequence

from annotation.web.charts import _drawing as draw
from annotation.web.charts._chart import Chart, Point, Series, written

_THICKNESS, _PITCH, _GAP = 12, 15, 12
# Fills, from solid to hollow, tell series apart without their colours.
_FILLS = (1, 0, 0.6, 0.25)


def bar_chart(
    title: str,
    series: Sequence[Series],
    *,
    x_label: str,
    y_label: str,
    y_format: str = ",.0f",
    y_range: Sequence[float] = (),
) -> Chart:
    """A group of bars for each name in `x`. The axis covers 0, the data and `y_range`."""
    lookups = [{point.x: point for point in one.points()} for one in series]
    names = {x: draw.shortened(written(x, "g"), 24) for lookup in lookups for x in lookup}
    values = [v for one in series for v in (*one.y, *one.low, *one.high) if v is not None]
    ticks = draw.round_ticks([0, *values, *y_range], steps=4)
    left = round(16 + draw.LETTER * max(map(len, [x_label, *names.values()])))
    scale = draw.Scale(ticks[0], ticks[-1], left, draw.WIDTH - 52)

    samples = [(one.name, _bar(n, 0, 24, -_THICKNESS / 2)) for n, one in enumerate(series)]
    legend, top = draw.legend(samples)
    top += 22
    group = _PITCH * len(series) + _GAP
    bottom = top + group * len(names)
    parts = [legend, draw.text(x_label, left - 8, top - 6, "end", font_weight=600)]
    for tick in ticks:
        parts.append(draw.rule(scale(tick), top, scale(tick), bottom, 0.6 if tick == 0 else 0.12))
        parts.append(draw.text(format(tick, y_format), scale(tick), bottom + 16))
    for row, (x, name) in enumerate(names.items()):
        start = top + row * group
        parts.append(draw.text(name, left - 8, start + group / 2 + 3, "end"))
        for number, lookup in enumerate(lookups):
            if x in lookup:
                y = start + _GAP / 2 + number * _PITCH
                parts += _marks(number, lookup[x], scale, y, y_format)
    parts.append(draw.text(y_label, (scale.start + scale.end) / 2, bottom + 36, font_weight=600))
    return Chart(title, draw.document(title, parts, bottom + 46), series, x_label, "g", y_format)


def _marks(number: int, point: Point, scale: draw.Scale, y: float, spec: str) -> list[str]:
    if point.y is None:
        return [draw.text("undefined", scale(0) + 5, y + 10, "start")]
    start, end = sorted([scale(0), scale(point.y)])
    marks = [_bar(number, start, end, y)]
    if point.interval:
        low, high = map(scale, point.interval)
        marks.append(draw.rule(low, y + _THICKNESS / 2, high, y + _THICKNESS / 2))
        marks += [draw.rule(x, y + 2, x, y + _THICKNESS - 2) for x in (low, high)]
        end = max(end, high)
    return [*marks, draw.text(format(point.y, spec), end + 5, y + 10, "start")]


def _bar(number: int, start: float, end: float, y: float) -> str:
    bar = draw.element(
        "rect",
        x=start,
        y=y,
        width=round(end - start, 1),
        height=_THICKNESS,
        fill="currentColor",
        fill_opacity=_FILLS[number % len(_FILLS)],
        stroke="currentColor",
        stroke_dasharray="none" if number < len(_FILLS) else "3 2",
    )
    return draw.coloured(number, bar)
