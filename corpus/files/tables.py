"""Rows under a header, whether they came from CSV, xlsx or Parquet."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from corpus.errors import Origin

# How far down a header may be, below a title and notes.
HEADER_ROWS = 30

Row = tuple[list[str], Origin]
# How many of a row's cells are names of columns that Lockhorn knows.
Familiarity = Callable[[Sequence[str]], int]


@dataclass(frozen=True, slots=True)
class Table:
    """A header, and the rows below it. A row may be shorter than the header, but not longer."""

    header: list[str]
    origin: Origin
    rows: Iterator[Row]


def find_header(rows: Sequence[Sequence[str]], familiarity: Familiarity) -> tuple[int, int]:
    """The index of the likeliest header among the first rows, and how familiar it is."""
    known = [familiarity(row) for row in rows]
    if max(known, default=0) >= 2:
        return known.index(max(known)), max(known)
    # With no names to go by, it is the first row that is about as full as any.
    filled = [sum(1 for cell in row if cell.strip()) for row in rows]
    least = max(filled, default=0) * 0.7
    return next(((i, known[i]) for i, count in enumerate(filled) if count >= least), (0, 0))


def data_rows(rows: Iterable[Row], header: list[str]) -> Iterator[Row]:
    """Leave out empty rows, and the header where joining files has repeated it."""
    for cells, origin in rows:
        is_header = cells[1:] == header[1:] and cells[:1] != [] and cells[0].endswith(header[0])
        if not is_header and any(map(str.strip, cells)):
            yield cells, origin
