"""Estimates and counts, laid out for the agreement page's templates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.utils.http import urlencode

from annotation.domain.confusion import Cell, Confusion
from modeling.agreement import Estimate

# With more people than this, a matrix has room for kappa alone.
_ROOMY = 8


@dataclass(frozen=True)
class Figure:
    """An estimate in words. `note` numbers its reason in the list below its table."""

    value: str
    interval: str
    note: int | None


@dataclass(frozen=True)
class Row:
    name: str
    url: str
    figures: list[Figure]
    n: int


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    notes: list[str]


@dataclass(frozen=True)
class Square:
    """Two people's place in the kappa matrix. `shade` repeats the value, from 0 to 3."""

    url: str
    value: str
    detail: list[str]
    description: str
    shade: int


@dataclass(frozen=True)
class Matrix:
    names: list[str]
    rows: list[tuple[str, list[Square | None]]]

    @property
    def compact(self) -> bool:
        return len(self.names) > _ROOMY


@dataclass(frozen=True)
class Grid:
    """A confusion matrix. A cell is its count and the query that finds its pairs."""

    row_title: str
    column_title: str
    columns: list[str]
    rows: list[tuple[str, list[tuple[int, str] | None]]]


def table(rows: Iterable[tuple[str, str, Sequence[Estimate]]]) -> Table:
    """Lay out rows of (name, link, estimates), giving each distinct reason once."""
    notes: dict[str, int] = {}

    def figure(estimate: Estimate) -> Figure:
        note = notes.setdefault(estimate.reason, len(notes) + 1) if estimate.reason else None
        return Figure(_value(estimate, digits=4), _interval(estimate), note)

    laid_out = [Row(name, url, list(map(figure, found)), found[0].n) for name, url, found in rows]
    return Table(laid_out, list(notes))


def square(couple: str, url: str, kappa: Estimate) -> Square:
    value = _value(kappa, digits=2)
    detail = list(filter(None, [_interval(kappa), f"n = {kappa.n:,}"]))
    description = f"{couple}: {value}, {', '.join(detail)}. {kappa.reason}".rstrip()
    if kappa.reason:
        detail.append("see the notes")
    shade = 0 if kappa.value is None else 1 + (float(value) >= 0.6) + (float(value) >= 0.8)
    return Square(url, value, detail, description, shade)


def grid(confusion: Confusion, row_title: str, column_title: str, **query: str) -> Grid:
    """`query` holds the filters that every cell's pairs share."""
    cells = {
        (cell.row, cell.column): (count, urlencode(query | _query(cell)))
        for cell, count in confusion.counts.items()
    }
    columns = [label for label in confusion.labels if any(label == key[1] for key in cells)]
    rows = [(row.upper(), [cells.get((row, x)) for x in columns]) for row in confusion.labels]
    return Grid(row_title, column_title, [column.upper() for column in columns], rows)


def _query(cell: Cell) -> dict[str, str]:
    name = "gold_cell" if cell.gold else "cell"
    query = {name: f"{cell.row}-{cell.column}", "first": cell.first, "second": cell.second}
    return {name: str(value) for name, value in query.items() if value}


def _value(estimate: Estimate, *, digits: int) -> str:
    return "undefined" if estimate.value is None else f"{estimate.value:z.{digits}f}"


def _interval(estimate: Estimate) -> str:
    return "" if estimate.low is None else f"{estimate.low:z.2f} to {estimate.high:z.2f}"
