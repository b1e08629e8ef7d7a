"""The sheets of an xlsx workbook, as tables."""

import itertools
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from corpus.errors import InputError, Origin
from corpus.files.sources import Source
from corpus.files.tables import HEADER_ROWS, Familiarity, Row, Table, data_rows, find_header
from corpus.files.unknown import UnknownFormatError
from corpus.options import MIB
from corpus.spreadsheet import original_text
from corpus.values import clean

# openpyxl streams the sheets, but holds the shared strings and the styles in memory.
_HELD_BYTES = 512 * MIB
_LAST_ROW = 1_048_576
_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f]|005[Ff]|FFF[EF])_")


def workbook_tables(source: Source, familiarity: Familiarity) -> Iterator[Table]:
    """Yield a table for each visible sheet that holds anything."""
    workbook = _load(source)
    sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    for sheet in sheets:
        name = f"{source.name}, sheet {clean(sheet.title)}" if len(sheets) > 1 else source.name
        rows = _rows(sheet, name)
        first = list(itertools.islice(rows, HEADER_ROWS))
        if first:
            index, _ = find_header([cells for cells, _ in first], familiarity)
            header, origin = first[index]
            below = itertools.chain(first[index + 1 :], rows)
            # A note beside the table is in no column.
            blanks = [""] * len(header)
            within = (((cells + blanks)[: len(header)], origin) for cells, origin in below)
            yield Table(header, origin, data_rows(within, header))


def _load(source: Source) -> Any:
    import openpyxl  # Slow to import, and seldom needed.

    origin = Origin(source.name)
    with zipfile.ZipFile(source.stream) as archive:
        sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
    if "xl/workbook.xml" not in sizes:
        cause = "this is an office document other than xlsx; save it as xlsx or CSV"
        raise UnknownFormatError(cause, origin)
    if sum(size for name, size in sizes.items() if "worksheets/" not in name) > _HELD_BYTES:
        cause = f"the workbook's text is over the limit of {_HELD_BYTES // MIB} MiB; save it as CSV"
        raise InputError(cause, origin)
    try:
        with warnings.catch_warnings(action="ignore"):
            return openpyxl.load_workbook(
                source.stream, read_only=True, data_only=True, keep_links=False
            )
    except Exception as error:  # openpyxl lets out whatever its parsers raise.
        raise InputError("the workbook is damaged", origin) from error


def _rows(sheet: Any, name: str) -> Iterator[Row]:
    # Many programs state a sheet's size wrongly, which would cut it short.
    sheet.reset_dimensions()
    line = 0
    try:
        for line, row in enumerate(itertools.islice(sheet.values, _LAST_ROW), 1):
            if any(value is not None for value in row):
                yield [_text(value) for value in row], Origin(name, line)
    except Exception as error:  # As above.
        raise InputError("the sheet is damaged", Origin(name, line + 1)) from error


def _text(value: object) -> str:
    if isinstance(value, str):
        return original_text(clean(_ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
