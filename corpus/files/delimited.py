"""CSV and its relatives, with any separator and line end."""

import csv
import io
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from corpus.errors import InputError, Origin
from corpus.files.decoding import bounded_lines
from corpus.files.tables import HEADER_ROWS, Familiarity, Row, Table, data_rows, find_header
from corpus.files.unknown import UnknownFormatError
from corpus.spreadsheet import original_text
from corpus.values import clean


@dataclass(frozen=True, slots=True)
class _Layout:
    separator: str
    header: list[str]
    header_line: int
    header_end: int
    fit: tuple[int, int]


def delimited_table(text: IO[str], *, name: str, familiarity: Familiarity, limit: int) -> Table:
    """Find the separator and the header in a text that was opened with `newline=""`."""
    # The csv module has one limit for the whole process, so only ever raise it.
    csv.field_size_limit(max(limit, csv.field_size_limit()))
    first_lines = io.StringIO(text.read(1 << 17), newline="").readlines()
    layouts = (_layout(first_lines, separator, familiarity) for separator in ",\t;")
    layout = max(layouts, key=lambda layout: layout.fit)
    if layout.fit == (0, 0):
        cause = "this is not JSON, a table with a header, or HotCRP's text export"
        raise UnknownFormatError(cause, Origin(name))
    header_text = "".join(first_lines[layout.header_line - 1 : layout.header_end])

    def lines() -> Iterator[str]:
        text.seek(0)
        every = bounded_lines(text, name=name, limit=limit)
        return map(clean, itertools.islice(every, layout.header_end, None))

    is_unquoted = (
        layout.separator == "\t" and _breaks_quoting(lines()) and _are_whole_rows(lines(), layout)
    )
    rows = _rows(lines(), layout, header_text, name, quoted=not is_unquoted)
    checked = _checked(data_rows(rows, layout.header), layout)
    return Table(layout.header, Origin(name, layout.header_line), checked)


def _layout(lines: list[str], separator: str, familiarity: Familiarity) -> _Layout:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, ends = [], [0]
    for row in itertools.islice(reader, HEADER_ROWS):
        rows.append([original_text(clean(cell)).lstrip("\ufeff") for cell in row])
        ends.append(reader.line_num)
    index, known = find_header(rows, familiarity)
    header = rows[index]
    alike = sum(len(row) == len(header) for row in rows[index:]) if len(header) > 1 else 0
    # Any prose has some commas, but not the same number on most of its lines.
    is_table = alike > sum(1 for row in rows[index:] if row) * 0.6 and all(
        len(name) < 200 for name in header
    )
    fit = (known if known >= 2 else 0, alike if is_table else 0)
    return _Layout(separator, header, ends[index] + 1, ends[index + 1], fit)


def _breaks_quoting(lines: Iterator[str]) -> bool:
    """Many programs that write tabs quote nothing, so a quote may be the cell's own."""
    try:
        for _ in csv.reader(lines, delimiter="\t", strict=True):
            pass
    except csv.Error:
        return True
    return False


def _are_whole_rows(lines: Iterator[str], layout: _Layout) -> bool:
    return all(line.count("\t") == len(layout.header) - 1 for line in lines if line.strip())


def _rows(
    lines: Iterator[str], layout: _Layout, header_text: str, name: str, *, quoted: bool
) -> Iterator[Row]:
    is_padded = header_text.count(f"{layout.separator} ") >= len(layout.header) - 1
    # Where rows end in a line feed, as Lockhorn's do, a return inside a cell is the cell's own.
    mends_line_ends = header_text.endswith(("\r\n", "\r"))
    reader = csv.reader(
        lines,
        delimiter=layout.separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=is_padded,
        strict=True,
    )
    origin = Origin(name, layout.header_end + 1)
    try:
        for cells in reader:
            if mends_line_ends:
                cells = [cell.replace("\r\n", "\n").replace("\r", "\n") for cell in cells]
            if cells not in (["```"], ["\x1a"]):
                yield [original_text(cell) if cell[:1] == "'" else cell for cell in cells], origin
            origin = Origin(name, layout.header_end + reader.line_num + 1)
    except csv.Error as error:
        if "field limit" in str(error):
            cause = f"a cell is longer than the limit of {csv.field_size_limit():,} characters"
        else:
            cause = 'a quoted cell does not end where it should; write a " inside one as ""'
        raise InputError(cause, origin) from None


def _checked(rows: Iterator[Row], layout: _Layout) -> Iterator[Row]:
    """Refuse rows whose cells have slipped, and a last row that was cut off."""
    width = len(layout.header)
    named = max((i for i, name in enumerate(layout.header, 1) if name.strip()), default=0)
    full_rows, short_rows, last = 0, 0, None
    for last in rows:
        cells, origin = last
        if "".join(cells[width:]).strip():
            raise InputError(
                f"this row has {len(cells)} cells, but the header has {width}; "
                f"put quotes around text that holds {layout.separator!r}",
                origin,
            )
        short_rows += len(cells) < named
        full_rows += len(cells) >= named
        yield cells[:width], origin
    if last and len(last[0]) < named and short_rows == 1 and full_rows > 1:
        cause = f"the last row has {len(last[0])} of {named} cells, so the file seems cut short"
        raise InputError(cause, last[1])
