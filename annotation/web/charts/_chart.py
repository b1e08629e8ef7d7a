"""A chart's data, and the table and files that go with its picture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from urllib.parse import quote

from django.utils.safestring import SafeString

from corpus.writing import write_csv

X = str | float | date


@dataclass(frozen=True)
class Series:
    """`y[i]` lies at `x[i]`, within `low[i]` to `high[i]` if given. None leaves a gap.

    A `reference` line, such as chance or perfect calibration, is faint and has no table column.
    `notes` go beside the values in the table.
    """

    name: str
    x: Sequence[X]
    y: Sequence[float | None]
    low: Sequence[float | None] = ()
    high: Sequence[float | None] = ()
    reference: bool = False
    notes: Sequence[str] = ()

    def points(self) -> Iterator["Point"]:
        blank = [None] * len(self.x)
        low, high, notes = self.low or blank, self.high or blank, self.notes or blank
        for values in zip(self.x, self.y, low, high, notes, strict=True):
            yield Point(*values)


@dataclass(frozen=True)
class Point:
    x: X
    y: float | None
    low: float | None
    high: float | None
    note: str | None

    @property
    def interval(self) -> tuple[float, float] | None:
        return None if self.low is None or self.high is None else (self.low, self.high)


@dataclass(frozen=True)
class Chart:
    """`svg` is a whole file, coloured for paper. On a page, `charts.css` recolours it."""

    title: str
    svg: SafeString
    series: Sequence[Series]
    x_label: str
    x_format: str
    y_format: str

    @property
    def columns(self) -> list[str]:
        return [self.x_label, *(one.name for one in self._measured())]

    @property
    def rows(self) -> list[list[str]]:
        return [[written(x, self.x_format), *map(self._cell, points)] for x, points in self._by_x()]

    @property
    def csv(self) -> str:
        """The table with its numbers unrounded, and each interval in two columns of its own."""
        fields = [("y", "low", "high") if one.low else ("y",) for one in self._measured()]
        columns = [self.x_label]
        for one, names in zip(self._measured(), fields, strict=True):
            columns += [one.name if name == "y" else f"{one.name} {name}" for name in names]
        rows = []
        for x, points in self._by_x():
            cells = zip(points, fields, strict=True)
            rows.append([x, *(getattr(p, name, None) for p, names in cells for name in names)])
        return "".join(write_csv(rows, columns=columns))

    # The files travel in the links themselves, so they always match the picture on the page.
    @property
    def svg_url(self) -> str:
        return f"data:image/svg+xml;charset=utf-8,{quote(self.svg)}"

    @property
    def csv_url(self) -> str:
        return f"data:text/csv;charset=utf-8,{quote(self.csv)}"

    def _measured(self) -> list[Series]:
        return [one for one in self.series if not one.reference]

    def _by_x(self) -> list[tuple[X, list[Point | None]]]:
        lookups = [{point.x: point for point in one.points()} for one in self._measured()]
        xs = list(dict.fromkeys(x for lookup in lookups for x in lookup))
        if not any(isinstance(x, str) for x in xs):
            xs.sort(key=position)
        return [(x, [lookup.get(x) for lookup in lookups]) for x in xs]

    def _cell(self, point: Point | None) -> str:
        if point is None:
            return ""
        text = "undefined" if point.y is None else written(point.y, self.y_format)
        if point.interval:
            text += f" ({' to '.join(written(end, self.y_format) for end in point.interval)})"
        return f"{text}; {point.note}" if point.note else text


def written(value: X, spec: str) -> str:
    if isinstance(value, str):
        return value
    return f"{value.day} {value:%b %Y}" if isinstance(value, date) else format(value, spec)


def position(value: X) -> float:
    return value.toordinal() if isinstance(value, date) else float(value)
